"""What is kept in memory about the projects' words: how they sound, and which to tell Whisper about."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import jellyfish
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from bridge.evidence.index import Index
from bridge.evidence.terms import parts, stem

_COMMON_TERMS = 20_000
# Whisper's prompt holds about 220 tokens, shared with the agents' names.
_VOCABULARY_TERMS = 40
# Jargon that is said as a word, and so is written down as another.
_HEARD_AS = {"jason": "json", "sequel": "sql", "cash": "cache", "cue": "queue", "root": "route", "bite": "byte"}


@dataclass(frozen=True)
class Lexicon:
    chunks: int = 0
    projects: tuple[str, ...] = ()
    vocabulary: tuple[str, ...] = ()
    by_sound: dict[str, list[str]] = field(default_factory=dict)
    terms: tuple[str, ...] = ()
    is_everyday: Callable[[str], bool] = lambda word: True

    def sounding_like(self, word: str) -> list[str]:
        """Terms that `word` may be a mishearing of, likeliest first."""
        heard = stem(word)
        if len(heard) < 3 or not heard.isalpha():
            return []
        if jargon := _HEARD_AS.get(heard):
            return [jargon]
        # An everyday word was probably heard right: "billing" is not a slip for "filling".
        if self.is_everyday(word):
            return []
        alike = [term for term in self.by_sound.get(_sound(heard), []) if DamerauLevenshtein.distance(heard, term) <= 3]
        slips = process.extract(heard, self.terms, scorer=DamerauLevenshtein.distance, score_cutoff=1, limit=2)
        return [term for term, _, _ in slips if len(heard) > 4] + alike[:2]


def survey(index: Index, is_everyday: Callable[[str], bool]) -> Lexicon:
    spread = index.common_terms(_COMMON_TERMS)
    by_sound: dict[str, list[str]] = {}
    for term in spread:
        by_sound.setdefault(_sound(term), []).append(term)
    projects = tuple(index.projects())
    vocabulary = _distinctive((*projects, *index.prominent_names(_COMMON_TERMS)), spread, is_everyday)
    return Lexicon(index.size(), projects, vocabulary, by_sound, tuple(spread), is_everyday)


def _sound(term: str) -> str:
    return jellyfish.metaphone(term)


def _distinctive(names: Iterable[str], spread: dict[str, int], is_everyday: Callable[[str], bool]) -> tuple[str, ...]:
    """The most used words of the projects' names for things that Whisper would not expect."""
    by_term: dict[str, str] = {}
    for word in (word for name in names for word in parts(name)):
        is_speakable = 4 <= len(word) <= 14 and word.isalpha() and not set(word).isdisjoint("aeiouy")
        if is_speakable and stem(word) in spread and not is_everyday(word) and not is_everyday(word.removesuffix("s")):
            by_term.setdefault(stem(word), word)
    return tuple(by_term[term] for term in sorted(by_term, key=lambda term: -spread[term])[:_VOCABULARY_TERMS])
