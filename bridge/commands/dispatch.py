"""The one way in for words: authorize, parse, and hand to the verb."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bridge.commands.choosing import Choosing
from bridge.commands.directory import Directory
from bridge.commands.model import Amend, Command, FreeWords, Simple
from bridge.commands.turns import Turns
from bridge.hud import wording
from bridge.hud.display import Display
from bridge.sessions.authority import Action, Caller, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions


class AnswerLatest:
    """The one command that has no words: a tap in a meeting."""


Verbs = Mapping[type, Callable[[Turn, Any], object]]
"""The handler for each class of command."""
SimpleVerbs = Mapping[Simple, Callable[[Turn], object]]


@dataclass
class Dispatcher:
    _verbs: Verbs
    _simple_verbs: SimpleVerbs
    _directory: Directory
    _choosing: Choosing
    _sessions: Sessions
    _turns: Turns
    _display: Display

    def ask(self, caller: Caller, text: str, *, spoken: bool, request_id: str | None = None) -> str:
        """Begin a turn and return its id at once. A repeated `request_id` returns the first turn and runs nothing."""
        turn, is_new = self._begin(caller, spoken, request_id)
        if is_new:
            # At once, since a tap could overtake words that wait in the queue. Assent puts the mark back.
            self._display.disarm()
            self._turns.run(turn, lambda: self.hear(turn, text))
        return turn.id

    def run(self, caller: Caller, command: Command | AnswerLatest, request_id: str | None = None) -> str:
        """As `ask`, for a command that needs no parsing: a menu pick, a button or a program's message."""
        turn, is_new = self._begin(caller, False, request_id)
        if is_new:
            self._turns.run(turn, lambda: self._run(turn, command))
        return turn.id

    def hear(self, turn: Turn, text: str) -> None:
        self._sessions.record(Event.TRANSCRIPT_FINAL, turn, text=text, by=turn.caller.id, spoken=turn.spoken)
        command = self._directory.understand(text)
        if not self._choosing.hear(turn, command, text):
            # With no message to change, "add a test for it" is just words.
            self._run(turn, FreeWords(text) if isinstance(command, Amend) else command)

    def _begin(self, caller: Caller, spoken: bool, request_id: str | None) -> tuple[Turn, bool]:
        self._sessions.authorize(caller, Action.COMMAND)
        return self._turns.begin(caller, spoken=spoken, request_id=request_id)

    def _run(self, turn: Turn, command: Command | AnswerLatest) -> None:
        match command:
            case Simple.GIBBERISH | Amend():
                self._display.remark(wording.notice(turn, wording.NOT_CAUGHT))
            case Simple():
                self._simple_verbs[command](turn)
            case _:
                self._verbs[type(command)](turn, command)
