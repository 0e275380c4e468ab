"""Claude Code's own files."""

import json

import pytest

from agents.model import State
from agents.reading.transcripts import claude_last_reply, refine
from tests.support.screens import read

USER = {"type": "user", "message": {"content": "go"}}
TURN_END = {"type": "system", "subtype": "turn_duration"}


def said(text, stop_reason="end_turn", message_id="b", **fields):
    content = [{"type": "text", "text": text}]
    return {"type": "assistant", "message": {"id": message_id, "content": content, "stop_reason": stop_reason}} | fields


def last_reply(*entries):
    return claude_last_reply('ut off"}\n' + "".join(json.dumps(entry) + "\n" for entry in entries) + '{"type": "us')


def status(name):
    return json.dumps({"status": name})


def test_the_last_reply_is_all_blocks_of_the_turns_final_message():
    entries = [USER, said("Looking.", "tool_use", "a"), USER, said("One."), said("Two."), TURN_END, {"type": "title"}]
    assert last_reply(*entries) == "One.\n\nTwo."


def test_a_sub_agents_reply_is_not_the_turns():
    assert last_reply(USER, said("Mine."), said("Its.", isSidechain=True)) == "Mine."


@pytest.mark.parametrize(
    "since",
    [
        [USER],
        [USER, said("Looking.", "tool_use", "c")],
        [USER, said("Half", None, "c")],
        [USER, said("API Error", message_id="c", isApiErrorMessage=True), TURN_END],
        [{"type": "assistant", "message": 3}],
    ],
)
def test_an_unfinished_or_failed_turn_has_no_reply(since):
    assert last_reply(USER, said("Old."), TURN_END, *since) == ""


def test_a_busy_status_turns_a_quiet_screen_into_work():
    reading = refine(read("claude-idle-17"), status("busy"))
    assert (reading.state, reading.reply, reading.question) == (State.WORKING, "", "")


def test_a_waiting_status_with_no_dialog_in_sight_stops_any_send():
    reading = refine(read("claude-idle-02"), status("waiting"))
    assert (reading.state, reading.has_input_box) == (State.UNKNOWN, False)


@pytest.mark.parametrize("name", ["claude-needs_approval-02", "claude-error-03", "claude-exited-03"])
@pytest.mark.parametrize("text", [status("busy"), status("idle"), status("waiting")])
def test_what_was_seen_stands(name, text):
    assert refine(read(name), text) == read(name)


@pytest.mark.parametrize("text", ["", "[1]", '{"status": ', '{"status": {}}'])
def test_an_unreadable_status_changes_nothing(text):
    assert refine(read("claude-idle-02"), text) == read("claude-idle-02")
