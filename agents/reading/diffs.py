"""Reading the changed lines out of the numbered rows that a CLI draws for an edit."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from rich.cells import cell_len

from agents.model import Dialog, DiffLine, Fate, FileChange
from agents.reading.rows import Row, text_of
from agents.reading.rules import Diff, Menus
from agents.reading.wrapping import Wrapping

_NUMBER = re.compile(r" *(\d{1,7})(?= |$)")
_SECOND_NUMBER = re.compile(r"(?<= {2})\d{1,7}(?= [-+ ] | [-+]$|$)")
_STATED_COUNTS = re.compile(r"\A(?:.*\n(?=\S))*.*\(\+(\d+),?\s-(\d+)\)")
# A row that ends this near the edge may go on in the next.
_LONG_WORD = 20
# A scroll bar and margins shift the right half of a diff by up to this much from the middle.
_OFF_CENTRE = 6
# At most this many blank columns stand between the left half and the numbers of the right.
_NUMBER_PADDING = 4


@dataclass
class _Entry:
    """One numbered line, with the rows that it wraps onto."""

    number: int
    column: int
    """The column of its `+` or `-` sign or, in a listing without signs, of its text."""
    rows: list[Row] = field(default_factory=list)
    broken: bool = False
    """The next row is neither numbered nor indented, as when a pane has been narrowed and not redrawn."""

    @property
    def sign(self) -> str:
        return self.rows[0].text[self.column : self.column + 1] or " "

    def end_under(self, edge: int) -> bool:
        """Drop what follows the first row that reaches a scroll bar, which covers a character. True if one does."""
        reach = next((at for at, row in enumerate(self.rows) if cell_len(row.text) >= edge), None)
        if reach is not None:
            del self.rows[reach + 1 :]
        return reach is not None


def with_diff(dialog: Dialog, heading: str, body: list[Row], shape: Diff, menus: Menus, width: int) -> Dialog:
    """`heading` is the dialog's top row and those just below it. `dialog.partial` is what its frame suggests."""
    text, rows = "".join(f"{row.text}\n" for row in body), body
    starts_unseen = not heading
    if (framed := shape.rows.search(text)) and framed.lastindex:
        start, end = framed.span(framed.lastindex)
        rows = body[text.count("\n", 0, start) : text.count("\n", 0, end)]
        starts_unseen = not shape.clips_end and bool(menus.hidden.search(text_of(rows[:1])))
        dialog = replace(dialog, partial=bool(menus.hidden.search(text_of(rows))))
    has_scroll_bar = shape.clips_end and bool(shape.gutter.search(text_of(rows)))
    rows = [row.blanked(shape.gutter) for row in rows if not shape.omit.fullmatch(row.text.strip())]
    edge, open_end = width - shape.margin, dialog.partial and shape.clips_end
    lines: list[DiffLine] = []
    last_listed = 0
    for path, section in _by_file(rows, shape):
        lines += [DiffLine("", path)] * bool(path)
        halves = _halves(section, edge) if shape.side_by_side else [(section, edge)]
        placed: list[tuple[int, DiffLine]] = []
        for half, half_edge in halves:
            entries = _entries(half)
            listing = _is_listing(list(entries.values()), shape, " ".join(text.split()))
            for at, entry in entries.items():
                covered = has_scroll_bar and entry.end_under(edge - 1)
                unfinished = covered or (open_end and at == max(entries)) or (bool(framed) and entry.broken)
                cut = unfinished and cell_len(entry.rows[-1].text) > half_edge - _LONG_WORD
                placed.append((at, _line(entry, shape, half_edge, listing=listing, cut=cut)))
                last_listed = entry.number * listing
        lines += _in_order(placed) if len(halves) > 1 else [line for _, line in placed]
    if last_listed == 1 and shape.empty.fullmatch(lines[0].text):
        return replace(dialog, empty_file=True)
    signs = [line.sign for line in lines]
    dialog = replace(dialog, diff=tuple(lines), added=last_listed or signs.count("+"), removed=signs.count("-"))
    dialog = _with_fate(dialog, heading, shape)
    if stated := _STATED_COUNTS.search(heading):
        return replace(dialog, added=int(stated[1]), removed=int(stated[2]), partial=False)
    partial = dialog.partial or bool(shape.incomplete.search(dialog.notes))
    return replace(dialog, starts_unseen=starts_unseen, partial=partial)


def _with_fate(dialog: Dialog, heading: str, shape: Diff) -> Dialog:
    """Mark a deletion, or doubt: a CLI may draw one deletion of several as an edit, and an overwrite as a new file."""
    if "\n" in dialog.subject:
        return replace(dialog, in_doubt=True)
    if shape.deletes.match(heading):
        return replace(dialog, files=(FileChange(dialog.subject, Fate.DELETE),))
    return replace(dialog, in_doubt=not shape.in_place.match(heading))


def _by_file(rows: list[Row], shape: Diff) -> list[tuple[str, list[Row]]]:
    text = "".join(f"{row.text}\n" for row in rows)
    starts = [(0, "")]
    for found in shape.file.finditer(text):
        starts.append((text.count("\n", 0, found.start()), found[found.lastindex or 0].replace("\n", "").strip()))
    return [(path, rows[start:end]) for (start, path), (end, _) in pairwise([*starts, (len(rows), "")])]


def _halves(rows: list[Row], edge: int) -> list[tuple[list[Row], int]]:
    """The old side and the new, each with its right edge, where a second column of numbers stands in the middle."""
    starts: dict[int, int] = {}
    for found in (found for row in rows for found in _SECOND_NUMBER.finditer(row.text)):
        end = cell_len(found.string[: found.end()])
        starts[end] = min(starts.get(end, end), end - len(found[0]))
    centre = edge // 2 + 2
    for middle in sorted(starts.values(), key=lambda column: abs(column - centre)):
        old = [row.left_of(middle) for row in rows]
        if abs(middle - centre) <= _OFF_CENTRE and all(cell_len(row.text) < middle for row in old):
            return [(old, middle - _NUMBER_PADDING), ([row.right_of(middle) for row in rows], edge)]
    return [(rows, edge)]


def _in_order(placed: list[tuple[int, DiffLine]]) -> list[DiffLine]:
    """Merge the two sides into one list: each context line once, and in a run of changes the removed lines first."""
    lines = (line for _, line in sorted(dict.fromkeys(placed), key=lambda each: each[0]))
    runs = groupby(lines, key=lambda line: line.sign == " ")
    return [line for _, run in runs for line in sorted(run, key=lambda line: line.sign == "+")]


def _entries(rows: list[Row]) -> dict[int, _Entry]:
    """The numbered lines, by the row that each starts on. A row with no number continues the line above."""
    entries: dict[int, _Entry] = {}
    current = None
    for at, row in enumerate(rows):
        if not row.text:
            continue
        if current and row.indent >= current.column:
            current.rows.append(row)
        elif numbered := _NUMBER.match(row.text):
            current = entries[at] = _Entry(int(numbered[1]), numbered.end() + 1, [row])
        elif current:
            current.broken, current = True, None
    return entries


def _is_listing(entries: list[_Entry], shape: Diff, words: str) -> bool:
    """Whether the entries list a new file, which is drawn without signs, though its own lines may start with one."""
    signed = re.compile(rf"[-+ ](?: {{{shape.gap}}}|$)|$")
    if not all(signed.match(entry.rows[0].text[entry.column :]) for entry in entries):
        return True
    tinted = any(entry.rows[0].style_at(entry.column).paper != entry.rows[0].style_at(0).paper for entry in entries)
    consecutive = all(above.number + 1 == below.number for above, below in pairwise(entries))
    return bool(shape.listing.search(words)) and consecutive and not tinted


def _line(entry: _Entry, shape: Diff, edge: int, *, listing: bool, cut: bool) -> DiffLine:
    start = entry.column if listing else entry.column + 1 + shape.gap
    texts = [row.drawn_text() if shape.space == "trails" else row.text for row in entry.rows]
    # Some CLIs start a further row under the sign, and others repeat the sign there.
    starts = [start, *(start if shape.space == "kept" else min(row.indent, start) for row in entry.rows[1:])]
    wrapping = Wrapping(edge - min(starts) - shape.listing_margin * listing, shape.space, shape.breaks_after)
    pieces = [" " * (at - min(starts)) + text[at:] for text, at in zip(texts, starts, strict=True)]
    pieces[1:] = pieces[1:] if shape.space == "kept" else [piece.lstrip() for piece in pieces[1:]]
    return DiffLine("+" if listing else entry.sign, wrapping.rejoin(pieces)[start - min(starts) :].rstrip(), cut)
