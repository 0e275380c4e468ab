"""Passages -> pages that the glasses can draw."""

from collections.abc import Iterable

from bridge.evidence.model import Passage
from sanitize import CARD_CHARS, clip, paginate, plain

# One line of the lens, give or take.
_CITATION_CHARS = 60
# Leaves room under the lead for a citation that wraps.
_LEAD_LINES = 6
_ELLIPSIS = "..."


def citation(passage: Passage) -> str:
    """`path:line`, or `path p.3` for a PDF. A long path loses its outer folders."""
    folders = " ".join(plain(passage.cite).split()).split("/")
    while len(folders) > 1 and len("/".join(folders)) > _CITATION_CHARS:
        del folders[0]
    path = "/".join(folders)[-_CITATION_CHARS:]
    return f"{path} p.{passage.page}" if passage.page else f"{path}:{passage.line_start}"


def evidence_pages(passages: Iterable[Passage]) -> list[str]:
    """One page for each source: what answers, then where it is."""
    pages = []
    for passage in passages:
        cited = citation(passage)
        lead, *overflow = paginate(clip(plain(passage.lead), CARD_CHARS - len(cited) - 1 - len(_ELLIPSIS)), _LEAD_LINES)
        pages.append(f"{lead}{_ELLIPSIS if overflow else ''}\n{cited}")
    return pages
