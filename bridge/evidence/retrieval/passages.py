"""A contender that is to be shown -> its passage: the lines quoted, the words that lead, and the place cited."""

import re
from pathlib import Path

from bridge.evidence.cutting.chunks import Chunk, Kind
from bridge.evidence.formats.document import Part, Unit
from bridge.evidence.indexing.index import Index
from bridge.evidence.indexing.rows import unzip_part
from bridge.evidence.model import Passage
from bridge.evidence.retrieval.contenders import Contender
from bridge.evidence.retrieval.query import Asks, Query
from bridge.evidence.terms import terms

# Only a very long line makes a quote longer, and then the passage stands for it.
_QUOTE_CHARS = 4000
# Words set above the quote are read at a glance and trusted, so the reader must be sure of them.
_SURE_MARGIN = 4
_ANSWER_CHARS = 50
_HAS_SHORT_ANSWER = (Asks.WHO, Asks.WHEN, Asks.WHEN_NEXT, Asks.VERSION, Asks.AMOUNT, Asks.WHERE, Asks.WHAT)


def passage_of(query: Query, contender: Contender, index: Index) -> Passage:
    file, chunk = contender.entry.file, contender.entry.chunk
    zipped = None if chunk.kind is Kind.COMMIT else index.zipped_parts(file)
    part = unzip_part(zipped, chunk.part) if zipped else Part("")
    quote = "\n".join(part.text.split("\n", chunk.line_end)[chunk.line_start - 1 : chunk.line_end])
    return Passage(
        path=Path(file.path),
        cite=file.cite,
        line_start=chunk.line_start,
        line_end=chunk.line_end,
        quote=quote if 0 < len(quote) <= _QUOTE_CHARS else chunk.text,
        lead=lead_of(query, chunk),
        digest=file.digest,
        project=file.project,
        page=part.page,
        place=_place(part, chunk),
        answer=_answer(query, contender),
        dated=None if chunk.kind is Kind.COMMIT else chunk.dated,
        shows_project=query.has_several_projects,
        is_commit=chunk.kind is Kind.COMMIT,
    )


def lead_of(query: Query, chunk: Chunk) -> str:
    heading = _heading(query, chunk)
    return f"{heading}{'' if heading.endswith(('?', ':', '.')) else ':'}\n{chunk.text}" if heading else chunk.text


def _heading(query: Query, chunk: Chunk) -> str:
    """The titles that say a part of the question which the text does not, or that the text cannot do without."""
    held = set(terms(chunk.text).split())
    titles: list[str] = []
    for depth, title in enumerate(reversed(chunk.scope[-3:])):
        own = set(terms(title).split())
        is_needed = depth == 0 and not own <= held and not (chunk.kind is Kind.DEFINITION or chunk.dated)
        is_release = query.asks is Asks.WHEN and re.search(r"\d\.\d", title)
        if is_needed or is_release or query.coverage(held | own) > query.coverage(held):
            titles.insert(0, title)
            held |= own
    return " > ".join(titles[-2:])


def _answer(query: Query, contender: Contender) -> str:
    span, kind = contender.span, contender.entry.chunk.kind
    if kind is Kind.ROW:
        return _cell(query, contender.entry.chunk.text)
    # A setting or a signature leads with its point already.
    if (
        span is None
        or kind not in (Kind.TEXT, Kind.COMMENT)
        or span.margin < _SURE_MARGIN
        or query.asks not in _HAS_SHORT_ANSWER
    ):
        return ""
    text, start, end = contender.entry.chunk.text, span.start, span.end
    # The reader may stop inside a word or a number.
    while start > 0 and not text[start - 1].isspace():
        start -= 1
    while end < len(text) and not text[end].isspace():
        end += 1
    answer = text[start:end].strip().rstrip(".,;:")
    return answer if len(answer) <= _ANSWER_CHARS and "\n" not in answer else ""


def _cell(query: Query, row: str) -> str:
    """The one cell whose header the question names. The first cell only says what the row is about."""
    named = {cell: query.coverage(set(terms(cell.partition(": ")[0]).split())) for cell in row.split(" | ")[1:]}
    best = [cell for cell, share in named.items() if share and share == max(named.values())]
    return best[0] if len(best) == 1 and ": " in best[0] and len(best[0]) <= _ANSWER_CHARS else ""


def _place(part: Part, chunk: Chunk) -> str | None:
    match part.unit:
        case Unit.LINE:
            return part.label or None
        case Unit.ROW:
            return f"{part.label} row {chunk.line_start}".lstrip()
        case Unit.NONE:
            return part.label
