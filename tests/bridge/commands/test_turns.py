import threading
from contextlib import closing

from bridge.commands.turns import Turns
from bridge.hud import wording
from bridge.hud.display import Display
from bridge.hud.store import CardStore
from bridge.sessions.authority import OWNER, Turn
from tests.support.waiting import wait_for


def test_work_that_went_aside_never_lands_on_a_later_commands_card(database, sessions, clock, tmp_path):
    display = Display(CardStore(database, tmp_path / "answers"), sessions, clock)
    slow, quick, found = Turn(OWNER), Turn(OWNER), threading.Event()

    def search():
        found.wait(60)
        display.publish(wording.notice(slow, "slow"))

    with closing(Turns(database, display)) as turns:
        turns.run(slow, lambda: turns.aside(slow, search, hold_alerts=True))
        turns.run(quick, lambda: display.publish(wording.notice(quick, "quick")))
        wait_for(lambda: display.on_lens)
        found.set()
        wait_for(lambda: display.newest_of(slow.id))
    assert display.on_lens.text == "quick"
    clock.now += 4
    display.advance()
    assert display.on_lens.text == "slow"
