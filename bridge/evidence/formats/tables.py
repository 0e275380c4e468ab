"""A grid of cells -> one line for each row, which carries its headers: `| Customer: Hooli | Seats: 45 |`."""

import re
from collections.abc import Container, Sequence
from enum import Enum, auto
from itertools import zip_longest

from bridge.evidence.formats.blocks import heading, one_line
from sanitize import redact_labelled

# More rows are a data dump, and would crowd the rest of the library out of the index.
MOST_ROWS = 5000
MOST_COLUMNS = 100
# A header is repeated on every row, and a survey's header may be a paragraph.
_HEADER_CHARS = 80
# How many of the rows below are looked at to judge whether a row heads them.
_SAMPLE_ROWS = 20

Row = Sequence[str]


class _Kind(Enum):
    YEAR = auto()
    DATE = auto()
    AMOUNT = auto()


_KINDS = {
    _Kind.YEAR: re.compile(r"(?:19[5-9]|20\d)\d"),
    _Kind.DATE: re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T].*)?|(?:\d\d? )?[A-Z][a-z]{2,8}(?: \d\d?,)? \d{4}"),
    _Kind.AMOUNT: re.compile(r"[^\w\s]{0,3} ?\d[\d.,:' ]*(?:[^\w\s]{1,2}|[A-Za-z]{1,8})?"),
}


def lines_of(grid: Sequence[Row], marked: Container[int] = (), *, usually_headed: bool = False) -> list[str]:
    """As many lines as rows; those of headers and empty rows are blank.

    `marked` holds the rows that the format shows as headers. `usually_headed` settles whether two unmarked columns of
    words have a header, or are keys and values.
    """
    rows = _masked([[one_line(cell).replace("|", "/") for cell in row[:MOST_COLUMNS]] for row in grid])
    filled = [at for at, row in enumerate(rows) if any(row)]
    lines = [""] * len(rows)
    header: Row = ()
    is_headless = False
    for place, at in enumerate(filled):
        row, above = rows[at], rows[at - 1] if at else ()
        below = [rows[each] for each in filled[place + 1 : place + 1 + _SAMPLE_ROWS]]
        if header and not any(above) and _starts_table(rows[at : at + 4], at in marked, at + 1 in marked):
            header, is_headless = (), False
        if header:
            lines[at] = "" if row == header else _labelled(row, header)
        elif is_headless and any(above):
            lines[at] = _bare(row)
        elif _is_above_table(row, below, at in marked):
            is_headless = False
            lines[at] = heading("".join(row).lstrip("# ")) if _count(row) == 1 and not any(above) else _bare(row)
        elif _heads(row, below, at in marked, usually_headed):
            header = _under_groups(row, above)
            if header is not row:
                lines[at - 1] = ""
        else:
            lines[at], is_headless = _bare(row), True
    return lines


def _masked(rows: list[list[str]]) -> list[list[str]]:
    """Masked while it is a grid, since a wrong guess at the header would part a secret from its label."""
    text = "\n".join(f"| {' | '.join(row)} |" if any(row) else "" for row in rows)
    if (masked := redact_labelled(text)) == text:
        return rows
    return [[cell.strip() for cell in line.strip().split("|")[1:]] for line in masked.split("\n")]


def _count(row: Row) -> int:
    return sum(map(bool, row))


def _kind(cell: str) -> _Kind | None:
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(cell)), None)


def _is_above_table(row: Row, below: Sequence[Row], is_marked: bool) -> bool:
    """Whether it is a title, a note or a row of column groups: much narrower than what follows."""
    count, width = _count(row), max(map(_count, below), default=0)
    if count == 1:
        has_empty_corner = width == 2 and not row[0] and bool(below[0][0])
        return width > 1 and not has_empty_corner
    is_note = count == 2 and next(filter(None, row)).endswith(":")
    return count < width and (is_note or (count * 2 <= width + 1 and not (is_marked or (count, width) == (2, 3))))


def _heads(row: Row, below: Sequence[Row], is_marked: bool, usually_headed: bool) -> bool:
    if not below:
        return False
    kinds = [_kind(cell) for cell in row]
    if is_marked:
        return True
    if any(kind and kind is _kind(cell) for kind, cell in zip(kinds, below[0], strict=False)):
        return False
    if _count(row) != 2 or any(_count(each) > 2 for each in below):
        return _count(row) > 1 or usually_headed
    key, value = (at for at, cell in enumerate(row) if cell)
    if row[key].endswith(":") or kinds[value] in (_Kind.AMOUNT, _Kind.DATE):
        return False
    # Values of one kind share a header. Values of mixed kinds each have their own key.
    under = [_kind(each[value]) for each in below if len(each) > value and each[value].strip("-–")]
    alike = max((under.count(kind) for kind in _Kind), default=0)
    return (alike * 3 >= len(under) * 2 and alike + usually_headed > 1) or (usually_headed and not alike)


def _starts_table(rows: Sequence[Row], is_marked: bool, is_next_marked: bool) -> bool:
    """Whether the rows after a gap begin another table, perhaps with a title, and do not go on with the last one."""
    if _count(rows[0]) == 1:
        rows, is_marked = rows[1:], is_next_marked
    if len(rows) < 2 or _count(rows[0]) < 2 or not any(rows[1]):
        return False
    if any(_kind(cell) in (_Kind.AMOUNT, _Kind.DATE) for cell in rows[0]):
        return False
    pairs = [(head, cell) for head, cell in zip_longest(*rows[:2], fillvalue="") if _kind(cell)]
    return is_marked or (bool(pairs) and all(head and _kind(head) is not _kind(cell) for head, cell in pairs))


def _under_groups(header: Row, above: Row) -> Row:
    """Headers that repeat, such as "Plan" and "Actual" under each year, take the name of their group."""
    if _count(above) < 2 or len(set(filter(None, header))) == _count(header):
        return header
    names, group = [], ""
    for cell, name in zip_longest(above, header, fillvalue=""):
        group = cell or group
        names.append(name if name == group else f"{group} {name}".strip())
    return names


def _labelled(row: Row, header: Row) -> str:
    pairs = zip_longest(header, row, fillvalue="")
    return _line([f"{name[:_HEADER_CHARS].rstrip(': ')}: {cell}" if name else cell for name, cell in pairs if cell])


def _bare(row: Row) -> str:
    match [cell for cell in row if cell]:
        case [text]:
            return text
        case [key, value]:
            return _line([f"{key.rstrip(': ')}: {value}"])
        case cells:
            return _line(cells)


def _line(cells: Row) -> str:
    return f"| {' | '.join(cells)} |"
