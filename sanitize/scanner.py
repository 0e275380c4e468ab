"""Finds vendors' keys and tokens with Kingfisher, and stands in for it while it starts."""

import re
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import kingfisher_sdk

Span = tuple[int, int]

# Vendors' keys are at least this long; text without such a run never needs the scanner.
_RUN = re.compile(r"[A-Za-z0-9_+/-]{16,}={0,2}")
_MARK_AFTER_RUN = re.compile(r"(?<=[A-Za-z0-9_-]{16})[^A-Za-z0-9_\s=+-]")
_CHUNK = re.compile(r"[A-Za-z0-9]{8,}")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def looks_random(run: str) -> bool:
    """Whether some part of `run` is generated, unlike a path or a `camelCaseName`."""
    for chunk in _CHUNK.findall(run):
        lengths = [len(syllable) for syllable in _SYLLABLE.findall(chunk)]
        # Words seldom reach twenty letters, and are longer than the two or so between changes of case in a key.
        usual_length = 3.3 if chunk.isalpha() else 4.5
        if max(lengths) >= 20 or (len(lengths) >= 3 and len(chunk) < usual_length * len(lengths)):
            return True
    return False


class VendorScanner:
    """Compiling the rules takes seconds on a first run, so it happens once and no caller waits on another."""

    def __init__(self) -> None:
        self._starting = threading.Lock()
        self._scanner: kingfisher_sdk.Scanner | None = None

    def start(self) -> None:
        """Returns once the scanner is ready."""
        with self._starting:
            if self._scanner is None:
                import kingfisher_sdk

                self._scanner = kingfisher_sdk.Scanner(base64=False)

    def find(self, text: str) -> Iterator[Span]:
        """Where the keys are. While another thread starts the scanner, everything that could be one."""
        if not _RUN.search(text):
            return
        if self._scanner is None:
            suspects = list(_random_runs(text, 0, len(text)))
            if not suspects or self._starting.locked():
                yield from suspects
                return
            self.start()
        # Several rules want a space or a quote after the key, and would miss one that ends a sentence.
        for variant in dict.fromkeys((text, _MARK_AFTER_RUN.sub(" ", text))):
            yield from self._scan(variant)

    def _scan(self, text: str) -> Iterator[Span]:
        assert self._scanner is not None
        # One byte a character, so that the scanner's offsets are ours; NULs would make it guess UTF-16.
        for finding in self._scanner.scan(text.encode("ascii", "replace").replace(b"\0", b" ")):
            start, end = finding.location["start_offset"], finding.location["end_offset"]
            if not finding.visible or finding.rule_id.endswith("credential-uri"):
                continue  # The keyword rules cover URLs, and tell a password from a variable.
            if len(text[start:end].split()) > 1:
                yield from _random_runs(text, start, end)
            else:
                yield start, end


def _random_runs(text: str, start: int, end: int) -> Iterator[Span]:
    return (run.span() for run in _RUN.finditer(text, start, end) if looks_random(run[0]))
