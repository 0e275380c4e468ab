"""Finds generated values that stand near a label, where no grammar links the two."""

import re
from collections.abc import Iterator

from sanitize.credentials.labels import ABOUT, Kind, Label, kind_of, words_of
from sanitize.credentials.looks import FUNCTION_WORD, Look
from sanitize.credentials.values import REACH, Candidate, Tie, Value, line_after, line_before, value_at

_START = re.compile(
    r"""(?<![^\s"'`=:,(\[{>|“])(?=[^\s"'`=:,(\[{>|]{8})(?=[a-z]{12}|[a-z_./-]{0,40}+[^\s"'`=:,()\[\]{}])"""
)
_OWN_NAME = re.compile(r"""([A-Za-z][\w-]*)["']?(\s?[:=]\s?|\s)["'`(]?$""")
_PRESENTS = re.compile(r"""(?:\b(?:is|was|to|use|using|with)|[:=>|])\s*["'`*]*$|["'`]$""", re.I)
_LEADS_TO_LABEL = re.compile(r"""["'`*]*\)?,? (?:is|was|as|for|\(|#|//|<-+|-) ?(?:[\w'-]+ ){0,4}$""")
_SENTENCE_AND_LINES = re.compile(r"[\w ,'()-]*[.?!:] *\r?((?:\n+[^\n]*){1,3})")
# Commits are shortened to twelve digits or fewer; no key is that short.
_SHORTEST_HASH = 16


def nearby(text: str, label: Label) -> Iterator[Candidate]:
    """Generated values after the label on its line, or before it as in "use x as the password"."""
    for value in _values(text, label.end, label.end + len(line_after(text, label.end))):
        lead = text[max(value.start - 40, label.end) : value.start]
        if value.start > label.end and _is_unclaimed(label, value, lead):
            yield value, Tie.NEARBY
    before = line_before(text, label.start)
    for value in _values(text, label.start - len(before), label.start):
        if value.end < label.start and _LEADS_TO_LABEL.match(text, value.end, label.start):
            is_hash = value.look is Look.HASH
            if not is_hash or text.startswith((" is ", " as "), value.end + value.quoted):
                yield value, Tie.NEARBY


def answers(text: str, label: Label) -> Iterator[Candidate]:
    """Generated values that end one of the lines after a sentence or a question that holds the label."""
    if lines := _SENTENCE_AND_LINES.match(text, label.end, label.end + 2 * REACH):
        for value in _values(text, *lines.span(1)):
            lead = line_before(text, value.start)
            is_last = len(line_after(text, value.end).strip()) <= 3
            if (
                is_last
                and (value.look is not Look.HASH or not lead.strip())
                and _is_unclaimed(label, value, lead[-40:])
            ):
                yield value, Tie.NEARBY


def _values(text: str, start: int, end: int) -> Iterator[Value]:
    read_to = start
    for place in _START.finditer(text, start, end):
        at = place.start()
        value = value_at(text, at - (at > start and text[at - 1] in "\"'`")) if at >= read_to else None
        if value and " " not in value.text and value.look >= Look.STRONG and not _is_structured(value.text):
            read_to = value.end
            yield value


def _is_structured(word: str) -> bool:
    """Code, an address or a `name=value`, of which at most a part is generated."""
    return bool(re.match(r"--|[\w.-]+(?:[(\[=:].|\.[a-z]{2,}\b)|[a-z\d_-]+/[a-z]{2,}", word.rstrip("=")))


def _is_unclaimed(label: Label, value: Value, lead: str) -> bool:
    """Whether nothing says that the value is something else, as `request_id=` or "commit" does."""
    name = _OWN_NAME.search(lead)
    if name and (words := words_of(name[1])) and ABOUT.fullmatch(words[-1]) and not kind_of(name[1]):
        return False
    if name and name[2] == "=" and kind_of(name[1]) is Kind.PASSWORD:
        return False  # It has a label of its own, whose rules find its end more exactly.
    if re.search(r"\w:\w+:$", lead):
        return False  # The last part of a longer name, such as an ARN.
    if value.look is not Look.HASH:
        return True
    is_field = name and "=" in name[2] and name[1] not in ("default", "fallback", "value")
    is_given = _PRESENTS.search(lead) or (label.kind is not Kind.TOKEN and not FUNCTION_WORD.search(lead[-6:]))
    return len(value.text) >= _SHORTEST_HASH and not is_field and bool(is_given)
