import os
import signal
import threading
from dataclasses import replace

import pytest

from agents.events import FleetError, Stage
from agents.model import State
from agents.pane_writer import PaneWriter
from tests.support.fake_agent import FakeAgent
from tests.support.fleet import WatchedFleet
from tests.support.waiting import wait_for


def test_a_message_is_pasted_entered_once_and_followed_to_its_reply(fleet, yams, tmux):
    sending = fleet.tell(fleet.ready(yams.pane), "fix the login test")
    assert sending.reply() == "Got: fix the login test"
    assert sending.stages == [Stage.TYPING, Stage.SENT, Stage.FINISHED]
    assert yams.keys == ["\x1b[200~fix the login test\x1b[201~", "\r"]
    assert tmux.run("list-buffers") == ""


def test_awkward_texts_arrive_as_given_and_in_order(fleet, yams):
    plain = ["C-c", "Enter", "-t other", "ends in;", "a\nb", "naïve 日本語 🙂", "#{pane_id} $(id) `id`"]
    spaced = {"!ls": " !ls", "/tmp is full": " /tmp is full", "path\\": "path\\ ", "see @cart": "see @cart "}
    agent = fleet.ready(yams.pane)
    sendings = [fleet.tell(agent, text) for text in [*plain, *spaced]]
    assert [sending.outcome().stage for sending in sendings] == [Stage.FINISHED] * len(sendings)
    assert [message.strip() for message in yams.messages[: len(plain)]] == plain
    assert yams.messages[len(plain) :] == list(spaced.values())


@pytest.mark.parametrize(
    ("text", "reason"), [("/clear", "command of its own"), ("hi\x1b[201~\rrm -rf x\r", "control character")]
)
def test_what_would_not_arrive_as_text_is_refused_untyped(fleet, yams, text, reason):
    agent = fleet.ready(yams.pane)
    assert reason in fleet.refusal(agent.target, text)
    assert reason in fleet.tell(agent, text).reaches(Stage.REFUSED).reason
    assert yams.keys == []


def test_a_turn_too_quick_to_be_seen_gives_its_own_reply_even_when_repeated(fleet, yams):
    agent = fleet.ready(yams.pane)
    assert [fleet.tell(agent, "answer instantly").reply() for _ in range(2)] == ["Got: answer instantly"] * 2
    assert len(yams.messages) == 2


def test_enter_waits_if_the_agent_turns_busy_under_the_paste(fleet, yams, monkeypatch):
    watch = PaneWriter.watch

    def start_working_once_it_has_landed(writer, *arguments):
        if started:
            looked_again.set()
        sight = watch(writer, *arguments)
        if sight and sight.reading.draft == "lint" and not started:
            yams.work()
            started.append(watch(writer, lambda seen: seen.reading.busy, 60))
        return sight

    started, looked_again = [], threading.Event()
    monkeypatch.setattr(PaneWriter, "watch", start_working_once_it_has_landed)
    sending = fleet.tell(fleet.ready(yams.pane), "lint")
    wait_for(looked_again.is_set)
    assert yams.messages == []
    yams.reply("Started up.")
    assert (sending.reply(), yams.messages) == ("Got: lint", ["lint"])


def test_a_message_for_a_working_agent_is_held_until_the_turn_ends(fleet, yams):
    yams.work()
    sending = fleet.tell(fleet.sees(yams.pane, lambda reading: reading.busy), "next task")
    sending.reaches(Stage.HELD)
    assert yams.keys == []
    yams.reply("The first task is done.")
    assert sending.reply() == "Got: next task"


def test_a_message_at_an_open_dialog_approves_nothing(fleet, yams):
    yams.ask_permission("rm -rf build")
    agent = fleet.at_dialog(yams.pane)
    sending = fleet.tell(agent, "no, do not do that")
    assert "dialog" in sending.reaches(Stage.HELD).reason
    fleet.answer(agent.target, agent.dialog_id, "deny")
    assert sending.reply() == "Got: no, do not do that"
    assert yams.answers == ["deny"]


def test_a_dialog_that_opens_just_before_typing_gets_no_key(fleet, yams, tmux):
    steps = []

    def report(progress):
        steps.append(progress.stage)
        if progress.stage is Stage.TYPING:
            yams.ask_permission("rm -rf build")
            wait_for(lambda: "proceed" in tmux.capture(yams.pane))

    fleet.send(fleet.ready(yams.pane).target, "hello", report)
    wait_for(lambda: Stage.REFUSED in steps, what=lambda: steps)
    assert yams.keys == []


def test_a_cancelled_message_is_never_typed_and_lets_none_jump_the_queue(fleet, yams):
    agent = fleet.ready(yams.pane)
    first = fleet.tell(agent, "go slowly")
    first.reaches(Stage.SENT)
    second, third = fleet.tell(agent, "second"), fleet.tell(agent, "third")
    assert second.delivery.cancel()
    assert not first.delivery.cancel()
    assert second.outcome().stage is Stage.CANCELLED
    yams.reply("First done.")
    assert (first.reply(), third.reply()) == ("First done.", "Got: third")
    assert yams.messages == ["go slowly", "third"]


def test_a_turn_is_followed_through_its_dialog(fleet, yams):
    sending = fleet.tell(fleet.ready(yams.pane), "run make clean")
    agent = fleet.at_dialog(yams.pane)
    assert sending.reaches(Stage.SENT) == sending.steps[-1]
    fleet.answer(agent.target, agent.dialog_id, "approve")
    assert sending.reply() == "Done after approve."


def test_a_draft_is_kept_and_never_joined_to_the_message(fleet, yams, tmux):
    tmux.run("send-keys", "-t", yams.pane, "-l", "half a thought")
    sending = fleet.tell(fleet.sees(yams.pane, lambda reading: reading.draft == "half a thought"), "hello")
    assert sending.reaches(Stage.FINISHED).agent.reading.draft == "half a thought"
    assert yams.messages == ["hello"]


def test_a_message_waits_for_a_person_who_is_typing(fleet, yams, tmux, monkeypatch):
    monkeypatch.setattr("agents.delivery.TYPING_PAUSE_S", 600)
    fleet.ready(yams.pane)
    with tmux.person() as type_in:
        type_in("half")
        sending = fleet.tell(fleet.sees(yams.pane, lambda reading: reading.draft == "half"), "hello")
        assert "typing" in sending.reaches(Stage.HELD).reason
        assert yams.keys == list("half")
    assert sending.reply() == "Got: hello"


def test_copy_mode_does_not_swallow_the_enter(fleet, yams, tmux):
    tmux.run("copy-mode", "-t", yams.pane)
    assert fleet.tell(fleet.ready(yams.pane), "hello").reply() == "Got: hello"


def test_the_message_goes_to_the_agent_and_not_to_the_focused_split(fleet, yams, tmux):
    other = FakeAgent(tmux, "", split=yams.pane)
    tmux.run("select-pane", "-t", other.pane)
    assert fleet.tell(fleet.ready(yams.pane), "hello").reply() == "Got: hello"
    assert other.keys == []
    tmux.run("set-option", "-w", "-t", yams.pane, "synchronize-panes", "on")
    assert "synchronize-panes" in fleet.tell(fleet.ready(yams.pane), "again").reaches(Stage.REFUSED).reason
    assert other.keys == []


@pytest.mark.parametrize(("swallowed", "enters"), [("paste", 0), ("\r", 1)])
def test_an_unseen_effect_is_reported_and_never_retried(fleet, yams, impatient, swallowed, enters):
    yams.ignore(swallowed)
    assert fleet.tell(fleet.ready(yams.pane), "hello").outcome().stage is Stage.UNKNOWN
    assert yams.keys == ["\x1b[200~hello\x1b[201~"] + ["\r"] * enters


def test_nothing_is_typed_if_the_intent_cannot_be_recorded(fleet, yams):
    steps = []

    def report(progress):
        steps.append(progress.stage)
        if progress.stage is Stage.TYPING:
            raise OSError("disk full")

    fleet.send(fleet.ready(yams.pane).target, "hello", report)
    wait_for(lambda: len(steps) == 2)
    assert (steps[1], yams.keys) == (Stage.REFUSED, [])


def test_a_shell_is_never_typed_into(fleet, tmux):
    shell = fleet.sees(tmux.window("shell"))
    assert "not an agent" in fleet.tell(shell, "touch ran").reaches(Stage.REFUSED).reason
    assert "touch" not in tmux.capture(shell.target.pane_id)


def test_tmux_itself_stops_a_paste_for_an_agent_that_has_just_died(tmux, yams):
    tmux.run("respawn-pane", "-k", "-t", yams.pane, "bash --norc")
    tmux.run("send-keys", "-t", yams.pane, yams.command, "Enter")
    with WatchedFleet(tmux) as fleet:
        host = fleet._hosts[""]
        frame = host.read(fleet.ready(yams.pane).target).frame
        os.kill(yams.pid, signal.SIGKILL)
        fleet.sees(yams.pane, lambda reading: reading.state is State.EXITED)
        with pytest.raises(FleetError, match="ended or changed"):
            host.tmux.paste(frame, "touch ran")
    assert "touch" not in tmux.capture(yams.pane)
    assert tmux.run("list-buffers") == ""


def test_an_agent_under_a_script_is_told_until_the_shell_takes_over(tmux, yams):
    tmux.run("respawn-pane", "-k", "-t", yams.pane, f"{yams.command}; bash --norc; :")
    with WatchedFleet(tmux) as fleet:
        agent = fleet.ready(yams.pane)
        assert fleet.tell(agent, "hello").reply() == "Got: hello"
        os.kill(yams.pid, signal.SIGKILL)
        wait_for(lambda: "Killed" in tmux.capture(yams.pane).replace("\n", ""))
        assert fleet.tell(agent, "touch ran").outcome().stage is Stage.REFUSED
    assert "touch" not in tmux.capture(yams.pane)


def test_another_process_in_the_same_pane_is_another_target(fleet, yams):
    agent = fleet.ready(yams.pane)
    for change in ({"pid": 1}, {"server_start": 1}):
        stale = replace(agent, target=replace(agent.target, **change))
        assert "closed" in fleet.tell(stale, "hello").reaches(Stage.REFUSED).reason
    assert yams.keys == []


def test_a_pane_that_closes_ends_its_turn_as_unknown_and_refuses_what_was_held(fleet, yams, tmux):
    agent = fleet.ready(yams.pane)
    sent, held = fleet.tell(agent, "go slowly"), fleet.tell(agent, "later")
    sent.reaches(Stage.SENT)
    tmux.run("kill-pane", "-t", yams.pane)
    assert (sent.outcome().stage, held.outcome().stage) == (Stage.UNKNOWN, Stage.REFUSED)


def test_closing_the_fleet_ends_every_message(tmux, yams):
    with WatchedFleet(tmux) as fleet:
        agent = fleet.ready(yams.pane)
        sent, held = fleet.tell(agent, "go slowly"), fleet.tell(agent, "later")
        sent.reaches(Stage.SENT)
    assert (sent.outcome().stage, held.outcome().stage) == (Stage.UNKNOWN, Stage.CANCELLED)
