"""A question as Whisper wrote it -> the terms, symbols and kind of answer to look for."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from bridge.evidence.detection import spoken
from bridge.evidence.indexing.index import Index
from bridge.evidence.indexing.lexicon import Lexicon
from bridge.evidence.indexing.sources import Role
from bridge.evidence.retrieval.amounts import FRAMING_WORDS, LIFETIME_TERMS, Amount, amount_asked
from bridge.evidence.terms import stem, word_set, words

# Longer questions are monologues; their end is what was asked.
_MAX_WORDS = 48
_LONGEST_SYMBOL_WORDS = 5
_LIGHT_WEIGHT = 0.3
# Shorter words sound like too many others.
_DISTINCTIVE_SOUND_CHARS = 9
_ANY_AMOUNT = word_set("current max maximum min minimum total overall")

_SPELLED = re.compile(r"\b[A-Za-z](?:(?:\.? |[.-])[A-Za-z]\b){2,}\.?")
_SPOKEN_PUNCTUATION = re.compile(r"\b(?:underscore|dot (?:py|js|ts|go|rs|md))\b", re.IGNORECASE)
_TIME_TO_LIVE = re.compile(r"\btime[ -]to[ -]live\b", re.IGNORECASE)
_ASKS_FOR_ROLE = {
    Role.TEST: re.compile(
        r"\b(?:tested|(?:unit )?tests? (?:for|covers?|covering)|test coverage|(?:which|what|any) tests?|do we test)\b",
        re.IGNORECASE,
    ),
    Role.MANUAL: re.compile(r"\b(?:documented|(?:in|do|does) the (?:docs|documentation|readme)(?: say)?)\b", re.I),
    Role.ASIDE: re.compile(r"\b(?:an example (?:of|for)|in the change ?log)\b", re.IGNORECASE),
}
_ASKS_FOR_DEFAULT = re.compile(r"\bwhat(?:'s| is| are| was)\b.{0,60}\bdefault\b", re.IGNORECASE)
_ASKS_FOR_TIME = re.compile(r"(?:when|what (?:time|day|date))\b(?! (?:i|you|we|it|they|the|an?)\b)", re.IGNORECASE)
_ASKS_FOR_VALUE = re.compile(
    r"\bwhat(?:'s| is| are| was)\b|\b(?:what|which)\b.{0,60}\b(?:default|value|set to|use)\b", re.I
)
_NAMES_CODE = re.compile(r"\b(?:defined|implemented|class|function|method|module)\b", re.IGNORECASE)
_ASKS_FOR_PROSE = re.compile(
    r"\b(?:why|who)\b|^when\b|\b(?:install|deploy|set up|licen[cs]e|decided?)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Term:
    word: str
    stem: str
    spread: int
    """How many chunks hold it."""
    weight: float
    """Its share of the question, by rarity."""
    kin: frozenset[str] = frozenset()
    """Other terms that count as a match for this one."""


@dataclass(frozen=True)
class Query:
    text: str
    """The words of the question that are embedded."""
    chunks: int
    """The number of chunks in the index being searched."""
    terms: tuple[Term, ...]
    symbols: dict[str, float]
    """Names that runs of its words could spell, each with the share of the question that it accounts for."""
    has_jargon: bool
    """Some word of it is not everyday English, or is plainly about code."""
    is_about_someone: bool
    role: Role | None
    amount: Amount | None
    """The kind of number that an answer must hold."""
    qualifiers: frozenset[str]
    """The terms that tell one such amount from another, as in "the Redis timeout"."""
    wants_default: bool
    wants_time: bool
    wants_value: bool
    wants_prose: bool
    """It asks for a reason, a person, a date or instructions, which code seldom holds."""

    def coverage(self, held: set[str] | frozenset[str]) -> float:
        """The share of the question, by rarity, that these terms account for."""
        return sum(term.weight for term in self.terms if term.stem in held or not term.kin.isdisjoint(held))


def read_question(question: str, index: Index, lexicon: Lexicon) -> Query:
    text = spoken.REQUEST.sub(" ", spoken.without_openers(spoken.tidy(question)))
    if _TIME_TO_LIVE.search(text) and index.occurs("ttl"):
        text = _TIME_TO_LIVE.sub("TTL", text)
    role = next((role for role, pattern in _ASKS_FOR_ROLE.items() if pattern.search(text)), None)
    about = _ASKS_FOR_ROLE[role].sub(" ", text) if role else text
    about = _SPELLED.sub(lambda letters: re.sub(r"\W", "", letters[0]).lower(), _SPOKEN_PUNCTUATION.sub(" ", about))
    heard = _split_compounds(_join_compounds(words(about)[-_MAX_WORDS:], index, lexicon), index)
    amount = amount_asked(text)
    # Correct less freely when an amount is asked for: "the SQS timeout" must not be answered with the SQL one.
    meant = _mend(heard, index, lexicon, by_phrase=amount is None)

    # Until the first survey, the newest id stands in for the count.
    chunks = lexicon.chunks or index.newest()
    light = spoken.LIGHT_WORDS | FRAMING_WORDS if amount else spoken.LIGHT_WORDS
    # "Long" and "often" are answered by the amount itself.
    said = [word for word in meant if spoken.says_something(word) and not (amount and word in ("long", "often"))]
    terms = _weighed(said, light, index, chunks, LIFETIME_TERMS if amount is Amount.DURATION else frozenset())
    return Query(
        text=" ".join(word for word in meant if spoken.says_something(word)),
        chunks=chunks,
        terms=terms,
        symbols=_symbols(meant),
        has_jargon=_NAMES_CODE.search(text) is not None
        or any(term.spread and len(term.word) > 3 and not lexicon.is_everyday(term.word) for term in terms),
        is_about_someone=not {"he", "she", "his", "her", "him"}.isdisjoint(meant),
        role=role,
        amount=amount,
        qualifiers=_qualifiers(meant, light | _ANY_AMOUNT),
        wants_default=_ASKS_FOR_DEFAULT.search(text) is not None,
        wants_time=_ASKS_FOR_TIME.match(text) is not None,
        wants_value=amount is not None or _ASKS_FOR_VALUE.search(text) is not None,
        wants_prose=_ASKS_FOR_PROSE.search(text) is not None,
    )


def _qualifiers(meant: list[str], light: frozenset[str]) -> frozenset[str]:
    return frozenset(
        term
        for before, word, after in zip(meant, meant[1:], meant[2:], strict=False)
        if before in ("the", "our", "your", "many") and word not in light
        if spoken.says_something(word) and spoken.says_something(after)
        for term in stem(word).split()
    )


def _weighed(
    said: list[str], light: frozenset[str], index: Index, chunks: int, kin: frozenset[str]
) -> tuple[Term, ...]:
    """Weigh each term by its rarity. The terms in `kin` all mean the same, so they count once, and lightly."""
    word_of = {term: word for word in said for term in stem(word).split()}
    for repeated in [term for term in word_of if term in kin][1:]:
        del word_of[repeated]
    spread = {term: index.spread(term) for term in word_of}
    weights = {
        term: math.log(1 + (chunks + 1) / (spread[term] + 1)) * (_LIGHT_WEIGHT if word in light or term in kin else 1)
        for term, word in word_of.items()
    }
    total = sum(weights.values())
    return tuple(
        Term(word, term, spread[term], weights[term] / total, kin if term in kin else frozenset())
        for term, word in word_of.items()
    )


def _join_compounds(heard: list[str], index: Index, lexicon: Lexicon) -> list[str]:
    """Rejoin "blue print" and "item potency", where the projects write one word and never those two."""
    joined = heard[:1]
    for first, second in pairwise(heard):
        whole = None
        if joined[-1] == first and len(first) > 1 < len(second) and spoken.says_something(first):
            if index.occurs(f'"{stem(first + second)}"'):
                whole = first + second
            elif len(first + second) >= _DISTINCTIVE_SOUND_CHARS and not index.occurs(f'"{stem(second)}"'):
                alike = lexicon.homophones(stem(first + second)) if spoken.says_something(second) else []
                whole = next((term for term in alike if term != stem(first)), None)
        if whole and not index.occurs(f'"{stem(first)} {stem(second)}"'):
            joined[-1] = whole
        else:
            joined.append(second)
    return joined


def _split_compounds(heard: list[str], index: Index) -> list[str]:
    """Split a word such as "keepalive" if the projects write only "keep alive"."""
    split: list[str] = []
    for word in heard:
        is_unknown = spoken.says_something(word) and len(word) < 20 and not index.occurs(f'"{stem(word)}"')
        halves = ((word[:at], word[at:]) for at in range(3, len(word) - 2) if is_unknown)
        split += next((pair for pair in halves if index.occurs(f'"{stem(pair[0])} {stem(pair[1])}"')), (word,))
    return split


def _mend(heard: list[str], index: Index, lexicon: Lexicon, *, by_phrase: bool) -> list[str]:
    """Replace an unknown word by one that sounds like it and is written near the question's other words."""
    topical = [word for word in heard if spoken.says_something(word) and word not in spoken.LIGHT_WORDS]
    known = [word for word in topical if index.occurs(f'"{stem(word)}"')]
    company = " OR ".join(f'"{stem(word)}"' for word in known)
    mended = {}
    for word in set(topical) - set(known):
        guesses = (
            guess
            for guess in lexicon.sounding_like(word)
            if len(topical) == 1 or (known and index.occurs(f'"{stem(guess)}" AND ({company})'))
        )
        mended[word] = next(chain(guesses, _in_phrases(word, heard, known, index, lexicon) if by_phrase else ()), word)
    return [mended.get(word, word) for word in heard]


def _in_phrases(word: str, heard: list[str], known: list[str], index: Index, lexicon: Lexicon) -> Iterator[str]:
    """Similar words that make a phrase found in the index, even for an everyday word: "charge car" -> "charge card"."""
    at = heard.index(word)
    phrases = [f'"{stem(before)} {{}}"' for before in heard[max(at - 1, 0) : at] if before in known]
    phrases += [f'"{{}} {stem(after)}"' for after in heard[at + 1 : at + 2] if after in known]
    for guess in lexicon.one_sound_off(word) if phrases else ():
        if any(index.occurs(phrase.format(guess)) for phrase in phrases):
            yield guess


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
