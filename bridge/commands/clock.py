"""APScheduler plans by the wall clock, so setting that clock back would put off every job by as much."""

import threading
import time
from contextlib import suppress
from datetime import timedelta

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.base import BaseScheduler

CHECK_S = 2.0


def keep_on_time(scheduler: BaseScheduler, stopped: threading.Event) -> None:
    offset_s = time.time() - time.monotonic()
    while not stopped.wait(CHECK_S):
        before_s, offset_s = offset_s, time.time() - time.monotonic()
        if before_s - offset_s > CHECK_S:
            for job in scheduler.get_jobs():
                with suppress(JobLookupError):
                    job.modify(next_run_time=job.next_run_time - timedelta(seconds=before_s - offset_s))
