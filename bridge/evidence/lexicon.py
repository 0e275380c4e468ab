"""What is kept in memory about the projects' words: how they sound, and which to tell Whisper about."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import jellyfish
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from bridge.evidence.index import Index
from bridge.evidence.terms import parts, stem, word_set

_COMMON_TERMS = 20_000
# Whisper's prompt holds about 220 tokens, shared with the agents' names.
_VOCABULARY_TERMS = 40
# Jargon that is said as a word, and so is written down as another.
_HEARD_AS = {"jason": "json", "sequel": "sql", "cash": "cache", "cue": "queue", "root": "route", "bite": "byte"}
# Every project has these, so Whisper expects them already.
_GENERIC = word_set("""
    args attr bool callable callback dict enum func init iter iterator kwargs param parse parser stderr stdin stdout tuple
    util wrapper append config debug decorator helper compat impl getter setter async await json validate compile disable
""")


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
        if self.is_everyday(word) or self.is_everyday(heard):
            return []
        slips = process.extract(heard, self.terms, scorer=DamerauLevenshtein.distance, score_cutoff=1, limit=2)
        return [term for term, _, _ in slips if len(heard) > 5] + self.homophones(heard)

    def homophones(self, heard: str) -> list[str]:
        """Terms with the same sounds as this one, and mostly the same letters."""
        alike = self.by_sound.get(jellyfish.metaphone(heard), [])
        return [term for term in alike if DamerauLevenshtein.normalized_distance(heard, term) <= 0.35][:2]


def survey(index: Index, is_everyday: Callable[[str], bool]) -> Lexicon:
    spread = index.common_terms(_COMMON_TERMS)
    by_sound: dict[str, list[str]] = {}
    for term in spread:
        by_sound.setdefault(jellyfish.metaphone(term), []).append(term)
    projects = tuple(index.projects())
    vocabulary = _distinctive((*projects, *index.prominent_names(_COMMON_TERMS)), spread, is_everyday)
    return Lexicon(index.size(), projects, vocabulary, by_sound, tuple(spread), is_everyday)


def _distinctive(names: Iterable[str], spread: dict[str, int], is_everyday: Callable[[str], bool]) -> tuple[str, ...]:
    """The most used words of the projects' names for things that Whisper would not expect."""
    by_term: dict[str, str] = {}
    for word in (word for name in names for word in parts(name)):
        is_speakable = 4 <= len(word) <= 14 and word.isalpha() and not set(word).isdisjoint("aeiouy")
        is_expected = any(is_everyday(form) or form in _GENERIC for form in (word, word.removesuffix("s")))
        if is_speakable and not is_expected and stem(word) in spread:
            by_term.setdefault(stem(word), word)
    return tuple(by_term[term] for term in sorted(by_term, key=lambda term: -spread[term])[:_VOCABULARY_TERMS])
