"""The tool calls that CLIs save, and what they settle."""

import json
from dataclasses import replace

import pytest

from agents.model import Call, DiffLine
from agents.reading import saved_calls
from tests.support.screens import own_screens, read

COMMAND = own_screens()["gemini-comment-then-command"][0]["subject"]
DEEP = "/code/shop/services/billing/settings_for_production.py"
CHANGE = (DiffLine("-", "A = 1"), DiffLine("+", "A = 2"))


def jsonl(*entries):
    return 'ut off"}\n[1]\n' + "".join(json.dumps(entry) + "\n" for entry in entries) + '{"tool_use call_id toolCalls'


@pytest.mark.parametrize("cli", ["claude", "claude-old", "codex", "gemini", "opencode"])
def test_a_saved_call_tells_a_wrap_from_a_break(cli):
    assert read(f"{cli}-comment-then-command", calls=(Call("ls"), Call(COMMAND))).dialog.subject == COMMAND


def test_a_saved_call_gives_a_reason_that_is_not_drawn():
    assert read("gemini-comment-then-command", calls=(Call(COMMAND, "Tidy"),)).dialog.reason == "Tidy"


@pytest.mark.parametrize(
    "commands", [[COMMAND + "x"], [COMMAND.replace("./src", ". /src")], [COMMAND, COMMAND.replace("\n", " ")]]
)
def test_calls_that_differ_from_the_screen_or_from_each_other_settle_nothing(commands):
    name = "codex-comment-then-command"
    assert read(name, calls=tuple(map(Call, commands))) == read(name)


def test_a_saved_call_gives_a_path_that_was_cut_short_only_for_the_same_change():
    call = Call(paths=(DEEP,), diff=CHANGE, folder="/code/shop")
    dialog = read("gemini-path-cut-short", calls=(call,)).dialog
    assert (dialog.subject, dialog.options[0].id) == ("services/billing/settings_for_production.py", "approve")
    for other in replace(call, diff=CHANGE[:1]), replace(call, paths=("/code/shop/other.py",)):
        assert read("gemini-path-cut-short", calls=(other,)).dialog.cut_short


def test_only_claudes_unanswered_calls_are_pending():
    def entry(**block):
        return {"message": {"content": [block]}}

    uses = [entry(type="tool_use", id=name, input={"command": name}) for name in "ab"]
    odd = {"message": "tool_use"}
    assert list(saved_calls.claude_calls(jsonl(*uses, odd, entry(type="tool_result", tool_use_id="a")))) == ["b"]


def test_only_the_unanswered_calls_of_codexs_last_turn_are_pending():
    calls = [{"type": "function_call", "call_id": name, "arguments": "{}"} for name in "abc"]
    payloads = [calls[0], {"type": "task_started"}, *calls[1:], {"type": "function_call_output", "call_id": "b"}]
    assert list(saved_calls.codex_calls(jsonl(*({"payload": payload} for payload in payloads)))) == ["c"]


def test_only_geminis_calls_that_have_not_ended_are_pending():
    states = [("a", "scheduled"), ("a", "cancelled"), ("b", "scheduled")]
    entries = [{"toolCalls": [{"id": name, "status": status, "args": {}}]} for name, status in states]
    assert list(saved_calls.gemini_calls(jsonl(*entries))) == ["b"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"file_path": "a.py", "old_string": "= 1", "new_string": "= 2"},
        {"filePath": "a.py", "content": "top\n" * 5000 + "A = 2\nend\n"},
        {"patchText": "*** Begin Patch\n*** Update File: a.py\n@@\n-A = 1\n+A = 2\n*** End Patch"},
    ],
)
def test_an_edit_is_given_as_whole_lines_of_its_file(arguments):
    call = saved_calls.as_call(arguments, lambda _: "top\n" * 5000 + "A = 1\nend\n")
    assert (call.paths, tuple(line for line in call.diff if line.sign != " ")) == (("a.py",), CHANGE)


@pytest.mark.parametrize("arguments", [None, 3, {}, {"command": ["ls"]}, {"file_path": 1, "content": ""}])
def test_odd_arguments_are_no_call(arguments):
    assert saved_calls.as_call(arguments, lambda _: "") is None
