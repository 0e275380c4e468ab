"""Reads one value out of text, and says how firmly the place where it stands ties it to a label."""

import re
from enum import IntEnum
from typing import NamedTuple

from sanitize.credentials.looks import MASK, Look, look_of

# No label or value is looked for further back than this, which keeps the work linear on one endless line.
REACH = 240


class Tie(IntEnum):
    SURE = 0
    """The place holds a password whatever the label is: `auth=("bo", "x")`."""
    FIRM = 1
    """Only a value can stand there: `password = "x"`, `PASSWORD=x`."""
    STATED = 2
    """It is given as the value and ends the clause: `password: x`."""
    LINKED = 3
    """It is given as the value, but code or a sentence could read the same: `f(password=x)`, "password is x and"."""
    LOOSE = 4
    """It only follows the label: "password x"."""
    NEARBY = 5
    """It stands somewhere close."""


class Value(NamedTuple):
    start: int
    end: int
    text: str
    quoted: bool = False

    @property
    def look(self) -> Look:
        return look_of(self.text, quoted=self.quoted)

    def part(self, start: int, end: int | None = None) -> "Value":
        text = self.text[start:end]
        return Value(self.start + start, self.start + start + len(text), text, self.quoted)


Candidate = tuple[Value, Tie]
Span = tuple[int, int]

_QUOTED = re.compile(
    r"""(?:[bruf@NE]|\*\*)?(?P<quote>"{3}|'{3}|\\{0,3}["']|`|&quot;|\*\*)
        (?P<text>[^\s"'`](?:\\.|[^\n\\]){0,600}?)(?P=quote)(?!\w)
    |[“‘«](?P<curled>[^\s”’»]{1,200})[”’»]""",
    re.X,
)
# A bare value runs to the next space, closing quote, tag, or `name=` of the same list.
_BARE = re.compile(
    r"""(?:[\w+/=.-]++|(?![&;,][A-Za-z][a-z_.-]*(?:[ A-Z]?[A-Za-z][a-z]*)?=|[,;]["']|</|<br|\\[nr"']
    |["'`](?!\w)|\$\()\S){1,48}+""",
    re.X,
)
_SCHEME = re.compile(r"(?i:bearer|basic|token) +(?=\S)")
# What lies between the closing quote of one string and the opening quote of the next.
_BETWEEN_STRINGS = re.compile(r"[+;,)&|.%\]].*\s|\+.*\+$|[,;)\]]+$")
_OPENERS = {")": "(", "]": "[", "}": "{", ">": "<"}


def value_at(text: str, at: int) -> Value | None:
    """The string or bare word that starts at `at`, without its quotes or the punctuation after it."""
    if quoted := _QUOTED.match(text, at):
        group = "text" if quoted["text"] else "curled"
        value = Value(*quoted.span(group), quoted[group], quoted=True)
        if scheme := _SCHEME.match(value.text):
            return value.part(scheme.end())
        return None if _BETWEEN_STRINGS.match(value.text) else value
    at += text.startswith(('"', "'", "`"), at)  # The closing quote may be off screen.
    bare = _BARE.match(text, at, at + 4000)
    word = _trimmed(bare[0]) if bare else ""
    return Value(at, at + len(word), word) if word else None


def _trimmed(word: str) -> str:
    if inside_brackets := re.match(r"[\w.-]+(?=\)[\]\[.])", word):
        return inside_brackets[0]
    for _ in range(6):
        last = word[-1:]
        is_stray = last in _OPENERS and word.count(last) > word.count(_OPENERS[last])
        if word == MASK or not (is_stray or last in (".", ",", ";", ":", "|", "\\")):
            break
        word = word[:-1]
    return word


def line_before(text: str, at: int) -> str:
    return text[max(at - REACH, 0) : at].rpartition("\n")[2]


def line_after(text: str, at: int) -> str:
    return text[at : at + REACH].partition("\n")[0].rstrip("\r")
