"""The unanswered tool calls in each CLI's session files. The files are internal, so odd content is ignored."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from difflib import unified_diff
from itertools import islice
from typing import Any

from agents.model import Call, DiffLine

Arguments = dict[str, Any]
Pending = dict[str, Arguments]
"""By each call's id."""
_ODD = (ValueError, LookupError, TypeError, AttributeError)
_PATCHED_FILE = re.compile(r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)")
# Comparing two texts takes time that grows with the square of their length.
_MOST_LINES = 2_000
_CONTEXT_LINES = 3


def claude_calls(jsonl: str) -> Pending:
    pending: Pending = {}
    for entry in _entries(jsonl, "tool_use"):
        with suppress(*_ODD):
            for block in entry["message"]["content"]:
                if block["type"] == "tool_use":
                    pending[block["id"]] = block["input"]
                pending.pop(block.get("tool_use_id"), None)
    return pending


def codex_calls(jsonl: str) -> Pending:
    pending: Pending = {}
    for entry in _entries(jsonl[max(jsonl.rfind('"task_started"'), 0) :], "call_id"):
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
    """A call is written again whenever its status changes."""
    latest: dict[str, tuple[str, Arguments]] = {}
    for entry in _entries(jsonl, "toolCalls"):
        with suppress(*_ODD):
            latest |= {call["id"]: (call["status"], call["args"]) for call in entry["toolCalls"]}
    ended = ("success", "error", "cancelled")
    return {call: arguments for call, (status, arguments) in latest.items() if status not in ended}


def opencode_calls(parts: Iterable[str]) -> Pending:
    pending: Pending = {}
    for entry in (entry for part in parts for entry in _entries(part, "callID")):
        with suppress(*_ODD):
            pending[entry["callID"]] = entry["state"]["input"]
    return pending


def as_call(arguments: Arguments, read_file: Callable[[str], str | None]) -> Call | None:
    """The CLIs spell their arguments differently. `read_file` gives None for a file too large to compare."""
    with suppress(*_ODD):
        named = {key.replace("_", "").lower(): value for key, value in arguments.items()}
        match named:
            case {"command": str(command)} | {"cmd": str(command)}:
                return Call(command, str(named.get("description") or named.get("justification") or ""))
            case {"patchtext": str(patch)}:
                return _patch(patch)
            case {"filepath": str(path), "content": str(after)}:
                before = read_file(path)
                return Call(paths=(path,), diff=() if before is None else _diff(before, after))
            case {"filepath": str(path), "oldstring": str(old), "newstring": str(new)}:
                before, every = read_file(path), named.get("replaceall") or named.get("allowmultiple")
                if before is None or not old or old not in before:
                    return Call(paths=(path,))
                return Call(paths=(path,), diff=_diff(before, before.replace(old, new, -1 if every else 1)))
    return None


def _patch(patch: str) -> Call:
    lines = []
    for line in patch.split("\n"):
        if named := _PATCHED_FILE.match(line):
            lines.append(DiffLine("", named[1]))
        elif line[:1] in ("+", "-", " "):
            lines.append(DiffLine(line[0], line[1:]))
    paths = tuple(line.text for line in lines if not line.sign)
    return Call(paths=paths, diff=tuple(line for line in lines if line.sign or len(paths) > 1))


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
    """How many lines both start with."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(old), len(new)))


def _entries(jsonl: str, holding: str) -> Iterator[dict[str, Any]]:
    for line in jsonl.split("\n"):
        with suppress(ValueError):
            if holding in line and isinstance(entry := json.loads(line), dict):
                yield entry
