import pytest

from bridge.hud import wording
from bridge.hud.display import Display
from bridge.hud.gestures import Gestures, Report
from bridge.hud.lenses import Lenses
from bridge.hud.store import CardStore
from bridge.sessions.authority import OWNER, Turn


class Hud:
    """The HUD with a clock that the test moves, and glasses to look through."""

    def __init__(self, database, sessions, clock, answers):
        self.clock = clock
        self.answers = answers
        self.store = CardStore(database, answers)
        self.display = Display(self.store, sessions, clock)
        self.lenses = Lenses(self.display, self.store, sessions)
        self.gestures = Gestures(self.display, self.lenses, self.store)

    def publish(self, text, kind="status", choices=(), **fields):
        return self.display.publish(wording.card(Turn(OWNER), kind, text, choices, **fields))

    def draw(self, device="glasses"):
        """Fetch the frame, and acknowledge it."""
        frame = self.lenses.frame(device)
        self.lenses.next_frame(device, frame["rev"], 0, lambda: False)
        return frame

    @property
    def body(self):
        return self.draw()["body"]

    def after(self, seconds):
        self.clock.now += seconds
        self.display.advance()
        return self

    def do(self, gesture, device="glasses", **report):
        frame = self.draw(device)
        drawn = {"seq": frame["seq"], "page": frame["page"]}
        meaning = self.gestures.interpret(device, Report(gesture=gesture, **drawn | report))
        self.draw(device)
        return meaning


@pytest.fixture
def open_hud(database, sessions, clock, tmp_path):
    return lambda: Hud(database, sessions, clock, tmp_path / "answers")


@pytest.fixture
def hud(open_hud):
    return open_hud()
