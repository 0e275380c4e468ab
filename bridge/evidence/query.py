"""A question as Whisper wrote it -> the terms, symbols and kind of answer to look for."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

from bridge.evidence import spoken
from bridge.evidence.index import Index
from bridge.evidence.lexicon import Lexicon
from bridge.evidence.sources import Role
from bridge.evidence.terms import stem, words

# Longer questions are monologues; their end is what was asked.
_MAX_WORDS = 48
_LONGEST_SYMBOL_WORDS = 5
_LIGHT_WEIGHT = 0.3

_SPELLED = re.compile(r"\b[A-Za-z](?:(?:\.? |[.-])[A-Za-z]\b){2,}\.?")
_SPOKEN_PUNCTUATION = re.compile(r"\b(?:underscore|dot (?:py|js|ts|go|rs|md))\b", re.IGNORECASE)
_ASKS_FOR_ROLE = {
    Role.TEST: re.compile(
        r"\b(?:tested|(?:unit )?tests? (?:for|covers?|covering)|test coverage|(?:which|what|any) tests?|do we test)\b",
        re.IGNORECASE,
    ),
    Role.MANUAL: re.compile(r"\b(?:documented|(?:in|do|does) the (?:docs|documentation|readme)(?: say)?)\b", re.I),
    Role.ASIDE: re.compile(r"\b(?:an example (?:of|for)|in the change ?log)\b", re.IGNORECASE),
}
_ASKS_FOR_NUMBER = re.compile(
    r"\bhow (?:many|much|long|often|big|large|old|fast|soon)\b|\bwh(?:at|ich) (?:port|version|percent\w*)\b"
    r"|\bwhat(?:'s| is| are| was)\b.{0,60}\b(?:limit|timeout|size|rate|port|threshold|max\w*|min\w*|latency|cost)\b",
    re.IGNORECASE,
)
_ASKS_FOR_VALUE = re.compile(r"\b(?:what|which)\b.{0,60}\b(?:default|value|set to|name|use|using)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Term:
    word: str
    stem: str
    spread: int
    """How many chunks hold it."""
    weight: float
    is_guess: bool = False
    """It only sounds like the word that was heard."""


@dataclass(frozen=True)
class Query:
    text: str
    """What is embedded."""
    words: tuple[str, ...]
    terms: tuple[Term, ...]
    symbols: dict[str, float]
    """Names that runs of its words could spell, each with the share of the question that it accounts for."""
    role: Role | None
    wants_number: bool
    wants_value: bool

    def coverage(self, held: set[str] | frozenset[str]) -> float:
        """The share of the question, by rarity, that these terms account for."""
        total = sum(term.weight for term in self.terms)
        return sum(term.weight for term in self.terms if term.stem in held) / total if total else 0.0


def read_question(question: str, index: Index, lexicon: Lexicon) -> Query:
    text = spoken.REQUEST.sub(" ", spoken.without_openers(spoken.tidy(question)))
    role = next((role for role, pattern in _ASKS_FOR_ROLE.items() if pattern.search(text)), None)
    about = _ASKS_FOR_ROLE[role].sub(" ", text) if role else text
    about = _SPELLED.sub(lambda letters: re.sub(r"\W", "", letters[0]).lower(), _SPOKEN_PUNCTUATION.sub(" ", about))
    heard = _join_compounds(words(about)[-_MAX_WORDS:], index)
    meant = _mend(heard, index, lexicon)

    # Until the first survey, the newest id stands in for the count.
    chunks = lexicon.chunks or index.newest()
    terms: dict[str, Term] = {}
    for before, word in zip(heard, meant, strict=True):
        for term in stem(word).split() if spoken.says_something(word) else ():
            spread = index.spread(term)
            rarity = math.log(1 + (max(chunks, spread) + 1) / (spread + 1))
            weight = rarity * (_LIGHT_WEIGHT if word in spoken.LIGHT_WORDS else 1)
            terms.setdefault(term, Term(word, term, spread, weight, is_guess=word != before))
    wants_number = _ASKS_FOR_NUMBER.search(text) is not None
    return Query(
        text=" ".join(word for word in meant if spoken.says_something(word)),
        words=tuple(meant),
        terms=tuple(terms.values()),
        symbols=_symbols(meant),
        role=role,
        wants_number=wants_number,
        wants_value=wants_number or _ASKS_FOR_VALUE.search(text) is not None,
    )


def _join_compounds(heard: list[str], index: Index) -> list[str]:
    """Rejoin "blue print" where the projects write it as one word and never as two."""
    joined = heard[:1]
    for first, second in pairwise(heard):
        if (
            joined[-1] == first
            and len(first) > 1 < len(second)
            and spoken.says_something(first)
            and index.occurs(f'"{stem(first + second)}"')
            and not index.occurs(f'"{stem(first)} {stem(second)}"')
        ):
            joined[-1] += second
        else:
            joined.append(second)
    return joined


def _mend(heard: list[str], index: Index, lexicon: Lexicon) -> list[str]:
    """Replace an unknown word by one that sounds like it and is written near the question's other words."""
    topical = [word for word in heard if spoken.says_something(word) and word not in spoken.LIGHT_WORDS]
    known = [word for word in topical if index.occurs(f'"{stem(word)}"')]
    company = " OR ".join(f'"{stem(word)}"' for word in known)
    mended = {}
    for word in set(topical) - set(known):
        for guess in lexicon.sounding_like(word):
            if len(topical) == 1 or (known and index.occurs(f'"{guess}" AND ({company})')):
                mended[word] = guess
                break
    return [mended.get(word, word) for word in heard]


def _symbols(meant: list[str]) -> dict[str, float]:
    def topical(run: list[str]) -> set[str]:
        return {word for word in run if spoken.says_something(word) and word not in spoken.LIGHT_WORDS}

    whole = topical(meant)
    symbols = {}
    for start in range(len(meant)):
        for end in range(start + 1, min(start + _LONGEST_SYMBOL_WORDS, len(meant)) + 1):
            if held := topical(meant[start:end]):
                symbols["".join(meant[start:end])] = len(held) / len(whole)
    return symbols


def fragments(question: str) -> list[str]:
    """The starts of a question's words, which ripgrep finds whatever their endings."""
    topic = spoken.topic_words(spoken.tidy(question))[-_MAX_WORDS:]
    return list(dict.fromkeys(word[: max(4, len(stem(word)) - 1)] for word in topic if len(word) > 2))
