"""Reads the text layer of PDFs, page by page."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import byref

import pypdfium2
import pypdfium2.raw as pdfium

from bridge.evidence.formats.blocks import BULLETS, joined
from bridge.evidence.formats.document import MOST_CHARS, Document, Part, Unit
from bridge.evidence.formats.pdf_layout import Layout
from bridge.evidence.formats.pdf_tables import Run
from bridge.evidence.indexing.sources import UnreadableError

_MOST_PAGES = 500
# PDFium puts one of these in place of a hyphen that ends a line, and of the line break after it.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(rf"[^\r\n{_HYPHENS}]+[{_HYPHENS}]?")
_WORD = re.compile(r"\S+")
_LIST_MARK = re.compile(rf"[-*–{BULLETS}]|\(?(?:\d\d?|[a-z])[.)]")
# In font sizes. A space, even in fixed-width or justified text, is seldom this wide; the padding between cells is.
_CELL_GAP = 0.85


def read(content: bytes) -> Document:
    parts: list[Part] = []
    chars, layout = 0, Layout()
    try:
        with pypdfium2.PdfDocument(content) as document:
            count = len(document)
            for number in range(1, min(count, _MOST_PAGES) + 1):
                with closing(document[number - 1]) as page:
                    text = joined(layout.blocks(list(_runs(page.get_textpage()))))
                if (chars := chars + len(text)) > MOST_CHARS:
                    break
                parts.append(Part(text, f"p.{number}", Unit.NONE, page=number))
    except pypdfium2.PdfiumError:
        raise UnreadableError("it is damaged or needs a password") from None
    if len(parts) < count:
        omission = f"it is too long, so only {len(parts)} of its {count} pages are searched"
        return Document(tuple(parts), omission=omission)
    if not any(part.text for part in parts):
        raise UnreadableError("it has no text layer, as with a scan")
    return Document(tuple(parts))


def _runs(page: pypdfium2.PdfTextPage) -> Iterator[Run]:
    """The page's lines in the order of writing, each parted where its words stand far apart."""
    handle, text = page.raw, page.get_text_range()
    if len(text) != page.count_chars():
        # Some characters were left out or joined, so the text's offsets are not the page's.
        text = "".join(chr(pdfium.FPDFText_GetUnicode(handle, at) or 32) for at in range(page.count_chars()))
    matrix, box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()

    def place(at: int) -> tuple[float, float, float]:
        """A character's left, right and middle, as seen with its line upright."""
        pdfium.FPDFText_GetLooseCharBox(handle, at, byref(box))
        one, other = cos * box.left + sin * box.bottom, cos * box.right + sin * box.top
        return min(one, other), max(one, other), (cos * (box.top + box.bottom) - sin * (box.left + box.right)) / 2

    for line in _LINE.finditer(text):
        if not (words := list(_WORD.finditer(text, *line.span()))):
            continue
        # A line's first character may be a bullet or an initial in another size.
        sample = words[len(words) // 2].start()
        pdfium.FPDFText_GetMatrix(handle, sample, byref(matrix))
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = abs(pdfium.FPDFText_GetFontSize(handle, sample)) * math.hypot(matrix.c, matrix.d) or 1
        run: Run | None = None
        for word in words:
            (left, _, middle), (_, right, _) = place(word.start()), place(word.end() - 1)
            spelling = word[0][:-1] + "\xad" if word[0][-1] in _HYPHENS else word[0]
            is_near = run and (left - run.right < _CELL_GAP * size or _LIST_MARK.fullmatch(run.text))
            if run and is_near and abs(middle - run.middle) < size:
                run.text, run.right = f"{run.text} {spelling}", max(run.right, right)
                continue
            if run:
                yield run
            run = Run(spelling, left, right, middle, size)
        if run:
            yield run
