import pytest

from bridge.hud import wording
from bridge.hud.gestures import Report
from bridge.hud.parts import Hud
from bridge.hud.store import CardStore
from bridge.sessions.policy import new_id


class Rig:
    """The HUD with a clock that the test moves, and glasses to look through."""

    def __init__(self, database, sessions, clock, answers):
        self.clock = clock
        self.answers = answers
        self.store = CardStore(database, answers)
        parts = Hud(database, answers, sessions, clock, has_changed=lambda trace: False)
        self.display, self.lenses, self._tick = parts.display, parts.lenses, parts.tick

    def publish(self, text, kind="status", choices=(), **fields):
        fields = {"turn": new_id("turn"), "choices": tuple(choices), **fields}
        return self.display.show(wording.card(kind, text, **fields))

    def asked(self, *turns, device="glasses"):
        for turn in turns:
            with self.display.attending(turn, device):
                pass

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
        self._tick()
        return self

    def do(self, gesture, device="glasses", **report):
        frame = self.draw(device)
        drawn = {"seq": frame["seq"], "page": frame["page"]}
        meaning = self.lenses.gesture(device, Report(gesture=gesture, **drawn | report))
        self.draw(device)
        return meaning


@pytest.fixture
def open_hud(database, sessions, clock, tmp_path):
    return lambda: Rig(database, sessions, clock, tmp_path / "answers")


@pytest.fixture
def hud(open_hud):
    return open_hud()
