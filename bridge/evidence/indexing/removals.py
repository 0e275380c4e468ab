"""Reporting deleted files, and telling them from files on a volume that is only unmounted."""

import logging
import os
import sqlite3
import time
from collections.abc import Callable, Container
from contextlib import closing, suppress
from pathlib import Path

from bridge.evidence.indexing.extraction import device_of
from bridge.evidence.indexing.index import Index, delete
from bridge.evidence.indexing.roots import Roots

log = logging.getLogger(__name__)

# An editor or a rebase puts a file back well within this time.
_GRACE_S = 2
_RETRY_S = 60


class Removals:
    """Reports deleted files. The index lists them as `missing` until then, so that a restart loses no report."""

    def __init__(self, index: Index, roots: Roots, report: Callable[[list[Path]], None]) -> None:
        self._index = index
        self._roots = roots
        self._report = report
        self._due_at: dict[str, float] = {}

    def review(self, listed: Container[str]) -> None:
        """Report the files that have stayed deleted or ignored. Those on an unmounted volume wait for its return."""
        now, due_at, settled = time.monotonic(), {}, []
        for path, device in self._index.missing().items():
            root = self._roots.of(path)
            if root is None or path in listed:
                settled.append(path)
            elif os.path.lexists(path) or _is_deleted(Path(path), root, device):
                due_at[path] = self._due_at.get(path, now + _GRACE_S)
        self._due_at = due_at
        self._index.settle(settled)
        if due := [path for path, at in due_at.items() if at <= now]:
            self.announce(due)

    def announce(self, paths: list[str]) -> None:
        try:
            self._report(sorted(map(Path, paths)))
        except Exception as error:  # A listener's error must not be taken for a failure of the index.
            log.warning("what was quoted from deleted files could not be erased yet: %s", error)
            self._due_at |= dict.fromkeys(paths, time.monotonic() + _RETRY_S)
        else:
            self._index.settle(paths)


def discard(index_path: Path, roots: Roots, report: Callable[[list[Path]], None]) -> None:
    """Delete an index, after reporting those of its files that are gone."""
    with suppress(OSError, sqlite3.Error):
        with closing(Index(index_path)) as index:
            known = {*index.stamps(), *index.missing()}
            if gone := [path for path in known if roots.of(path) and not os.path.lexists(path)]:
                Removals(index, roots, report).announce(gone)
        delete(index_path)


def _is_deleted(path: Path, root: Path, device: int | None) -> bool:
    """Whether the file was deleted, not unmounted: unmounting leaves no root, or an empty folder on another device."""
    try:
        folder = next(each for each in path.parents if each.is_dir())
        with os.scandir(folder) as entries:
            return folder.is_relative_to(root) and (device_of(folder.stat()) == device or any(entries))
    except OSError:
        return False
