"""Passages -> pages that the glasses can draw."""

from collections.abc import Iterable

from bridge.evidence.model import Finding, Passage
from sanitize import CARD_CHARS, clip, paginate, plain, wrap

# One line of the lens, give or take.
_PATH_CHARS = 48
_QUESTION_CHARS = 80
_PAGE_LINES = 9
_ELLIPSIS = "..."


def citation(passage: Passage) -> str:
    """`path:line`, or `path slide 4` and the like, then a note's date. A long path loses its outer folders."""
    project = _one_line(passage.project) if passage.shows_project else ""
    folders = _one_line(passage.cite).split("/")
    while len(folders) > 1 and len("/".join(folders)) > _PATH_CHARS:
        del folders[0]
    cited = "/".join(folders)[-_PATH_CHARS:]
    if project and not cited.startswith(f"{project}/"):
        cited = f"{clip(project, _PATH_CHARS // 2)}: {cited}"
    if place := passage.place or (passage.page and f"p.{passage.page}"):
        cited += f" {clip(_one_line(place), _PATH_CHARS)}"
    elif passage.place is None and not passage.is_commit:
        cited += f":{passage.line_start}"
    return cited if passage.dated is None or str(passage.dated) in cited else f"{cited} ({passage.dated})"


def evidence_pages(passages: Iterable[Passage]) -> list[str]:
    """One page for each source: the answering words, the passage that holds them, and where it is."""
    return list(map(page_of, passages))


def page_of_both(halves: Iterable[Finding]) -> str:
    """Half a page for each of two questions."""
    chars, lines = CARD_CHARS // 2 - 1, _PAGE_LINES // 2
    return "\n\n".join(
        page_of(each.passages[0], chars=chars, lines=lines)
        if each.passages
        else f"No evidence for: {clip(_one_line(each.trace.question), _QUESTION_CHARS)}"
        for each in halves
    )


def page_of(passage: Passage, label: str = "", chars: int = CARD_CHARS, lines: int = _PAGE_LINES) -> str:
    """With a `label`, that stands where the answering words would."""
    cited, lead, answer = citation(passage), plain(passage.lead), _one_line(passage.answer)
    top = label or ("" if lead.startswith(answer) else answer)
    frame = "\n".join(filter(None, (top, cited)))
    room, height = chars - len(frame) - 1, lines - len(wrap(frame))
    if len(wrap(lead)) > height:
        lead = " ".join(lead.split())
    if len(lead) > room or len(wrap(lead)) > height:
        lead, *overflow = paginate(clip(_around(lead, answer, room), room - len(_ELLIPSIS)), height)
        lead += _ELLIPSIS if overflow else ""
    return "\n".join(filter(None, (top, lead, cited)))


def _around(lead: str, answer: str, room: int) -> str:
    """Drop words from the start, if the answering ones would otherwise be cut off."""
    end = lead.find(answer) + len(answer) + len(_ELLIPSIS) * 3
    return _ELLIPSIS + lead[end - room * 3 // 4 :].partition(" ")[2] if answer and end > room else lead


def _one_line(text: str) -> str:
    return " ".join(plain(text).split())
