"""What every reader gives: a document's text, in the parts by which its users cite it."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

# About as much text as 500 full pages of a book.
MOST_CHARS = 2_000_000


class Unit(StrEnum):
    LINE = "line"
    """Line N of the text is line N of the file."""
    ROW = "row"
    """Line N of the text is row N of the sheet."""
    NONE = "none"
    """Line numbers mean nothing to the user."""


@dataclass(frozen=True)
class Part:
    text: str
    label: str = ""
    """As its users would say: "p.3", "slide 4", "cell 7", or a sheet's name. Empty for a whole file."""
    unit: Unit = Unit.LINE
    page: int | None = None
    """Only in a PDF."""
    is_code: bool = False
    """Whether it is a notebook's code cell."""


@dataclass(frozen=True)
class Document:
    parts: tuple[Part, ...]
    written: date | None = None
    """The date that the document itself states."""
    omission: str | None = None
    """What was left out, and why."""


def within_limit(document: Document) -> Document:
    """The document cut at a line after `MOST_CHARS`, and with no half of a surrogate pair, which cannot be stored."""
    parts: list[Part] = []
    room = MOST_CHARS
    for part in document.parts:
        text = part.text if len(part.text) <= room else part.text[:room].rpartition("\n")[0]
        parts.append(replace(part, text=text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")))
        if (room := room - len(part.text)) < 0:
            omission = f"it is too long, so only its first {MOST_CHARS:,} characters are searched"
            return Document(tuple(parts), document.written, omission)
    return replace(document, parts=tuple(parts))
