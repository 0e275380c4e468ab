"""Replaces secrets with a mask that never hides what a shell would run."""

import re
import unicodedata
from collections.abc import Iterator

from sanitize import keywords
from sanitize.scanner import Span, VendorScanner

MASK = "[secret]"

# The compiled rules are the same for every caller and cost seconds, so the process keeps one copy.
_VENDORS = VendorScanner()

_SHELL_SYNTAX = re.compile(r"(?:[;|&<>`\n\r]|\$[({])+")
_COULD_RUN = re.compile(r"$|[\s./~$(\\\[-]|[A-Za-z_]+\d*(?![A-Za-z\d!@#%^*])|.*[\s/]")


def warm_up() -> None:
    """Starts the secret scanner, and returns when it is ready. Call it from a background thread.

    Until then `redact` does not wait: it masks everything that looks generated, commit hashes included. Call this
    first wherever masked text is kept, as in an index. If nobody calls it, the first text that needs it does.
    """
    _VENDORS.start()


def redact(text: str) -> str:
    """`text` with each secret replaced by `MASK`, and nothing else changed. Nothing is checked over a network."""
    pieces: list[str] = []
    shown_from = 0
    spans = _secrets(text)
    for start, end in sorted(part for span in spans for part in _inert_parts(text, *span)):
        if start > shown_from or not pieces:
            pieces += [text[shown_from:start], MASK]
        shown_from = max(shown_from, end)
    return "".join(pieces) + text[shown_from:]


def _secrets(text: str) -> Iterator[Span]:
    """Also those that a character of no width splits, since the rest can be read all the same."""
    yield from (*keywords.find(text), *_VENDORS.find(text))
    if not text.isascii() and (unseen := {one for one in set(text) if unicodedata.category(one) in ("Cf", "Mn")}):
        places = [place for place, character in enumerate(text) if character not in unseen]
        seen = "".join(text[place] for place in places)
        yield from ((places[start], places[end - 1] + 1) for start, end in _secrets(seen) if start < end)


def _inert_parts(text: str, start: int, end: int) -> Iterator[Span]:
    """The parts of a secret between shell operators, up to the first that could be a command.

    Quotes are no excuse: `ssh` and `eval` run what is inside them.
    """
    while operator := _SHELL_SYNTAX.search(text, start, end + 1):
        if operator.start() >= end:
            break
        if operator.start() > start:
            yield start, operator.start()
        start = operator.end()
        if start >= end or "$" in operator[0] or "`" in operator[0] or _COULD_RUN.match(text, start, end):
            return
    if text[start:end] != MASK:
        yield start, end
