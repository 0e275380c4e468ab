"""Finds the values in a column that a label heads: in a drawn or aligned table, a CSV file or an SQL insert."""

import re
from collections.abc import Iterator

from sanitize.credentials.labels import Label, find_labels
from sanitize.credentials.values import REACH, Candidate, Tie, Value, line_after, line_before

# The pattern of one cell, for each column separator.
_CELLS = {
    "|": re.compile(r"(?:^|(?<=\|))(?:\\\||[^|])*"),
    "│": re.compile(r"(?:^|(?<=[│┃║]))[^│┃║]*"),
    "\t": re.compile(r"(?:^|(?<=\t))[^\t]*"),
    ",": re.compile(r"""(?:^|(?<=,)) ?(?:"(?:[^"]|"")*+"|'[^']*+'|[^,]*)"""),
    ";": re.compile(r'(?:^|(?<=;))(?:"(?:[^"]|"")*+"|[^;]*)'),
    "  ": re.compile(r"\S+(?: \S+)*"),
    " ": re.compile(r"\S+"),
}
_HEADING = re.compile(r"""[\s+>-]*["'`*]{0,2}(?:[\w#][\w#/.-]*(?: [\w#/.-]+){0,3}(?: \([\w ]+\))?)?["'`*]{0,2}\s*""")
_RULE = re.compile(r"[-+=|:~ \t─-╿]+")
_INSERT = re.compile(r"(?i)(?P<later>[\w\s,`\"]*)\)\s*VALUES\s*")
_TUPLE = re.compile(r"\((?P<cells>(?:'[^'\n]*+'|\([^()\n]*+\)|[^'()\n])*+)\)\s*,?\s*")


class Columns:
    """Reads each table once, however many of its cells hold a label."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._read_to = 0

    def under(self, label: Label) -> Iterator[tuple[Label, Candidate]]:
        """The cells of every labelled column, if `label` stands in the heading of a table not yet read."""
        if label.start >= self._read_to:
            yield from self._inserted(label)
            yield from self._table(label)

    def _table(self, label: Label) -> Iterator[tuple[Label, Candidate]]:
        before, after = line_before(self._text, label.start), line_after(self._text, label.start)
        heading, at = before + after, label.start + len(after)
        if max(len(before), len(after)) >= REACH or not (parting := _parting(heading)):
            return
        headings = list(_CELLS[parting].finditer(heading))
        if len(headings) < 2 or not all(_HEADING.fullmatch(cell[0]) for cell in headings):
            return
        labels = {index: found for index, cell in enumerate(headings) for found in find_labels(cell[0])}
        # A list of names in code has spaces after its commas.
        tie = Tie.LINKED if parting == " " or (parting == "," and ", " in heading) else Tie.STATED
        for start, row in self._rows(at):
            cells = list(_CELLS[parting].finditer(row))
            if len(cells) != len(headings) and (parting != "  " or len(cells) < 2):
                return
            self._read_to = start + len(row)
            for index, column in labels.items():
                cell = cells[index] if len(cells) == len(headings) else _aligned(cells, headings[index])
                if cell and (value := _content(cell[0], start + cell.start())):
                    yield column, (value, tie if " " not in value.text or value.quoted else Tie.NEARBY)

    def _rows(self, at: int) -> Iterator[tuple[int, str]]:
        text = self._text
        while start := text.find("\n", at) + 1:
            at = end if (end := text.find("\n", start)) >= 0 else len(text)
            if not _RULE.fullmatch(row := text[start:at].rstrip("\r")):
                yield start, row

    def _inserted(self, label: Label) -> Iterator[tuple[Label, Candidate]]:
        if not (insert := _INSERT.match(self._text, label.end, label.end + REACH)):
            return
        at, from_end = insert.end(), insert["later"].count(",") + 1
        while row := _TUPLE.match(self._text, at, at + 8 * REACH):
            cells, at = list(_CELLS[","].finditer(row["cells"])), row.end()
            cell = cells[-from_end] if len(cells) >= from_end else None
            if cell and (value := _content(cell[0], row.start("cells") + cell.start())) and value.quoted:
                yield label, (value, Tie.STATED)


def _parting(heading: str) -> str | None:
    heading = heading.strip().replace("┃", "│").replace("║", "│")
    parting = next((parting for parting in _CELLS if parting in heading), None)
    if parting in (",", ";") and heading.endswith(parting):
        return None
    return parting if parting != " " or heading.isupper() else None


def _aligned(cells: list[re.Match[str]], heading: re.Match[str]) -> re.Match[str] | None:
    """The cell that starts in the heading's column. In a row with empty cells, only position identifies it."""
    return next((cell for cell in cells if cell.start() == heading.start()), None)


def _content(cell: str, start: int) -> Value | None:
    at, bare = start + len(cell) - len(cell.lstrip()), cell.strip()
    quote = next((mark for mark in ("**", '"', "'", "`") if bare.startswith(mark) and bare.endswith(mark)), "")
    text = bare[len(quote) : len(bare) - len(quote)]
    return Value(at + len(quote), at + len(quote) + len(text), text, bool(quote)) if text else None
