import sys

import pytest

from agents.events import DialogGone, FleetError
from agents.model import State
from tests.support.waiting import wait_for


@pytest.mark.parametrize(("option", "key"), [("approve", "1"), ("deny", "\x1b")])
def test_a_permission_is_answered_with_one_key_and_only_once(fleet, yams, option, key):
    yams.ask_permission("rm -rf build")
    agent = fleet.at_dialog(yams.pane)
    assert fleet.answer(agent.target, agent.dialog_id, option).reading.dialog is None
    with pytest.raises(DialogGone):
        fleet.answer(agent.target, agent.dialog_id, option)
    assert (yams.keys, yams.answers) == ([key], [option])


def test_an_answer_for_a_replaced_dialog_presses_nothing(fleet, yams, tmux):
    yams.ask_permission("rm -rf /tmp/x")
    agent = fleet.at_dialog(yams.pane)
    yams.ask_permission("rm -rf / tmp/x")
    wait_for(lambda: "/ tmp" in tmux.capture(yams.pane))
    with pytest.raises(DialogGone):
        fleet.answer(agent.target, agent.dialog_id, "approve")
    assert yams.keys == []


def test_a_dialog_that_closed_and_came_back_unseen_is_a_new_one(fleet, yams, tmux):
    yams.ask_permission("make deploy")
    agent = fleet.at_dialog(yams.pane)
    yams.reply("Deployed once.")
    yams.ask_permission("make deploy")
    wait_for(lambda: all(words in tmux.capture(yams.pane) for words in ("Deployed once", "proceed")))
    with pytest.raises(DialogGone):
        fleet.answer(agent.target, agent.dialog_id, "approve")
    assert yams.keys == []


def test_an_option_that_is_not_offered_presses_nothing(fleet, yams):
    yams.ask_permission("make")
    agent = fleet.at_dialog(yams.pane)
    with pytest.raises(FleetError, match="offers no 2"):
        fleet.answer(agent.target, agent.dialog_id, "2")
    with pytest.raises(FleetError, match="no answer in words"):
        fleet.answer_in_words(agent.target, agent.dialog_id, "yes")
    with pytest.raises(FleetError, match="dialog"):
        fleet.interrupt(agent.target)
    assert yams.keys == []


def test_a_key_without_effect_is_not_pressed_again(fleet, yams, impatient):
    yams.ignore("1")
    yams.ask_permission("make")
    agent = fleet.at_dialog(yams.pane)
    with pytest.raises(FleetError, match="did not react"):
        fleet.answer(agent.target, agent.dialog_id, "approve")
    assert yams.keys == ["1"]


def test_a_jobs_prompts_are_answered_one_at_a_time(fleet, tmux):
    job = "for _ in range(2): print('got', input('Overwrite? [y/N] '))\ninput()"
    (tmux.home / "job.py").write_text(job)
    pane = tmux.window("job", "python3 job.py")
    first = fleet.at_dialog(pane)
    fleet.answer(first.target, first.dialog_id, "approve")
    second = fleet.sees(pane, lambda reading: reading.dialog and "got y" in reading.dialog.subject)
    assert second.dialog_id != first.dialog_id
    fleet.answer(second.target, second.dialog_id, "deny")
    wait_for(lambda: "got n" in tmux.capture(pane))


def test_a_job_that_takes_a_single_key_gets_no_enter_for_its_next_prompt(fleet, tmux):
    (tmux.home / "job.sh").write_text("read -n1 -p 'Build? [y/N] '; echo; read -p 'Deploy? [Y/n] '; echo deployed; cat")
    pane = tmux.window("job", "bash job.sh")
    agent = fleet.at_dialog(pane)
    assert "Deploy" in fleet.answer(agent.target, agent.dialog_id, "approve").reading.dialog.prompt
    assert "deployed" not in tmux.capture(pane)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a terminal is being read")
def test_a_prompt_that_nothing_reads_gets_no_keys(fleet, tmux):
    pane = tmux.window("job", "printf 'Continue? [y/N] '; until [ -e go ]; do sleep 0.1; done; read; cat")
    agent = fleet.sees(pane, lambda reading: reading.dialog)
    with pytest.raises(FleetError, match="offers no approve"):
        fleet.answer(agent.target, agent.dialog_id, "approve")
    assert tmux.capture(pane).strip() == "Continue? [y/N]"
    (tmux.home / "go").touch()
    fleet.at_dialog(pane)


def test_off_linux_an_answer_that_nothing_reads_is_taken_back(not_linux, fleet, tmux):
    job = "printf 'Continue? [y/N] '; until [ -e go ]; do sleep 0.1; done; read -p 'Deploy? [y/N] '; echo got $REPLY"
    pane = tmux.window("job", job + "; cat")
    agent = fleet.at_dialog(pane)
    with pytest.raises(FleetError, match="taken back"):
        fleet.answer(agent.target, agent.dialog_id, "approve")
    (tmux.home / "go").touch()
    agent = fleet.sees(pane, lambda reading: reading.dialog and "Deploy" in reading.dialog.prompt)
    fleet.answer(agent.target, agent.dialog_id, "deny")
    wait_for(lambda: "got n" in tmux.capture(pane))


@pytest.mark.parametrize("linux", [True, False])
def test_no_enter_is_left_behind_for_a_prompt_that_comes_later(fleet, tmux, linux, request):
    if not linux:
        request.getfixturevalue("not_linux")
    job = "read -n1 -p 'Build? [y/N] '; until [ -e go ]; do sleep 0.1; done; echo; read -p 'Deploy? [Y/n] '; echo went"
    (tmux.home / "job.sh").write_text(job + "; cat")
    pane = tmux.window("job", "bash job.sh")
    agent = fleet.at_dialog(pane)
    fleet.answer(agent.target, agent.dialog_id, "approve")
    (tmux.home / "go").touch()
    fleet.sees(pane, lambda reading: reading.dialog and "Deploy" in reading.dialog.prompt)
    assert "went" not in tmux.capture(pane)


def test_only_a_working_agent_is_interrupted(fleet, yams):
    with pytest.raises(FleetError, match="not working"):
        fleet.interrupt(fleet.ready(yams.pane).target)
    yams.work()
    assert fleet.interrupt(fleet.sees(yams.pane, lambda reading: reading.busy).target).reading.interrupted
    assert yams.keys == ["\x1b"]


def test_a_running_job_is_interrupted_and_its_shell_stays(fleet, tmux):
    pane = tmux.window("job")
    tmux.run("send-keys", "-t", pane, "sleep 300", "Enter")
    assert not fleet.interrupt(fleet.sees(pane, lambda reading: reading.busy).target).reading.busy
    assert tmux.run("display-message", "-p", "-t", pane, "#{pane_current_command}") == "bash\n"


def test_a_key_that_ends_the_job_and_its_pane_has_worked(fleet, tmux):
    agent = fleet.sees(tmux.window("job", "sleep 300"), lambda reading: reading.busy)
    assert fleet.interrupt(agent.target).reading.state is State.EXITED
    with pytest.raises(FleetError, match="closed"):
        fleet.interrupt(agent.target)
