"""A chunk that may answer, with what has been learned about it so far."""

from dataclasses import dataclass, field

from bridge.evidence.indexing.rows import Entry
from bridge.evidence.model import Lane
from bridge.language.reader import Span

Signals = dict[str, float]
"""Named measures of a chunk against a question. One that is absent is 0."""


@dataclass(eq=False)
class Contender:
    entry: Entry
    lanes: list[Lane]
    signals: Signals = field(default_factory=dict)
    similarity: float | None = None
    span: Span | None = None
    """Within the text of the chunk."""
    score: float = 0
    """By the latest stage that it reached. Scores compare only within a question."""
    confidence: float = 0
    """The estimated chance that it answers."""
