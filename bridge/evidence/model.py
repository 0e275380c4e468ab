"""The values that a search returns."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel


class Lane(StrEnum):
    """How a candidate was found."""

    WORDS = "words"
    MEANING = "meaning"
    MEMORY = "memory"
    """Named by the memory service or a prep pack."""


class Verdict(StrEnum):
    VERIFIED = "verified"
    CHANGED = "changed"
    """The file is no longer what was indexed, so the search ran again."""
    WEAK = "weak"


@dataclass(frozen=True)
class Passage:
    path: Path
    cite: str
    """The path within its root."""
    line_start: int
    line_end: int
    quote: str
    """Those lines as they are in the file, with secrets masked."""
    lead: str
    """What answers, in the file's own words: a value, a sentence, or a signature over its doc line."""
    digest: str
    """SHA-256 of the whole file."""
    project: str = ""
    page: int | None = None
    """Set for a PDF, whose lines count from the top of this page's text."""


class Candidate(BaseModel):
    path: Path
    line_start: int
    line_end: int
    lanes: list[Lane]
    score: float
    similarity: float | None
    coverage: float


class Check(BaseModel):
    path: Path
    verdict: Verdict
    support: float


class Trace(BaseModel):
    """Why a search gave what it gave."""

    version: Literal[1] = 1
    question: str
    terms: list[str] = []
    candidates: list[Candidate] = []
    checks: list[Check] = []
    commit: str | None = None
    """What was checked out in the first passage's repository."""
    digests: dict[str, str] = {}
    passages: list[Passage] = []


@dataclass(frozen=True)
class Finding:
    passages: tuple[Passage, ...]
    """Best first. Empty means that the evidence is insufficient."""
    ambiguous: tuple[str, ...]
    """Projects, or files defining the same symbol, to choose between. `passages` then holds the best guess."""
    trace: Trace
