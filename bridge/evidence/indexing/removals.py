"""Telling a file that was deleted from one that is only out of sight, and reporting it."""

import logging
import os
import time
from collections.abc import Callable
from pathlib import Path

from bridge.evidence.indexing.index import Index

log = logging.getLogger(__name__)

# An editor or a rebase puts a file back well within this time.
_GRACE_S = 2
_RETRY_S = 60


class Removals:
    """The index remembers each file that left it until its fate is known, so that a restart loses no report."""

    def __init__(
        self, index: Index, root_of: Callable[[str], Path | None], report: Callable[[list[Path]], None]
    ) -> None:
        self._index = index
        self._root_of = root_of
        self._report = report
        self._due_at: dict[str, float] = {}

    def review(self) -> None:
        """Report the files that have stayed deleted. Those on a volume that is away wait for its return."""
        now, due_at, settled = time.monotonic(), {}, []
        for path, device in self._index.missing().items():
            root = self._root_of(path)
            if root is None or os.path.lexists(path):
                settled.append(path)
            elif _is_deleted(Path(path), root, device):
                due_at[path] = self._due_at.get(path, now + _GRACE_S)
        self._due_at = due_at
        self._index.settle(settled)
        if due := [path for path, at in due_at.items() if at <= now]:
            self.announce(due)

    def announce(self, paths: list[str]) -> None:
        try:
            self._report(sorted(map(Path, paths)))
        except Exception as error:  # A listener's failure must not pass for the index's.
            log.warning("what was quoted from deleted files could not be erased yet: %s", error)
            self._due_at |= dict.fromkeys(paths, time.monotonic() + _RETRY_S)
        else:
            self._index.settle(paths)


def _is_deleted(path: Path, root: Path, device: int | None) -> bool:
    """An unmounted volume leaves no root, or an empty folder on another device than its files were on."""
    try:
        folder = next(each for each in path.parents if each.is_dir())
        with os.scandir(folder) as entries:
            return folder.is_relative_to(root) and (hash(folder.stat().st_dev) == device or any(entries))
    except OSError:
        return False
