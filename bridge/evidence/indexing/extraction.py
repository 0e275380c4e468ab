"""One file on disk -> the masked rows that the index stores. Shares no state, so any process can do it."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from bridge.evidence import formats
from bridge.evidence.indexing import sources
from bridge.evidence.indexing.chunks import Chunk, cut
from bridge.evidence.indexing.index import File, Row, rows_of
from sanitize import redact

# Twice what the longest book gives. Storing more would hold the index's one writer for seconds.
_MOST_CHUNKS = 10_000


@dataclass(frozen=True)
class Extract:
    path: str
    stamp: int | None = None
    """None if the file is gone."""
    file: File | None = None
    """None if the file is gone, or if its path may not be shown."""
    rows: tuple[Row, ...] = ()

    def skipped(self, cause: str) -> "Extract":
        return replace(self, file=self.file and replace(self.file, omission=cause))


def unread(path: str, root: Path) -> Extract:
    """What is known without opening the file. Stamping it before it is read lets a later edit be noticed."""
    try:
        facts = os.lstat(path)
    except OSError:
        return Extract(path)
    stamp, cite = _stamp(facts), path.removeprefix(str(root)).lstrip("/")
    if not sources.may_cite(cite):
        return Extract(path, stamp)
    project = _project_of(path.rpartition("/")[0], root)
    return Extract(path, stamp, File(path, cite, project, stamp, digest="", device=device_of(facts), omission=None))


def extract(path: str, root: Path) -> Extract:
    known = unread(path, root)
    if known.file is None:
        return known
    try:
        content = sources.read_bytes(Path(path))
        document = formats.parse(known.file.cite, content)
    except sources.UnreadableError as error:
        return known.skipped(str(error))
    chunks = list(islice(_masked_chunks(document, sources.form_of(known.file.cite)), _MOST_CHUNKS + 1))
    if len(chunks) > _MOST_CHUNKS:
        return known.skipped(f"it has over {_MOST_CHUNKS:,} sections")
    file = replace(known.file, digest=hashlib.sha256(content).hexdigest(), omission=document.omission)
    return replace(known, file=file, rows=rows_of(file, chunks))


def stamp_of(path: str) -> int | None:
    try:
        return _stamp(os.lstat(path))
    except OSError:
        return None


def device_of(facts: os.stat_result) -> int:
    # Some network filesystems use all 64 bits, and SQLite's integers are signed.
    return hash(facts.st_dev)


def _stamp(facts: os.stat_result) -> int:
    # The change time catches an edit that keeps the size and restores the modification time.
    return hash((facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))


def _masked_chunks(document: formats.Document, form: sources.Form) -> Iterator[Chunk]:
    """The text is masked whole, since a secret's label may stand on an earlier line or page."""
    lines = iter(redact("\n".join(part.text for part in document.parts)).split("\n"))
    for part in document.parts:
        yield from cut("\n".join(islice(lines, part.text.count("\n") + 1)), form, part.page)


@lru_cache(maxsize=256)
def _project_of(folder: str, root: Path) -> str:
    """The repository's name where a root holds several; else the root's."""
    repository = sources.repository_of(Path(folder))
    if repository and repository.is_relative_to(root):
        return repository.name
    return root.parent.name if root.name in ("src", "lib") else root.name
