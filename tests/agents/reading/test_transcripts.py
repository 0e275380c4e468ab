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


@pytest.mark.parametrize(
    "name", ["claude-idle-02", "claude-working-01", "claude-transcript-view", "claude-side-question"]
)
@pytest.mark.parametrize(
    ("waiting_for", "state"), [("permission prompt", State.NEEDS_APPROVAL), ("anything new", State.NEEDS_ANSWER)]
)
def test_a_waiting_status_is_a_dialog_whatever_the_screen_shows(name, waiting_for, state):
    reading = refine(read(name), json.dumps({"status": "waiting", "waitingFor": waiting_for}))
    assert (reading.state, reading.has_input_box, reading.dialog.options) == (state, False, ())


def test_a_side_question_over_a_running_turn_is_no_dialog():
    reading = refine(read("claude-btw-while-working"), json.dumps({"status": "waiting", "waitingFor": "dialog open"}))
    assert reading.state is State.WORKING


def test_an_error_at_which_it_waits_stays_an_error_and_takes_no_message():
    reading = refine(read("claude-error-03"), status("waiting"))
    assert (reading.state, reading.has_input_box) == (State.ERROR, False)


@pytest.mark.parametrize("name", ["claude-needs_approval-02", "claude-exited-03"])
@pytest.mark.parametrize("text", [status("busy"), status("idle"), status("waiting")])
def test_what_was_seen_stands(name, text):
    assert refine(read(name), text) == read(name)


@pytest.mark.parametrize("text", ["", "[1]", '{"status": ', '{"status": {}}'])
def test_an_unreadable_status_changes_nothing(text):
    assert refine(read("claude-idle-02"), text) == read("claude-idle-02")
