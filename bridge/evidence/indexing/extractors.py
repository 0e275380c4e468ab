"""Extracts files in helper processes: long queues to use idle cores, and heavy documents to limit their cost.

Not `multiprocessing`: its workers outlive a killed bridge, and import from the folder that the bridge was started in.
"""

import os
import pickle
import resource
import selectors
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import IO, cast

from bridge.evidence.indexing.extraction import Extract, extract, unread
from bridge.evidence.indexing.limits import Limits
from bridge.evidence.indexing.sources import SourceError
from sanitize import warm_up

# The index has one writer, which cannot keep up with more workers than this.
_MOST_WORKERS = 3
# Several times what a book of 500 pages needs.
_DOCUMENT_LIMITS = Limits(processor_s=15, memory_mb=200)
_POLL_S = 0.1

Batch = list[tuple[str, Path]]
"""Files, each with its root."""


def extract_in_parallel(batches: Iterable[Batch]) -> Generator[list[Extract], None, None]:
    """Yield each batch's results in order. Workers run only one batch ahead, so they stop soon after the caller."""
    count = min(_MOST_WORKERS, os.cpu_count() or 1)
    with ExitStack() as running:
        busy: deque[_Worker] = deque()
        for batch in batches:
            worker = _Worker(running) if len(busy) < count else busy.popleft()
            done = worker.take()
            worker.give(batch)
            busy.append(worker)
            yield done
        yield from (worker.take() for worker in busy)


def extract_within_limits(files: Batch, go_on: Callable[[], bool]) -> Generator[list[Extract], None, None]:
    """Extract one file at a time while `go_on` returns true. A file that exceeds the limits comes back skipped."""
    with ExitStack() as running:
        worker = None
        for file in files:
            worker, known = worker or _Worker(running), unread(*file)
            worker.give([file], _DOCUMENT_LIMITS)
            if not worker.wait(go_on):
                return
            try:
                done = worker.take()
            except SourceError:
                if not (cause := _DOCUMENT_LIMITS.cause_of(worker.process.wait())):
                    raise
                done, worker = [known.skipped(cause)], None
                running.close()
            yield done


class _Worker:
    """One helper process, which takes batches of files over a pipe."""

    _DIED = "a process that was reading the files died; indexing starts again"

    def __init__(self, running: ExitStack) -> None:
        self.process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        running.enter_context(suppress(BrokenPipeError))
        running.enter_context(process)
        running.callback(process.kill)
        self._asked, self._answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        self._is_busy = False

    def give(self, batch: Batch, limits: Limits | None = None) -> None:
        try:
            _send((batch, limits), self._asked)
        except BrokenPipeError:
            raise SourceError(self._DIED) from None
        self._is_busy = True

    def wait(self, go_on: Callable[[], bool]) -> bool:
        """Whether it answered or died before `go_on` said to stop."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._answers, selectors.EVENT_READ)
            while go_on():
                if selector.select(_POLL_S):
                    return True
        return False

    def take(self) -> list[Extract]:
        try:
            return pickle.load(self._answers) if self._is_busy else []
        except (EOFError, pickle.UnpicklingError):
            raise SourceError(self._DIED) from None


def _send(value: object, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe)
    pipe.flush()


def _work() -> None:
    os.nice(5)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # A core dump would hold the document unmasked.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warm_up()
    with suppress(EOFError):
        while True:
            batch, limits = pickle.load(sys.stdin.buffer)
            with limits.enforced() if limits else nullcontext():
                done = [extract(*file) for file in batch]
            _send(done, sys.stdout.buffer)


if __name__ == "__main__":
    _work()
