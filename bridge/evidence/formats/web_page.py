"""Reads the text that an HTML page shows, without its scripts, navigation and comments."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from bridge.evidence.formats.blocks import heading, item, joined, one_line, paragraph
from bridge.evidence.formats.document import Document, Part, Unit
from bridge.evidence.formats.tables import MOST_COLUMNS, MOST_ROWS, lines_of
from bridge.evidence.formats.text import decode
from bridge.evidence.indexing.sources import UnreadableError
from bridge.evidence.terms import word_set

_UNSEEN = word_set("head script style nav template noscript svg iframe object select button del s strike")
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|line-through", re.IGNORECASE)
# The permalinks beside a manual's headings.
_UNSEEN_CLASSES = word_set("headerlink")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = word_set(
    "address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul"
)
# The statements and comments of Jinja, Django, ERB and their kin.
_TEMPLATE_CODE = re.compile(r"\{%[^{}]{0,500}%\}|\{#[^{}]{0,500}#\}|<%[^%]{0,500}%>")


def read(content: bytes) -> Document:
    """A program's page may have no text of its own. That is no omission."""
    return Document((Part(joined(blocks_of(_TEMPLATE_CODE.sub(" ", decode(content)))), unit=Unit.NONE),))


def blocks_of(markup: str, unseen_classes: frozenset[str] = _UNSEEN_CLASSES) -> list[str]:
    # Without `huge_tree`, all that follows an embedded picture or 256 unclosed tags is lost.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser) if markup.strip() else None
    if root is None:
        return []
    title = root.findtext("head/title") or ""
    for element in [each for each in root.iterdescendants() if _is_unseen(each, unseen_classes)]:
        element.clear(keep_tail=True)  # type: ignore[call-arg]
    blocks = list(filter(None, _walk(root)))
    return [heading(title), *blocks] if blocks and not blocks[0].startswith("# ") else blocks


def _is_unseen(element: Element, classes: frozenset[str]) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("role") == "navigation"
        or element.get("hidden") is not None
        or not classes.isdisjoint(element.get("class", "").split())
        or _UNSEEN_STYLE.search(element.get("style", "")) is not None
    )


def _walk(root: Element) -> Iterator[str]:
    """The blocks in order. Not recursive, since unclosed tags nest deeply."""
    pieces: list[str] = []
    # The open heading, list item or listing, which says what the next text is.
    kinds = [""]
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if tag == "br" and kinds[-1]:
            pieces.append("\n")
        elif tag in _BLOCKS:
            yield from _block("".join(pieces), kinds[-1])
            pieces.clear()
        has_kind = tag in _HEADINGS or tag in ("li", "pre")
        if event == "end":
            if has_kind:
                kinds.pop()
            pieces.append(element.tail or "")
        elif tag == "table" and (rows := _data_rows(element)):
            yield paragraph(" ".join(map(_text, element.iterchildren("caption"))))
            yield from _table(rows)
            walk.skip_subtree()
        else:
            kinds += [tag] * has_kind
            pieces.append(element.text or "")
    yield from _block("".join(pieces), "")


def _block(text: str, kind: str) -> list[str]:
    if kind == "pre":
        # A listing's comments must not pass for headings.
        return ["\n".join(filter(None, (one_line(line).lstrip("# ") for line in text.split("\n"))))]
    return [heading(text, _HEADINGS[kind]) if kind in _HEADINGS else item(text) if kind else paragraph(text)]


def _text(element: Element) -> str:
    for each in element.iter(*_BLOCKS):
        each.text, each.tail = f" {each.text or ''}", f" {each.tail or ''}"
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _data_rows(table: Element) -> list[list[Element]]:
    """The cells by row, or nothing if the table only lays the page out."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", "h1", "h2", "pre"), None) is not None:
        return []
    rows = [list(row.iterchildren("td", "th")) for row in table.iter("tr")]
    if len(rows) > MOST_ROWS:
        raise UnreadableError(f"it has a table of over {MOST_ROWS:,} rows, so it seems generated")
    return rows if any(len(row) > 1 for row in rows) else []


def _table(rows: list[list[Element]]) -> list[str]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    for at, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[at]:
                column += 1
            if column < MOST_COLUMNS:
                text = _text(cell)
                for spanned in grid[at : at + _span(cell, "rowspan")]:
                    spanned[column] = text
            column += _span(cell, "colspan")
    marked = {at for at, row in enumerate(rows[:3]) if all(map(_looks_like_header, row))}
    texts = [[row.get(at, "") for at in range(max(row, default=-1) + 1)] for row in grid]
    return lines_of(texts, {at for at in marked if at + 1 not in marked})


def _looks_like_header(cell: Element) -> bool:
    return cell.tag == "th" or one_line(_text(cell)) == one_line(" ".join(map(_text, cell.iter("b", "strong"))))


def _span(cell: Element, name: str) -> int:
    span = cell.get(name, "")[:4]
    return max(1, min(int(span), MOST_COLUMNS)) if span.isdecimal() else 1
