"""One file on disk -> the masked rows that the index stores. Shares no state, so any process can do it."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from bridge.evidence import formats
from bridge.evidence.cutting.chunks import Chunk
from bridge.evidence.cutting.code import cut_code
from bridge.evidence.cutting.dates import with_dates
from bridge.evidence.cutting.markup import from_roff, without_withdrawn
from bridge.evidence.cutting.prose import cut_prose, without_superseded
from bridge.evidence.formats.document import Document, Part
from bridge.evidence.indexing import sources
from bridge.evidence.indexing.roles import MINOR, Role, role_of
from bridge.evidence.indexing.rows import File, Row, rows_of, zip_parts
from bridge.evidence.indexing.sources import Form
from sanitize import redact

# Twice what the longest book gives. Storing more would hold the index's one writer for seconds.
_MOST_CHUNKS = 25_000


@dataclass(frozen=True)
class Extract:
    path: str
    stamp: int | None = None
    """None if the file is gone."""
    file: File | None = None
    """None if the file is gone, or if its path may not be shown."""
    rows: tuple[Row, ...] = ()
    zipped_parts: bytes = b""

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
    document = _masked(document)
    chunks = list(islice(_chunks(document, known.file.cite), _MOST_CHUNKS + 1))
    if len(chunks) > _MOST_CHUNKS:
        return known.skipped(f"it has over {_MOST_CHUNKS:,} passages")
    file = replace(known.file, digest=hashlib.sha256(content).hexdigest(), omission=document.omission)
    return replace(known, file=file, rows=rows_of(file, chunks), zipped_parts=zip_parts(document.parts))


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


def _masked(document: Document) -> Document:
    """The text is masked whole, since a secret's label may stand on an earlier line or page."""
    lines = iter(redact("\n".join(part.text for part in document.parts)).split("\n"))
    parts = (
        replace(part, text="\n".join(islice(lines, part.text.count("\n") + 1)), label=redact(part.label))
        for part in document.parts
    )
    return replace(document, parts=tuple(parts))


def _chunks(document: Document, cite: str) -> Iterator[Chunk]:
    for number, part in enumerate(document.parts):
        for chunk in _cut(part, cite, document):
            yield replace(chunk, part=number) if number else chunk


def _cut(part: Part, cite: str, document: Document) -> Iterator[Chunk]:
    form, is_manifest = sources.form_of(cite), role_of(cite) is Role.MANIFEST
    if re.search(r"\.[1-8]$", cite) and "\n.SH " in part.text:
        return cut_prose(from_roff(part.text).split("\n"))
    if form is Form.PROSE and not (part.is_code or is_manifest):
        chunks = without_superseded(list(cut_prose(without_withdrawn(part.text).split("\n"))))
        return with_dates(chunks, cite, document.parts[0].text, document.written)
    text = without_withdrawn(part.text) if cite.endswith(".xml") else part.text
    return cut_code(text.split("\n"), is_config=form is Form.CONFIG or is_manifest, is_minor=role_of(cite) in MINOR)


@lru_cache(maxsize=256)
def _project_of(folder: str, root: Path) -> str:
    """The repository's name where a root holds several; else the root's."""
    repository = sources.repository_of(Path(folder))
    if repository and repository.is_relative_to(root):
        return repository.name
    return root.parent.name if root.name in ("src", "lib") else root.name
