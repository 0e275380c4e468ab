"""Which files are not searched in full, and why, for `g2hud doctor` and the console."""

import heapq
from dataclasses import dataclass
from pathlib import Path

from bridge.evidence.indexing.index import omissions
from bridge.evidence.indexing.sources import Form, form_of, is_document


@dataclass(frozen=True)
class Skipped:
    files: dict[str, str]
    """The causes, by path."""
    more: int
    """How many further files there are."""


def skipped_files(index_path: Path, most: int) -> Skipped:
    causes = omissions(index_path)
    paths = heapq.nsmallest(most, causes, key=_rank)
    return Skipped({path: causes[path] for path in paths}, len(causes) - len(paths))


def _rank(path: str) -> tuple[int, str]:
    """Documents, then notes, then the rest, since a skipped data file is seldom missed."""
    if path.lower().endswith((".csv", ".tsv", ".html", ".htm")):
        return 2, path
    return 0 if is_document(path) else 1 if form_of(path) is Form.PROSE else 3, path
