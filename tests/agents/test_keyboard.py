"""Telling whether a terminal is being read."""

import os
import pty
import subprocess
import sys

import pytest

from agents.machines import RemoteMachine, ThisMachine
from agents.runner import HostSpec, Runner
from tests.support.waiting import wait_for


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")
@pytest.mark.parametrize("machine", [ThisMachine(), RemoteMachine(Runner(HostSpec()))])
def test_a_reader_is_noticed_and_loses_no_key(machine):
    keyboard, terminal = pty.openpty()
    name = os.ttyname(terminal)
    os.write(keyboard, b"typed ahead\n")
    assert machine.awaits_keys(name) is False
    with subprocess.Popen(["cat"], stdin=terminal, stdout=subprocess.PIPE) as reader:
        try:
            assert reader.stdout.readline() == b"typed ahead\n"
            wait_for(lambda: machine.awaits_keys(name))
        finally:
            reader.kill()
    os.close(keyboard)
    os.close(terminal)
