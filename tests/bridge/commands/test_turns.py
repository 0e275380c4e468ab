import threading
from contextlib import closing
from unittest.mock import Mock

import pytest

from bridge.commands import talking
from bridge.commands.decisions import Offer, Proposer
from bridge.commands.turns import Turns
from bridge.hud import wording
from bridge.hud.display import Display
from bridge.hud.lenses import Lenses
from bridge.hud.store import CardStore
from bridge.sessions.authority import OWNER, Turn
from bridge.sessions.proposals import Proposals
from tests.support.waiting import wait_for


def test_work_that_went_aside_never_lands_on_a_later_commands_card(database, sessions, clock, tmp_path):
    display = Display(CardStore(database, tmp_path / "answers"), sessions, clock)
    slow, quick, found = Turn(OWNER), Turn(OWNER), threading.Event()

    def search():
        found.wait(60)
        display.publish(wording.notice(slow, "slow"))

    with closing(Turns(database, sessions, display)) as turns:
        turns.run(slow, lambda: turns.aside(slow, search, hold_alerts=True))
        turns.run(quick, lambda: display.publish(wording.notice(quick, "quick")))
        wait_for(lambda: display.on_lens)
        found.set()
        wait_for(lambda: display.newest_of(slow.id))
    assert display.on_lens.text == "quick"
    clock.now += 4
    display.advance()
    assert display.on_lens.text == "slow"


def test_no_old_card_flashes_up_between_a_spoken_command_and_its_card(database, sessions, clock, tmp_path, monkeypatch):
    monkeypatch.setattr(talking, "PROMPT_S", 60)
    monkeypatch.setattr(talking, "CommandStream", Mock())
    store = CardStore(database, tmp_path / "answers")
    display = Display(store, sessions, clock)
    lenses, dispatcher = Lenses(display, store, sessions), Mock()
    display.publish(wording.notice(Turn(OWNER), "old"))
    looked, newest_of = threading.Event(), display.newest_of
    monkeypatch.setattr(display, "newest_of", lambda turn: looked.set() or newest_of(turn))

    with closing(Turns(database, sessions, display)) as turns:
        ears = talking.Talking(Mock(), Mock(), dispatcher, Mock(), Mock(), sessions, turns, display, lenses)
        ears.feed(OWNER, "stream", 0, b"", end=True)
        turn, _ = turns.begin(OWNER, spoken=True, request_id="stream:stream")
        ears.conclude(turn, "watch yams")
        wait_for(lambda: looked.is_set() or not display.is_talking())
        assert lenses.frame(OWNER.id)["seq"] == 0
        display.publish(wording.notice(turn, "new"))
        wait_for(lambda: lenses.frame(OWNER.id)["body"] == "new")


@pytest.mark.parametrize("stream_id", ["stream", None], ids=["by its stream", "by a double tap"])
def test_a_command_that_is_cancelled_while_it_waits_to_run_never_runs(
    database, sessions, clock, tmp_path, monkeypatch, stream_id
):
    monkeypatch.setattr(talking, "CommandStream", stream := Mock())
    store = CardStore(database, tmp_path / "answers")
    display, dispatcher, released = Display(store, sessions, clock), Mock(), threading.Event()

    with closing(Turns(database, sessions, display)) as turns:
        proposer = Proposer(Proposals(sessions), sessions, turns, display, Mock())
        lenses = Lenses(display, store, sessions)
        ears = talking.Talking(Mock(), Mock(), dispatcher, Mock(), proposer, sessions, turns, display, lenses)
        turns.run(Turn(OWNER), lambda: released.wait(60))
        _, turn = ears.feed(OWNER, "stream", 0, b"", end=True)
        stream.call_args.args[1].heard("delete my calendar")
        ears.cancel(OWNER, stream_id)
        released.set()
        assert wait_for(lambda: display.newest_of(turn)).text == "cancelled"
    dispatcher.hear.assert_not_called()


def test_a_cancellation_that_crosses_its_proposal_withdraws_it(database, sessions, clock, tmp_path):
    display, carry_out = Display(CardStore(database, tmp_path / "answers"), sessions, clock), Mock()
    proposer, turn = Proposer(Proposals(sessions), sessions, Mock(), display, Mock()), Turn(OWNER)
    proposer.propose(turn, Offer("send", "Send to yams: lint", carry_out))
    proposer.cancel(turn)
    assert display.on_lens.text == "cancelled: nothing was done"
    proposer.propose(turn, Offer("send", "Send to brain: lint", carry_out), confirmed=True)
    carry_out.assert_not_called()
