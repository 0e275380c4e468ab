"""An agent that runs below the program which tmux names."""

import os
import shlex
import signal
import sys
from pathlib import Path

import pytest

from agents.events import FleetError, Stage
from agents.model import State
from tests.support.fleet import WatchedFleet
from tests.support.waiting import wait_for

RELAY = "import pty, sys; pty.spawn(['bash', '-c', sys.argv[1]])"


def wrap(tmux, yams, name):
    """Start the agent again, on a terminal of its own that a program of that name relays."""
    (tmux.root / name).symlink_to(Path(sys.executable).resolve())
    inner = f"stty cols 100 rows 36; {yams.command}; bash --norc; :"
    tmux.run("respawn-pane", "-k", "-t", yams.pane, shlex.join([str(tmux.root / name), "-IS", "-c", RELAY, inner]))


@pytest.mark.parametrize("name", ["zsh", "script"])
def test_an_agent_under_a_terminal_wrapper_is_answered_until_it_ends(tmux, yams, name):
    wrap(tmux, yams, name)
    with WatchedFleet(tmux) as fleet:
        sending = fleet.tell(fleet.ready(yams.pane), "run make")
        agent = fleet.at_dialog(yams.pane)
        fleet.answer(agent.target, agent.dialog_id, "approve")
        sending.reaches(Stage.FINISHED)
        assert yams.answers == ["approve"]
        os.kill(yams.pid, signal.SIGKILL)
        wait_for(lambda: "Killed" in tmux.capture(yams.pane).replace("\n", ""))
        assert fleet.tell(agent, "touch ran").outcome().stage is Stage.REFUSED


def test_an_agent_inside_a_program_that_may_keep_keys_is_read_but_gets_none(tmux, yams):
    wrap(tmux, yams, "nvim")
    with WatchedFleet(tmux) as fleet:
        agent = fleet.sees(yams.pane, lambda reading: (reading.cli, reading.state) == ("claude", State.IDLE))
        assert "keys would reach" in fleet.tell(agent, "hello").reaches(Stage.REFUSED).reason
        yams.work()
        fleet.sees(yams.pane, lambda reading: reading.busy)
        with pytest.raises(FleetError):
            fleet.interrupt(agent.target)
        yams.ask_permission("make")
        dialog = fleet.sees(yams.pane, lambda reading: reading.dialog).reading.dialog
    assert (dialog.subject, dialog.options, yams.keys) == ("make", (), [])
