"""Extracts a long queue of files in other processes, which use the idle cores and leave commands the interpreter.

Not `multiprocessing`: its workers outlive a killed bridge, and import from the folder that the bridge was started in.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, cast

from bridge.evidence.indexing.extraction import Extract, extract
from bridge.evidence.indexing.sources import SourceError
from sanitize import warm_up

# The index's one writer keeps up with no more than this.
_MOST_WORKERS = 3

Batch = list[tuple[str, Path]]
"""Files, each with its root."""


def extract_in_parallel(batches: Iterable[Batch]) -> Generator[list[Extract], None, None]:
    """In order. Each worker runs one batch ahead, so all of them stop soon after the caller stops asking."""
    count = min(_MOST_WORKERS, os.cpu_count() or 1)
    with ExitStack() as running:
        busy: deque[_Worker] = deque()
        for batch in batches:
            worker = _Worker(running) if len(busy) < count else busy.popleft()
            done = worker.exchange(batch)
            busy.append(worker)
            yield done
        yield from (worker.exchange([]) for worker in busy)


class _Worker:
    def __init__(self, running: ExitStack) -> None:
        process = subprocess.Popen(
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

    def exchange(self, batch: Batch) -> list[Extract]:
        """Take what came of the last batch, and hand over the next."""
        try:
            done: list[Extract] = pickle.load(self._answers) if self._is_busy else []
            _send(batch, self._asked)
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            raise SourceError("a process that was reading the files died; indexing starts again") from None
        self._is_busy = True
        return done


def _send(value: object, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe)
    pipe.flush()


if __name__ == "__main__":
    os.nice(5)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    warm_up()
    with suppress(EOFError):
        while True:
            _send([extract(*file) for file in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
