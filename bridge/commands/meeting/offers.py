"""Where the user has turned it on: offering to remember a decision, or to check a claim, as it is heard."""

from bridge.commands.meeting.speakers import Said
from bridge.commands.verbs.following_up import FollowingUp
from bridge.commands.verbs.remembering import Remembering
from bridge.evidence.detection.claims import is_checkable, is_decision
from bridge.evidence.library import Library
from bridge.sessions.authority import BRIDGE, Action
from bridge.sessions.lifecycle import Sessions

REST_S = 30
"""An offer every few sentences would be worse than none."""


class Offers:
    def __init__(
        self, remembering: Remembering, following_up: FollowingUp, library: Library, sessions: Sessions
    ) -> None:
        self._remembering = remembering
        self._following_up = following_up
        self._library = library
        self._sessions = sessions
        self._last: dict[Action, tuple[str, float]] = {}

    def hear(self, said: Said) -> None:
        turn = self._sessions.turn(BRIDGE)
        if is_decision(said.text):
            if self._is_due(Action.REMEMBER, said):
                self._offered(Action.REMEMBER, said)
                self._remembering.remember(turn, said.text, unasked=True)
        # A claim is only worth an offer if the files have something to say about it.
        elif (
            is_checkable(said.text)
            and self._is_due(Action.ANSWER, said)
            and self._library.search(said.text, overheard=True).passages
        ):
            self._offered(Action.ANSWER, said)
            self._following_up.fact_check(turn, said.text, unasked=True)

    def _is_due(self, action: Action, said: Said) -> bool:
        session_id, at_s = self._last.get(action, ("", 0.0))
        rested = session_id != self._sessions.current.id or said.at_s - at_s >= REST_S
        return rested and self._sessions.allows(action)

    def _offered(self, action: Action, said: Said) -> None:
        self._last[action] = self._sessions.current.id, said.at_s
