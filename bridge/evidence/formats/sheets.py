"""Reads the visible sheets of Excel workbooks, with the values that Excel last showed."""

import warnings
from contextlib import closing
from typing import Any

import openpyxl

from bridge.evidence.formats import office
from bridge.evidence.formats.blocks import one_line
from bridge.evidence.formats.cell_values import shown
from bridge.evidence.formats.document import MOST_CHARS, Document, Part, Unit
from bridge.evidence.formats.tables import MOST_COLUMNS, MOST_ROWS, lines_of
from bridge.evidence.indexing.sources import UnreadableError
from sanitize import redact

# Reading and masking this many takes about a seventh of the time that a document is given.
_MOST_CELLS = 100_000
# Formatting a whole column can leave a million empty rows behind the last value.
_MOST_EMPTY_ROWS = 2000


def read(content: bytes) -> Document:
    parts: list[Part] = []
    omission, budget = None, _Budget()
    # openpyxl warns of each feature that it would lose on saving.
    with (
        warnings.catch_warnings(action="ignore"),
        closing(
            openpyxl.load_workbook(office.checked(content), read_only=True, data_only=True, keep_links=False)
        ) as book,
    ):
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                omission = "its hidden sheets are not searched"
                continue
            # A label is shown and stored apart from the text, which is masked later.
            name = redact(one_line(sheet.title))
            grid, bold = _grid(sheet, budget)
            lines = lines_of(grid, {at for at in bold if at + 1 not in bold}, usually_headed=True)
            parts.append(Part("\n".join(lines).rstrip("\n"), name, Unit.ROW))
            if budget.is_spent:
                omission = f"it is too long, so nothing after row {len(grid):,} of the sheet {name} is searched"
                break
    if not any(part.text for part in parts):
        raise UnreadableError("its sheets show no values")
    if budget.is_too_wide and not budget.is_spent:
        omission = f"it is too wide, so only its first {MOST_COLUMNS} columns are searched"
    return Document(tuple(parts), omission=omission)


class _Budget:
    """What is left for the rest of a workbook."""

    def __init__(self) -> None:
        self._rows, self._cells, self._chars = MOST_ROWS, _MOST_CELLS, MOST_CHARS
        self.is_too_wide = False

    def spend(self, texts: list[str]) -> None:
        self._rows -= 1
        self._cells -= sum(map(bool, texts))
        self._chars -= sum(map(len, texts))

    @property
    def is_spent(self) -> bool:
        return min(self._rows, self._cells, self._chars) < 0


def _grid(sheet: Any, budget: _Budget) -> tuple[list[list[str]], set[int]]:
    """The sheet's rows from the first, and which of them are all bold."""
    # Some programs declare a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    grid: list[list[str]] = []
    bold: set[int] = set()
    last_filled = 0
    for at, row in enumerate(sheet.iter_rows()):
        texts = [_text(cell) for cell in row[:MOST_COLUMNS]]
        if any(texts):
            last_filled = at
            budget.spend(texts)
            budget.is_too_wide |= any(cell.value is not None for cell in row[MOST_COLUMNS:])
            if all(cell.font.b for cell, text in zip(row, texts, strict=False) if text):
                bold.add(at)
        if budget.is_spent or at - last_filled > _MOST_EMPTY_ROWS:
            break
        grid.append(texts)
    return grid, bold


def _text(cell: Any) -> str:
    return "" if cell.value is None or cell.font.strike else shown(cell.value, cell.number_format)
