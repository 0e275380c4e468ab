"""Completing a dialog from the tool call that the CLI has saved, where that call matches the screen."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from agents.model import Call, Dialog, DialogKind, DiffLine

ELISION = re.compile(r"…|\.\.\.(?![\w]+\])")
"""Where a CLI has left out part of a path. A route's name such as `[...slug]` is whole."""


def squeezed(text: str) -> str:
    """The text without white space, so that it compares equal however it is wrapped."""
    return "".join(text.split())


def same_but_for_breaks(one: str, other: str) -> bool:
    """Whether they differ only where one has a line break, which may be a wrap at a space or inside a word."""
    (spaces, breaks), (other_spaces, other_breaks) = _gaps(one), _gaps(other)
    return squeezed(one) == squeezed(other) and spaces ^ other_spaces <= breaks | other_breaks


def leaves_doubt(dialog: Dialog) -> bool:
    """Whether the saved call could add to what the screen shows. No CLI always draws the folder of a command."""
    if dialog.kind is DialogKind.COMMAND:
        return not (dialog.tool or dialog.cut_short)
    return dialog.kind is DialogKind.EDIT


def fitting(dialog: Dialog, calls: Iterable[Call]) -> tuple[Call, ...]:
    return tuple(call for call in calls if _fits(dialog, call)) if leaves_doubt(dialog) else ()


def settled(dialog: Dialog, calls: Sequence[Call]) -> Dialog:
    """The dialog, with the details that all the matching saved calls agree on."""
    if not (found := fitting(dialog, calls)):
        return dialog
    dialog = replace(dialog, call_id=found[0].id if len(found) == 1 else "")
    if dialog.kind is DialogKind.COMMAND:
        return _as_command(dialog, found)
    return _as_edit(dialog, found[0]) if len({replace(call, id="") for call in found}) == 1 else dialog


def _as_command(dialog: Dialog, calls: Sequence[Call]) -> Dialog:
    call = calls[0]
    if len({each.command for each in calls}) == 1:
        dialog = replace(dialog, subject=call.command.strip(" \n"))
    if len({each.reason for each in calls}) == 1:
        dialog = replace(dialog, reason=dialog.reason or call.reason)
    if dialog.runs_in and not dialog.in_doubt:
        return dialog
    agreed = len({(each.runs_in, each.shell) for each in calls}) == 1
    if not agreed or (dialog.runs_in and not _names(dialog.runs_in, [call.runs_in])):
        return replace(dialog, in_doubt=True)
    return replace(dialog, runs_in=call.runs_in, shell=call.shell, in_doubt=False)


def _as_edit(dialog: Dialog, call: Call) -> Dialog:
    def local(path: str) -> str:
        return path.removeprefix(f"{call.folder}/") if call.folder else path

    # After a `cd`, the path on screen may be relative to the new folder, so the saved paths replace it.
    if dialog.cut_short or dialog.folder_unseen or call.runs_in:
        dialog = replace(dialog, subject="\n".join(map(local, call.paths)), cut_short=False, folder_unseen=False)
    if call.files:
        files = tuple(replace(file, path=local(file.path), to=local(file.to)) for file in call.files)
        dialog = replace(dialog, files=files, in_doubt=False)
    signs = [line.sign for line in call.diff]
    added, removed = signs.count("+"), signs.count("-")
    if not (added or removed):
        return replace(dialog, partial=dialog.partial or call.everywhere)
    drawn_in_part = dialog.partial or dialog.empty_file or call.everywhere or call.files
    if not drawn_in_part and (added, removed) != (dialog.added, dialog.removed):
        return dialog
    diff = tuple(line if line.sign else replace(line, text=local(line.text)) for line in call.diff)
    dialog = replace(dialog, diff=diff, added=added, removed=removed)
    return replace(dialog, partial=call.partial, starts_unseen=False, empty_file=False)


def _fits(dialog: Dialog, call: Call) -> bool:
    if dialog.kind is DialogKind.COMMAND:
        return bool(call.command) and _is_drawn_as(call.command, dialog.subject)
    shown = dialog.subject.splitlines()
    if not call.paths or not (shown or dialog.changes) or not all(_names(path, call.paths) for path in shown):
        return False
    changes = (line for line in dialog.changes if line.sign == "+" or not call.partial)
    return all(_among(line, call.diff) for line in changes) if call.diff else bool(shown)


def _is_drawn_as(command: str, shown: str) -> bool:
    """Whether `shown` is this command. A CLI may drop an invisible character, leave a gap for it, or print its code."""

    def blurred(text: str) -> str:
        return "".join("\n" if _is_invisible(letter) else letter for letter in text)

    spelled = "".join(f"<U+{ord(one):04X}>" if _is_invisible(one) and one not in "\n\t" else one for one in command)
    return any(same_but_for_breaks(blurred(shown), blurred(text)) for text in (command, spelled))


def _is_invisible(letter: str) -> bool:
    return letter != " " and unicodedata.category(letter) in ("Cc", "Cf", "Mn", "Zs", "Zl", "Zp")


def _names(shown: str, paths: Iterable[str]) -> bool:
    pieces = ELISION.split(re.sub(r"^(?:\.\./|~/)+", "", shown))
    pattern = re.compile("(?:^|/)" + ".*".join(map(re.escape, pieces)) + "$")
    return any(map(pattern.search, paths))


def _among(shown: DiffLine, lines: Iterable[DiffLine]) -> bool:
    start = _inked(shown.text)
    return any(line.sign == shown.sign and _inked(line.text).startswith(start) for line in lines)


def _inked(text: str) -> str:
    if text.isascii() and text.isprintable():
        return squeezed(text)
    return "".join(letter for letter in squeezed(text) if not _is_invisible(letter))


def _gaps(text: str) -> tuple[set[int], set[int]]:
    """The offsets of all runs of white space, and of those with a line break, counted in other characters."""
    spaces, breaks, length = set(), set(), 0
    for word, gap in re.findall(r"(\S+)(\s*)", text.strip()):
        length += len(word)
        spaces |= {length} if gap else set()
        breaks |= {length} if "\n" in gap else set()
    return spaces, breaks
