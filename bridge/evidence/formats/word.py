"""Reads Word documents as they stand with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import docx
from docx.oxml.ns import nsmap, qn
from docx.oxml.parser import parse_xml
from lxml.etree import _Element as Element

from bridge.evidence.formats import office
from bridge.evidence.formats.blocks import heading, item, joined, paragraph
from bridge.evidence.formats.document import Document, Part, Unit
from bridge.evidence.formats.tables import MOST_COLUMNS, lines_of
from bridge.evidence.indexing.sources import UnreadableError

# Parsed XML takes about twelve times its size in memory.
_MOST_XML_MB = 15
_P, _RUN, _TEXT, _TABLE, _ROW, _CELL, _BOX = map(qn, ("w:p", "w:r", "w:t", "w:tbl", "w:tr", "w:tc", "w:txbxContent"))
# A fallback repeats a text box for older programs.
_GONE = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_UNSEEN_RUN = {qn("w:strike"), qn("w:dstrike"), qn("w:vanish")}
_OFF = ("0", "false", "off")
_HEADING = re.compile(r"heading ([1-9])|title")


@dataclass(frozen=True)
class _Style:
    level: int = 0
    is_list: bool = False
    is_contents: bool = False


def read(content: bytes) -> Document:
    document = docx.Document(office.checked(content, most_xml_mb=_MOST_XML_MB))
    styles = _styles(document.styles.element)
    notes = [each for each in document.part.rels.values() if each.reltype.endswith(("/footnotes", "/endnotes"))]
    stories = [document.element.body, *(parse_xml(each.target_part.blob) for each in notes)]
    if not (text := joined(block for story in stories for block in _blocks(story, styles))):
        raise UnreadableError("it has no text")
    return Document((Part(text, unit=Unit.NONE),))


def _styles(root: Element) -> dict[str | None, _Style]:
    """By id, which is in the user's language. The names of the built-in styles are always English."""
    styles: dict[str | None, _Style] = {}
    for style in root.iterchildren(qn("w:style")):
        name = (_value(style, "w:name") or "").lower()
        base = styles.get(_value(style, "w:basedOn") or "", _Style())
        level = int(named[1] or 1) if (named := _HEADING.fullmatch(name)) else _outline_level(style, base.level)
        styles[style.get(qn("w:styleId"))] = _Style(level, _is_list(style, base.is_list), name.startswith("toc "))
    return styles


def _value(element: Element, path: str) -> str | None:
    found = element.find(path, nsmap)
    return None if found is None else found.get(qn("w:val"), "")


def _is_on(element: Element, path: str) -> bool:
    return _value(element, path) not in (None, *_OFF)


def _outline_level(element: Element, inherited: int) -> int:
    # Levels count from 0, and 9 means body text.
    return (int(level) + 1) % 10 if (level := _value(element, "w:pPr/w:outlineLvl")) else inherited


def _is_list(element: Element, inherited: bool) -> bool:
    return number != "0" if (number := _value(element, "w:pPr/w:numPr/w:numId")) else inherited


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost such elements that were not deleted, through links, insertions and content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _GONE and len(child):
            yield from _within(child, *tags)


def _blocks(parent: Element, styles: dict[str | None, _Style]) -> Iterator[str]:
    for element in _within(parent, _P, _TABLE):
        if element.tag == _TABLE:
            yield from _table(element, styles)
            continue
        style, text = styles.get(_value(element, "w:pPr/w:pStyle") or "", _Style()), _text(element)
        if style.is_contents:
            continue
        if level := _outline_level(element, style.level):
            yield heading(text, level)
        elif _is_list(element, style.is_list):
            yield item(text)
        else:
            yield from map(paragraph, text.split("\n"))
        for box in _within(element, _BOX):
            yield from _blocks(box, styles)


def _text(element: Element) -> str:
    return "".join(
        (child.text or "") if child.tag == _TEXT else _CHARACTERS.get(child.tag, "")
        for run in _within(element, _RUN)
        if not any(mark.tag in _UNSEEN_RUN and mark.get(qn("w:val")) not in _OFF for each in run for mark in each)
        for child in run
    )


def _table(table: Element, styles: dict[str | None, _Style]) -> Iterator[str]:
    rows = [row for row in _within(table, _ROW) if row.find("w:trPr/w:del", nsmap) is None]
    cells = [list(_within(row, _CELL)) for row in rows]
    if all(len(row) < 2 for row in cells) or any(cell.find(_TABLE) is not None for row in cells for cell in row):
        # A frame around text, or around other tables.
        yield from (block for row in cells for cell in row for block in _blocks(cell, styles))
        return
    grid: list[list[str]] = []
    for row, row_cells in zip(rows, cells, strict=True):
        texts = [""] * min(int(_value(row, "w:trPr/w:gridBefore") or 0), MOST_COLUMNS)
        for cell in row_cells:
            is_merged_up = _value(cell, "w:tcPr/w:vMerge") in ("", "continue") and grid and len(grid[-1]) > len(texts)
            texts.append(grid[-1][len(texts)] if is_merged_up else " ".join(map(_text, _within(cell, _P))))
            texts += [""] * min(int(_value(cell, "w:tcPr/w:gridSpan") or 1) - 1, MOST_COLUMNS)
        grid.append(texts)
    bold = {at for at, row in enumerate(rows[:4]) if all(_is_on(run, "w:rPr/w:b") for run in _within(row, _RUN))}
    repeated = {at for at, row in enumerate(rows[:3]) if _is_on(row, "w:trPr/w:tblHeader")}
    yield from lines_of(grid, repeated or {at for at in bold if at + 1 not in bold})
