"""Turning a menu and the rows above it into a dialog: what is asked, about what, and the keys that answer."""

import re
from dataclasses import replace
from textwrap import dedent

from agents.model import Dialog, DialogKind, Option
from agents.reading.menu import Item, Menu
from agents.reading.rows import Row, text_of
from agents.reading.rules import DialogShape, Menus, Rules
from agents.reading.wrapping import unwrap

_DIFF_SIGN = re.compile(r"(?:^| {2}) *\d+ +([-+])", re.MULTILINE)
_NUMBERED_LINE = re.compile(r"^ *\d+(?: |$)", re.MULTILINE)
_STATED_COUNTS = re.compile(r"\(\+(\d+),? -(\d+)\)")
_WORDS = re.compile(r"\w\w")
_CONSENT = re.compile(r"(?i)\W*(?:yes|allow|approve|accept|run|trust|proceed)\b")
_DENY = Option("deny", "Deny", ("Escape",))


def read_dialog(rows: list[Row], bare: list[Row], menu: Menu, rules: Rules, width: int) -> Dialog:
    """`bare` is `rows` without the frames. A menu that no rule describes is reported, with no way to answer it."""
    top = next((index + 1 for index in range(menu.first - 1, -1, -1) if rules.menus.top.match(rows[index].text)), 0)
    body = bare[top : menu.first]
    words = " ".join(text_of(bare[top:]).split())
    shape = next((shape for shape in rules.dialogs if shape.when.search(words)), None)
    if shape is None:
        asks_consent = any(_CONSENT.match(item.label) for item in menu.items)
        return Dialog(DialogKind.COMMAND if asks_consent else DialogKind.QUESTION, _heading(body))

    asked = shape.prompt.search(words) if shape.prompt else None
    prompt = asked[0] if asked else _last_paragraph(body)
    # A plan stands above the dialog's own top row.
    subject = _subject(bare[: menu.first] if shape.kind is DialogKind.PLAN else body, shape, rules.menus, width)
    hidden = bool(rules.menus.hidden.search(text_of(body)))
    dialog = Dialog(shape.kind, prompt, subject)
    match shape.kind:
        case DialogKind.QUESTION:
            return _with_answers(dialog, menu, shape, rules.menus)
        case DialogKind.COMMAND:
            dialog = replace(dialog, cut_short=hidden or not subject)
        case DialogKind.EDIT:
            added, removed = _count_changes(text_of(body), prompt)
            dialog = replace(dialog, added=added, removed=removed, partial=hidden or not top, cut_short=not subject)
        case DialogKind.PLAN:
            dialog = replace(dialog, partial=hidden or not subject or _starts_at_top(bare, subject))
    return replace(dialog, options=(*_approval(dialog, menu, shape, rules.menus), _DENY))


def _heading(body: list[Row]) -> str:
    lines = [row.text.strip() for row in body if _WORDS.search(row.text)]
    return next((line for line in reversed(lines) if line.endswith("?")), lines[0] if lines else "")


def _last_paragraph(body: list[Row]) -> str:
    lines = [row.text.strip() if _WORDS.search(row.text) else "" for row in body]
    return " ".join("\n".join(lines).strip().rpartition("\n\n")[2].split())


def _starts_at_top(rows: list[Row], subject: str) -> bool:
    return text_of(rows).lstrip().startswith(subject[:20].partition("\n")[0].strip())


def _subject(body: list[Row], shape: DialogShape, menus: Menus, width: int) -> str:
    text = text_of(body) + "\n"
    if not (found := shape.subject.search(text)) or not found.lastindex:
        return ""
    start, end = found.span(found.lastindex)
    column = start - text.rfind("\n", 0, start) - 1
    lines = (" " * column + text[start:end]).rstrip().split("\n")
    rows = body[text.count("\n", 0, start) :]
    while shape.faint_tail and len(lines) > 1 and _is_faint(rows[len(lines) - 1]):
        lines.pop()
    margins = [len(line) - len(line.lstrip()) for line in lines if line.strip()]
    if not margins:
        return ""
    lines = dedent("\n".join(lines)).split("\n")
    prose = shape.kind in (DialogKind.PLAN, DialogKind.QUESTION)
    return unwrap(lines, width - min(margins) - shape.margin, prose=prose, breaks_after=menus.breaks_after).strip()


def _is_faint(row: Row) -> bool:
    return all(row.style_at(index).has("faint") for index, letter in enumerate(row.text) if letter != " ")


def _count_changes(diff: str, prompt: str) -> tuple[int, int]:
    if stated := _STATED_COUNTS.search(diff.partition("\n")[0]):
        return int(stated[1]), int(stated[2])
    signs = _DIFF_SIGN.findall(diff)
    if not signs or " create " in prompt:  # A new file is listed without signs.
        return len(_NUMBERED_LINE.findall(diff)), 0
    return signs.count("+"), signs.count("-")


def _approval(dialog: Dialog, menu: Menu, shape: DialogShape, menus: Menus) -> tuple[Option, ...]:
    item = next((item for item in menu.items if shape.approve.fullmatch(f"{item.label} {item.detail}".strip())), None)
    if dialog.cut_short or item is None or not (keys := _keys(menu, item, shape, menus)):
        return ()
    if dialog.kind is DialogKind.TRUST:
        return (Option("trust", "Trust folder", keys),)
    return (Option("approve", "Approve plan" if dialog.kind is DialogKind.PLAN else "Approve once", keys),)


def _keys(menu: Menu, item: Item, shape: DialogShape, menus: Menus) -> tuple[str, ...]:
    """A digit answers at once, unless the cursor is in a text field, where it would be typed."""
    if shape.choose_by == "number" and len(item.number) == 1 and not _in_text_field(menu, menus):
        return (item.number,)
    moves = menu.moves_to(item)
    return () if moves is None else (*moves, "Enter")


def _in_text_field(menu: Menu, menus: Menus) -> bool:
    return menu.pointed is not None and menu.pointed is _text_field(menu, menus)


def _text_field(menu: Menu, menus: Menus) -> Item | None:
    return next((item for item in menu.items if menus.own_words.search(f"{item.label} {item.detail}")), None)


def _with_answers(dialog: Dialog, menu: Menu, shape: DialogShape, menus: Menus) -> Dialog:
    field = _text_field(menu, menus)
    options = [
        Option("submit" if shape.approve.fullmatch(item.label) else item.number or str(place), item.label, keys)
        if shape.approve.fullmatch(item.label)
        else Option(item.number or str(place), item.label, keys, item.detail, bool(item.checked))
        for place, item in enumerate(menu.items, 1)
        if item is not field and not menus.skip.match(item.label) and (keys := _keys(menu, item, shape, menus))
    ]
    multi_select = any(item.checked is not None for item in menu.items)
    if multi_select and shape.submit_keys:
        leave_field = ("Up",) if _in_text_field(menu, menus) else ()
        options.append(Option("submit", "Submit", leave_field + shape.submit_keys))
    to_field = menu.moves_to(field) if field and not multi_select else None
    return replace(
        dialog,
        options=tuple(options),
        multi_select=multi_select,
        takes_words=to_field is not None,
        words_keys=to_field or (),
    )
