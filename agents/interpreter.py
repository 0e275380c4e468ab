"""Turns a frame into a reading, with what the host's processes and Claude's status file add to the screen."""

import logging
import time
from dataclasses import dataclass, replace
from functools import lru_cache

from agents.claude_files import ClaudeFiles, Status
from agents.machines import Machine
from agents.model import Agent, Listener, Reading, Screen, State, Target
from agents.processes import Processes
from agents.reading import Rulebook, read_screen
from agents.reading.job import PLAIN
from agents.reading.questions import closing_question
from agents.reading.shell import SHELLS
from agents.reading.transcripts import refine
from agents.saved_replies import SavedReplies
from agents.tmux import Frame

# Room for the present screen of every pane in a large fleet.
REMEMBERED_SCREENS = 1024

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Interpretation:
    frame: Frame
    reading: Reading
    """Of this very frame, which may be half drawn."""
    status: Status | None = None
    overruled: bool = False
    """The state rests on a status file or on the terminal, which can change while the screen does not."""


class Interpreter:
    def __init__(self, machine: Machine, rulebook: Rulebook) -> None:
        self._machine, self._rulebook = machine, rulebook
        self.processes = Processes(machine, rulebook)
        self._claude = ClaudeFiles(machine, self.processes)
        self._saved = SavedReplies(machine, self.processes)
        self._read = lru_cache(maxsize=REMEMBERED_SCREENS)(self._read_afresh)
        self._read_with_history = lru_cache(maxsize=16)(self._read_afresh)

    def forget(self, target: Target) -> None:
        self.processes.forget(target)
        self._claude.forget(target)
        self._saved.forget(target)

    def interpret(self, frame: Frame, seen_at: float) -> Interpretation:
        if agent := self._wrapped_agent(frame, seen_at):
            frame = replace(frame, screen=replace(frame.screen, command=agent))
        reading = self._read(replace(frame.screen, history=""))
        if _hinges_on_a_listener(frame, reading) and (found := self._machine.keyboard("listener", frame.terminal)):
            frame = replace(frame, screen=replace(frame.screen, listener=Listener(found)))
            reading = self._read(replace(frame.screen, history=""))
            if frame.screen.listener is Listener.NOBODY:
                return Interpretation(frame, reading, overruled=True)
        if reading.state is State.EXITED:
            self._saved.forget(frame.target)
        if reading.cli != "claude" or reading.state is State.EXITED:
            self._claude.forget(frame.target)
        elif not reading.busy:
            status = self._claude.status(frame.target, seen_at)
            refined = refine(reading, status.text) if status else reading
            return Interpretation(frame, refined, status, overruled=refined.state is not reading.state)
        elif not self._claude.knows(frame.target):
            # Finding the file is slow, so it is done before a dialog needs it.
            self._claude.status(frame.target, seen_at)
        return Interpretation(frame, reading)

    def whole(self, seen: Interpretation, agent: Agent) -> tuple[Reading, bool]:
        """With the part of the reply that has left the screen, and whether waiting could bring no more."""
        reading = seen.reading
        if reading.dialog:
            return reading, True
        if seen.frame.screen.history:
            longer = self._read_with_history(seen.frame.screen)
            if (longer.cli, longer.state) == (reading.cli, reading.state):
                reading = replace(longer, background=longer.background or reading.background)
        if seen.status and reading.has_input_box and not reading.busy:
            return self._claude.complete(reading, seen.status)
        if reading.reply_cut and reading.cli in SavedReplies.CLIS:
            if not (reply := self._saved.whole(replace(agent, reading=reading), time.monotonic())):
                return reading, False
            return replace(reading, reply=reply, reply_cut=False, question=closing_question(reply)), True
        return reading, True

    def _wrapped_agent(self, frame: Frame, seen_at: float) -> str:
        if frame.command not in SHELLS or frame.screen.dead:
            return ""
        # Listing processes is slow, so it is done only under a screen that looks like a live agent's.
        drawn = self._read(replace(frame.screen, command="", history=""))
        looks_live = drawn.cli != PLAIN and drawn.state is not State.EXITED
        return self.processes.wrapped_agent(frame.target, seen_at) if looks_live else ""

    def _read_afresh(self, screen: Screen) -> Reading:
        try:
            return read_screen(screen, self._rulebook)
        except Exception as error:
            # One odd screen must not blind the whole fleet. The error's message could quote a secret.
            log.error("Reading a screen raised %s", type(error).__name__)
            return Reading(PLAIN, State.UNKNOWN, ("its screen could not be read",))


def _hinges_on_a_listener(frame: Frame, reading: Reading) -> bool:
    """Anything can print a prompt. Keys that nothing reads would wait in the terminal for the shell."""
    if reading.dialog:
        return frame.screen.command != reading.cli
    return reading.cli == PLAIN and reading.busy and reading.activity.endswith((":", "?"))
