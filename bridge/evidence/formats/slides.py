"""Reads PowerPoint decks: each slide's title, text, tables, charts and speaker notes."""

from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape
from pptx.slide import Slide

from bridge.evidence.formats import office
from bridge.evidence.formats.blocks import heading, item, joined, paragraph
from bridge.evidence.formats.document import Document, Part, Unit
from bridge.evidence.formats.tables import lines_of
from bridge.evidence.indexing.sources import UnreadableError

# Parsed XML takes about twelve times its size in memory.
_MOST_XML_MB = 15
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_LISTS = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
_MARGINS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.SLIDE_NUMBER)


def read(content: bytes) -> Document:
    slides = list(pptx.Presentation(office.checked(content, most_xml_mb=_MOST_XML_MB)).slides)
    shown = {number: slide for number, slide in enumerate(slides, 1) if slide.element.get("show") not in ("0", "false")}
    parts = tuple(Part(joined(_slide(slide)), f"slide {number}", Unit.NONE) for number, slide in shown.items())
    if not any(part.text for part in parts):
        raise UnreadableError("its slides show no text")
    omission = "its hidden slides are not searched" if len(shown) < len(slides) else None
    return Document(parts, omission=omission)


def _slide(slide: Slide) -> Iterator[str]:
    for shape in sorted(_ungrouped(slide.shapes), key=lambda shape: _role(shape) not in _TITLES):
        role = _role(shape)
        if role in _TITLES and shape.has_text_frame:
            yield heading(" ".join(_paragraphs(shape.element)))
        elif shape.has_text_frame and role not in _MARGINS:
            yield from map(item if role in _LISTS else paragraph, _paragraphs(shape.element))
        elif getattr(shape, "has_table", False):
            yield from _table(shape.table)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart.element)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
        yield from map(paragraph, _paragraphs(notes.element))


def _ungrouped(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in shapes:
        yield from _ungrouped(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _role(shape: Any) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _paragraphs(element: Any) -> Iterator[str]:
    for each in element.iter(qn("a:p")):
        runs = (run for run in each if not any(mark.get("strike", "noStrike") != "noStrike" for mark in run))
        yield "".join(" " if run.tag == qn("a:br") else run.findtext(qn("a:t"), "") for run in runs)


def _table(table: Any) -> list[str]:
    grid: list[list[str]] = []
    for row in table._tbl.tr_lst:  # noqa: SLF001 - the public cells hide which way they are merged, and struck-out text.
        cells = enumerate(row.tc_lst)
        grid.append([grid[-1][at] if cell.vMerge and grid else " ".join(_paragraphs(cell)) for at, cell in cells])
    return lines_of(grid, {0} if table.first_row else ())


def _chart(chart: Any) -> list[str]:
    """A row for each category, from the values that the deck caches."""

    def points(series: Any, tag: str) -> dict[str, str]:
        return {each.get("idx"): each.findtext(qn("c:v"), "") for each in series.iterfind(f"{qn(tag)}//{qn('c:pt')}")}

    if not (plotted := list(chart.iter(qn("c:ser")))):
        return []
    values = [points(each, "c:val") for each in plotted]
    header = ["", *(" ".join(points(each, "c:tx").values()) for each in plotted)]
    rows = [[name, *(each.get(at, "") for each in values)] for at, name in points(plotted[0], "c:cat").items()]
    titles = [paragraph(" ".join(_paragraphs(title))) for title in chart.iterfind(f"*/{qn('c:title')}")]
    return titles + lines_of([header, *rows], {0}) if rows else titles
