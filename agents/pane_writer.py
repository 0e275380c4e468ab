"""Typing into one pane: look, press a key, look again."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from agents.binding import Binding
from agents.events import FleetError
from agents.host import Host, PaneGoneError
from agents.input_rules import InputRules
from agents.model import Agent, Reading, State, Target
from agents.pane import Sight
from agents.reading.rows import parse_rows, text_of
from agents.tmux import TargetChangedError

POLL_S = 0.015
# A CLI on a loaded machine can take seconds to draw what it was given.
EFFECT_TIMEOUT_S = 8.0
# Over twice `DOUBT_S`, within which most changes settle.
SETTLE_TIMEOUT_S = 0.6
HISTORY_ROWS = 400
FOOT_ROWS = 12
# Claude writes its transcript a moment after it draws the reply.
TRANSCRIPT_LAG_S = 1.5


class PaneWriter:
    """Sends keys and text to one pane, one action at a time, and waits to see their effect."""

    def __init__(self, host: Host, target: Target, rules: dict[str, InputRules]) -> None:
        self.host, self.target, self._rules = host, target, rules
        self.writing = threading.Lock()
        """Held from the read before a key until the read that shows its effect."""
        self._last_pressed: Sight | None = None
        self._bound: tuple[Binding, bool] | None = None
        self.owes_draft = False
        """A draft that we put aside is still to be brought back."""

    def rules(self, reading: Reading) -> InputRules:
        return self._rules[reading.cli]

    def read(self) -> Sight:
        return self.host.read(self.target)

    def watch(self, wanted: Callable[[Sight], object], timeout_s: float | None = None) -> Sight | None:
        """Read the pane until `wanted` accepts what is seen, and return that; None on timeout."""
        deadline = time.monotonic() + (timeout_s or EFFECT_TIMEOUT_S)
        while not wanted(sight := self.read()):
            if time.monotonic() > deadline:
                return None
            time.sleep(POLL_S)
        return sight

    def steady(self) -> Sight:
        return self.watch(lambda sight: sight.settled, SETTLE_TIMEOUT_S) or self.read()

    def bind(self) -> Binding:
        return Binding.to(self.host, self.steady())

    @contextmanager
    def only_for(self, binding: Binding, *, same_turn: bool = False) -> Iterator[None]:
        """Check the binding before each key sent within the block. The caller must hold `writing`."""
        self._bound = binding, same_turn
        try:
            yield
        finally:
            self._bound = None

    def check_binding(self, sight: Sight) -> None:
        if self._bound and (breach := self._bound[0].breach(self.host, sight, same_turn=self._bound[1])):
            raise TargetChangedError(breach)

    def press(self, sight: Sight, key: str) -> None:
        self.check_binding(sight)
        self.host.tmux.press(sight.frame, key)
        self._last_pressed = sight

    def paste(self, sight: Sight, text: str) -> None:
        self.check_binding(sight)
        self.host.tmux.paste(sight.frame, text)

    def act(self, action: Callable[[], Agent]) -> Agent:
        """Run an action under the `writing` lock. If its key closes the pane, the agent is returned as exited."""
        with self.writing:
            earlier = self._last_pressed
            try:
                return action()
            except PaneGoneError:
                if self._last_pressed is None or self._last_pressed is earlier:
                    raise
                agent = self._last_pressed.agent
                return replace(agent, reading=Reading(agent.reading.cli, State.EXITED), dialog_id="")

    def look(self, *, just_finished: bool = False) -> Agent:
        """The pane as it is now, with the whole of its last reply."""
        deadline = time.monotonic() + (TRANSCRIPT_LAG_S if just_finished else SETTLE_TIMEOUT_S)
        while True:
            sight = self.host.read(self.target, HISTORY_ROWS)
            late = time.monotonic() > deadline
            if sight.settled:
                whole, complete = self.host.interpreter.whole(sight.seen, sight.agent)
                if complete or late or not just_finished:
                    return replace(sight.agent, reading=whole)
            elif late:
                return sight.agent
            time.sleep(POLL_S)

    def stash_draft(self, sight: Sight) -> Sight:
        rules = self.rules(sight.reading)
        if not rules.stash_key:
            raise FleetError("an unsent draft is in its input box")
        if shows(sight, rules.stashed):
            raise FleetError("it has an unsent draft, and stashing that would lose the one already stashed")
        self.press(sight, rules.stash_key)
        self.owes_draft = True
        if not (emptied := self.watch(lambda later: not later.reading.draft and later.settled)):
            raise FleetError("its unsent draft could not be put aside")
        return emptied

    def restore_draft(self) -> Sight:
        """Bring back the draft that we stashed, if the input box is empty. Otherwise it stays in the CLI's stash."""
        sight = self.steady()
        if self.owes_draft and sight.reading.has_input_box:
            self.owes_draft = False
            if not sight.reading.draft:
                self.press(sight, self.rules(sight.reading).stash_key)
                self.watch(lambda later: later.reading.draft, SETTLE_TIMEOUT_S)
                return self.steady()
        return sight


def text_on(sight: Sight) -> str:
    return text_of(parse_rows(sight.frame.screen.ansi))


def shows(sight: Sight, pattern: re.Pattern[str]) -> bool:
    """Whether the foot of the screen, where the box and its hints are, matches."""
    rows = [row for row in text_on(sight).splitlines() if row.strip()]
    draft = sight.reading.draft
    foot = "\n".join(rows[-(FOOT_ROWS + draft.count("\n") + len(draft) // sight.frame.screen.width) :])
    return bool(re.search(pattern.pattern, foot, re.MULTILINE))
