"""The time, and work that is due later. Tests put a clock of their own in its place."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.background import BackgroundScheduler

from bridge.threads import Thread

CHECK_S = 2.0


class Clock:
    """Runs timers on APScheduler's threads, off the queue. A `key` replaces the timer that has it."""

    def __init__(self) -> None:
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            job_defaults={"misfire_grace_time": None, "coalesce": True},
            executors={"default": ThreadPoolExecutor(pool_kwargs={"thread_name_prefix": Thread.TIMER})},
        )
        self._closed = threading.Event()

    def now(self) -> float:
        return time.monotonic()

    def after(self, seconds: float, work: Callable[[], object], key: str | None = None) -> None:
        due = datetime.now(UTC) + timedelta(seconds=seconds)
        self._scheduler.add_job(work, "date", run_date=due, id=key, replace_existing=True)

    def every(self, seconds: float, work: Callable[[], object], key: str | None = None) -> None:
        self._scheduler.add_job(work, "interval", seconds=seconds, id=key, replace_existing=True)

    def cancel(self, key: str) -> None:
        with suppress(JobLookupError):
            self._scheduler.remove_job(key)

    def start(self) -> None:
        self._scheduler.start()
        Thread.CLOCK_WATCH.start(self._keep_on_time)

    def close(self) -> None:
        self._closed.set()
        self._scheduler.shutdown()

    def _keep_on_time(self) -> None:
        """APScheduler plans by the wall clock, so setting that clock back would put off every job by as much."""
        offset_s = time.time() - time.monotonic()
        while not self._closed.wait(CHECK_S):
            before_s, offset_s = offset_s, time.time() - time.monotonic()
            for job in self._scheduler.get_jobs() if before_s - offset_s > CHECK_S else ():
                with suppress(JobLookupError):
                    job.modify(next_run_time=job.next_run_time - timedelta(seconds=before_s - offset_s))
