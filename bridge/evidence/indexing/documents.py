"""A file's bytes -> its text, or the reason why it has none to search."""

from contextlib import closing
from dataclasses import dataclass

from bridge.evidence.indexing.sources import Form, UnreadableError, form_of, is_pdf

_MOST_PAGES = 500
# About as much text as 500 full pages of a book.
_MOST_PDF_CHARS = 2_000_000
# Hand-written code and prose average far less; bundles and data dumps far more.
_MINIFIED_LINE_CHARS = 300
_MINIFIED_PARAGRAPH_CHARS = 20_000


@dataclass(frozen=True)
class Document:
    pages: dict[int | None, str]
    """By page number for a PDF, else under None."""
    omission: str | None = None
    """What was left out, and why."""


def parse(cite: str, content: bytes) -> Document:
    if is_pdf(cite):
        return _parse_pdf(content)
    if b"\0" in content:
        raise UnreadableError("it is not UTF-8 text")
    longest = _MINIFIED_PARAGRAPH_CHARS if form_of(cite) is Form.PROSE else _MINIFIED_LINE_CHARS
    if len(content) > longest * (content.count(b"\n") + 3):
        raise UnreadableError("its lines are so long that it seems generated")
    return Document({None: content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")})


def _parse_pdf(content: bytes) -> Document:
    import pypdfium2

    pages: dict[int | None, str] = {}
    chars = 0
    try:
        with pypdfium2.PdfDocument(content) as document:
            count = len(document)
            for number in range(min(count, _MOST_PAGES)):
                with closing(document[number]) as page:
                    text = page.get_textpage().get_text_bounded().replace("\r\n", "\n")
                if (chars := chars + len(text)) > _MOST_PDF_CHARS:
                    break
                pages[number + 1] = text
    except pypdfium2.PdfiumError:
        raise UnreadableError("it is damaged or needs a password") from None
    if len(pages) < count:
        return Document(pages, f"it is too long, so only {len(pages)} of its {count} pages are searched")
    if not any(map(str.strip, pages.values())):
        raise UnreadableError("it has no text layer, as with a scan")
    return Document(pages)
