"""Scoring candidate chunks and their files, and judging whether the best is good enough to show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from bridge.evidence.index import Entry
from bridge.evidence.query import Query
from bridge.evidence.sources import Role, role_of
from bridge.evidence.syntax import Kind
from bridge.evidence.terms import symbol_key, terms, words

W = dict(sim=1.0, cov=0.2, dens=0.2, names=0.1, symbol=0.3, exact=0.2, others=0.15, fname=0.15, fshare=0.1, number=0.1)
_ROLE_PENALTY = {Role.MAIN: 0.0, Role.MANUAL: 0.15, Role.TEST: 0.3, Role.ASIDE: 0.3}
_ASKED_ROLE_BONUS = 0.35
_HINT_BONUS = 0.15
_NAMED_PROJECT_BONUS = 0.2
_TYPICAL_CHUNK_TERMS = 50
_KIND_WEIGHT = {Kind.TYPE: 1.0, Kind.FUNCTION: 0.85, Kind.VALUE: 0.7, Kind.SECTION: 0.0}
_NUMBER = re.compile(r"(?<![\w.\[])\d")


@dataclass(frozen=True)
class Match:
    """How one chunk's words meet the question. Each figure runs from 0 to 1."""

    entry: Entry
    coverage: float
    density: float
    """Like coverage, but growing with repetition and shrinking with length, as BM25 does."""
    in_names: float
    symbol: float
    """How much of the question spells a name that the chunk defines."""
    is_the_symbol: bool
    """The question is about nothing but that name."""
    file_named: float
    """How much of the file's name the question says."""
    in_file_name: float
    has_number: bool
    bias: float
    """For the file's role and project, and for being hinted at."""


@dataclass(frozen=True)
class Ranked:
    """A file, by its best chunk."""

    match: Match
    similarity: float | None
    score: float


def match(query: Query, entry: Entry, *, is_hinted: bool) -> Match:
    body, names = entry.body.split(), set(entry.names.split())
    total = sum(term.weight for term in query.terms) or 1
    damping = 1.2 * (0.4 + 0.6 * len(body) / _TYPICAL_CHUNK_TERMS)
    counts = ((term.weight, body.count(term.stem)) for term in query.terms)
    spelled = [
        (share, _KIND_WEIGHT[each.kind] * (0.7 if each.depth else 1) * (0.7 if each.name[0] == "_" else 1))
        for each in entry.chunk.defines
        if each.kind is not Kind.SECTION and (share := query.symbols.get(symbol_key(each.name)))
    ]
    path = PurePath(entry.file.cite)
    is_folder_index = path.stem in ("__init__", "index", "mod")
    file_name = set(terms(" ".join(words(path.parent.name if is_folder_index else path.stem))).split())
    role = role_of(entry.file.cite)
    return Match(
        entry=entry,
        coverage=query.coverage({*body, *names, *entry.place.split()}),
        density=sum(weight * count / (count + damping) for weight, count in counts) / total,
        in_names=query.coverage(names),
        symbol=max((share**2 * standing for share, standing in spelled), default=0),
        is_the_symbol=any(share == 1 for share, _ in spelled),
        file_named=len(file_name & {term.stem for term in query.terms}) / (len(file_name) or 1),
        in_file_name=query.coverage(file_name),
        has_number=query.wants_number and _NUMBER.search(entry.chunk.text) is not None,
        bias=(_ASKED_ROLE_BONUS if role is query.role else -_ROLE_PENALTY[role])
        + _HINT_BONUS * is_hinted
        + _NAMED_PROJECT_BONUS * names_project(query, entry.file.project),
    )


def names_project(query: Query, project: str) -> bool:
    return "".join(word for word in words(project) if not word.isdigit()) in query.symbols


def word_score(m: Match) -> float:
    return (
        W["cov"] * m.coverage
        + W["dens"] * m.density
        + W["names"] * m.in_names
        + W["symbol"] * m.symbol
        + W["exact"] * m.is_the_symbol
        + W["fname"] * m.file_named
        + W["fshare"] * m.in_file_name
        + W["number"] * m.has_number * m.coverage
        + m.bias
    )


def rank(matches: Sequence[Match], similarities: dict[int, float]) -> list[Ranked]:
    """Files, best first. A chunk that was not embedded counts as no closer than most that were."""
    assumed = sorted(similarities.values())[len(similarities) // 4] if similarities else 0
    by_file: dict[str, list[Ranked]] = {}
    for each in matches:
        similarity = similarities.get(each.entry.id)
        score = word_score(each) + W["sim"] * (assumed if similarity is None else similarity)
        by_file.setdefault(each.entry.file.path, []).append(Ranked(each, similarity, score))
    files = []
    for chunks in by_file.values():
        best, *others = sorted(chunks, key=lambda each: -each.score)
        backing = sum(max(each.score, 0) for each in others[:2]) / 2
        files.append(Ranked(best.match, best.similarity, best.score + W["others"] * backing))
    return sorted(files, key=lambda each: -each.score)


def support(query: Query, ranked: Ranked) -> float:
    m = ranked.match
    similarity = ranked.similarity if ranked.similarity is not None else 0.3
    return similarity + 0.3 * m.coverage + 0.2 * m.is_the_symbol


def bar(overheard: bool) -> float:
    return 0.7 if overheard else 0.55
