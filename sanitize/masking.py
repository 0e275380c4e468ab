"""Replaces secrets with a mask that never hides what a shell would run."""

import unicodedata
from collections.abc import Iterator

from sanitize import credentials
from sanitize.credentials.looks import MASK
from sanitize.credentials.shell import inert_parts
from sanitize.credentials.values import Span
from sanitize.scanner import VendorScanner

# The compiled rules are the same for every caller and cost seconds, so the process keeps one copy.
_VENDORS = VendorScanner()


def warm_up() -> None:
    """Start the vendors' scanner and wait for it, so that no text has to later. Call it from a background thread."""
    _VENDORS.start()


def redact(text: str) -> str:
    """`text` with each secret replaced by `MASK`, and nothing else changed. Nothing is checked over a network."""
    return _masked(text, set(_secrets(text, certain=False)), certain=False)


def redact_certain(text: str) -> str:
    """As `redact`, but a value that could be a command's operand stays visible, since someone must approve it."""
    return _masked(text, set(_secrets(text, certain=True)), certain=True)


def redact_labelled(text: str, *, certain: bool = False) -> str:
    """Mask a text before it is cut into lines, which would part secrets from their labels.

    It never waits for the vendors' scanner, so vendors' keys are left for whoever shows those lines to mask.
    """
    return _masked(text, set(credentials.find(text, certain=certain)), certain)


def _masked(text: str, spans: set[Span], certain: bool) -> str:
    pieces: list[str] = []
    shown_from = 0
    for start, end in sorted(part for span in spans for part in inert_parts(text, *span, exact=certain)):
        if start == end:
            continue
        if start > shown_from or not pieces:
            pieces += [text[shown_from:start], MASK]
        shown_from = max(shown_from, end)
    return "".join(pieces) + text[shown_from:]


def _secrets(text: str, certain: bool) -> Iterator[Span]:
    """The spans of all secrets, including those split by a zero-width character, which stay readable."""
    yield from credentials.find(text, certain=certain)
    yield from _VENDORS.find(text, certain=certain)
    if not text.isascii() and (unseen := {one for one in set(text) if unicodedata.category(one) in ("Cf", "Mn")}):
        places = [place for place, character in enumerate(text) if character not in unseen]
        seen = "".join(text[place] for place in places)
        yield from ((places[start], places[end - 1] + 1) for start, end in _secrets(seen, certain) if start < end)
