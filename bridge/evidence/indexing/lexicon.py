"""What is kept in memory about the projects' words: how they sound, and which to tell Whisper about."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain, zip_longest

import jellyfish
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from bridge.evidence.indexing.index import Index
from bridge.evidence.terms import parts, stem, word_set

_COMMON_TERMS = 20_000
# Whisper's prompt holds about 220 tokens, shared with the agents' names.
_VOCABULARY_TERMS = 40
_MOST_PROJECTS = 20
_NOTES_READ = 2000
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+\b")
# Jargon by the everyday word that speech recognition writes for it.
_HEARD_AS = {"jason": "json", "sequel": "sql", "cash": "cache", "cue": "queue", "root": "route", "bite": "byte"}
# Every project has these, so Whisper expects them already.
_GENERIC = word_set("""
    args attr bool callable callback dict enum func init iter iterator kwargs param parse parser stderr stdin stdout
    tuple util wrapper append config debug decorator helper compat impl getter setter async await json validate compile
    disable
""")


@dataclass(frozen=True)
class Lexicon:
    """The indexed projects' terms, for correcting misheard words and prompting Whisper."""

    chunks: int = 0
    vocabulary: tuple[str, ...] = ()
    by_sound: dict[str, list[str]] = field(default_factory=dict)
    terms: tuple[str, ...] = ()
    is_everyday: Callable[[str], bool] = lambda word: True
    projects: tuple[str, ...] = ()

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

    def one_sound_off(self, word: str) -> list[str]:
        """Terms that begin as `word` does and differ by a letter, or only in spelling: "card" for "car"."""
        heard = stem(word)
        near = process.extract(heard, self.terms, scorer=DamerauLevenshtein.distance, score_cutoff=1, limit=None)
        return [term for term, _, _ in near if term[0] == heard[0] and heard.isalpha()] + self.homophones(heard)

    def homophones(self, heard: str) -> list[str]:
        """Terms with the same sounds as this one, and mostly the same letters."""
        alike = self.by_sound.get(jellyfish.metaphone(heard), [])
        return [term for term in alike if DamerauLevenshtein.normalized_distance(heard, term) <= 0.35][:2]


def survey(index: Index, is_everyday: Callable[[str], bool]) -> Lexicon:
    spread = index.common_terms(_COMMON_TERMS)
    by_sound: dict[str, list[str]] = {}
    for term in spread:
        by_sound.setdefault(jellyfish.metaphone(term), []).append(term)
    projects = index.projects()
    # The prompt is short. Projects take turns in it, or a large one would crowd out a small one.
    turns = zip_longest(*(_own_words(index, project, spread, is_everyday) for project in projects[:_MOST_PROJECTS]))
    titles = _unusual((word for project in projects for word in parts(project)), is_everyday).values()
    vocabulary = dict.fromkeys(filter(None, chain(titles, *turns)))
    return Lexicon(
        index.size(), tuple(vocabulary)[:_VOCABULARY_TERMS], by_sound, tuple(spread), is_everyday, tuple(projects)
    )


def _own_words(index: Index, project: str, spread: dict[str, int], is_everyday: Callable[[str], bool]) -> list[str]:
    named_in_notes = (name for text in index.some_notes(project, _NOTES_READ) for name in _PROPER_NAME.findall(text))
    named_in_code = (word for name in index.prominent_names(project, _COMMON_TERMS) for word in parts(name))
    names = _unusual((*named_in_notes, *named_in_code), is_everyday)
    return [names[term] for term in sorted(names, key=lambda term: -spread.get(term, 0))[:_VOCABULARY_TERMS]]


def _unusual(names: Iterable[str], is_everyday: Callable[[str], bool]) -> dict[str, str]:
    """By term, the names that can be said and that Whisper would not expect."""
    unusual: dict[str, str] = {}
    for name in dict.fromkeys(names):
        word = name.lower()
        term = stem(word)
        is_speakable = 4 <= len(word) <= 14 and word.isalpha() and not set(word).isdisjoint("aeiouy")
        forms = (word, word.removesuffix("s"), term, f"{term}e", f"{term[:-1]}y")
        if is_speakable and not any(is_everyday(form) or form in _GENERIC for form in forms):
            unusual.setdefault(term, name)
    return unusual
