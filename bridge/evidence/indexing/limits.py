"""The time and memory that a helper process may spend on one document before it ends itself."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

_OUT_OF_MEMORY = 3
_POLL_S = 0.01


@dataclass(frozen=True)
class Limits:
    """Caps the processor time and memory that this process may spend within a block."""

    processor_s: float
    memory_mb: int

    @contextmanager
    def enforced(self) -> Iterator[None]:
        done, process = threading.Event(), psutil.Process()
        most_bytes = process.memory_info().rss + self.memory_mb * 2**20

        # macOS does not enforce a resource limit on memory.
        def watch() -> None:
            while not done.wait(_POLL_S):
                if process.memory_info().rss > most_bytes:
                    os._exit(_OUT_OF_MEMORY)

        threading.Thread(target=watch, daemon=True).start()
        # This timer counts processor time, so a busy machine causes no file to be skipped. Its signal ends the process.
        signal.setitimer(signal.ITIMER_PROF, self.processor_s)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            done.set()

    def cause_of(self, status: int) -> str | None:
        """Why a document ended its helper with this status. None if the helper was stopped from outside."""
        if status in (-signal.SIGKILL, -signal.SIGTERM):
            return None
        return {
            -signal.SIGPROF: f"reading it takes over {self.processor_s:g} s",
            _OUT_OF_MEMORY: f"reading it takes over {self.memory_mb} MB of memory",
        }.get(status, f"the process that read it crashed with status {status}")
