"""Reads CSV and TSV files, numbering their rows as a spreadsheet would."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from bridge.evidence.formats.document import Document, Part, Unit
from bridge.evidence.formats.tables import MOST_COLUMNS, MOST_ROWS, lines_of
from bridge.evidence.formats.text import decode
from bridge.evidence.indexing.sources import UnreadableError

# The comma comes last and so loses a tie, since it also stands in sentences and numbers.
_DELIMITERS = "\t;|,"
_DECLARED = re.compile(r"sep=(.)\n", re.IGNORECASE)
_SAMPLE_CHARS = 20_000


def read(content: bytes) -> Document:
    text = decode(content)
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regularity(text[:_SAMPLE_CHARS], each))
    # The added line comes back as an empty row, unless an open quote has swallowed it.
    rows = list(islice(_rows(text.rstrip("\n") + "\n\n", delimiter), MOST_ROWS + 2))
    omission = None
    if len(rows) > MOST_ROWS + 1:
        omission = f"it is too long, so only its first {MOST_ROWS:,} rows are searched"
    elif rows[-1]:
        omission = f"a quote in row {len(rows)} is never closed, so the rows from there on are not searched"
    elif any(any(row[MOST_COLUMNS:]) for row in rows):
        omission = f"it is too wide, so only its first {MOST_COLUMNS} columns are searched"
    lines = lines_of(rows[:-1][:MOST_ROWS], usually_headed=True)
    return Document((Part("\n".join(lines), unit=Unit.ROW),), omission=omission)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    except csv.Error:
        raise UnreadableError("one of its cells is too long, or a quote is never closed") from None


def _regularity(sample: str, delimiter: str) -> tuple[int, int]:
    """How many rows this delimiter parts into the same number of cells, and that number."""
    widths = Counter(len(row) for row in _rows(sample, delimiter) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
