"""Starting, pausing, resuming and stopping a session, and the card that says so."""

from dataclasses import replace

from bridge.commands.meeting.rehearsal import Rehearsal
from bridge.commands.turns import Refusal
from bridge.hud import wording
from bridge.hud.display import Display
from bridge.hud.lenses import Lenses
from bridge.hud.store import CardStore
from bridge.sessions.authority import Action, Turn
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Phase, Policy, Purpose, Session

WHILE_LISTENING = {
    Purpose.MEETING: "Tap to answer what was just asked.",
    Purpose.REHEARSAL: "Practice only. Its questions come from a prep pack.",
    Purpose.FORMAL_ASSESSMENT: "No answers, evidence or agents until it stops.",
    Purpose.INTERVIEWER_ASSIST: "Follow-ups only, never answers.",
}


class Meetings:
    def __init__(
        self, sessions: Sessions, rehearsal: Rehearsal, store: CardStore, display: Display, lenses: Lenses
    ) -> None:
        self._rehearsal = rehearsal
        self._store = store
        self._sessions = sessions
        self._display = display
        self._lenses = lenses
        sessions.subscribe(self._session_changed)

    def start(self, turn: Turn, policy: Policy, *, consented: bool = True, microphone: bool = True) -> Session:
        """The device that starts or resumes a session lends its microphone, unless it says otherwise."""
        self._sessions.authorize(turn.caller, Action.CONTROL)
        if turn.spoken and not (running := self._sessions.current).standing:
            raise Refusal(f'a {running.purpose.words} session is running: say "stop meeting" first')
        self._lenses.meeting_device = turn.caller.id if microphone else None
        return self.announce(turn, self._sessions.start(policy, consented=consented))

    def resume(self, turn: Turn, *, microphone: bool = True) -> Session:
        self._sessions.authorize(turn.caller, Action.CONTROL)
        if microphone:
            self._lenses.meeting_device = turn.caller.id
        return self.announce(turn, self._sessions.resume(turn.caller))

    def pause(self, turn: Turn, reason: str = "asked") -> Session:
        return self.announce(turn, self._sessions.pause(reason))

    def stop(self, turn: Turn) -> Session:
        self._sessions.authorize(turn.caller, Action.CONTROL)
        return self.announce(turn, self._sessions.stop())

    def announce(self, turn: Turn, session: Session) -> Session:
        consented = session.consent.microphone and session.consent.transcription
        state = {
            Phase.LISTENING: f"listening. {WHILE_LISTENING.get(session.purpose, '')}",
            Phase.PAUSED: "paused. Tap to resume." if consented else "paused: consent was withdrawn.",
            Phase.ARMED: "ready. Tap to listen." if consented else "waiting for consent. Nothing is being recorded.",
            Phase.IDLE: "started. It never listens.",
            Phase.STOPPED: "stopped.",
        }[session.phase]
        # The card tells of the session that is now in force, whichever one its turn began in.
        self._display.publish(wording.notice(replace(turn, session=None), f"{session.purpose.words} {state}"))
        self._rehearsal.begin()
        return session

    def _session_changed(self, before: Session, after: Session) -> None:
        ended_unretained = before.id != after.id and not before.retains
        if ended_unretained or (before.id == after.id and before.retains and not after.retains):
            self._display.erase(lambda: self._store.erase(before.id))
        self._display.drop_waiting(lambda card: card.needs in (Action.ANSWER, Action.PROMPT, Action.SUGGEST))
        self._display.advance()
