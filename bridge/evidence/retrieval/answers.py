"""From ranked chunks to the lines that a card would show, and whether those are good enough to show."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from bridge.evidence.indexing import syntax
from bridge.evidence.indexing.chunks import Chunk
from bridge.evidence.indexing.sources import Form, Role, form_of, role_of
from bridge.evidence.retrieval import amounts, ranking
from bridge.evidence.retrieval.amounts import Amount
from bridge.evidence.retrieval.excerpts import Excerpt, best_excerpt, excerpts
from bridge.evidence.retrieval.query import Query
from bridge.evidence.retrieval.ranking import Ranked
from bridge.evidence.terms import terms, words

# The bar is higher when overheard: an unwanted card interrupts a conversation, while a missing one costs a tap.
_ASKED_BAR = 0.66
_OVERHEARD_BAR = 0.74
# Code about a subject mentions it in several chunks. This is what a file's other chunks typically add to its score.
_TYPICAL_BACKING = 0.2
_FULL_BACKING = 0.3
_BACKING_WEIGHT = 0.8
# A tiny index gets a lower bar: it says each thing once, and little in it resembles a question by chance.
_TINY_INDEX_CHUNKS = 80
_TINY_INDEX_BAR = 0.59
# The bar rises with the size of the index, since chance resemblances get stronger.
_SMALL_INDEX_CHUNKS = 1000
_BAR_PER_DECADE = 0.07
# A further page must score nearly as well as the first.
_RUNNER_UP_GAP = 0.25
_LATER_CHUNK_HANDICAP = 0.1
# Reading a chunk line by line takes about half a millisecond, and embedding a lead about two.
_CHUNKS_READ = 30
_LEADS_EMBEDDED = 4
# Readers trust a number at a glance, so the words around it must cover this much of the question.
_LEAST_SAID = 0.6
# A constant's name is terser than a sentence.
_LEAST_NAMED = 0.4
_BINDING = re.compile(r"(?P<name>.*?\w)\W{0,3}[=:<>](?P<value>.*)")
_BLANK = re.compile(r"(?<![\w.])(?:0(?:\.0)?|none|null|nil)\W*$", re.IGNORECASE)

Likeness = Callable[[str], float]
"""How close in meaning a text is to the question."""


@dataclass(frozen=True)
class Answer:
    ranked: Ranked
    chunk: Chunk
    excerpt: Excerpt
    support: float = 0
    """How sure it is that this answers. Unlike a score, it compares across questions."""


def answers(query: Query, files: Sequence[Ranked], chunks: Sequence[Ranked], likeness: Likeness) -> list[Answer]:
    """One answer for each file that scores close to the best, best first."""
    if query.amount:
        return _amounts(query, query.amount, chunks, likeness)
    if query.wants_default:
        numbers = _amounts(query, Amount.NUMBER, chunks, likeness)
        # A default need not be a number, so only a setting of that very name counts.
        if settings := [each for each in numbers if each.excerpt.is_declared and _names_all(query, each.excerpt)]:
            return settings
    return [_topic(query, each, likeness) for each in _close(files)]


def is_enough(query: Query, answer: Answer, *, overheard: bool) -> bool:
    if not overheard and query.chunks < _TINY_INDEX_CHUNKS:
        return answer.support >= _TINY_INDEX_BAR
    if not overheard:
        ranked = answer.ranked
        is_code_topic = not query.amount and form_of(ranked.match.entry.file.cite) is not Form.PROSE
        return (
            answer.support + is_code_topic * _BACKING_WEIGHT * (min(ranked.backing, _FULL_BACKING) - _TYPICAL_BACKING)
            >= _ASKED_BAR
        )
    # Require two terms or jargon: a single everyday word, as in "what are the variables?", matches any project.
    is_specific = answer.ranked.match.terms_held > 1 or query.has_jargon
    bar = _OVERHEARD_BAR + _BAR_PER_DECADE * math.log10(max(query.chunks / _SMALL_INDEX_CHUNKS, 1))
    return is_specific and not query.is_about_someone and answer.support >= bar


def _names_all(query: Query, excerpt: Excerpt) -> bool:
    named = terms(" ".join(("default", excerpt.context, excerpt.text.partition("\n")[0]))).split()
    return all(term.stem in named for term in query.terms)


def _close(files: Sequence[Ranked]) -> list[Ranked]:
    return [
        each for each in files[:_LEADS_EMBEDDED] if each.score >= files[0].score - _RUNNER_UP_GAP * abs(files[0].score)
    ]


def _topic(query: Query, ranked: Ranked, likeness: Likeness) -> Answer:
    form = form_of(ranked.match.entry.file.cite)
    options = []
    for order, entry in enumerate((ranked.match.entry, *ranked.close_seconds)):
        worth, excerpt = best_excerpt(query, entry.chunk, form)
        options.append((worth - _LATER_CHUNK_HANDICAP * order, Answer(ranked, entry.chunk, excerpt)))
    _, answer = max(options, key=lambda option: option[0])
    if answer.excerpt.is_sentence and (form is Form.PROSE or not answer.chunk.scope):
        # Score the sentence alone too: its chunk may hold other topics, or the imports under a file's opening line.
        ranked = replace(ranked, similarity=max(ranked.similarity or 0, likeness(answer.excerpt.lead)))
    if form is Form.PROSE and query.wants_time and not amounts.says_when(answer.excerpt.text):
        return answer
    return replace(answer, support=ranking.support(query, ranked))


def _amounts(query: Query, amount: Amount, chunks: Sequence[Ranked], likeness: Likeness) -> list[Answer]:
    """Find amounts by ranking lines, not files: the file most about a subject seldom holds its limit."""
    # A test's numbers are made up.
    real = (each for each in chunks if query.role is Role.TEST or role_of(each.match.entry.file.cite) is not Role.TEST)
    likeliest = sorted(real, key=lambda each: -each.score - each.match.coverage)[:_CHUNKS_READ]
    found = sorted(
        (answer for ranked in likeliest for answer in _amounts_in(query, amount, ranked)),
        key=lambda answer: -answer.ranked.score,
    )
    judged = []
    for answer in found[:_LEADS_EMBEDDED]:
        alike = likeness(answer.excerpt.lead)
        ranked = replace(answer.ranked, similarity=max(answer.ranked.similarity or 0, alike))
        support = ranking.support(query, ranked)
        judged.append(replace(answer, ranked=replace(ranked, score=ranked.score + 0.3 * alike), support=support))
    by_file: dict[str, Answer] = {}
    for answer in sorted(judged, key=lambda answer: -answer.ranked.score):
        by_file.setdefault(answer.ranked.match.entry.file.path, answer)
    best = list(by_file.values())
    return best[: len(_close([answer.ranked for answer in best]))]


def _amounts_in(query: Query, amount: Amount, ranked: Ranked) -> Iterator[Answer]:
    match, entry = ranked.match, ranked.match.entry
    form, asked = form_of(entry.file.cite), {term.stem for term in query.terms}
    if not query.qualifiers <= {*entry.body.split(), *entry.names.split(), *entry.place.split()}:
        return
    for excerpt in excerpts(query, entry.chunk, form):
        name = _name_of_amount(excerpt, amount)
        if name is None:
            continue
        in_lead = set(terms(excerpt.lead).split())
        said = query.coverage(in_lead | set(entry.place.split()))
        # The number's subject is often named nearby: in the sentence before, or in a setting's description.
        said = max(said, (said + match.coverage) / 2)
        if said < (_LEAST_NAMED if excerpt.is_declared else _LEAST_SAID) or not query.coverage(in_lead):
            continue
        own = set(terms(name).split())
        score = (
            said
            + 0.25 * query.coverage(own if name else in_lead)
            + 0.3 * len(own & asked) / (len(own) or 1)
            + 0.25 * (form is Form.PROSE or excerpt.is_declared)
            + 0.2 * min(excerpt.merit, 0)
            + 0.2 * (ranked.similarity or 0)
            + match.role_bias
            + match.favour
        )
        yield Answer(Ranked(replace(match, coverage=said), ranked.similarity, score), entry.chunk, excerpt)


def _name_of_amount(excerpt: Excerpt, amount: Amount) -> str | None:
    """The name that these lines give to such an amount: empty in a sentence, and None if they hold none."""
    if excerpt.is_sentence:
        return "" if amounts.states(excerpt.text, amount) else None
    code = excerpt.text.partition("\n")[0]
    bound = syntax.SETTING.match(code[:200]) or _BINDING.match(code[:200])
    if bound is None:
        return None
    name, value = code[: bound.start("value")], bound["value"].strip()
    if name.strip("\"' :=").lower() in syntax.GENERIC_KEYS:
        name = excerpt.context
    # Inside a function, a 0 or None only starts a count, clears a field or is tested for, so it is no answer.
    is_blank = _BLANK.search(value) is not None and not excerpt.is_declared
    return name if not is_blank and amounts.sets(words(name), value, amount) else None
