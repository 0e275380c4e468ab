"""Which of the judged contenders a card shows, in what order, and when the wearer must choose."""

from collections.abc import Sequence

from bridge.evidence.cutting.chunks import Kind
from bridge.evidence.indexing.sources import Form, form_of
from bridge.evidence.retrieval.contenders import Contender
from bridge.evidence.retrieval.query import Query
from bridge.evidence.retrieval.signals import Focus

_PAGES = 3
# Scores this close make one answer less than half again as likely as the other.
_TOSS_UP = 0.4


def shown(field: Sequence[Contender], bar: float) -> list[Contender]:
    """Those that are sure enough, one for each file. None unless the best is."""
    if not field or field[0].confidence < bar:
        return []
    by_file = {field[0].entry.file.path: field[0]}
    for each in field:
        if each.confidence >= bar / 2:
            by_file.setdefault(each.entry.file.path, each)
    return list(by_file.values())[:_PAGES]


def rivals(query: Query, shown: Sequence[Contender], focus: Focus) -> tuple[str, ...]:
    """The projects, or files defining one name, that tie for best. Notes never count as rivals."""
    tied = [each for each in shown if each.score >= shown[0].score - _TOSS_UP]
    tied = [each for each in tied if form_of(each.entry.file.cite) is not Form.PROSE]
    projects = tuple(dict.fromkeys(each.entry.file.project for each in tied))
    if len(projects) > 1:
        return () if focus.projects(query) & {projects[0]} else projects
    definers = [
        each.entry.file.cite
        for each in tied
        if each.entry.chunk.kind is Kind.DEFINITION and each.signals.get("symbol") == 1 and not each.entry.chunk.scope
    ]
    return tuple(definers) if len(definers) > 1 else ()
