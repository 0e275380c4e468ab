import os
import signal
import subprocess
from unittest.mock import Mock

import pytest

from agents.events import FleetError
from agents.model import State
from agents.pane import Pane
from agents.runner import HostSpec, Runner
from agents.tmux import Tmux
from tests.support.fake_agent import FakeAgent
from tests.support.fleet import WatchedFleet
from tests.support.waiting import wait_for


def names(fleet):
    return sorted(agent.label for agent in fleet.agents())


def test_existing_panes_are_known_at_once_and_new_ones_after_a_refresh(fleet, tmux):
    assert names(fleet) == ["yams"]
    tmux.window("train")
    fleet.refresh()
    assert names(fleet) == ["train", "yams"]


def test_a_panes_life_is_told_in_order(fleet, yams, tmux):
    fleet.ready(yams.pane)
    yams.work()
    fleet.sees(yams.pane, lambda reading: reading.busy)
    yams.ask("Which database?", "Postgres", "SQLite")
    fleet.at_dialog(yams.pane)
    tmux.run("kill-pane", "-t", yams.pane)
    wait_for(lambda: fleet.changes[-1].after is None)
    befores, afters = zip(*((change.before, change.after) for change in fleet.changes), strict=True)
    states = [agent and agent.reading.state for agent in afters]
    assert list(dict.fromkeys(states)) == [State.IDLE, State.WORKING, State.NEEDS_ANSWER, None]
    assert [agent and agent.reading.state for agent in befores] == [None, *states[:-1]]


def test_a_quiet_pane_is_not_captured_until_it_writes(fleet, yams):
    pane = fleet._hosts[""]._panes[fleet.ready(yams.pane).target]
    wait_for(lambda: not pane.stirred)
    read_at = pane.read_at
    fleet.refresh()
    assert pane.read_at == read_at
    yams.ask_permission("make")
    assert fleet.at_dialog(yams.pane).reading.dialog.subject == "make"


def test_a_subscriber_that_fails_stops_no_other(tmux, yams):
    fleet, heard = WatchedFleet(tmux), []
    fleet.subscribe(lambda change: 1 / 0)
    fleet.subscribe(heard.append)
    with fleet:
        assert wait_for(lambda: heard)[0].after.name == "yams"


def test_a_screen_that_cannot_be_read_is_unknown(tmux, yams, monkeypatch):
    monkeypatch.setattr("agents.interpreter.read_screen", lambda *_: 1 / 0)
    with WatchedFleet(tmux) as fleet:
        assert fleet.sees(yams.pane).reading.state is State.UNKNOWN


def test_a_server_that_starts_or_restarts_later_is_picked_up(tmux):
    with WatchedFleet(tmux) as fleet:
        assert "no tmux server" in fleet.problems()[""]
        first = fleet.sees(tmux.window("one"))
        assert fleet.problems() == {}
        tmux.run("kill-server")
        wait_for(lambda: fleet.problems() and not fleet.agents())
        second = fleet.sees(tmux.window("two"))
        assert first.target.pane_id == second.target.pane_id
        with pytest.raises(FleetError, match="closed"):
            fleet.look(first.target)


def test_a_pane_that_closes_mid_batch_loses_no_other(fleet, tmux):
    panes = [tmux.window(f"w{number}", "cat") for number in range(40)]
    targets = [fleet.sees(pane).target for pane in panes]
    for pane in (panes[0], panes[7], panes[-1]):
        tmux.run("kill-pane", "-t", pane)
    frames = fleet._hosts[""].tmux.capture(targets, history_rows=10)
    assert [frame.target for frame in frames] == targets[1:7] + targets[8:-1]


def test_other_sessions_and_the_bridges_own_pane_are_left_out(tmux, monkeypatch):
    tmux.window("yams")
    tmux.window("private", session="agents-private")
    monkeypatch.setenv("TMUX_PANE", tmux.window("bridge"))
    monkeypatch.setenv("TMUX", f"{tmux.socket},{tmux.run('display-message', '-p', '#{pid}').strip()},0")
    with WatchedFleet(tmux, sessions=["agents"]) as fleet:
        assert names(fleet) == ["yams"]


def test_splits_links_renames_and_odd_names(tmux):
    shell = tmux.window("yams")
    agent = FakeAgent(tmux, "", split=shell)
    tmux.run("new-session", "-d", "-t", "agents", "-s", "twin")
    odd = tmux.home / "line\nbreak"
    odd.mkdir()
    tmux.window("日本 | a;b", folder=odd)
    with WatchedFleet(tmux) as fleet:
        assert (fleet.sees(agent.pane).label, fleet.sees(shell).label) == ("yams", "yams 2")
        tmux.run("rename-window", "-t", shell, "shop")
        wait_for(lambda: names(fleet) == ["shop", "shop 2", "日本 | a;b"], what=lambda: names(fleet))


def test_looking_at_a_job_reads_its_latest_output(fleet, tmux):
    agent = fleet.sees(tmux.window("job"))
    tmux.run("send-keys", "-t", agent.target.pane_id, "seq 200; echo step $((15000+400)) loss 0.41; cat", "Enter")
    wait_for(lambda: "15400" in tmux.capture(agent.target.pane_id))
    assert "15400" in wait_for(lambda: fleet.look(agent.target).reading.activity)


def test_watching_changes_nothing_that_the_user_sees(tmux, yams):
    tmux.window("other", session="second")
    tmux.run("set-buffer", "the user's own")
    tmux.run("set-hook", "-g", "client-attached", "set-option -g @attached yes")
    tmux.run("copy-mode", "-t", yams.pane)
    seen = "#{session_attached} #{session_activity} #{session_last_attached} #{window_active} #{pane_active}"
    seen += " #{pane_width} #{pane_height} #{pane_in_mode} #{pane_pipe}"

    def state():
        commands = (["list-panes", "-a", "-F", seen], ["list-buffers"], ["show-options", "-g"], ["show-hooks", "-g"])
        return [tmux.run(*command) for command in commands]

    before = state()
    with WatchedFleet(tmux) as fleet:
        yams.work()
        fleet.look(fleet.sees(yams.pane, lambda reading: reading.busy).target)
        assert state() == before


def test_only_the_pane_that_a_person_types_in_is_attended(fleet, yams, tmux, monkeypatch):
    other = tmux.window("other")
    control = ["tmux", "-S", tmux.socket, "-C", "attach"]
    with subprocess.Popen(control, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=tmux.env):
        wait_for(lambda: tmux.run("list-clients"))
        assert not fleet.look(fleet.sees(yams.pane).target).attended
    with tmux.person() as type_in:
        type_in("x")
        wait_for(lambda: fleet.sees(yams.pane).attended)
        assert not fleet.sees(other).attended
        monkeypatch.setattr("agents.tmux.TYPING_WINDOW_S", 0)
        wait_for(lambda: not fleet.sees(yams.pane).attended)


def test_a_server_that_hangs_is_reported_and_its_panes_are_kept(fleet, yams, tmux, monkeypatch):
    agent = fleet.ready(yams.pane)
    server = int(tmux.run("display-message", "-p", "#{pid}"))
    monkeypatch.setattr("agents.runner.TIMEOUT_S", 1)
    os.kill(server, signal.SIGSTOP)
    try:
        with pytest.raises(FleetError, match="no answer"):
            fleet.look(agent.target)
        assert names(fleet) == ["yams"]
    finally:
        os.kill(server, signal.SIGCONT)
    wait_for(lambda: not fleet.problems())


def test_a_working_agents_dialog_is_seen_with_no_scan_and_no_reading_in_between(tmux, yams, monkeypatch):
    monkeypatch.setattr("agents.watching.Watcher._scan_forever", lambda watcher: watcher.scanned.set())
    monkeypatch.setattr("agents.pane.GLIMPSE_OVERDUE_S", 600)
    monkeypatch.setattr("agents.pane.WORKING_STILL_S", 600)
    yams.work()
    wait_for(lambda: "Burrowing" in tmux.capture(yams.pane))
    with WatchedFleet(tmux) as fleet:
        fleet.refresh()
        pane = fleet._hosts[""]._panes[fleet.sees(yams.pane).target]
        wait_for(lambda: pane.next_glance_at(0) > pane.read_at + 1)
        yams.ask_permission("make")
        assert fleet.at_dialog(yams.pane).reading.dialog.subject == "make"


def test_a_working_agent_is_read_outright_where_glimpses_fail(tmux, yams, monkeypatch):
    monkeypatch.setattr("agents.watching.Watcher._scan_forever", lambda watcher: watcher.scanned.set())
    monkeypatch.setattr("agents.tmux.Tmux.glimpses", lambda *_: iter(()))
    yams.work()
    wait_for(lambda: "Burrowing" in tmux.capture(yams.pane))
    with WatchedFleet(tmux) as fleet:
        fleet.refresh()
        yams.ask_permission("make")
        assert fleet.at_dialog(yams.pane).reading.dialog.subject == "make"


def test_a_spinner_or_a_growing_reply_calls_for_no_reading_but_a_dialog_does():
    def glimpse(above, foot="----\n>\n----\n  esc to interrupt\n\n\ntitle"):
        return pane.glimpse(f"{above}\n{foot}".encode(), 0)

    pane = Pane(Mock(activity_at=0))
    glimpse("✢ Burrowing… (9s)")
    assert not glimpse("✶ Burrowing… (10s)")
    assert not glimpse("● The first words")
    assert glimpse("● The first words", "Do you want to proceed?\n1. Yes\n2. No\ntitle")


def test_a_quick_scan_keeps_quiet_panes_and_notices_one_that_closes(tmux, monkeypatch):
    monkeypatch.setattr("agents.tmux.RECENT_S", -3600)
    first, second = tmux.window("one", "cat"), tmux.window("two", "cat")
    spec = HostSpec(socket=tmux.socket)
    server = Tmux(spec, Runner(spec))

    def listed():
        return [listing.target.pane_id for listing in server.list_panes(thorough=False)[0]]

    assert listed() == listed() == [first, second]
    tmux.run("kill-pane", "-t", first)
    assert listed() == [second]


def test_a_windows_own_job_that_fails_is_an_error_where_tmux_keeps_its_pane(fleet, tmux):
    tmux.run("set-option", "-g", "remain-on-exit", "failed")
    pane = tmux.window("job", "python3 -c 'input(); 1 / 0'")
    fleet.sees(pane)
    tmux.run("send-keys", "-t", pane, "Enter")
    fleet.sees(pane, lambda reading: reading.state is State.ERROR and "ZeroDivisionError" in reading.error)
