"""Against the real Claude Code and Codex, with a scripted model."""

import threading

import pytest

from agents.events import Stage
from agents.model import DialogKind, State
from tests.support.fleet import WatchedFleet
from tests.support.model_server import (
    Ask,
    Delegate,
    Edit,
    Failure,
    ModelServer,
    ProposePlan,
    Read,
    Reply,
    Shell,
    Write,
    WritePlan,
)
from tests.support.real_clis import start_cli
from tests.support.waiting import wait_for


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def fleet(tmux):
    with WatchedFleet(tmux) as running:
        yield running
        # pytest shows this if the test failed.
        for agent in running.agents():
            print(tmux.capture(agent.target.pane_id), agent.reading)


def answer(fleet, pane, option):
    agent = fleet.at_dialog(pane)
    return fleet.answer(agent.target, agent.dialog_id, option)


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_awkward_texts_reach_the_model_intact_and_once(tmux, model, fleet, cli):
    agent = fleet.ready(start_cli(tmux, model, cli))
    texts = ["!touch ran", "/tmp is full", "ends in \\", "see @cart", "naïve 日本語\nsecond line"]
    replies = [fleet.tell(agent, text).reply() for text in texts]
    assert [message.strip() for message in model.messages] == texts
    assert replies == [f"Noted, number {number}." for number in range(1, len(texts) + 1)]
    assert not (tmux.home / cli / "ran").exists()


@pytest.mark.parametrize("vim", [False, True])
@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_deny_interrupt_and_approve_once(tmux, model, fleet, cli, vim):
    flag = tmux.home / cli / "flag"
    model.on("clean", Shell("touch flag"), Reply("Cleaned."))
    model.on("ponder", Reply("Well " * 2000, word_s=0.05))
    pane = start_cli(tmux, model, cli, vim=vim)
    agent = fleet.ready(pane)

    denied = fleet.tell(agent, "clean up")
    answer(fleet, pane, "deny")
    assert denied.reaches(Stage.FINISHED).agent.reading.interrupted
    assert not flag.exists()

    # In vim mode, the first of these starts in insert mode and the second in normal mode.
    for number in range(1 + vim):
        pondering = fleet.tell(agent, f"ponder {number}")
        wait_for(lambda: f"ponder {number}" in model.messages and fleet.look(agent.target).reading.busy)  # noqa: B023
        if cli == "claude":
            wait_for(lambda: "Well" in tmux.capture(pane).rpartition("ponder")[2])
        assert not fleet.interrupt(agent.target).reading.busy
        assert pondering.reaches(Stage.FINISHED).agent.reading.interrupted

    approved = fleet.tell(agent, "clean up again")
    answer(fleet, pane, "approve")
    assert approved.reply() == "Cleaned."
    assert flag.exists()


def test_claudes_draft_survives_a_message_and_its_dialog(tmux, model, fleet):
    model.on("write", Write(tmux.home.resolve() / "claude/a.txt", "one\ntwo\n"), Reply("Written " * 30, word_s=0.03))
    pane = start_cli(tmux, model, "claude")
    tmux.run("send-keys", "-t", pane, "-l", "half a thought")
    sending = fleet.tell(fleet.sees(pane, lambda reading: reading.draft == "half a thought"), "write it")
    assert fleet.at_dialog(pane).reading.dialog.kind is DialogKind.EDIT
    answer(fleet, pane, "approve")
    assert sending.reply().split() == ["Written"] * 30
    assert fleet.look(fleet.ready(pane).target).reading.draft == "half a thought"
    assert model.messages == ["write it"]


def test_codex_with_a_draft_is_refused(tmux, model, fleet):
    pane = start_cli(tmux, model, "codex")
    fleet.ready(pane)
    tmux.run("send-keys", "-t", pane, "-l", "half a thought")
    agent = fleet.sees(pane, lambda reading: reading.draft == "half a thought")
    assert "draft" in fleet.tell(agent, "hello").reaches(Stage.REFUSED).reason
    assert (fleet.look(agent.target).reading.draft, model.messages) == ("half a thought", [])


def test_a_prompt_that_claude_takes_back_stays_in_its_box_and_gets_no_old_reply(tmux, model, fleet):
    model.on("ponder", Reply("Hm.", until=threading.Event()))
    agent = fleet.ready(start_cli(tmux, model, "claude"))
    fleet.tell(agent, "hello").reply()
    sending = fleet.tell(agent, "ponder this")
    wait_for(lambda: "ponder this" in model.messages)
    assert fleet.interrupt(agent.target).reading.draft == "ponder this"
    assert sending.reply() == ""


def test_claudes_long_reply_and_background_job_are_read_from_its_files(tmux, model, fleet):
    essay = "\n\n".join(f"Paragraph {number} of the **report**." for number in range(60))
    model.on("report", Reply(essay))
    model.on("train", Shell("touch flag; echo step 40/900 loss 0.41; sleep 60", background=True), Reply("Started."))
    model.on("pay", Failure(400, "Your credit balance is too low"))
    pane = start_cli(tmux, model, "claude")
    agent = fleet.ready(pane)
    assert fleet.tell(agent, "report").reply() == essay
    assert fleet.tell(agent, "pay").reaches(Stage.FINISHED).agent.reading.state is State.ERROR
    sending = fleet.tell(agent, "train")
    answer(fleet, pane, "approve")
    assert sending.reply() == "Started."
    wait_for(lambda: "loss 0.41" in fleet.look(agent.target).reading.background)


def test_claudes_questions_by_number_by_words_and_by_ticks(tmux, model, fleet):
    model.on("two", Ask({"Which database?": ["Postgres", "SQLite"], "Which cache?": ["None", "Disk"]}), Reply("Ok."))
    model.on("many", Ask({"Which checks?": ["Lint", "Types", "Tests"]}, multi_select=True), Reply("Ticked."))
    pane = start_cli(tmux, model, "claude")
    sending = fleet.tell(fleet.ready(pane), "two questions")
    first = fleet.at_dialog(pane)
    second = answer(fleet, pane, "2")
    assert (second.reading.dialog.prompt, second.dialog_id != first.dialog_id) == ("Which cache?", True)
    fleet.answer_in_words(second.target, second.dialog_id, "use redis")
    answer(fleet, pane, "submit")
    assert sending.reply() == "Ok."
    assert "SQLite" in model.results[-1] and "use redis" in model.results[-1]

    sending = fleet.tell(fleet.ready(pane), "many options")
    assert fleet.at_dialog(pane).dialog_id == answer(fleet, pane, "1").dialog_id == answer(fleet, pane, "3").dialog_id
    if answer(fleet, pane, "submit").reading.dialog:
        answer(fleet, pane, "submit")
    assert sending.reply() == "Ticked."
    assert "Lint, Tests" in model.results[-1]


def test_approving_claudes_plan_turns_on_no_auto_mode(tmux, model, fleet):
    model.on("plan", WritePlan("# Refunds\n\nAdd a table."), ProposePlan(), Reply("Starting."))
    pane = start_cli(tmux, model, "claude", arguments=["--permission-mode", "plan"])
    sending = fleet.tell(fleet.ready(pane), "plan refunds")
    assert fleet.at_dialog(pane).reading.dialog.kind is DialogKind.PLAN
    answer(fleet, pane, "approve")
    assert sending.reply() == "Starting."
    assert "manual mode on" in tmux.capture(pane)


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_a_message_waits_for_the_folder_to_be_trusted(tmux, model, fleet, cli):
    pane = start_cli(tmux, model, cli, trusted=False)
    agent = fleet.at_dialog(pane)
    sending = fleet.tell(agent, "hello")
    sending.reaches(Stage.HELD)
    fleet.answer(agent.target, agent.dialog_id, "trust")
    assert sending.reply() == "Noted, number 1."


def test_a_reply_of_codex_that_is_taller_than_the_pane_is_read_whole(tmux, model, fleet):
    reply = "\n\n".join(f"Paragraph {number} is about `part_{number}`." for number in range(60))
    model.on("report", Reply(reply))
    agent = fleet.ready(start_cli(tmux, model, "codex"))
    fleet.tell(agent, "report").reaches(Stage.FINISHED)
    wait_for(lambda: fleet.look(agent.target).reading.reply == reply)


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_the_saved_call_settles_a_wrapped_command_and_an_edit_taller_than_the_pane(tmux, model, fleet, cli):
    path, command = tmux.home.resolve() / cli / "cfg.py", "# " + "word " * 18 + "end\ntouch " + "a" * 120
    old, new = ("\n".join(f"K{number} = {value}" for number in range(30)) for value in (0, 1))
    model.on("clean", Shell(command, reason="Tidy up"))
    model.on("edit", Read(path), Edit(path, old, new), Reply("Edited."))
    pane = start_cli(tmux, model, cli)
    path.write_text(old + "\n")

    sending = fleet.tell(fleet.ready(pane), "clean up")
    fleet.sees(
        pane, lambda reading: reading.dialog and (reading.dialog.subject, reading.dialog.reason) == (command, "Tidy up")
    )
    answer(fleet, pane, "deny")
    sending.reaches(Stage.FINISHED)

    sending = fleet.tell(fleet.ready(pane), "edit it")
    dialog = fleet.sees(pane, lambda reading: reading.dialog and len(reading.dialog.changes) == 60).reading.dialog
    assert (dialog.changes[0].text, dialog.changes[-1].text) == ("K0 = 0", "K29 = 1")
    answer(fleet, pane, "approve")
    assert (sending.reply(), path.read_text()) == ("Edited.", new + "\n")


def test_no_message_goes_to_claudes_subagent(tmux, model, fleet):
    model.on("delegate", Delegate("scout"), Reply("Started."))
    model.on("scout", Reply("Scouted.", until=threading.Event()))
    pane = start_cli(tmux, model, "claude")
    fleet.tell(fleet.ready(pane), "delegate")
    for shown, key in ("Waiting for 1", "Down"), ("❯ ● main", "Down"), ("❯ ◯ general", "Enter"):
        wait_for(lambda: shown in tmux.capture(pane))  # noqa: B023
        tmux.run("send-keys", "-t", pane, key)
    agent = fleet.sees(pane, lambda reading: reading.unseen)
    assert "subagent" in fleet.tell(agent, "hello").reaches(Stage.REFUSED).reason
