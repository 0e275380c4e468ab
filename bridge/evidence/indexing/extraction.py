"""One file on disk -> the masked rows that the index stores. Shares no state, so any process can do it."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bridge.evidence.indexing import sources
from bridge.evidence.indexing.chunks import cut
from bridge.evidence.indexing.index import File, Row, rows_of
from sanitize import redact


@dataclass(frozen=True)
class Extract:
    path: str
    stamp: int | None = None
    """None if the file is gone."""
    file: File | None = None
    """None if it may not be cited."""
    rows: tuple[Row, ...] = ()


def extract(path: str, root: Path) -> Extract:
    # Taken before reading, so that an edit made meanwhile shows in the next sweep.
    stamp = stamp_of(path)
    cite = path.removeprefix(str(root)).lstrip("/")
    if stamp is None or not sources.may_cite(cite):
        return Extract(path, stamp)
    content = sources.read_bytes(Path(path)) or b""
    folder = path.rpartition("/")[0]
    file = File(path, cite, _project_of(folder, root), stamp, sources.digest_of(content), _device_of(path))
    form, pages = sources.form_of(cite), sources.pages_of(cite, content).items()
    return Extract(
        path, stamp, file, rows_of(file, (chunk for n, text in pages for chunk in cut(redact(text), form, n)))
    )


def stamp_of(path: str) -> int | None:
    try:
        facts = os.lstat(path)
    except OSError:
        return None
    # The change time catches an edit that keeps the size and restores the modification time.
    return hash((facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))


def _device_of(path: str) -> int:
    try:
        # Some network filesystems use all 64 bits, and SQLite's integers are signed.
        return hash(os.lstat(path).st_dev)
    except OSError:
        return 0


@lru_cache(maxsize=256)
def _project_of(folder: str, root: Path) -> str:
    """The repository's name where a root holds several; else the root's."""
    repository = sources.repository_of(Path(folder))
    if repository and repository.is_relative_to(root):
        return repository.name
    return root.parent.name if root.name in ("src", "lib") else root.name
