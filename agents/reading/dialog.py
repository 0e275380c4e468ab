"""Reading what a dialog asks, and about what, from the rows above its menu."""

import re
from dataclasses import replace
from textwrap import dedent

from agents.model import Dialog, DialogKind
from agents.reading.menu import Menu
from agents.reading.options import with_options
from agents.reading.rows import Row, text_of
from agents.reading.rules import DialogShape, Rules
from agents.reading.wrapping import Wrapping

_DIFF_SIGN = re.compile(r"(?:^ *| {3})\d+ +([-+])", re.MULTILINE)
_NUMBERED_LINE = re.compile(r"^ *\d+(?: |$)", re.MULTILINE)
_STATED_COUNTS = re.compile(r"\A(?:.*\n(?=\S))*.*\(\+(\d+),?\s-(\d+)\)")
_WORDS = re.compile(r"\w\w")
_ORNAMENT = re.compile(r"^[\s\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]+")
# Any more rows above a menu are likely to include the conversation.
_SHORT_DIALOG_ROWS = 8
_CONSENT = re.compile(r"(?i)\W*(?:yes|allow|approve|accept|run|trust|proceed)\b")


def read_dialog(rows: list[Row], bare: list[Row], menu: Menu, rules: Rules, width: int) -> Dialog:
    """`bare` is `rows` without the frames. A menu that no rule describes is reported, with no way to answer it."""
    top = next((index + 1 for index in range(menu.first - 1, -1, -1) if rules.menus.top.match(rows[index].text)), 0)
    body = bare[top : menu.first]
    words = " ".join(text_of(bare[top:]).split())
    shape = next((shape for shape in rules.dialogs if shape.when.search(words)), None)
    if shape is None:
        asks_consent = any(_CONSENT.match(item.label) for item in menu.items)
        kind, heading = DialogKind.COMMAND if asks_consent else DialogKind.QUESTION, _heading(body)
        return Dialog(kind, heading, reason=_beside_heading(body, heading))

    asked = shape.prompt.search(words) if shape.prompt else None
    # A plan can stand above the dialog's own top row.
    subject = _subject(bare[: menu.first] if shape.kind is DialogKind.PLAN else body, shape, width)
    dialog = Dialog(shape.kind, asked[0] if asked else _last_paragraph(body), subject, tool=shape.tool and top > 0)
    height = sum(bool(row.text) for row in rows[top:])
    hidden = (
        bool(rules.menus.hidden.search(text_of(bare if shape.kind is DialogKind.PLAN else bare[top:])))
        or height >= shape.clips_at_rows
    )
    match shape.kind:
        case DialogKind.COMMAND:
            dialog = replace(dialog, cut_short=hidden or not subject or (shape.needs_top and not top))
        case DialogKind.EDIT:
            dialog = _with_counts(replace(dialog, cut_short=not subject, partial=hidden or not top), rows, top, body)
        case DialogKind.PLAN:
            dialog = replace(dialog, cut_short=not subject, partial=hidden or _starts_at_top(bare, subject))
        case DialogKind.QUESTION:
            dialog = replace(dialog, partial=hidden)
    return with_options(dialog, menu, shape, rules.menus)


def _heading(body: list[Row]) -> str:
    lines = [_ORNAMENT.sub("", row.text) for row in body if _WORDS.search(row.text)]
    sentences = re.split(r"\n(?![a-z])", "\n".join(lines))
    asked = next((each for each in reversed(sentences) if each.endswith("?")), "")
    return asked.replace("\n", " ") or next((line for line in lines if line[0].isupper()), "")


def _beside_heading(body: list[Row], heading: str) -> str:
    """What else a short dialog says, which is often why it has come up."""
    lines = [_ORNAMENT.sub("", row.text) for row in body if _WORDS.search(row.text)]
    return " ".join(" ".join(lines).replace(heading, "").split()) if len(lines) <= _SHORT_DIALOG_ROWS else ""


def _last_paragraph(body: list[Row]) -> str:
    lines = [row.text.strip(" │") if _WORDS.search(row.text) else "" for row in body]
    return " ".join("\n".join(lines).strip().rpartition("\n\n")[2].split())


def _starts_at_top(rows: list[Row], subject: str) -> bool:
    return text_of(rows).lstrip().startswith(subject.partition("\n")[0][:20])


def _subject(body: list[Row], shape: DialogShape, width: int) -> str:
    text = "".join(f"{row.drawn_text() if shape.space == 'trails' else row.text}\n" for row in body)
    if not (found := shape.subject.search(text)) or not found.lastindex:
        return ""
    start, end = found.span(found.lastindex)
    column = start - text.rfind("\n", 0, start) - 1
    lines = (" " * column + text[start:end]).rstrip().split("\n")
    rows = body[text.count("\n", 0, start) :]
    while shape.faint_tail and len(lines) > 1 and _is_faint(rows[len(lines) - 1]):
        lines.pop()
    lines = [_blank(shape.gutter, line) for line in lines if not shape.omit.match(line)]
    left = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    prose = shape.kind in (DialogKind.PLAN, DialogKind.QUESTION)
    wrapping = Wrapping(width - left - shape.margin, shape.space, shape.breaks_after, prose)
    return wrapping.undo(dedent("\n".join(lines)).split("\n")).strip()


def _blank(pattern: re.Pattern[str], line: str) -> str:
    return pattern.sub(lambda found: "" if found.end() == len(line) else " " * len(found[0]), line)


def _is_faint(row: Row) -> bool:
    return all(row.style_at(index).has("faint") for index, letter in enumerate(row.text) if letter != " ")


def _with_counts(dialog: Dialog, rows: list[Row], top: int, body: list[Row]) -> Dialog:
    diff = text_of(body)
    if stated := _STATED_COUNTS.search(text_of(rows[top - 1 : top + 2]) if top else ""):
        return replace(dialog, added=int(stated[1]), removed=int(stated[2]), partial=False)
    signs, lines = _DIFF_SIGN.findall(diff), len(_NUMBERED_LINE.findall(diff))
    # A new file is listed without signs, though its own lines may start with one.
    if " create " in dialog.prompt or ("+" not in signs and "Writing to" in diff):
        return replace(dialog, added=lines)
    return replace(dialog, added=signs.count("+"), removed=signs.count("-"))
