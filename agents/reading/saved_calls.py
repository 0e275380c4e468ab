"""The unanswered tool calls in each CLI's session files. The files are internal, so odd content is ignored."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from difflib import unified_diff
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from agents.model import Call, DiffLine
from agents.reading.patches import ReadFile, read_patch
from agents.reading.transcripts import json_lines

Arguments = dict[str, Any]
Pending = dict[str, Arguments]
"""Arguments by call id. For every CLI, `workdir` is the folder that a call is carried out in."""
_ODD = (ValueError, LookupError, TypeError, AttributeError)
# Codex applies such a command itself, and asks about it as an edit.
_PATCH_COMMAND = re.compile(r"\s*apply_?patch\s")
_ORDINARY_SHELL = re.compile(r"(?:(?:/usr)?/bin/)?(?:ba|z)?sh")
# Comparing two texts takes time that grows with the square of their length.
_MOST_LINES = 2_000
_CONTEXT_LINES = 3


def claude_calls(jsonl: str) -> Pending:
    """Claude's shell stays where the last `cd` left it, so calls run in the `cwd` of the latest entry."""
    pending: Pending = {}
    folder = ""
    for entry in json_lines(jsonl, "tool_use"):
        folder = entry.get("cwd", folder)
        with suppress(*_ODD):
            for block in entry["message"]["content"]:
                if block["type"] == "tool_use":
                    pending[block["id"]] = dict(block["input"])
                pending.pop(block.get("tool_use_id"), None)
    return {call: arguments | {"workdir": folder} for call, arguments in pending.items()}


def codex_calls(jsonl: str) -> Pending:
    pending: Pending = {}
    for entry in json_lines(jsonl[max(jsonl.rfind('"task_started"'), 0) :], "call_id"):
        with suppress(*_ODD):
            match entry["payload"]:
                case {"type": "function_call", "call_id": call, "arguments": arguments}:
                    pending[call] = json.loads(arguments)
                case {"type": "custom_tool_call", "name": "apply_patch", "call_id": call, "input": patch}:
                    pending[call] = {"patchText": patch}
                case {"type": "function_call_output" | "custom_tool_call_output", "call_id": call}:
                    pending.pop(call, None)
    return pending


def gemini_calls(jsonl: str) -> Pending:
    """Gemini writes a call again whenever its status changes, so only its last entry counts."""
    latest: dict[str, tuple[str, Arguments]] = {}
    for entry in json_lines(jsonl, "toolCalls"):
        with suppress(*_ODD):
            for call in entry["toolCalls"]:
                folder = call["args"].get("dir_path") or call["args"].get("directory")
                latest[call["id"]] = call["status"], call["args"] | {"workdir": folder}
    ended = ("success", "error", "cancelled")
    return {call: arguments for call, (status, arguments) in latest.items() if status not in ended}


def opencode_calls(parts: Iterable[str]) -> Pending:
    pending: Pending = {}
    for entry in (entry for part in parts for entry in json_lines(part, "callID")):
        with suppress(*_ODD):
            pending[entry["callID"]] = entry["state"]["input"]
    return pending


def as_call(arguments: Arguments, read_file: ReadFile, folder: str = "", home: str = "") -> Call | None:
    """`folder` is the agent's own, and `home` its user's."""
    with suppress(*_ODD):
        workdir = arguments.get("workdir") or ""
        place = PurePosixPath("" if workdir.startswith("~") else folder, workdir)
        if call := _call(arguments, read_file, str(place)):
            elsewhere = place != PurePosixPath(folder)
            return replace(call, folder=folder, runs_in=_from_home(place, home) if elsewhere else "")
    return None


def _from_home(place: PurePosixPath, home: str) -> str:
    return str("~" / place.relative_to(home) if home.strip("/") and place.is_relative_to(home) else place)


def _call(arguments: Arguments, read_file: ReadFile, place: str) -> Call | None:
    """Build a call from its arguments, whose names each CLI spells differently."""
    named = {key.replace("_", "").lower(): value for key, value in arguments.items()}
    match named:
        case {"command": str(command)} | {"cmd": str(command)}:
            shell = arguments.get("shell") or ""
            return replace(
                read_patch(command, read_file, place) if _PATCH_COMMAND.match(command) else Call(),
                command=command,
                reason=str(named.get("description") or named.get("justification") or ""),
                shell="" if _ORDINARY_SHELL.fullmatch(shell) else shell,
            )
        case {"patchtext": str(patch)}:
            return read_patch(patch, read_file, place)
        case {"filepath": str(path), "content": str(after)}:
            before = read_file(path)
            return Call(paths=(path,), diff=() if before is None else _diff(before, after))
        case {"filepath": str(path), "oldstring": str(old), "newstring": str(new)}:
            before, every = read_file(path), bool(named.get("replaceall") or named.get("allowmultiple"))
            diff = _diff(before, before.replace(old, new, -1 if every else 1)) if before and old else ()
            return Call(paths=(path,), diff=diff, everywhere=every)
    return None


def _diff(before: str, after: str) -> tuple[DiffLine, ...]:
    old, new = (text.removesuffix("\n").split("\n") if text else [] for text in (before, after))
    start = max(_shared(old, new) - _CONTEXT_LINES, 0)
    end = max(_shared(old[start:][::-1], new[start:][::-1]) - 2 * _CONTEXT_LINES, 0)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > _MOST_LINES:
        return ()
    rows = islice(unified_diff(old, new, n=_CONTEXT_LINES), 2, None)
    return tuple(DiffLine(row[0], row[1:]) for row in rows if row[0] != "@")


def _shared(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(old), len(new)))
