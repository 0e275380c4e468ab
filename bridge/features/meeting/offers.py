"""Where the user has turned it on: offering to remember a decision, or to check a claim, as it is heard."""

from bridge.evidence.detection.claims import is_checkable, is_decision
from bridge.evidence.library import Library
from bridge.features.between import FactCheck, Remember
from bridge.features.meeting.speakers import Said
from bridge.intent import Command
from bridge.sessions import Action
from bridge.turns import Turn

REST_S = 30
"""An offer every few sentences would be worse than none."""


class Offers:
    """Listens for decisions and claims, and spaces out the offers that they raise."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._last: dict[Action, tuple[str | None, float]] = {}

    def hear(self, turn: Turn, said: Said) -> None:
        if is_decision(said.text):
            if self._is_due(turn, Action.REMEMBER, said):
                self._offer(turn, Action.REMEMBER, said, Remember(said.text, unasked=True))
        # A claim is only worth an offer if the files have something to say about it.
        elif (
            is_checkable(said.text)
            and self._is_due(turn, Action.ANSWER, said)
            and self._library.search(said.text, overheard=True).passages
        ):
            self._offer(turn, Action.ANSWER, said, FactCheck(said.text, unasked=True))

    def _is_due(self, turn: Turn, action: Action, said: Said) -> bool:
        session_id, at_s = self._last.get(action, ("", 0.0))
        return (session_id != turn.session or said.at_s - at_s >= REST_S) and turn.allows(action)

    def _offer(self, turn: Turn, action: Action, said: Said, command: Command) -> None:
        self._last[action] = turn.session, said.at_s
        turn.run(command)
