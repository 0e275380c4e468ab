"""Settling what a screen leaves in doubt by the tool call that the CLI has saved, where the two agree."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from agents.model import Call, Dialog, DialogKind, DiffLine

ELISION = re.compile(r"…|\.\.\.(?![\w]+\])")
"""Where a CLI has left out part of a path. A route's name such as `[...slug]` is whole."""


def squeezed(text: str) -> str:
    """What stays of a text however it is wrapped."""
    return "".join(text.split())


def same_but_for_breaks(one: str, other: str) -> bool:
    """Whether they differ only where one has a line break, which may be a wrap at a space or inside a word."""
    (spaces, breaks), (other_spaces, other_breaks) = _gaps(one), _gaps(other)
    return squeezed(one) == squeezed(other) and spaces ^ other_spaces <= breaks | other_breaks


def leaves_doubt(dialog: Dialog) -> bool:
    """Whether the saved call could add to what the screen shows."""
    if dialog.kind is DialogKind.COMMAND and not (dialog.tool or dialog.cut_short):
        return "\n" in dialog.subject or not dialog.reason
    return dialog.kind is DialogKind.EDIT


def fitting(dialog: Dialog, calls: Iterable[Call]) -> tuple[Call, ...]:
    return tuple(call for call in calls if _fits(dialog, call)) if leaves_doubt(dialog) else ()


def settled(dialog: Dialog, calls: Sequence[Call]) -> Dialog:
    """Unchanged unless all the calls that fit the screen are the same."""
    found = fitting(dialog, calls)
    if len({replace(call, id="") for call in found}) != 1:
        return dialog
    call = found[0]
    dialog = replace(dialog, call_id=call.id if len(found) == 1 else "")
    if dialog.kind is DialogKind.COMMAND:
        return replace(dialog, subject=call.command.strip(), reason=dialog.reason or call.reason)
    if dialog.cut_short or dialog.folder_unseen:
        paths = (path.removeprefix(f"{call.folder}/") if call.folder else path for path in call.paths)
        dialog = replace(dialog, subject="\n".join(paths), cut_short=False, folder_unseen=False)
    signs = [line.sign for line in call.diff]
    counts = signs.count("+"), signs.count("-")
    if any(counts) and (dialog.partial or counts == (dialog.added, dialog.removed)):
        return replace(dialog, diff=call.diff, added=counts[0], removed=counts[1], partial=False, starts_unseen=False)
    return dialog


def _fits(dialog: Dialog, call: Call) -> bool:
    if dialog.kind is DialogKind.COMMAND:
        return bool(call.command) and same_but_for_breaks(dialog.subject, call.command)
    shown = dialog.subject.splitlines()
    if not call.paths or not (shown or dialog.changes) or not all(_names(path, call.paths) for path in shown):
        return False
    return all(_among(line, call.diff) for line in dialog.changes) if call.diff else bool(shown)


def _names(shown: str, paths: Iterable[str]) -> bool:
    pieces = ELISION.split(re.sub(r"^(?:\.\./|~/)+", "", shown))
    pattern = re.compile("(?:^|/)" + ".*".join(map(re.escape, pieces)) + "$")
    return any(map(pattern.search, paths))


def _among(shown: DiffLine, lines: Iterable[DiffLine]) -> bool:
    start = squeezed(shown.text)
    return any(line.sign == shown.sign and squeezed(line.text).startswith(start) for line in lines)


def _gaps(text: str) -> tuple[set[int], set[int]]:
    """How many other characters come before each run of white space, and before those that hold a line break."""
    spaces, breaks, length = set(), set(), 0
    for word, gap in re.findall(r"(\S+)(\s*)", text.strip()):
        length += len(word)
        spaces |= {length} if gap else set()
        breaks |= {length} if "\n" in gap else set()
    return spaces, breaks
