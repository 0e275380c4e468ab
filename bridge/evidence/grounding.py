"""Checking that a model's text says only what its sources say. Doubtful text is rejected, and the quote is shown."""

import re
from collections.abc import Sequence

from bridge.evidence.detection.spoken import LIGHT_WORDS
from bridge.evidence.terms import STOP_WORDS, stem, word_set, words

# The share of a clause's words that may be new: enough to make a sentence of `MAX_RETRIES = 5`, not a second claim.
_MOST_NEW_WORDS = 0.25

_CLAUSE_END = re.compile(r"[.?!,;](?=\s|$)|\n|\s(?:and|but|because|while|whereas|although|so)\s", re.IGNORECASE)
_NUMBER = re.compile(r"(?:(?<![\w)\]-])-)?\d+(?:[.,_]\d+)*")
_TOKEN = re.compile(r"\w+(?:[./]\w+)*")
_WRITTEN_LIKE_CODE = re.compile(r"[_./]|.[A-Z]|\d")
_NEGATION = re.compile(r"(?i)(?<![a-z])(?:no|not|never|none|nothing|neither|without|cannot|false|disabled?)\b|n't\b")
_TROUBLE = re.compile(r"(?i)(?<![a-z])(?:fail|crash|broke|error|blocked|denied|reject|abort|stuck|unable)")
_OPEN_QUESTION = re.compile(r"(?i)\b(?:what|where|when|why|who|how|which)\b")
_SMALL_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_DIGITS = {"zero": "0", "twice": "2"} | {word: str(value) for value, word in enumerate(_SMALL_NUMBERS, 2)}
_QUANTITIES = word_set("""
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion half dozen millisecond ms second minute hour day week month year percent
    byte kilobyte megabyte gigabyte kb mb gb cent dollar euro one once all every always before after
""")
_FRAMING = LIGHT_WORDS | word_set("times value limit default currently now yes according says source file line per")


def unsupported(text: str, sources: Sequence[str], question: str = "") -> str | None:
    """The first clause of `text` that no source supports, or None if each has one."""
    # A yes/no question's words do not count as support, or "Is it encrypted?" would support "It is encrypted."
    asked = _terms(question) if _OPEN_QUESTION.search(question) else set()
    clauses = _clauses(text) or [text]
    return next((clause for clause in clauses if not any(_supports(each, clause, asked) for each in sources)), None)


def hides_trouble(text: str, source: str) -> bool:
    """Whether the source mentions a failure or a negation that the text leaves out."""
    return any(mark.search(source) and not mark.search(text) for mark in (_TROUBLE, _NEGATION))


def _supports(source: str, clause: str, asked: set[str]) -> bool:
    said, held = _terms(clause), _terms(source)
    if not said & held or len(said - held - asked) > _MOST_NEW_WORDS * len(said):
        return False
    if not _exact_words(clause) <= set(map(stem, words(source))) | set(_TOKEN.findall(source.lower())):
        return False
    statements = _clauses(source)
    # With `TIMEOUT = 30` over `RETRIES = 3`, both numbers occur, and only one belongs to the timeout.
    numbered = _closest(said, [each for each in statements if _numbers(each)])
    if _numbers(clause) and not any(_numbers(clause) <= _numbers(each) for each in numbered):
        return False
    return any(_tone(each) == _tone(clause) for each in _closest(said, statements))


def _closest(said: set[str], statements: Sequence[str]) -> list[str]:
    shared = [len(said & _terms(each)) for each in statements]
    most = max(shared, default=0)
    return [each for each, count in zip(statements, shared, strict=True) if count == most]


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if _TOKEN.search(clause)]


def _terms(text: str) -> set[str]:
    skipped = (STOP_WORDS, _FRAMING, _DIGITS)
    return {stem(word) for word in words(text) if word.isalpha() and not any(word in each for each in skipped)}


def _numbers(text: str) -> set[str]:
    written = {re.sub(r"[,_]|\.0+$", "", number) for number in _NUMBER.findall(text)}
    return written | {_DIGITS[word] for word in words(text) if word in _DIGITS}


def _exact_words(clause: str) -> set[str]:
    """The clause's names, identifiers, units and quantities, each of which must also be in the source."""
    exact = set()
    for token in _TOKEN.findall(clause):
        word = token.lower()
        if _NUMBER.fullmatch(token):
            continue
        if _WRITTEN_LIKE_CODE.search(token):
            exact.add(word)
        elif {word, word.removesuffix("s")} & _QUANTITIES or (token[0].isupper() and _terms(word)):
            exact.add(stem(word))
    return exact


def _tone(statement: str) -> tuple[bool, bool]:
    return bool(_NEGATION.search(statement)), bool(_TROUBLE.search(statement))
