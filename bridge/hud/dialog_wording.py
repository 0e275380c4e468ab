"""Putting a dialog into words: for its own card, for "check on X" and for the fleet card."""

import re

from agents.model import Dialog, DialogKind
from agents.reading.questions import SENTENCE_END
from bridge.hud.layout import one_line, sentences
from sanitize import clip, literal, plain, prose, redact

_AT_THE_KEYBOARD = "Answer this one at the keyboard."
# With a name and a state, about one line of the lens.
_BRIEF_CHARS = 30
# About three lines of the lens.
_REASON_CHARS = 150


def describe_dialog(label: str, dialog: Dialog) -> str:
    """All that the wearer must see to decide, unpaged. The options are drawn separately."""
    match dialog.kind:
        case _ if dialog.out_of_sight:
            lines = [_unseen(dialog)]
        case DialogKind.COMMAND if dialog.subject and dialog.tool:
            lines = ["asks permission:", *_tool_call(dialog)]
        case DialogKind.COMMAND if dialog.subject:
            lines = ["wants to run:", literal(dialog.subject)]
        case DialogKind.EDIT if dialog.subject:
            lines = [_edit(dialog, literal(dialog.subject))]
        case DialogKind.PLAN:
            lines = ["has a plan, of which only part is on screen:" if dialog.partial else "has a plan:"]
            lines += [prose(dialog.subject)]
        case DialogKind.TRUST:
            lines = [f"asks to trust {literal(dialog.subject) or 'its folder'}. Files there can then run code."]
        case DialogKind.YES_NO:
            lines = ["asks:", plain(dialog.subject), literal(dialog.prompt)]
        case _:
            lines = [f"asks: {_question(dialog)}", _answers(dialog), _cause(dialog)]
    return "\n".join(filter(None, [f"{one_line(label)} {lines[0]}", *lines[1:], _obstacle(dialog)]))


def _obstacle(dialog: Dialog) -> str:
    if dialog.cut_short:
        return "The pane does not show all of it, so it can't be approved from here."
    if not dialog.options:
        return _AT_THE_KEYBOARD
    if dialog.partial and dialog.kind is DialogKind.QUESTION:
        return "There may be more options in the pane."
    return "It can't be approved from here." if all(option.id == "deny" for option in dialog.options) else ""


def _unseen(dialog: Dialog) -> str:
    if dialog.kind is DialogKind.COMMAND:
        return "needs approval at a prompt that its pane does not show."
    return sentences(f"waits for you: {one_line(dialog.prompt)}" if dialog.prompt else "waits for you")


def _cause(dialog: Dialog) -> str:
    """What brought up a menu that no rule describes."""
    return "" if dialog.options else clip(one_line(dialog.reason.replace(" · ", ", ")), _REASON_CHARS)


def _question(dialog: Dialog) -> str:
    prompt = one_line(dialog.prompt) or "a menu is open."
    return f"{prompt} Pick any, then submit." if dialog.multi_select and "all that apply" not in prompt else prompt


def _answers(dialog: Dialog) -> str:
    """What a review page lists, one answer a line."""
    return plain(re.sub(r"\s*\n\s*→", "", dialog.subject).replace("⚠", "")).replace("\n\n", "\n")


def _tool_call(dialog: Dialog) -> list[str]:
    # Masked as a whole, since a key can span lines.
    return [literal(line.strip()) for line in redact(dialog.subject).split("\n")]


def _edit(dialog: Dialog, path: str) -> str:
    counts = f"{'at least ' if dialog.partial else ''}+{dialog.added} -{dialog.removed}"
    return f"wants to edit {path} ({counts})." if dialog.added or dialog.removed else f"wants to edit {path}."


def waiting_at(dialog: Dialog, room: int) -> str:
    match dialog.kind:
        case _ if dialog.out_of_sight:
            return _unseen(dialog)
        case DialogKind.COMMAND if dialog.subject and dialog.tool:
            return f"needs approval: {'; '.join(_tool_call(dialog))}"
        case DialogKind.COMMAND if dialog.subject:
            return f"needs approval to run: {literal(dialog.subject)}{'...' * dialog.cut_short}"
        case DialogKind.EDIT if dialog.subject:
            return _edit(dialog, literal(dialog.subject))
        case DialogKind.PLAN:
            outline = " ".join(sentences(line) for line in prose(dialog.subject).split("\n"))
            return f"needs approval for its plan: {outline}" if outline else "needs approval for its plan."
        case DialogKind.TRUST:
            return f"asks whether to trust {literal(dialog.subject) or 'its folder'}."
        case DialogKind.QUESTION if dialog.options:
            labels = [one_line(option.label) for option in dialog.options if option.id != "submit"]
            answers = _answers(dialog).replace("\n", "; ") or clip(", ".join(labels), room // 2)
            return sentences(
                f"asks: {clip(one_line(dialog.prompt), max(room - len(answers) - 10, room // 2))}", answers
            )
        case DialogKind.QUESTION:
            return sentences(f"waits at the keyboard: {one_line(dialog.prompt) or 'a menu is open'}", _cause(dialog))
        case _:
            prompt = one_line(dialog.prompt)
            context = clip(one_line(dialog.subject), max(room - len(prompt) - 20, 0))
            return " ".join(filter(None, ["needs approval:", context, prompt]))


def brief_dialog(dialog: Dialog | None) -> str:
    match dialog:
        case Dialog(kind=DialogKind.COMMAND, subject=subject) if subject:
            return f"needs approval: {clip(literal(subject), _BRIEF_CHARS)}"
        case Dialog(kind=DialogKind.EDIT, subject=subject) if subject:
            return f"needs approval to edit {clip(literal(subject).rpartition('/')[2], _BRIEF_CHARS)}"
        case Dialog(kind=DialogKind.EDIT):
            return "needs approval to edit"
        case Dialog(kind=DialogKind.PLAN):
            return "has a plan to approve"
        case Dialog(kind=DialogKind.TRUST):
            return "asks to trust its folder"
        case Dialog(kind=DialogKind.YES_NO):
            return brief_question(re.sub(r" *[\[(]\[?[yY].*", "", dialog.prompt))
        case Dialog(kind=DialogKind.QUESTION):
            return brief_question(dialog.prompt) if dialog.options else "waits at the keyboard"
    return "needs approval"


def brief_question(question: str) -> str:
    last = SENTENCE_END.split(prose(question).replace("\n", " "))[-1]
    return f"asks: {clip(last, _BRIEF_CHARS + 10)}" if last else "asks a question"
