"""What is remembered of one pane, and when it next needs reading."""

import logging
import math
import string
import time
from dataclasses import dataclass

from agents.claude_files import Status
from agents.model import Agent, Reading, Screen, State
from agents.reading import Rulebook, read_screen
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

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sight:
    """One look at a pane."""

    frame: Frame
    reading: Reading
    """Of this very frame, which may be half drawn."""
    status: Status | None
    agent: Agent
    """The steady account, which may lag behind the frame."""
    settled: bool
    """Whether the two agree."""
    dialog_age_s: float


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
        self._screen: Screen | None = None
        self._interpreted: tuple[Screen, Reading] | None = None

    @property
    def cli(self) -> str:
        return self.settler.reading.cli if self.settler else PLAIN

    @property
    def stirred(self) -> bool:
        """Whether it may have changed since it was read."""
        return self.read_at < self._listed_at + STAMP_RESOLUTION_S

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

    def only_spins(self, screen: Screen) -> bool:
        """Whether a working pane's spinner and timer are all that moved, which is not worth a reading."""
        if not (self.settler and self._screen and self.settler.reading.busy) or self.settler.due_at:
            return False
        same_words = _words(screen) == _words(self._screen) and screen.command == self._screen.command
        return same_words and self._interpreted is not None and self._interpreted[1].busy

    def interpret(self, screen: Screen, rulebook: Rulebook) -> Reading:
        known = self._interpreted
        if known is None or known[0] != screen:
            try:
                known = screen, read_screen(screen, rulebook)
            except Exception as error:
                # One odd screen, or a user's rule, must not blind the whole fleet. The message could quote a secret.
                log.error("Reading pane %s raised %s", self.listing.target.pane_id, type(error).__name__)
                known = screen, Reading(self.cli, State.UNKNOWN, ("its screen could not be read",))
            self._interpreted = known
        return known[1]

    def see(self, screen: Screen, reading: Reading, status: Status | None, at: float) -> None:
        opened_at = status.waiting_since if status else ""
        appearance = Appearance.of(reading.dialog, screen, opened_at) if reading.dialog else None
        if self.settler is None:
            self.settler = Settler(reading, appearance, at)
        else:
            self.settler.see(reading, appearance, at)
        if self._screen and screen.ansi != self._screen.ansi:
            self._active_at, self._changed_at = time.time(), at
        self._screen, self.read_at = screen, at

    def agent(self) -> Agent:
        assert self.settler
        target, folder, steady = self.listing.target, self.listing.folder, self.settler
        return Agent(
            target, self.name, self.label, steady.reading, folder, steady.dialog_id, self.attended, self._active_at
        )


def _words(screen: Screen) -> bytes:
    return screen.ansi.encode().translate(None, _ANIMATED)
