"""Files and chunks, in the shapes that the index stores and returns."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from datetime import date
from enum import IntEnum
from pathlib import PurePath
from typing import NamedTuple

from bridge.evidence.cutting.chunks import Chunk, Kind
from bridge.evidence.formats.document import Part, Unit
from bridge.evidence.indexing.roles import MINOR, Role, role_of
from bridge.evidence.indexing.sources import Form, form_of
from bridge.evidence.terms import symbol_key, terms


class Shelf(IntEnum):
    """Each shelf gets its own share of the candidates, so that a large body of code cannot crowd out the notes."""

    PROSE = 0
    SOURCE = 1
    """Settings, definitions and comments."""
    REST = 2
    """Other lines of code, and all of a test or an example. These are found by their words alone."""


@dataclass(frozen=True)
class File:
    path: str
    cite: str
    project: str
    stamp: int
    """Changes whenever the file does."""
    digest: str
    device: int
    omission: str | None
    """Why some or all of it is not searched."""


@dataclass(frozen=True)
class Entry:
    id: int
    file: File
    chunk: Chunk
    place: str
    """The terms of its path."""
    names: str
    """The terms of what it defines or lies under."""
    body: str
    vector: bytes | None = None


class Hit(NamedTuple):
    id: int
    score: float
    shelf: int
    project: str


class Row(NamedTuple):
    shelf: int
    place: str
    names: str
    body: str
    shape: str
    text: str
    symbol: tuple[str, str, int] | None


def rows_of(file: File, chunks: Iterable[Chunk]) -> tuple[Row, ...]:
    role = role_of(file.cite)
    # A manifest gives versions without ever saying the word.
    place = terms(f"{PurePath(file.cite).with_suffix('')} {'version' if role is Role.MANIFEST else ''}")
    shelf = Shelf.PROSE if form_of(file.cite) is Form.PROSE else Shelf.SOURCE
    is_minor = role in MINOR
    return tuple(_row(Shelf.REST if is_minor or each.kind is Kind.CODE else shelf, place, each) for each in chunks)


def _row(shelf: Shelf, place: str, chunk: Chunk) -> Row:
    name, day = chunk.defines, chunk.dated and chunk.dated.toordinal()
    shape = [chunk.kind, chunk.line_start, chunk.line_end, chunk.scope, name, day, chunk.part]
    is_symbol = name and (chunk.kind is Kind.DEFINITION or not chunk.scope)
    symbol = (symbol_key(name), name, len(chunk.scope)) if is_symbol else None
    names = terms(" ".join((*chunk.scope, name)))
    return Row(
        int(shelf), place, names, terms(chunk.text), json.dumps(shape, separators=(",", ":")), chunk.text, symbol
    )


def chunk_from(shape: str, text: str) -> Chunk:
    kind, line_start, line_end, scope, defines, day, part = json.loads(shape)
    return Chunk(Kind(kind), line_start, line_end, text, tuple(scope), defines, day and date.fromordinal(day), part)


def zip_parts(parts: Iterable[Part]) -> bytes:
    """A file's whole masked text is kept, so that a quote can give its very lines without reading the file again."""
    return zlib.compress(json.dumps([astuple(part) for part in parts]).encode(), 3)


def unzip_part(zipped: bytes, number: int) -> Part:
    text, label, unit, page, is_code = json.loads(zlib.decompress(zipped))[number]
    return Part(text, label, Unit(unit), page, is_code)
