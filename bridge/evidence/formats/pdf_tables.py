"""Finds the tables on a PDF's page from where its text stands, so that they need no ruled lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bridge.evidence.formats.tables import MOST_COLUMNS

# In font sizes: how far apart the lines of a wrapped cell may be, and the rows of a table.
_WRAP_STEP = 1.5
_ROW_STEP = 4
# More lines side by side are the columns of a page.
_MOST_CELL_LINES = 12


@dataclass(slots=True)
class Run:
    """Words that stand close together on one line. `middle` grows up the page."""

    text: str
    left: float
    right: float
    middle: float
    size: float


@dataclass(frozen=True)
class Cell:
    runs: list[Run]

    @property
    def left(self) -> float:
        return min(run.left for run in self.runs)

    @property
    def right(self) -> float:
        return max(run.right for run in self.runs)

    def overlap(self, other: "Cell") -> float:
        """How much width they share. Negative if they stand apart."""
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass
class Table:
    rows: list[list[Cell]]
    columns: list[Cell]
    """The cells of the first of its fullest rows."""

    def grid(self) -> list[list[str]]:
        grid = [[""] * len(self.columns) for _ in self.rows]
        for row, column, cell in self._placed():
            grid[row][column] = " ".join(run.text for run in cell.runs).replace("\xad ", "")
        return grid

    def whole_columns(self) -> list[Cell]:
        whole = [Cell([]) for _ in self.columns]
        for _, column, cell in self._placed():
            whole[column].runs.extend(cell.runs)
        return whole

    def _placed(self) -> Iterator[tuple[int, int, Cell]]:
        for at, row in enumerate(self.rows):
            for column, cell in zip(_places(row, self.columns) or range(len(row)), row, strict=True):
                yield at, column, cell

    def takes(self, row: list[Cell]) -> bool:
        bottom = min(run.middle for cell in self.rows[-1] for run in cell.runs)
        top = max((cell.runs[0] for cell in row), key=lambda run: run.middle)
        narrow, wide = sorted((row, self.columns), key=len)
        return len(row) > 1 and 0 < bottom - top.middle < _ROW_STEP * top.size and bool(_places(narrow, wide))


def tables_among(runs: Sequence[Run]) -> Iterator[Table | Run]:
    """The page in order: its tables, and the runs that are in none."""
    groups: list[Table] = []
    for row in _rows(runs):
        if groups and len(groups[-1].columns) > 1 and groups[-1].takes(row):
            groups[-1].rows.append(row)
            groups[-1].columns = max(groups[-1].columns, row, key=len)
        else:
            groups.append(Table([row], row))
    for group in groups:
        if len(group.rows) > 1 and all(len(cell.runs) <= _MOST_CELL_LINES for row in group.rows for cell in row):
            yield group
        else:
            yield from (run for row in group.rows for cell in row for run in cell.runs)


def _places(row: Sequence[Cell], columns: Sequence[Cell]) -> list[int]:
    """The column of each cell, or nothing if the cells do not keep to the columns."""
    if len(columns) > MOST_COLUMNS:
        return []
    found = list(range(len(row)))
    if len(row) != len(columns):
        found = [max(range(len(columns)), key=lambda at: cell.overlap(columns[at])) for cell in row]
    for at, cell in zip(found, row, strict=True):
        if (at and cell.left < columns[at - 1].right) or (at + 1 < len(columns) and cell.right > columns[at + 1].left):
            return []
    return found if len(set(found)) == len(found) else []


def _rows(runs: Sequence[Run]) -> list[list[Cell]]:
    """Programs write a table cell by cell, so a step to the right starts a cell, and a step back starts a row."""
    rows: list[list[Cell]] = []
    for run in runs:
        row = rows[-1] if rows else []
        last = row[-1].runs[-1] if row else None
        if last and run.left > last.right and _is_beside(run, row):
            if len(row) == 1:
                _take_wrapped_lines(rows, run)
            row.append(Cell([run]))
        elif last and len(row) > 1 and run.left > row[-2].right and _wraps(last, run):
            row[-1].runs.append(run)
        else:
            rows.append([Cell([run])])
    return rows


def _is_beside(run: Run, row: list[Cell]) -> bool:
    """Whether it starts no lower than the row so far ends. Cells may be aligned at the top, middle or bottom."""
    return run.middle > min(cell.runs[-1].middle for cell in row[-MOST_COLUMNS:]) - run.size / 2


def _wraps(above: Run, below: Run) -> bool:
    is_under = below.left < above.right and above.left < below.right
    return is_under and 0 < above.middle - below.middle < _WRAP_STEP * above.size and above.size == below.size


def _take_wrapped_lines(rows: list[list[Cell]], second: Run) -> None:
    """The earlier lines of a row's first cell passed for text, until a second cell came."""
    first = rows[-1][0].runs
    # A cell that is centred beside them starts half way up.
    top = 2 * second.middle - first[-1].middle + second.size / 2
    while len(rows) > 1 and len(rows[-2]) == 1:
        above = rows[-2][0].runs[-1]
        if not (_wraps(above, first[0]) and above.right < second.left and above.middle < top):
            break
        first[:0] = rows.pop(-2)[0].runs
