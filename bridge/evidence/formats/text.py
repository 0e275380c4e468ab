"""Reads code, configuration and notes, whose text is kept as it is."""

import chardet

from bridge.evidence.formats.document import Document, Part
from bridge.evidence.indexing.sources import Form, UnreadableError, form_of

# Given every code page to choose from, a detector misreads half of all short Western notes.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Hand-written code and prose average far less; bundles and data dumps far more.
_MINIFIED_LINE_CHARS = 300
_MINIFIED_PARAGRAPH_CHARS = 20_000


def read(cite: str, content: bytes) -> Document:
    text = decode(content)
    longest = _MINIFIED_PARAGRAPH_CHARS if form_of(cite) is Form.PROSE else _MINIFIED_LINE_CHARS
    if len(text) > longest * (text.count("\n") + 3):
        raise UnreadableError("its lines are so long that it seems generated")
    return Document((Part(text),))


def decode(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    if not found["encoding"] or "\0" in (text := content.decode(found["encoding"], errors="replace")):
        raise UnreadableError("it is not text")
    return text.replace("\r\n", "\n")
