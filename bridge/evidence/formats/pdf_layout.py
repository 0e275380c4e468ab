"""The runs of text on a PDF's pages -> headings, whole paragraphs and table rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from bridge.evidence.formats.blocks import BULLETS, heading, paragraph
from bridge.evidence.formats.pdf_tables import Run, Table, tables_among
from bridge.evidence.formats.tables import lines_of

_HEADING_SIZE = 1.15
_HEADING_CHARS = 120
# In font sizes. Lines further apart are in different paragraphs, unless the sentence plainly goes on.
_LINE_STEP = 1.6
_DOUBLE_SPACED_STEP = 2.5
# A shorter line was ended by its writer, even if no line on the page is longer.
_FULL_LINE_CHARS = 30
# A browser prints four things in the margins of each page, and writes them last.
_MARGIN_RUNS = 4
_ITEM = re.compile(rf"[{BULLETS}]|[-*–] |\(?(?:\d\d?|[a-z])[.)] ")
_BROKEN_WORD = re.compile(r"(\w{1,40})\xad (\w+)")


class Layout:
    """Takes a document's pages in order, since its usual type size and a table's header carry over."""

    def __init__(self) -> None:
        self._chars_by_size: Counter[float] = Counter()
        self._open_table: tuple[Table, list[str]] | None = None

    def blocks(self, runs: Sequence[Run]) -> Iterator[str]:
        for run in runs:
            self._chars_by_size[round(run.size, 1)] += len(run.text)
        pieces = list(tables_among(runs))
        above, self._open_table = self._open_table, None
        seen = 0
        for is_table, group in groupby(pieces, key=lambda piece: isinstance(piece, Table)):
            members = list(group)
            if not is_table:
                blocks = list(self._prose([each for each in members if isinstance(each, Run)]))
                # Only a running header may stand above the rest of a table.
                above = above if len(blocks) == 1 and not blocks[0].startswith("#") else None
                seen += len(members)
                yield from blocks
            for table in (each for each in members if isinstance(each, Table)):
                grid, seen = table.grid(), seen + 1
                if above and grid[0] != above[1] and _goes_on(table, above[0]):
                    grid.insert(0, above[1])
                lines, above = lines_of(grid), None
                # Only a footer may stand below the start of one.
                self._open_table = (table, grid[0]) if not lines[0] and len(pieces) - seen <= _MARGIN_RUNS else None
                yield from lines

    def _prose(self, runs: list[Run]) -> Iterator[str]:
        ((usual_size, _),) = self._chars_by_size.most_common(1)
        margins: dict[int, float] = {}
        for run in runs:
            margins[_indent(run)] = max(margins.get(_indent(run), run.right), run.right)
        paragraphs: list[list[Run]] = []
        for run in runs:
            if paragraphs and _continues(last := paragraphs[-1][-1], run, margins[_indent(last)]):
                paragraphs[-1].append(run)
            else:
                paragraphs.append([run])
        page_text = " ".join(run.text for run in runs)
        for lines in paragraphs:
            text = " ".join(line.text for line in lines)
            text = _BROKEN_WORD.sub(lambda word: _mended(word, page_text), text) if "\xad" in text else text
            is_heading = lines[0].size >= _HEADING_SIZE * usual_size and len(text) <= _HEADING_CHARS
            yield heading(text) if is_heading and not (text.endswith(".") or _ITEM.match(text[0])) else paragraph(text)


def _goes_on(table: Table, above: Table) -> bool:
    here, there = table.whole_columns(), above.whole_columns()
    return len(here) == len(there) and all(one.overlap(other) > 0 for one, other in zip(here, there, strict=True))


def _indent(run: Run) -> int:
    """Lines that start within about an inch of each other share a right margin."""
    return round(run.left / 72)


def _continues(last: Run, run: Run, margin: float) -> bool:
    step = (last.middle - run.middle) / last.size
    if abs(step) < 0.5:
        return True
    if step < 0 or abs(last.size - run.size) > 0.1 * last.size or _ITEM.match(run.text):
        return False
    next_word = (run.right - run.left) * (len(run.text.partition(" ")[0]) + 3) / len(run.text)
    is_full = len(last.text) >= _FULL_LINE_CHARS and " " in last.text and last.right + next_word > margin
    is_mid_sentence = run.text[0].islower() and not last.text.endswith((".", ":", ";"))
    if last.text.endswith("\xad") or (is_full and is_mid_sentence):
        return step < _DOUBLE_SPACED_STEP
    return step < _LINE_STEP and (is_full or (is_mid_sentence and len(last.text) >= _FULL_LINE_CHARS))


def _mended(word: re.Match[str], page_text: str) -> str:
    """A word broken at a line's end keeps its hyphen if it is no plain word, or has one elsewhere on the page."""
    hyphenated = f"{word[1]}-{word[2]}"
    is_plain = word[1].isalpha() and word[2].isalpha() and word[2].islower()
    return word[1] + word[2] if is_plain and hyphenated not in page_text else hyphenated
