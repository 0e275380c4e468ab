from dataclasses import replace

import pytest

from agents.model import Reading, State
from agents.turn_progress import ended_since, taken_back

BEFORE = Reading("codex", State.IDLE, request="run the tests", reply="All 14 pass.", has_input_box=True)
MESSAGE = "now fix the login page"


@pytest.mark.parametrize(
    ("request_", "reply", "ended"),
    [
        (MESSAGE, "All 14 pass.", True),
        ("", "The end of a long new reply.", True),
        (MESSAGE, "", False),
        ("run the tests", "All 14 pass.\nPress Ctrl+O to expand", False),
        ("", "All 14 pass.\nPress Ctrl+O to expand", False),
        ("", "14 pass.", False),
        ("", "the login page", False),
    ],
)
def test_only_a_later_turns_outcome_counts_as_the_answer(request_, reply, ended):
    assert ended_since(replace(BEFORE, request=request_, reply=reply), BEFORE, MESSAGE) is ended


def test_a_turn_that_vanished_from_the_screen_was_taken_back():
    assert taken_back(BEFORE, BEFORE, MESSAGE)
    assert not taken_back(BEFORE, BEFORE, BEFORE.request)
    assert not taken_back(replace(BEFORE, request=MESSAGE), BEFORE, MESSAGE)
