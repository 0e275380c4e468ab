"""Telling whether a terminal is being read."""

import os
import pty
import subprocess
import sys
import tty

import pytest

from agents.machines import RemoteMachine, ThisMachine
from agents.runner import HostSpec, Runner
from tests.support.waiting import wait_for

MACHINES = [ThisMachine(), RemoteMachine(Runner(HostSpec()))]


@pytest.fixture
def terminal():
    """Its keyboard's descriptor, its own, and its path."""
    keyboard, descriptor = pty.openpty()
    yield keyboard, descriptor, os.ttyname(descriptor)
    os.close(keyboard)
    os.close(descriptor)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")
@pytest.mark.parametrize("machine", MACHINES)
def test_a_reader_is_noticed_and_loses_no_key(machine, terminal):
    keyboard, descriptor, path = terminal
    assert machine.keyboard("listener", path) == "nobody"
    os.write(keyboard, b"typed ahead\n")
    assert machine.keyboard("listener", path) == "nobody"
    with subprocess.Popen(["cat"], stdin=descriptor, stdout=subprocess.PIPE) as reader:
        try:
            assert reader.stdout.readline() == b"typed ahead\n"
            wait_for(lambda: machine.keyboard("listener", path) == "line")
        finally:
            reader.kill()


def test_off_linux_a_line_left_unread_or_a_raw_terminal_still_tells(not_linux, terminal):
    (keyboard, descriptor, path), machine = terminal, ThisMachine()
    assert machine.keyboard("listener", path) == "perhaps"
    os.write(keyboard, b"typed ahead\n")
    wait_for(lambda: machine.keyboard("listener", path) == "nobody")
    tty.setraw(descriptor)
    assert machine.keyboard("listener", path) == "keys"


@pytest.mark.parametrize("machine", MACHINES)
def test_unread_keys_are_discarded(machine, terminal):
    keyboard, _, path = terminal
    os.write(keyboard, b"y\n")
    wait_for(lambda: machine.keyboard("discard", path))
    assert not machine.keyboard("discard", path)


@pytest.mark.parametrize("machine", MACHINES)
def test_a_terminal_that_is_gone_tells_nothing(machine, tmp_path):
    assert machine.keyboard("listener", str(tmp_path / "gone")) == ""
