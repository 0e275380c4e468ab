"""Finding the list of options that a dialog ends in."""

import re
from dataclasses import dataclass

from agents.reading.rows import Row, last_filled, text_of
from agents.reading.rules import Menus

# A narrow pane squeezes the space after the number away, and shifts the row by a column.
_NUMBERED = re.compile(r" *(?:(?P<pointer>[^\w\s]) *)?(?P<number>\d{1,2})\.(?: +|(?=[A-Z]))(?P<label>\S.*)")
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


def find_menu(rows: list[Row], menus: Menus) -> Menu | None:
    bottom = last_filled(rows)
    for index in range(bottom, max(bottom - _TAIL_ROWS, -1), -1):
        for find in (_buttons, _review, _numbered, _listed) if rows[index].text else ():
            if menu := find(rows, index, menus):
                return menu
    return None


def _buttons(rows: list[Row], index: int, menus: Menus) -> Menu | None:
    row = rows[index]
    if not (found := menus.buttons.search(row.text)):
        return None
    unlit = row.style_at(max(found.start() - 2, 0)).paper
    items = tuple(
        Item(label, pointed=row.style_at(row.text.index(label, found.start())).paper != unlit)
        for label in _COLUMN_GAP.split(found[0].strip())
    )
    return Menu(items, index, index, sideways=True)


def _review(rows: list[Row], index: int, menus: Menus) -> Menu | None:
    return Menu((Item("Submit", pointed=True),), index, index) if menus.review.search(rows[index].text) else None


def _numbered(rows: list[Row], last: int, menus: Menus) -> Menu | None:
    if not (lowest := _NUMBERED.match(rows[last].text)):
        return None
    options = {last: lowest}
    wanted = int(lowest["number"]) - 1
    for index in range(last - 1, -1, -1):
        found = _NUMBERED.match(rows[index].text) if wanted else None
        if found and int(found["number"]) == wanted and abs(found.end("number") - lowest.end("number")) <= 1:
            options[index] = found
            wanted -= 1
    starts = sorted(options)
    items = tuple(
        item
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)
        for item in _items(options[start], rows[start:end], menus)
    )
    menu = Menu(items, starts[0], last)
    below = text_of(rows[last + 1 :])
    if len(items) == 1:  # A short pane may show only one option, and then says that more are hidden.
        return menu if menu.pointed and menus.hint.search(below) and menus.hidden.search(below) else None
    return menu if menu.pointed or menus.hint.search(below) else None


def _items(found: re.Match[str], rows: list[Row], menus: Menus) -> list[Item]:
    """One numbered option, and the Submit row that follows it, if any."""
    label, checked = found["label"], None
    if box := _CHECKBOX.match(label):
        label, checked = label[box.end() :], (box[1] or box[2]) not in " ☐"
    column = found.end() - len(label)
    label, *details = _COLUMN_GAP.split(label)
    submit = []
    # A description differs from its label in colour or column. With no colours, every further row is description.
    may_wrap = len(rows[0].styles) > 1
    for row in rows[1:]:
        words = row.text.lstrip(f" {menus.pointer}")
        if not words or menus.hint.search(words):
            break
        if checked is not None and menus.submit.fullmatch(words):
            submit.append(Item(words, pointed=words != row.text.lstrip()))
            continue
        if may_wrap := may_wrap and _continues(row, rows[0], column):
            rest, *beside = _COLUMN_GAP.split(words)
            label, details = f"{label} {rest}", details + beside
        else:
            details.append(row.text)
    detail = " ".join(" ".join(_DRAWING.sub("", each) for each in details).split())
    number_at = found.start("number")
    lit = rows[0].style_at(number_at).paper != rows[0].style_at(max(number_at - 1, 0)).paper
    pointed = found["pointer"] in tuple(menus.pointer) if menus.pointer else lit
    return [Item(label, found["number"], detail, pointed, checked), *submit]


def _continues(row: Row, first: Row, column: int) -> bool:
    """Whether a row goes on with the label that starts at `column` of the first."""
    aligned = abs(row.indent - column) <= 1 and not _DRAWING.match(row.text, row.indent)
    return aligned and row.style_at(row.indent) == first.style_at(column)


def _listed(rows: list[Row], index: int, menus: Menus) -> Menu | None:
    """Options with no numbers: a pointed row, and its neighbours that start in the same column."""
    row = rows[index]
    column = row.indent + 2
    if row.text[row.indent : column] not in [f"{pointer} " for pointer in menus.pointer]:
        return None
    if _NUMBERED.match(row.text) or menus.submit.fullmatch(row.text[column:].strip()):
        return None
    below = text_of(rows[index + 1 :])
    if not menus.hint.search(below) or any(menus.top.match(each.text) for each in rows[index + 1 :]):
        return None
    first = last = index
    while first > 0 and rows[first - 1].text and rows[first - 1].indent == column:
        first -= 1
    while last + 1 < len(rows) and rows[last + 1].text and rows[last + 1].indent == column:
        last += 1
    items = tuple(Item(rows[at].text[column:], pointed=at == index) for at in range(first, last + 1))
    return Menu(items, first, last)
