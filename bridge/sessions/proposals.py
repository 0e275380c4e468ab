"""Proposals: what would be done, waiting for the wearer to say so. Each is decided exactly once."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from bridge.sessions.authority import Action, Caller, Origin
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import new_id

LIFETIME_S = 90.0
"""Long enough to read several pages while walking, short enough that the wearer still remembers asking."""


class Risk(StrEnum):
    READS = "reads"
    WRITES = "writes"
    """Changes something that the bridge itself keeps."""
    ACTS = "acts"
    """Types into a pane, or runs a program or tool."""
    LEAVES_MACHINE = "leaves_machine"


@dataclass(frozen=True)
class Proposal:
    id: str
    turn: Origin
    shown_in: str
    """The id of the session in force when it was made. It cannot be confirmed in another."""
    action: Action
    expires_at: float


class Proposals:
    """Journals each proposal, and lets exactly one caller decide it."""

    def __init__(self, sessions: Sessions, clock: Callable[[], float] = time.monotonic) -> None:
        self._sessions = sessions
        self._clock = clock
        self._lock = threading.Lock()
        self._pending: dict[str, Proposal] = {}

    def open(
        self, turn: Origin, action: Action, tool: str, risk: Risk, text: str, trace: str | None = None
    ) -> Proposal:
        self._sessions.authorize(turn.caller, action)
        turn = replace(turn, session=turn.session or self._sessions.current.id)
        proposal = Proposal(new_id("proposal"), turn, self._sessions.current.id, action, self._clock() + LIFETIME_S)
        self._record(proposal, Event.TOOL_PROPOSED, text=text, tool=tool, risk=risk, trace=trace, spoken=turn.spoken)
        with self._lock:
            self._pending[proposal.id] = proposal
        return proposal

    def ask(self, proposal: Proposal) -> None:
        self._record(proposal, Event.DECISION_REQUESTED)

    def claim(self, proposal: Proposal, caller: Caller) -> bool:
        """Approve the proposal. True for one caller, once, and only while its time and its session last."""
        if self._clock() > proposal.expires_at or proposal.shown_in != self._sessions.current.id:
            self.reject(proposal, "expired")
            return False
        self._sessions.authorize(caller, proposal.action)
        return self._decide(proposal, Event.TOOL_APPROVED, "confirmed", by=caller.id)

    def reject(self, proposal: Proposal, reason: str) -> bool:
        return self._decide(proposal, Event.TOOL_BLOCKED, reason)

    def _decide(self, proposal: Proposal, event: Event, outcome: str, **ids: object) -> bool:
        with self._lock:
            if self._pending.pop(proposal.id, None) is None:
                return False
        decision = new_id("decision")
        self._record(proposal, Event.DECISION_MADE, text="", decision=decision, outcome=outcome, **ids)
        self._record(proposal, event, decision=decision, outcome=outcome)
        return True

    def _record(self, proposal: Proposal, event: Event, *, text: str = "", **ids: object) -> None:
        turn = proposal.turn
        self._sessions.record(turn.session, event, {"turn": turn.id, "proposal": proposal.id, **ids}, text)
