"""Finds vendors' keys and tokens with Kingfisher."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import TYPE_CHECKING

from sanitize.credentials.looks import SYLLABLE, Look, look_of
from sanitize.credentials.values import Span

if TYPE_CHECKING:
    import kingfisher_sdk

# Vendors' keys are at least this long; text without such a run never needs the scanner.
_RUN = re.compile(r"[A-Za-z0-9_+/-]{16,}={0,2}")
_MARK_AFTER_RUN = re.compile(r"(?<=[A-Za-z0-9_-]{16})[^A-Za-z0-9_\s=+-]")
_CHUNK = re.compile(r"[A-Za-z0-9]{8,}")
_START, _END = itemgetter(0), itemgetter(1)


def _looks_random(run: str) -> bool:
    """Whether some part of `run` is generated, unlike a path or a `camelCaseName`."""
    for chunk in _CHUNK.findall(run):
        lengths = [len(syllable) for syllable in SYLLABLE.findall(chunk)]
        # Words seldom reach twenty letters, and are longer than the two or so between changes of case in a key.
        usual_length = 3.3 if chunk.isalpha() else 4.5
        if max(lengths) >= 20 or (len(lengths) >= 3 and len(chunk) < usual_length * len(lengths)):
            return True
    return False


class VendorScanner:
    """Wraps Kingfisher, whose rules take seconds to compile. Only a text with a random-looking run waits for that."""

    def __init__(self) -> None:
        self._starting = threading.Lock()
        self._scanner: kingfisher_sdk.Scanner | None = None

    def start(self) -> None:
        with self._starting:
            if self._scanner is None:
                import kingfisher_sdk

                self._scanner = kingfisher_sdk.Scanner(base64=False)

    def find(self, text: str, *, certain: bool) -> Iterator[Span]:
        """The spans of the keys. `certain` leaves out any that could be a commit or an id.

        A finding counts only if it holds a random-looking run, so a text with none does not need the scanner.
        """
        if not _RUN.search(text) or (self._scanner is None and not any(_suspects(text, certain))):
            return
        if self._scanner is None:
            self.start()
        # Several rules want a space or a quote after the key, and would miss one that ends a sentence.
        found = {span for variant in {text, _MARK_AFTER_RUN.sub(" ", text)} for span in self._scan(variant)}
        suspects = list(_suspects(text, certain)) if found else []
        for start, end in found:
            inside = suspects[bisect_right(suspects, start, key=_END) : bisect_left(suspects, end, key=_START)]
            if len(text[start:end].split()) > 1:
                yield from ((max(first, start), min(last, end)) for first, last in inside)
            elif inside and not (certain and look_of(text[start:end]) is Look.HASH):
                yield start, end

    def _scan(self, text: str) -> Iterator[Span]:
        assert self._scanner is not None
        # One byte a character, so that the scanner's offsets are ours; NULs would make it guess UTF-16.
        for finding in self._scanner.scan(text.encode("ascii", "replace").replace(b"\0", b" ")):
            # Addresses are left to the rules that can tell a password from a variable.
            if finding.visible and not finding.rule_id.endswith("credential-uri"):
                yield finding.location["start_offset"], finding.location["end_offset"]


def _suspects(text: str, certain: bool) -> Iterator[Span]:
    runs = (run for run in _RUN.finditer(text) if _looks_random(run[0]))
    return (run.span() for run in runs if not (certain and look_of(run[0]) is Look.HASH))
