"""Sending a message to an agent: hold it, type it, and follow the turn to its end."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from agents.binding import Binding
from agents.debouncer import DOUBT_S, letters
from agents.events import FleetError, Progress, Stage
from agents.input_rules import refusal
from agents.model import Agent, Reading, State
from agents.pane import Sight
from agents.pane_writer import PaneWriter, text_on
from agents.reading.job import PLAIN
from agents.runner import UnreachableError
from agents.tmux import TargetChangedError
from agents.turn_progress import (
    ended_since,
    has_outcome,
    in_progress,
    is_over,
    shows_request,
    taken_back,
    takes_a_message,
)

# When a turn seems to end with no reply, wait this long in case it goes on.
LULL_S = 2.0
# A draft is put aside only once its writer has paused this long, or their next keys would join the message.
TYPING_PAUSE_S = 3.0
RETRY_S = 0.5
# Codex draws its box before it has finished starting, and shows that it is busy only once the box holds text.
BUSY_AFTER_PASTE_S = 20.0

log = logging.getLogger(__name__)


class _EndedError(Exception):
    def __init__(self, stage: Stage, reason: str = "") -> None:
        self.stage, self.reason = stage, reason


class Delivery:
    """Sends one message on a thread of its own, and reports each stage."""

    def __init__(
        self,
        writer: PaneWriter,
        text: str,
        report: Callable[[Progress], None],
        binding: Binding | None,
        after: "Delivery | None",
        closed: threading.Event,
    ) -> None:
        """`after` is the previous message to the same pane, which must finish first."""
        self._writer, self._host, self._text, self._report = writer, writer.host, text, report
        self._binding, self._after, self._closed = binding, after, closed
        try:
            self._agent = self._host.agent(writer.target)
        except FleetError:
            self._agent = Agent(writer.target, "that agent", "that agent", Reading(PLAIN, State.EXITED))
        self._cli = self._agent.reading.cli
        self._rules = writer.rules(self._agent.reading)
        self._stage: Stage | None = None
        self._cancelled = self._claimed = False
        self._thread = threading.Thread(target=self._run, name="fleet-send", daemon=True)
        self.done = False

    def start(self) -> None:
        self._thread.start()

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)

    def cancel(self) -> bool:
        """Cancel the message if it is still held, and return whether it was."""
        with self._host.changed:
            if self._claimed or self._cancelled or self.done:
                return False
            self._cancelled = True
            self._host.changed.notify_all()
            return True

    def _run(self) -> None:
        try:
            self._follow(self._submit_when_ready())
            stage, reason = Stage.FINISHED, ""
        except _EndedError as ended:
            stage, reason = ended.stage, ended.reason
        except FleetError as error:
            stage, reason = Stage.UNKNOWN if self._claimed else Stage.REFUSED, str(error)
        except Exception:
            log.exception("Sending a message failed")
            stage, reason = Stage.UNKNOWN if self._claimed else Stage.REFUSED, "the bridge failed; see its log"
        with self._host.changed:
            self._claimed = True
        self._tell(Stage.CANCELLED if self._cancelled else stage, reason)
        with self._host.changed:
            self.done = True
            self._host.changed.notify_all()

    def _tell(self, stage: Stage, reason: str = "") -> str:
        """Report a stage. Returns the reason if the callback raised an error, else an empty string."""
        self._stage = stage
        try:
            self._report(Progress(stage, self._agent, reason))
        except FleetError as error:
            return str(error)
        except Exception:
            log.exception("Reporting that a message is %s failed", stage)
            return "the message could not be recorded first"
        return ""

    def _submit_when_ready(self) -> Reading:
        """Returns the reading from before the message."""
        first = self._see(self._writer.steady())
        self._refuse_if_doomed(first)
        binding = self._binding or Binding.to(self._host, first)
        if self._binding and (breach := binding.breach(self._host, first, same_turn=False)):
            raise _EndedError(Stage.REFUSED, breach)
        while True:
            with self._writer.writing, self._writer.only_for(binding):
                if self._is_next() and (sight := self._opening()):
                    return self._submit(sight)
            if self._stage is None:
                self._tell(Stage.HELD, _why_held(self._agent))
            if self._host.problem or _someone_types(self._agent):
                self._closed.wait(RETRY_S)
            self._wait(lambda reading: self._is_next() and (takes_a_message(reading) or self._has_left(reading)))

    def _is_next(self) -> bool:
        """Whether every earlier message is done. A cancelled one may itself be behind one that is still in progress."""
        while self._after and self._after.done:
            self._after = self._after._after  # noqa: SLF001
        return self._after is None

    def _opening(self) -> Sight | None:
        """A fresh look at the pane if it can take the message now, else None."""
        try:
            sight = self._see(self._writer.steady())
        except UnreachableError:
            return None
        if self._has_left(sight.agent.reading):
            raise _EndedError(Stage.REFUSED, "it has exited")
        return sight if sight.settled and takes_a_message(sight.reading) and not _someone_types(sight.agent) else None

    def _submit(self, sight: Sight) -> Reading:
        writer, message = self._writer, self._rules.protect(self._text)
        self._refuse_if_doomed(sight)
        writer.check_binding(sight)
        with self._host.changed:
            if self._cancelled:
                raise _EndedError(Stage.CANCELLED)
            self._claimed = True
        if objection := self._tell(Stage.TYPING):
            raise _EndedError(Stage.REFUSED, objection)
        try:
            sight = writer.steady()
            if sight.reading.draft and takes_a_message(sight.reading):
                sight = writer.stash_draft(sight)
            if not takes_a_message(sight.reading) or sight.reading.cli != self._cli:
                raise FleetError("its screen changed just before typing")
        except FleetError as error:
            self._give_draft_back()
            raise _EndedError(Stage.REFUSED, str(error)) from None
        try:
            writer.paste(sight, message)
        except TargetChangedError as error:
            raise _EndedError(Stage.REFUSED, str(error)) from None
        self._enter(message)
        self._see_turn_begin(sight, message)
        return sight.reading

    def _enter(self, message: str) -> None:
        def landed(sight: Sight) -> bool:
            return takes_a_message(sight.reading) and self._rules.landed(message, sight.reading.draft)

        deadline = time.monotonic() + BUSY_AFTER_PASTE_S
        while True:
            if self._writer.watch(lambda sight: landed(sight) or self._has_left(sight.agent.reading)):
                time.sleep(self._rules.before_enter_s)
            sight = self._see(self._writer.read())
            only_busy = sight.reading.busy and self._rules.landed(message, sight.reading.draft)
            if not only_busy or time.monotonic() > deadline or self._closed.is_set():
                break
        if not landed(sight):
            stashed = "; its draft is stashed" if self._writer.owes_draft and sight.reading.draft else ""
            self._give_draft_back()
            reason = f"the text was not seen alone in its input box, so Enter was not pressed{stashed}"
            raise _EndedError(Stage.UNKNOWN, reason)
        self._writer.press(sight, "Enter")
        self._writer.owes_draft = False  # The CLI brings its stash back by itself.

    def _see_turn_begin(self, before: Sight, message: str) -> None:
        def times_shown(sight: Sight) -> int:
            return letters(text_on(sight)).count(letters(message))

        def repeated(sight: Sight) -> bool:
            """Whether the screen shows this same message, already answered."""
            now = sight.reading
            return has_outcome(now) and shows_request(now, message) and not self._rules.landed(message, now.draft)

        def begun(sight: Sight) -> bool:
            if in_progress(sight.reading) or self._has_left(sight.agent.reading):
                return True
            again = repeated(sight) and times_shown(sight) > times_shown(before)
            return sight.settled and (again or ended_since(sight.reading, before.reading, message))

        sight = self._see(self._writer.watch(begun) or self._writer.read())
        if self._has_left(sight.agent.reading):
            raise _EndedError(Stage.UNKNOWN, "it exited as the message went in")
        if not (begun(sight) or repeated(sight)):
            stuck = self._rules.landed(message, sight.reading.draft)
            seen = "the text is still in its input box" if stuck else "no turn was seen to begin"
            raise _EndedError(Stage.UNKNOWN, f"Enter was pressed once, and {seen}")
        self._tell(Stage.SENT)
        if not in_progress(sight.reading):
            # What looks like a finished turn may be a first frame, drawn ahead of the spinner.
            time.sleep(DOUBT_S)

    def _follow(self, before: Reading) -> None:
        while True:
            self._wait(lambda reading: is_over(reading) or self._has_left(reading))
            try:
                if not has_outcome(self._agent.reading):
                    self._writer.watch(lambda sight: in_progress(sight.reading) or has_outcome(sight.reading), LULL_S)
                self._agent = self._writer.look(just_finished=True)
            except UnreachableError:
                self._closed.wait(RETRY_S)
                continue
            if self._has_left(reading := self._agent.reading):
                raise _EndedError(Stage.UNKNOWN, "it exited before the turn ended")
            if is_over(reading):
                break
        if taken_back(self._host.agent(self._writer.target).reading, before, self._text):
            blank = replace(reading, reply="", question="", error="", interrupted=True)
            self._agent = replace(self._agent, reading=blank)

    def _wait(self, wanted: Callable[[Reading], bool]) -> None:
        """Wait until the watcher's latest reading is as wanted. This makes no tmux calls, however long it takes."""
        with self._host.changed:
            while True:
                if self._cancelled:
                    raise _EndedError(Stage.CANCELLED)
                if self._closed.is_set():
                    raise _EndedError(Stage.UNKNOWN if self._claimed else Stage.CANCELLED, "the bridge stopped")
                self._agent = self._host.agent(self._writer.target)
                if wanted(self._agent.reading):
                    return
                self._host.changed.wait()

    def _see(self, sight: Sight) -> Sight:
        self._agent = sight.agent
        return sight

    def _has_left(self, reading: Reading) -> bool:
        return reading.state is State.EXITED or (reading.cli != self._cli and reading.state is not State.UNKNOWN)

    def _refuse_if_doomed(self, sight: Sight) -> None:
        reading = sight.agent.reading
        # If an earlier message is still being typed, the text in the box is that message and not a draft.
        reading = reading if self._is_next() else replace(reading, draft="")
        if reason := refusal(reading, self._text, self._writer.rules(reading)) or sight.frame.obstacle:
            raise _EndedError(Stage.REFUSED, reason)

    def _give_draft_back(self) -> None:
        with suppress(FleetError):
            self._see(self._writer.restore_draft())


def _someone_types(agent: Agent) -> bool:
    return agent.attended and bool(agent.reading.draft) and time.time() - agent.active_at < TYPING_PAUSE_S


def _why_held(agent: Agent) -> str:
    if agent.reading.dialog:
        return "it waits at a dialog"
    if agent.reading.busy:
        return "it is working"
    return "someone is typing in it" if _someone_types(agent) else "another message goes first"
