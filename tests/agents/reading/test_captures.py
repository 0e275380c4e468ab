"""Every labelled capture of a real pane, as it is and as it could also have reached us."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.model import Listener, State
from tests.support.screens import capture, drawn, own_screens, read

ALL = list(own_screens())
LIVE_AGENTS = [name for name, (label, _) in own_screens().items() if label["cli"] != "plain" and "exited" not in name]
DIALOGS = [name for name in LIVE_AGENTS if own_screens()[name][0]["state"].startswith("needs_")]


@pytest.mark.parametrize("name", ALL)
def test_a_capture_is_read_as_labelled(name):
    label, reading = own_screens()[name][0], read(name)
    assert (reading.cli, reading.state) == (label["cli"], label["state"])
    assert reading.why
    if "draft" in label:
        assert reading.draft == (label["draft"] or "")


def test_layout_alone_gives_the_state_when_command_and_title_are_missing():
    known = [name for name in LIVE_AGENTS if own_screens()[name][0]["state"] != "unknown"]
    states = {name: read(name, command="", title="", cursor=None).state for name in known}
    assert states == {name: own_screens()[name][0]["state"] for name in known}


@pytest.mark.parametrize("command", ["node", "ssh"])
def test_an_agent_under_another_process_name_is_read_the_same(command):
    def essentials(reading):
        return reading.state, reading.has_input_box, reading.draft, reading.dialog

    known = [name for name in LIVE_AGENTS if own_screens()[name][0]["state"] != "unknown"]
    assert [name for name in known if essentials(read(name, command=command)) != essentials(read(name))] == []


def test_claude_named_after_its_version_is_claude():
    assert read("claude-idle-02", command="2.1.358").cli == "claude"


@pytest.mark.parametrize("command", ["bash", "zsh", "cat", "less", "python3"])
def test_another_program_showing_an_agents_screen_is_never_typed_into(command):
    readings = {name: read(name, command=command) for name in LIVE_AGENTS}
    assert [name for name, one in readings.items() if one.has_input_box or (one.dialog and one.dialog.options)] == []


@pytest.mark.parametrize("command", ["node", "ssh"])
def test_a_job_that_only_prints_an_agents_screen_is_never_typed_into(command):
    readings = {name: read(drawn(capture(name).ansi, command, width=capture(name).width)) for name in LIVE_AGENTS}
    assert [name for name, one in readings.items() if one.has_input_box or (one.dialog and one.dialog.options)] == []


@pytest.mark.parametrize("listener", [Listener.LINE, Listener.PERHAPS, Listener.NOBODY])
def test_an_agents_dialog_over_a_terminal_that_gathers_lines_is_a_copy(listener):
    assert read("gemini-needs_approval-02", listener=Listener.KEYS).dialog.options
    assert not read("gemini-needs_approval-02", listener=listener).dialog.options


def test_a_shell_under_an_agents_screen_means_that_it_exited():
    assert read("claude-idle-02", command="bash").state is State.EXITED
    assert read("claude-needs_approval-02", command="bash").state is State.EXITED


def test_an_agent_killed_on_a_remote_machine_has_exited():
    assert read("claude-exited-03", command="ssh").state is State.EXITED


@pytest.mark.parametrize("name", DIALOGS)
def test_a_dialog_is_not_idle_without_colours_or_in_a_shorter_pane(name):
    screen = capture(name)
    colourless = re.sub(r"\x1b\[[0-9;]*m", "", screen.ansi)
    assert read(screen, ansi=colourless).state is not State.IDLE
    rows = colourless.rstrip().split("\n")
    for height in (6, 12):
        assert read(screen, ansi="\n".join(rows[-height:]), cursor=None).state is not State.IDLE


ROWS = sorted({row for _, screen in own_screens().values() for row in screen.ansi.split("\n")})


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(ROWS) | st.text(max_size=30), max_size=25),
    st.sampled_from(["claude", "codex", "opencode", "gemini", "aider", "node", "bash", "python3", ""]),
    st.integers(0, 120),
    st.none() | st.tuples(st.integers(0, 120), st.integers(0, 40)),
)
def test_any_torn_screen_gets_an_explained_reading(rows, command, width, cursor):
    reading = read(drawn("\n".join(rows), command, width=width, cursor=cursor))
    assert reading.why
    assert not (reading.dialog and reading.has_input_box)
