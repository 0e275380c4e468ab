"""A chunk: the card-sized piece of a file that is indexed, ranked and shown."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

# What a card has room for, beside a heading and a citation.
CHUNK_CHARS = 225


class Kind(StrEnum):
    TEXT = "text"
    ROW = "row"
    """Of a table, with the names of its columns."""
    EXAMPLE = "example"
    """Code or commands that a manual or a comment shows."""
    SETTING = "setting"
    """A name with its value, and the comment on it."""
    DEFINITION = "definition"
    """A signature, and the comment on it."""
    COMMENT = "comment"
    CODE = "code"
    COMMIT = "commit"


@dataclass(frozen=True)
class Chunk:
    kind: Kind
    line_start: int
    line_end: int
    text: str
    """The file's own words, without markup or comment marks."""
    scope: tuple[str, ...] = ()
    """The headings, list items or definitions that it lies under, outermost first."""
    defines: str = ""
    dated: date | None = None
    """The date that its heading or its file states."""
    part: int = 0
    """The page, slide or sheet that it is on, counted from 0."""
