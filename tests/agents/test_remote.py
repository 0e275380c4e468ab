"""Against a real sshd on loopback."""

import socket

import pytest

from agents import HostSpec
from agents.events import FleetError, Stage
from tests.support.fake_agent import FakeAgent
from tests.support.fleet import WatchedFleet
from tests.support.model_server import ModelServer, Reply
from tests.support.real_clis import start_cli
from tests.support.sshd import PrivateSshd
from tests.support.tmux import PrivateTmux
from tests.support.waiting import wait_for


@pytest.fixture
def far():
    with PrivateTmux() as server:
        yield server


@pytest.fixture
def sshd(far):
    with PrivateSshd(far.root, far.home) as server:
        yield server


@pytest.fixture
def fleet(tmux, yams, far, sshd):
    with WatchedFleet(tmux, HostSpec("gpu-box", sshd.destination, sshd.ssh_options, str(far.socket))) as running:
        yield running


def test_a_remote_agent_is_watched_told_and_answered_over_one_connection(fleet, yams, far, sshd):
    remote = FakeAgent(far, "yams")
    agent = fleet.ready(remote.pane, "gpu-box")
    assert (agent.label, fleet.ready(yams.pane).label) == ("yams on gpu-box", "yams")
    sending = fleet.tell(agent, "run echo 'a' \"b\" $(c) naïve;")
    dialog = fleet.at_dialog(remote.pane, "gpu-box")
    fleet.answer(dialog.target, dialog.dialog_id, "approve")
    assert sending.reply() == "Done after approve."
    assert (remote.messages, yams.keys, sshd.logins) == (["run echo 'a' \"b\" $(c) naïve;"], [], 1)


def test_a_remote_claudes_long_reply_is_read_from_its_transcript(fleet, far):
    essay = "\n\n".join(f"Paragraph {number}." for number in range(60))
    with ModelServer() as model:
        model.on("report", Reply(essay))
        assert fleet.tell(fleet.ready(start_cli(far, model, "claude"), "gpu-box"), "report").reply() == essay


def test_a_dropped_link_loses_no_agent_and_no_turn(fleet, far, sshd):
    remote = FakeAgent(far, "train")
    agent = fleet.ready(remote.pane, "gpu-box")
    sending = fleet.tell(agent, "go slowly")
    sending.reaches(Stage.SENT)
    sshd.stop()
    wait_for(lambda: "gpu-box" in fleet.problems())
    assert "gpu-box cannot be reached" in fleet.refusal(agent.target, "hello")
    with pytest.raises(FleetError, match="cannot be reached"):
        fleet.look(agent.target)
    remote.reply("Finished meanwhile.")
    sshd.start()
    assert sending.reply() == "Finished meanwhile."
    assert all(change.after for change in fleet.changes)


def test_a_link_that_hangs_in_mid_turn_is_reported_and_nothing_is_lost_or_doubled(fleet, yams, far, sshd):
    remote = FakeAgent(far, "train")
    agent = fleet.ready(remote.pane, "gpu-box")
    sending, held = fleet.tell(agent, "go slowly"), fleet.tell(agent, "lint")
    sending.reaches(Stage.SENT)
    with sshd.frozen():
        remote.reply("Finished meanwhile.")
        assert fleet.tell(fleet.ready(yams.pane), "hello").reply() == "Got: hello"
        wait_for(lambda: "gpu-box" in fleet.problems(), 60)
    assert (sending.reply(), held.reply()) == ("Finished meanwhile.", "Got: lint")
    assert remote.messages == ["go slowly", "lint"]


def test_a_hosts_last_pane_counts_as_closed_only_once_the_host_says_so(fleet, far, sshd):
    target = fleet.ready(FakeAgent(far, "train").pane, "gpu-box").target
    sshd.stop()
    wait_for(lambda: "gpu-box" in fleet.problems())
    far.run("kill-server")
    assert not fleet.has_closed(target)
    sshd.start()
    wait_for(lambda: fleet.has_closed(target), 60)


def test_a_host_that_hangs_holds_up_nothing_else(tmux, yams):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        options = ("-F", "/dev/null", "-p", str(silent.getsockname()[1]), "-oConnectTimeout=600")
        with WatchedFleet(tmux, HostSpec("gpu-box", "127.0.0.1", options)) as fleet, silent.accept()[0]:
            assert fleet.tell(fleet.ready(yams.pane), "hello").reply() == "Got: hello"
            assert list(fleet.problems()) == ["gpu-box"]


def test_a_host_whose_key_is_unknown_is_reported_without_a_prompt(tmux, yams, sshd):
    options = ("-oUserKnownHostsFile=/dev/null", *sshd.ssh_options)
    with WatchedFleet(tmux, HostSpec("gpu-box", sshd.destination, options)) as fleet:
        wait_for(lambda: "Host key verification failed" in fleet.problems()["gpu-box"], what=fleet.problems)
