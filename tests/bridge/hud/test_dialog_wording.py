"""Dialogs in words."""

from dataclasses import replace

import pytest

from agents.model import Dialog, DialogKind, Option
from bridge.hud.dialog_wording import describe_dialog
from tests.support.screens import read

APPROVE = (Option("approve", "Approve once", ("1",)),)


def test_a_command_for_approval_is_literal():
    dialog = Dialog(DialogKind.COMMAND, "Proceed?", "rm -rf * _a_ `id`\necho –x", APPROVE)
    assert describe_dialog("yams", dialog) == "yams wants to run:\n" + r"rm -rf * _a_ \x60id\x60\necho \u2013x"


def test_another_tools_call_keeps_its_lines():
    dialog = Dialog(DialogKind.COMMAND, "Allow?", "Fetch\n  url: https://example.com/a_b_", APPROVE, tool=True)
    assert describe_dialog("yams", dialog) == "yams asks permission:\nFetch\nurl: https://example.com/a_b_"


def test_a_long_command_is_given_whole():
    command = "echo " + "word " * 200 + "end"
    assert describe_dialog("yams", Dialog(DialogKind.COMMAND, "Proceed?", command, APPROVE)).endswith(command)


def test_an_edit_shows_its_path_and_counts():
    dialog = read("claude-needs_approval-04").dialog
    assert describe_dialog("yams", dialog) == "yams wants to edit cart.py (+1 -1)."
    assert "(at least +1 -1)" in describe_dialog("yams", replace(dialog, partial=True))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("claude-needs_approval-06", "3. Email the customer"),
        ("claude-long-plan", "only part is on screen"),
        ("claude-needs_approval-01", "trust /home/dev/shop"),
        ("claude-needs_answer-02", "Which payment methods should be enabled? Pick any, then submit."),
        ("claude-needs_answer-04", "Database: PostgreSQL\nRegion: Virginia"),
        ("claude-command-too-tall", "can't be approved from here"),
        ("claude-model-menu", "Answer this one at the keyboard."),
    ],
)
def test_a_dialog_says_what_is_needed_to_decide_it(name, words):
    assert words in describe_dialog("yams", read(name).dialog)
