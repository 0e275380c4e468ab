"""Starting, pausing, resuming, stopping and deleting a session, and the card that says so."""

from collections.abc import Mapping
from dataclasses import dataclass

from bridge.hud import CardArchive, wording
from bridge.hud.lenses import Lenses
from bridge.sessions import Action, Phase, Policy, Purpose, Refusal, Session
from bridge.sessions.lifecycle import Sessions
from bridge.turns.registry import Registry
from bridge.turns.turn import Turn

WHILE_LISTENING = {
    Purpose.MEETING: "Tap to answer what was just asked.",
    Purpose.REHEARSAL: "Practice only. Its questions come from a prep pack.",
    Purpose.FORMAL_ASSESSMENT: "No answers, evidence or agents until it stops.",
    Purpose.INTERVIEWER_ASSIST: "Follow-ups only, never answers.",
}


@dataclass
class SessionControl:
    """Changes the session on behalf of a turn."""

    _sessions: Sessions
    _lenses: Lenses
    _cards: CardArchive
    _registry: Registry

    def start(self, turn: Turn, policy: Policy, *, consented: bool = True, microphone: bool = True) -> Session:
        """The device that starts or resumes a session lends its microphone, unless it says otherwise."""
        turn.authorize(Action.CONTROL)
        if turn.spoken and not turn.in_force.standing:
            raise Refusal(f'a {turn.in_force.purpose.words} session is running: say "stop meeting" first')
        self._lenses.set_meeting_device(turn.caller.id if microphone else None)
        return self._announce(turn, self._sessions.start(policy, consented=consented))

    def resume(self, turn: Turn, *, microphone: bool = True) -> Session:
        turn.authorize(Action.CONTROL)
        if microphone:
            self._lenses.set_meeting_device(turn.caller.id)
        return self._announce(turn, self._sessions.resume(turn.caller))

    def pause(self, turn: Turn, reason: str = "asked") -> Session:
        return self._announce(turn, self._sessions.pause(reason))

    def stop(self, turn: Turn) -> Session:
        turn.authorize(Action.CONTROL)
        return self._announce(turn, self._sessions.stop())

    def set_consent(self, turn: Turn, changes: Mapping[str, bool]) -> Session:
        turn.authorize(Action.CONTROL)
        return self._announce(turn, self._sessions.set_consent(changes))

    def delete(self, session_id: str) -> None:
        if self._sessions.find(session_id).id == self._sessions.current.id:
            raise Refusal("that session is still running: stop it first")
        self._sessions.delete(session_id, lambda: self._cards.erase_session(session_id))

    def _announce(self, turn: Turn, session: Session) -> Session:
        consented = session.consent.microphone and session.consent.transcription
        state = {
            Phase.LISTENING: f"listening. {WHILE_LISTENING.get(session.purpose, '')}",
            Phase.PAUSED: "paused. Tap to resume." if consented else "paused: consent was withdrawn.",
            Phase.ARMED: "ready. Tap to listen." if consented else "waiting for consent. Nothing is being recorded.",
            Phase.IDLE: "started. It never listens.",
            Phase.STOPPED: "stopped.",
        }[session.phase]
        # The card goes under the session that is now in force, whichever one its turn began in.
        turn.within(None).show(wording.notice(f"{session.purpose.words} {state}"))
        for feature in self._registry.features:
            feature.session_announced(turn.unasked())
        return session
