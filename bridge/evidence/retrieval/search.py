"""One search: gather candidates, rank them, and check the best against their files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge.evidence import verify
from bridge.evidence.indexing import vectors
from bridge.evidence.indexing.chunks import Chunk
from bridge.evidence.indexing.gists import gist
from bridge.evidence.indexing.index import Index
from bridge.evidence.indexing.indexer import Indexer
from bridge.evidence.indexing.sources import Form, form_of
from bridge.evidence.model import Candidate, Check, Finding, Lane, Passage, Trace, Verdict
from bridge.evidence.retrieval import ranking
from bridge.evidence.retrieval.answers import Answer, answers, is_enough
from bridge.evidence.retrieval.query import Query, Term
from bridge.evidence.retrieval.ranking import Match, Ranked
from bridge.evidence.terms import terms, words
from bridge.language.embedder import Embedder, Vector

_BY_WORDS = 60
_BY_MEANING = 40
_BY_SYMBOL = 6
# BM25 costs a microsecond or two for each chunk that matches; this many keeps it near 10 ms at any size.
_SCORED_CHUNKS = 6000
# Embedding a chunk takes 5 to 15 ms.
_CHUNKS_ON_DEMAND = 3
_FILES_ON_DEMAND = 3
_SOURCES = 3
# Files this close in score are a toss-up.
_TIE_SHARE = 0.93
# A branch switch changes several of the best files at once; each round re-indexes those found so far.
_ROUNDS = 4
_TRACED = 8
_LEAD_WORDS = 40


@dataclass(frozen=True)
class Search:
    """Finds and verifies the passages that answer one query."""

    query: Query
    index: Index
    indexer: Indexer
    embedder: Embedder | None
    overheard: bool
    project: str | None
    prior: Sequence[str]

    def find(self, question: str, recalled: Sequence[str]) -> Finding:
        checks: list[Check] = []
        meaning = self.embedder.embed(self.query.text) if self.embedder and self.query.terms else None
        for _ in range(_ROUNDS):
            chunks, lanes = self._gather(meaning, recalled)
            ranked = ranking.rank(chunks)
            found = answers(self.query, ranked, chunks, lambda lead: self._likeness(lead, meaning))
            shown = [each for each in found if is_enough(self.query, each, overheard=self.overheard)][:_SOURCES]
            files = (each.match.entry.file for each in [each.ranked for each in shown] or ranked[:1])
            changed = [file.path for file in files if not verify.is_unchanged(Path(file.path), file.digest)]
            if not changed:
                break
            checks += [Check(path=Path(path), verdict=Verdict.CHANGED, support=0) for path in changed]
            self.indexer.update(changed)
            shown = [each for each in shown if each.ranked.match.entry.file.path not in changed]
        verdict = Verdict.VERIFIED if shown else Verdict.WEAK
        for each in shown or found[:1]:
            path = Path(each.ranked.match.entry.file.path)
            checks.append(Check(path=path, verdict=verdict, support=round(each.support, 3)))
        passages = tuple(map(_passage, shown))
        trace = Trace(
            question=question,
            terms=[term.stem for term in self.query.terms],
            candidates=[_candidate(each, lanes) for each in ranked[:_TRACED]],
            checks=checks,
            commit=verify.commit_of(passages[0].path) if passages else None,
            digests={str(passage.path): passage.digest for passage in passages},
            passages=list(passages),
        )
        return Finding(passages, _rivals([each.ranked for each in shown]), trace)

    def _gather(self, meaning: Vector | None, recalled: Sequence[str]) -> tuple[list[Ranked], dict[Lane, list[int]]]:
        query = self.query
        if not query.terms:
            return [], {}
        symbols = [key for key, share in query.symbols.items() if share >= 0.3]
        lanes = {
            Lane.WORDS: [
                *self._by_words(query.terms),
                *(chunk for key in symbols for chunk in self.index.defining(key, _BY_SYMBOL)),
            ],
            Lane.MEANING: [] if meaning is None else self.indexer.sieve.nearest(meaning, _BY_MEANING),
            Lane.MEMORY: [chunk for hint in (*self.prior, *recalled) for chunk in self._hinted(hint)],
        }
        entries = self.index.entries(list(dict.fromkeys(chunk for lane in lanes.values() for chunk in lane)))
        matches = [
            ranking.compare(query, entry, is_hinted=entry.id in lanes[Lane.MEMORY])
            for entry in entries
            if self.project is None
            or self.project.casefold() in (entry.file.project.casefold(), entry.file.cite.casefold())
        ]
        packed = self._vectors(matches)
        similarities = {} if meaning is None else {at: vectors.similarity(each, meaning) for at, each in packed.items()}
        return ranking.scored(matches, similarities), lanes

    def _likeness(self, lead: str, meaning: Vector | None) -> float:
        if self.embedder is None or meaning is None:
            return ranking.SIMILARITY_OF_SAME_WORDS * self.query.coverage(set(terms(lead).split()))
        return float(self.embedder.embed(" ".join(words(lead)[:_LEAD_WORDS])) @ meaning)

    def _by_words(self, wanted: Sequence[Term]) -> list[int]:
        """The chunks that hold any of the rarer terms, or all of up to three that are too common to score singly."""
        rare: list[str] = []
        common: list[str] = []
        scored = 0
        for term in sorted((term for term in wanted if term.spread), key=lambda term: term.spread):
            scored += term.spread
            (rare if scored <= _SCORED_CHUNKS else common).append(f'"{term.stem}"')
        if len(common) == 1:
            common = [f"{{place names}}: {common[0]}"]
        expression = " OR ".join([*rare, f"({' AND '.join(common[:3])})"] if common else rare)
        if expression and self.project and (place := terms(str(Path(self.project).with_suffix(""))).split()):
            expression = f'({expression}) AND place: "{place[0]}"'
        return self.index.matching(expression, _BY_WORDS) if expression else []

    def _hinted(self, hint: str) -> list[int]:
        """The chunks of the file that a hint names, or else those that hold all its words."""
        if paths := self.index.files_named(hint):
            return [chunk for path in paths[:2] for chunk in self.index.chunks_of(path)[:_BY_WORDS]]
        wanted = terms(hint[:200]).split()[:12]
        return self.index.matching(" AND ".join(f'"{term}"' for term in wanted), 2) if wanted else []

    def _vectors(self, matches: Sequence[Match]) -> dict[int, bytes]:
        """The stored vectors, and fresh ones for the likeliest chunks that have none yet."""
        stored = {each.entry.id: each.entry.vector for each in matches if each.entry.vector}
        by_words = sorted(matches, key=ranking.word_score, reverse=True)[:_CHUNKS_ON_DEMAND]
        by_file = [each.match for each in ranking.rank(ranking.scored(matches, {}))[:_FILES_ON_DEMAND]]
        missing = {
            entry.id: gist(entry.file.cite, entry.chunk)
            for entry in (each.entry for each in (*by_words, *by_file))
            if not entry.vector
        }
        made = self.embedder.embed_all(missing.values()) if self.embedder else []
        return stored | dict(zip(missing, map(vectors.pack, made), strict=False))


def _rivals(shown: Sequence[Ranked]) -> tuple[str, ...]:
    """The projects or files that tie for best, for the wearer to choose between. Notes never count as rivals."""
    tied = [each.match for each in shown if each.score >= _TIE_SHARE * shown[0].score]
    tied = [each for each in tied if form_of(each.entry.file.cite) is not Form.PROSE]
    projects = tuple(dict.fromkeys(each.entry.file.project for each in tied))
    if len(projects) > 1:
        return projects
    definers = [each.entry for each in tied if each.is_the_symbol and len(each.entry.chunk.scope) <= 1]
    if len(definers) < 2 or any(_extends_namesake(entry.chunk) for entry in definers):
        return ()
    return tuple(entry.file.cite for entry in definers)


def _passage(answer: Answer) -> Passage:
    file, chunk, excerpt = answer.ranked.match.entry.file, answer.chunk, answer.excerpt
    return Passage(
        path=Path(file.path),
        cite=file.cite,
        line_start=chunk.line_start + excerpt.first,
        line_end=chunk.line_start + excerpt.last,
        quote="\n".join(chunk.text.split("\n")[excerpt.first : excerpt.last + 1]),
        lead=excerpt.lead,
        digest=file.digest,
        project=file.project,
        page=chunk.page,
    )


def _extends_namesake(chunk: Chunk) -> bool:
    """Whether a class extends one with a like name, as `Route(BaseRoute)` does. The two are then not rivals."""
    names = (re.escape(name) for name in chunk.scope)
    return any(re.search(rf"class {name}\b.*{name}", chunk.text) for name in names)


def _candidate(ranked: Ranked, lanes: dict[Lane, list[int]]) -> Candidate:
    entry = ranked.match.entry
    return Candidate(
        path=Path(entry.file.path),
        line_start=entry.chunk.line_start,
        line_end=entry.chunk.line_end,
        lanes=[lane for lane, found in lanes.items() if entry.id in found],
        score=round(ranked.score, 3),
        similarity=None if ranked.similarity is None else round(ranked.similarity, 3),
        coverage=round(ranked.match.coverage, 3),
    )
