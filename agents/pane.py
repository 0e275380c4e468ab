"""What is remembered of one pane, and when it next needs reading."""

import math
import string
import time
from dataclasses import dataclass

from agents.interpreter import Interpretation
from agents.model import Agent, Reading
from agents.reading.job import PLAIN
from agents.settling import Appearance, Settler
from agents.tmux import Frame, Listing

# A dialog then waits 20 ms on average, for about 6% of a core while any agent works.
WORKING_GLANCE_S = 0.04
# A working agent animates. One that has stood still this long is left to the scan.
WORKING_STILL_S = 8
# Quick enough to see a dialog close before the model can bring up the same one again.
DIALOG_GLANCE_S = 0.12
DIALOG_FRESH_S = 20
# tmux stamps output in whole seconds, so more of it can hide behind a stamp that was already seen.
STAMP_RESOLUTION_S = 1.0

# All but letters, and the "m" that ends a colour code.
_ANIMATED = bytes(set(range(256)) - set(string.ascii_letters.replace("m", "").encode()))


@dataclass(frozen=True)
class Sight:
    """One look at a pane."""

    seen: Interpretation
    agent: Agent
    """The steady account, which may lag behind the frame."""
    settled: bool
    """Whether the two agree."""
    dialog_age_s: float

    @property
    def frame(self) -> Frame:
        return self.seen.frame

    @property
    def reading(self) -> Reading:
        return self.seen.reading


class Pane:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.name = self.label = ""
        self.attended = False
        self.read_at = -math.inf
        self.settler: Settler | None = None
        self._listed_at = time.monotonic()
        self._active_at = float(listing.activity_at)
        self._changed_at = -math.inf
        self._last: Interpretation | None = None

    @property
    def cli(self) -> str:
        return self.settler.reading.cli if self.settler else PLAIN

    @property
    def stirred(self) -> bool:
        """Whether it may have changed since it was read."""
        overruled = self._last is not None and self._last.overruled
        return overruled or self.read_at < self._listed_at + STAMP_RESOLUTION_S

    @property
    def _steady(self) -> bool:
        return self.settler is not None and self.settler.due_at is None

    def relist(self, listing: Listing) -> None:
        if listing != self.listing:
            self.listing, self._listed_at = listing, time.monotonic()

    def next_glance_at(self, now: float) -> float:
        """When it needs reading ahead of the scan; infinity for most panes."""
        if self.settler is None:
            return math.inf
        reading, still_s, due = self.settler.reading, now - self._changed_at, self.settler.due_at or math.inf
        if reading.busy and reading.cli != PLAIN and time.time() - self._active_at < WORKING_STILL_S:
            return min(due, self.read_at + WORKING_GLANCE_S)
        if reading.dialog and (self.attended or still_s < DIALOG_FRESH_S):
            return min(due, self.read_at + DIALOG_GLANCE_S)
        return due

    def only_spins(self, frame: Frame) -> bool:
        """Whether a working pane's spinner and timer are all that moved, which is not worth a reading."""
        if not (self._last and self._last.reading.busy) or self._last.overruled or not self._steady:
            return False
        return frame.command == self._last.frame.command and _words(frame) == _words(self._last.frame)

    def see(self, seen: Interpretation, at: float) -> None:
        reading, screen = seen.reading, seen.frame.screen
        opened_at = seen.status.waiting_since if seen.status else ""
        appearance = Appearance.of(reading.dialog, screen, opened_at) if reading.dialog else None
        if self.settler is None:
            self.settler = Settler(reading, appearance, at)
        else:
            self.settler.see(reading, appearance, at)
        if self._last and screen.ansi != self._last.frame.screen.ansi:
            self._active_at, self._changed_at = time.time(), at
        self._last, self.read_at, self.attended = seen, at, seen.frame.attended

    def sight(self, seen: Interpretation) -> Sight:
        assert self.settler
        settled = self._steady and self.settler.reading == seen.reading
        return Sight(seen, self.agent(), settled, time.monotonic() - self.settler.dialog_since)

    def agent(self) -> Agent:
        assert self.settler
        target, folder, steady = self.listing.target, self.listing.folder, self.settler
        return Agent(
            target, self.name, self.label, steady.reading, folder, steady.dialog_id, self.attended, self._active_at
        )


def _words(frame: Frame) -> bytes:
    return frame.screen.ansi.encode().translate(None, _ANIMATED)
