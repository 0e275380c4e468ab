"""Statements in talk: decisions, claims that could be checked, and the best match for a topic."""

import re
from collections.abc import Sequence

from bridge.evidence.detection import spoken
from bridge.evidence.detection.questions import is_question
from bridge.evidence.terms import stem

_DECISION = re.compile(
    r"\b(?:we(?:'ve| have)? (?:decided|agreed|settled on)|(?:the|our) decision is|it's (?:decided|settled)"
    r"|(?:let's|we'll|we will|we're going to) (?:go with|use|switch to|stick with|ship|drop|move to))\b",
    re.IGNORECASE,
)
_UNDECIDED = re.compile(r"\b(?:if|maybe|perhaps|whether|haven't|hasn't|not yet|once)\b", re.IGNORECASE)
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS.split())
}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 1_000_000}


def is_decision(text: str) -> bool:
    return bool(_DECISION.search(text)) and not _UNDECIDED.search(text) and not is_question(text)


def is_checkable(text: str) -> bool:
    """Whether the text is a statement with a number in it. "One" is too often a pronoun to count."""
    return bool(figures(text) - {1}) and len(spoken.topic_words(text)) >= 3 and not is_question(text)


def figures(text: str) -> set[float]:
    """The numbers in a text, whether in digits or in words."""
    found: list[float] = []
    in_words = False
    for token in re.findall(r"(?<![\w.])\d[\d,_]{0,20}(?:\.\d{1,20})?|[a-z]+", text.lower()):
        if token[0].isdigit():
            found.append(float(re.sub(r"[,_]", "", token)))
        elif token in _SCALES and in_words:
            found[-1] *= _SCALES[token]
        elif token in _VALUES and in_words and found[-1] % 10 == 0 and _VALUES[token] < found[-1]:
            found[-1] += _VALUES[token]
        elif token in _VALUES:
            found.append(_VALUES[token])
        in_words = token[0].isdigit() or token in _VALUES or (in_words and token in _SCALES)
    return set(found)


def stems(text: str) -> set[str]:
    return {stem(word) for word in spoken.topic_words(text)}


def best_matches(topic: str, texts: Sequence[str], most: int) -> list[int]:
    """Indexes of the texts that hold over half of the topic's words: best match first, and the later on a tie."""
    wanted = stems(topic)
    shares = [(len(wanted & stems(text)) / len(wanted), index) for index, text in enumerate(texts) if wanted]
    return [index for share, index in sorted(shares, reverse=True)[:most] if share > 0.5]
