"""Finding the list of options that a dialog ends in."""

import re
from dataclasses import dataclass, replace

from agents.reading.rows import Row, last_filled, text_of
from agents.reading.rules import Menus

_NUMBERED = re.compile(r" *(?:(?P<pointer>[^\w\s]) +)?(?P<number>\d{1,2})\. +(?P<label>\S.*)")
_CHECKBOX = re.compile(r"(?:\[(.)\]|([☐☑☒])) +")
_COLUMN_GAP = re.compile(r" {2,}")
_DRAWING = re.compile(r"[─-╿▲▼].*")
# Hints, borders and a tall option's text can all follow the last option; a preview pane is the tallest of them.
_TAIL_ROWS = 20


@dataclass(frozen=True)
class Item:
    label: str
    number: str = ""
    detail: str = ""
    pointed: bool = False
    checked: bool | None = None
    """None where the option has no checkbox."""


@dataclass(frozen=True)
class Menu:
    items: tuple[Item, ...]
    first: int
    last: int
    """The rows on which the first and the last option start."""
    sideways: bool = False

    @property
    def pointed(self) -> Item | None:
        return next((item for item in self.items if item.pointed), None)

    def moves_to(self, item: Item) -> tuple[str, ...] | None:
        """The cursor keys that highlight an item; None if the highlight cannot be seen."""
        if self.pointed is None:
            return None
        steps = self.items.index(item) - self.items.index(self.pointed)
        back, forward = ("Left", "Right") if self.sideways else ("Up", "Down")
        return (forward if steps > 0 else back,) * abs(steps)


def unframe(rows: list[Row], menus: Menus) -> list[Row]:
    """Blank the borders around a dialog, leaving its text in its columns."""
    return [row.with_text(menus.frame.sub(lambda border: " " * len(border[0]), row.text)) for row in rows]


def find_menu(rows: list[Row], menus: Menus) -> Menu | None:
    """The lowest menu among unframed rows."""
    bottom = last_filled(rows)
    for index in range(bottom, max(bottom - _TAIL_ROWS, -1), -1):
        if menu := _buttons(rows, index, menus) or _numbered(rows, index, menus) or _listed(rows, index, menus):
            return menu
    return None


def _buttons(rows: list[Row], index: int, menus: Menus) -> Menu | None:
    row = rows[index]
    if not (found := menus.buttons.search(row.text)):
        return None
    labels = _COLUMN_GAP.split(found[0].strip())
    papers = [row.style_at(row.text.index(label, found.start())).paper for label in labels]
    plain = row.style_at(max(row.text.index(labels[0]) - 2, 0)).paper
    items = tuple(Item(label, pointed=paper != plain) for label, paper in zip(labels, papers, strict=True))
    return Menu(items, index, index, sideways=True)


def _numbered(rows: list[Row], last: int, menus: Menus) -> Menu | None:
    if not (lowest := _NUMBERED.match(rows[last].text)):
        return None
    options = {last: lowest}
    wanted = int(lowest["number"]) - 1
    for index in range(last - 1, -1, -1):
        if wanted < 1:
            break
        found = _NUMBERED.match(rows[index].text)
        if found and int(found["number"]) == wanted and found.end("number") == lowest.end("number"):
            options[index] = found
            wanted -= 1
    starts = sorted(options)
    items = tuple(
        _item(options[start], rows[start + 1 : end], menus)
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)
    )
    pointer_seen = any(row.text.lstrip()[:1] in tuple(menus.pointer) for row in rows[starts[0] : last + 3])
    if len(items) < 2 or not (pointer_seen or menus.hint.search(text_of(rows[last + 1 :]))):
        return None
    return Menu(items, starts[0], last)


def _item(found: re.Match[str], below: list[Row], menus: Menus) -> Item:
    label, checked = found["label"], None
    if box := _CHECKBOX.match(label):
        label, checked = label[box.end() :], (box[1] or box[2]) not in " ☐"
    label, *details = _COLUMN_GAP.split(label)
    for row in below:
        if not row.text.strip() or menus.hint.search(row.text):
            break
        details.append(row.text)
    detail = " ".join(" ".join(_DRAWING.sub("", each) for each in details).split())
    return Item(label, found["number"], detail, found["pointer"] in tuple(menus.pointer), checked)


def _listed(rows: list[Row], index: int, menus: Menus) -> Menu | None:
    """Options with no numbers: a pointed row, and its neighbours that start in the same column."""
    row = rows[index]
    column = row.indent + 2
    if row.text[row.indent : column] not in [f"{pointer} " for pointer in menus.pointer] or _NUMBERED.match(row.text):
        return None
    first = last = index
    while first > 0 and rows[first - 1].text and rows[first - 1].indent == column:
        first -= 1
    while last + 1 < len(rows) and rows[last + 1].text and rows[last + 1].indent == column:
        last += 1
    if any(_NUMBERED.match(each.text) for each in rows[max(first - 1, 0) : index]):
        return None  # The Submit row of a numbered menu.
    if not menus.hint.search(text_of(rows[index + 1 :])):
        return None
    items = [Item(each.text[column:]) for each in rows[first : last + 1]]
    items[index - first] = replace(items[index - first], pointed=True)
    return Menu(tuple(items), first, last)
