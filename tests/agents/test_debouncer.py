from dataclasses import replace

import pytest

from agents.debouncer import Appearance, Debouncer
from agents.model import Dialog, DialogKind, DiffLine, Option, Reading, Screen, State

WORKING = Reading("claude", State.WORKING, has_input_box=True)
IDLE = Reading("claude", State.IDLE, has_input_box=True, reply="Done.")
TORN = Reading("claude", State.UNKNOWN)


def asking(command="make", key="1"):
    dialog = Dialog(DialogKind.COMMAND, "Proceed?", command, (Option("approve", "Approve once", (key,)),))
    return Reading("claude", State.NEEDS_APPROVAL, dialog=dialog)


def appearance(reading, above="earlier", opened_at=""):
    return reading.dialog and Appearance.of(reading.dialog, Screen(f"{above}\nProceed?", 80, 24), opened_at)


def play(first, *frames):
    """The (state, dialog id) after each frame, with frames 40 ms apart."""
    debouncer = Debouncer(first, appearance(first), 0)
    told = [(debouncer.reading.state, debouncer.dialog_id)]
    for number, reading in enumerate(frames, 1):
        debouncer.see(reading, appearance(reading), number * 0.04)
        told.append((debouncer.reading.state, debouncer.dialog_id))
    return list(dict.fromkeys(told))


@pytest.mark.parametrize("glitch", [IDLE, TORN, asking("ma")])
def test_one_odd_frame_changes_nothing(glitch):
    assert play(WORKING, glitch, WORKING, glitch, WORKING) == [(State.WORKING, "")]


def test_a_turn_ends_once_its_reply_stands_still():
    streaming = [replace(IDLE, reply="word " * count) for count in range(30)]
    assert play(WORKING, *streaming) == [(State.WORKING, "")]
    assert play(WORKING, *streaming, *[IDLE] * 10)[-1] == (State.IDLE, "")


def test_a_dialog_keeps_its_id_through_redraws_and_cursor_moves():
    assert len(play(asking(), TORN, asking(), asking("ma"), asking(key="Enter"), *[asking()] * 5)) == 1


@pytest.mark.parametrize("between", [WORKING, IDLE])
def test_a_dialog_that_closed_for_one_frame_is_a_new_one(between):
    told = play(asking(), between, *[asking()] * 5)
    assert told[-1][0] is State.NEEDS_APPROVAL
    assert told[-1] != told[0]


def test_the_same_question_under_other_words_or_at_another_time_is_a_new_one():
    first = appearance(asking(), "the old 3s reply", "100")
    assert appearance(asking(), "\x1b[1mold 4s\x1b[0m\n reply").continues(first)
    assert appearance(asking(), "a helper's progress", "100").continues(first)
    assert not appearance(asking(), "the old 3s reply, made").continues(first)
    assert not appearance(asking(), "the old 3s reply", "200").continues(first)


def editing(*lines, **fields):
    diff = tuple(DiffLine("+", line) for line in lines)
    dialog = Dialog(DialogKind.EDIT, "Proceed?", "cfg.py", added=len(lines), diff=diff, **fields)
    return appearance(Reading("claude", State.NEEDS_APPROVAL, dialog=dialog))


def test_an_edit_with_other_lines_is_a_new_one():
    assert editing("LR = 3e-1").continues(editing("LR = 3e-1"))
    assert not editing("LR = 3e-1").continues(editing("LR = 3e-2"))
    assert not editing("LR = 3e-1").continues(editing("LR = 3e-10"))


def test_an_edit_of_which_a_redraw_shows_more_or_less_is_the_same_one():
    assert editing("b", "c", partial=True).continues(editing("a", "b", "c"))
    assert not editing("b", "x", partial=True).continues(editing("a", "b", "c"))


def test_a_command_that_wraps_elsewhere_is_the_same_one_but_not_with_other_spaces():
    first = appearance(asking("rm -rf /tmp/bui\nld out"))
    assert appearance(asking("rm -rf\n/tmp/build out")).continues(first)
    assert not appearance(asking("rm -rf / tmp/build out")).continues(first)
