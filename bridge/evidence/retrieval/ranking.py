"""Scoring candidate chunks and their files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from bridge.evidence.detection.spoken import LIGHT_WORDS
from bridge.evidence.indexing.index import Entry
from bridge.evidence.indexing.sources import Form, Role, form_of, role_of
from bridge.evidence.indexing.syntax import Kind
from bridge.evidence.retrieval.query import Query
from bridge.evidence.terms import symbol_key, terms, words

# Scores are in units of cosine similarity. The weights were fitted on the benchmark's given and tuning questions.
_ROLE_PENALTY = {Role.MAIN: 0.0, Role.MANUAL: 0.3, Role.TEST: 0.4, Role.ASIDE: 0.3}
# The weights of a file's next-best chunks, added to its best: a file about a subject mentions it often.
_BACKING = (0.12, 0.12, 0.03, 0.03, 0.03, 0.03, 0.03)
_CLOSE_SECOND = 0.2
_ASKED_ROLE_BONUS = 0.35
# Reasons, people and dates are written in notes, which a large body of code would otherwise crowd out.
_NOTE_BONUS = 0.25
_HINT_BONUS = 0.15
_NAMED_PROJECT_BONUS = 0.2
# The similarity assumed for a full word match when there is no embedding to compare.
SIMILARITY_OF_SAME_WORDS = 0.45
_TYPICAL_CHUNK_TERMS = 50
_KIND_WEIGHT = {Kind.TYPE: 1.0, Kind.FUNCTION: 0.85, Kind.VALUE: 0.7, Kind.SECTION: 0.0}
_NUMBER = re.compile(r"(?<![\w.\[])\d")


@dataclass(frozen=True)
class Match:
    """How well one chunk's words match the question. Shares run from 0 to 1."""

    entry: Entry
    coverage: float
    density: float
    """Like coverage, but growing with repetition and shrinking with length, as BM25 does."""
    in_names: float
    symbol: float
    """How much of the question spells a name that the chunk defines."""
    is_the_symbol: bool
    """The question is about nothing but that name."""
    says_compound: bool
    """The question says a multi-word name that the chunk defines, which is unlikely to be chance."""
    in_setting: float
    """Where a value is wanted, how much of the question one constant or setting has in its name."""
    file_named: float
    """How much of the file's name the question says."""
    in_file_name: float
    has_number: bool
    terms_held: int
    role_bias: float
    favour: float
    """A bonus for being hinted at, or for being in a project that the question names."""


@dataclass(frozen=True)
class Ranked:
    """A chunk, or a file by its best chunk."""

    match: Match
    similarity: float | None
    score: float
    close_seconds: tuple[Entry, ...] = ()
    """Its other chunks that scored nearly as well, and may read better."""
    backing: float = 0
    """The part of the score that its other chunks gave."""


def compare(query: Query, entry: Entry, *, is_hinted: bool) -> Match:
    body, names = entry.body.split(), set(entry.names.split())
    damping = 1.2 * (0.4 + 0.6 * len(body) / _TYPICAL_CHUNK_TERMS)
    counts = ((term.weight, body.count(term.stem)) for term in query.terms)
    spelled = [
        (share, _KIND_WEIGHT[each.kind] * (0.7 if each.depth else 1) * (0.7 if each.name[0] == "_" else 1), each.name)
        for each in entry.chunk.defines
        if each.kind is not Kind.SECTION and (share := query.symbols.get(symbol_key(each.name)))
    ]
    file_name, role, form = _about(entry.file.cite)
    held = {*body, *names, *entry.place.split()}
    return Match(
        entry=entry,
        coverage=query.coverage(held),
        density=sum(weight * count / (count + damping) for weight, count in counts),
        in_names=query.coverage(names),
        symbol=max((share**2 * standing for share, standing, _ in spelled), default=0),
        is_the_symbol=any(share == 1 for share, _, _ in spelled),
        says_compound=any(len(terms(" ".join(words(name))).split()) > 1 for _, _, name in spelled),
        in_setting=max(map(query.coverage, _settings(entry)), default=0) if query.wants_value else 0,
        file_named=len(file_name & {term.stem for term in query.terms}) / (len(file_name) or 1),
        in_file_name=query.coverage(file_name),
        has_number=query.amount is not None and _NUMBER.search(entry.chunk.text) is not None,
        terms_held=sum(term.stem in held and term.word not in LIGHT_WORDS for term in query.terms),
        role_bias=_role_bias(query, role, form),
        favour=_HINT_BONUS * is_hinted + _NAMED_PROJECT_BONUS * _names_project(query, entry.file.project),
    )


@lru_cache(maxsize=1024)
def _about(cite: str) -> tuple[frozenset[str], Role, Form]:
    path = PurePath(cite)
    name = path.parent.name if path.stem in ("__init__", "index", "mod") else path.stem
    return frozenset(terms(" ".join(words(name))).split()), role_of(cite), form_of(cite)


def _settings(entry: Entry) -> Iterator[set[str]]:
    section = " ".join(entry.chunk.scope[-1:])
    for each in entry.chunk.defines:
        if each.kind is Kind.VALUE:
            yield set(terms(f"{section} {each.name}").split())


def _role_bias(query: Query, role: Role, form: Form) -> float:
    if role is query.role:
        return _ASKED_ROLE_BONUS
    if query.wants_prose and role is Role.MAIN and form is Form.PROSE:
        return _NOTE_BONUS
    return 0 if role is Role.MANUAL and query.wants_prose else -_ROLE_PENALTY[role]


def _names_project(query: Query, project: str) -> bool:
    return symbol_key(project).rstrip("0123456789") in query.symbols


def word_score(match: Match) -> float:
    return (
        0.15 * match.coverage
        + 0.15 * match.density
        + 0.15 * match.in_names
        + 0.3 * match.symbol
        + 0.2 * match.is_the_symbol
        + 0.15 * match.says_compound
        + 0.25 * match.in_setting**2
        + 0.1 * match.file_named
        + 0.15 * match.in_file_name
        + 0.1 * match.has_number * match.coverage
        + match.role_bias
        + match.favour
    )


def scored(matches: Sequence[Match], similarities: dict[int, float]) -> list[Ranked]:
    """Score each chunk alone. One with no vector is given the lower-quartile similarity of the others."""
    assumed = sorted(similarities.values())[len(similarities) // 4] if similarities else 0
    return [
        Ranked(each, similarities.get(each.entry.id), word_score(each) + similarities.get(each.entry.id, assumed))
        for each in matches
    ]


def rank(candidates: Sequence[Ranked]) -> list[Ranked]:
    by_file: dict[str, list[Ranked]] = {}
    for each in candidates:
        by_file.setdefault(each.match.entry.file.path, []).append(each)
    files = []
    for chunks in by_file.values():
        best, *others = sorted(chunks, key=lambda each: (each.similarity is None, -each.score))
        backing = sum(weight * max(each.score, 0) for weight, each in zip(_BACKING, others, strict=False))
        close = tuple(each.match.entry for each in others[:3] if each.score >= best.score - _CLOSE_SECOND)
        files.append(Ranked(best.match, best.similarity, best.score + backing, close, backing))
    return sorted(files, key=lambda each: -each.score)


def support(query: Query, ranked: Ranked) -> float:
    """How sure it is that the chunk is about what was asked. Unlike a score, it compares across questions."""
    match = ranked.match
    similarity = SIMILARITY_OF_SAME_WORDS * match.coverage if ranked.similarity is None else ranked.similarity
    never_written = query.coverage({term.stem for term in query.terms if not (term.spread or term.kin)})
    return (
        similarity
        + 0.2 * match.coverage
        + 0.05 * min(match.terms_held, 3)
        + 0.1 * match.is_the_symbol
        + 0.15 * match.says_compound
        + 0.15 * match.in_setting
        + 0.15 * match.in_file_name
        + 0.2 * min(match.role_bias, 0)
        - 0.12 * never_written
    )
