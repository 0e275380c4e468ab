"""The date that a note states for itself: in a heading, in its name, or in a line such as "Date: ..."."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from bridge.evidence.cutting.chunks import Chunk

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:[a-z]*(?:ary|ch|il|ust|ber)|e|y|t)?\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_FORMS = [
    re.compile(rf"(?<![a-z\d])(?<!\d\.){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/._]?(?P<month>\d\d)[-/._]?(?P<day>\d\d)",
        rf"{_DAY}[ _-]?{_MONTH}(?:[ ,_-]*{_YEAR})?",
        rf"{_MONTH}[ _-]?{_DAY}(?:[ ,_-]+{_YEAR})?",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        # With slashes, only a number over twelve tells the day from the month.
        rf"(?P<day>1[3-9]|[23]\d)/(?P<month>\d\d?)/{_YEAR}",
        rf"(?P<month>\d\d?)/(?P<day>1[3-9]|[23]\d)/{_YEAR}",
    )
]
_DATE_FIELD = re.compile(r"^\W*(?:date|(?:last )?(?:updated|modified|reviewed)|as of|created)\b.*", re.I | re.MULTILINE)
_OPENING_CHARS = 400


def date_in(text: str, year: int | None = None) -> date | None:
    """The first date in the text. One that names no year counts only if `year` supplies it."""
    for found in filter(None, (form.search(text) for form in _FORMS)):
        month = found["month"].lower()
        with suppress(ValueError):
            number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            return date(int(found["year"] or year or 0), number, int(found["day"]))
    return None


def with_dates(chunks: Iterable[Chunk], name: str, text: str, written: date | None) -> Iterator[Chunk]:
    """Date each chunk by its innermost dated heading, or else by its file."""
    opening = text[:_OPENING_CHARS].lstrip()
    stated = [found for line in _DATE_FIELD.findall(opening) if (found := date_in(line))]
    title = opening.partition("\n")[0]
    is_title = not (title.endswith(".") or "|" in title)
    of_file = max(stated, default=None) or date_in(name) or written or (date_in(title) if is_title else None)
    named_year = re.search(_YEAR, f"{name} {title}")
    year = of_file.year if of_file else named_year and int(named_year[0])
    of_headings: dict[tuple[str, ...], date | None] = {}
    for chunk in chunks:
        if chunk.scope not in of_headings:
            of_headings[chunk.scope] = next(filter(None, (date_in(each, year) for each in reversed(chunk.scope))), None)
        yield replace(chunk, dated=of_headings[chunk.scope] or of_file)
