"""Practice: the bridge asks a prep pack's questions, listens, and shows which points each answer touched."""

import threading
from collections import deque

from rapidfuzz import fuzz

from bridge.evidence.packs import Openings, Oracle, PrepPack
from bridge.features.meeting.briefing import Briefing
from bridge.features.meeting.speakers import Said, on_microphone
from bridge.hud import Kind, wording
from bridge.sessions import Action, Event, Phase, Purpose, Refusal, Session
from bridge.turns import Turn
from sanitize import plain

SPOKEN_WORD_S = 0.5
OWN_VOICE_LAG_S = 10.0
"""How long after the console falls silent its words may still come back from the speech model."""
OWN_VOICE_LIKENESS = 78
"""Out of 100. Sound from a loudspeaker is transcribed a little worse than a voice."""
ANSWER_TURNS = 20
"""A point's trigger words count together while they are within this many turns: over a minute of talk."""


class Rehearsal:
    """Keeps the rehearsal's place in its pack, and has the console say each question."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._lock = threading.RLock()
        self._asked = 0
        self._question: Oracle | None = None
        self._answer: deque[str] = deque(maxlen=ANSWER_TURNS)
        self._touched: list[str] = []
        self._speaking_until = float("-inf")

    def begin(self, turn: Turn) -> None:
        """Ask the first question, once a rehearsal listens and has its pack."""
        session = turn.in_force
        ready = session.purpose is Purpose.REHEARSAL and session.phase is Phase.LISTENING
        if ready and self._briefing.prep(turn) and not self._asked:
            self.next_question(turn.unasked())

    def tap(self, turn: Turn) -> None:
        if self._interrupt(turn):
            turn.remark(wording.notice("go ahead"))
        else:
            self.next_question(turn)

    def next_question(self, turn: Turn) -> None:
        prep = self._briefing.prep(turn)
        if turn.in_force.purpose is not Purpose.REHEARSAL or prep is None:
            raise Refusal('practice needs a prep pack and a rehearsal: load one, then say "start rehearsal"')
        with self._lock:
            self._question = next(iter(prep.question_oracles[self._asked :]), None)
            self._answer.clear()
            self._touched = []
            self._asked += 1
            if self._question is None:
                turn.hud.adjust(say="")
                self._show(turn, Kind.NOTICE, 'That was the last question. Say "stop meeting" to end.', prep)
                return
            text = self._question.canonical_question
            turn.record(Event.AGENT_TEXT, text=text, expected=self._question.question_id)
            self._show(turn, Kind.OPENING, text, prep)
            if turn.allows(Action.VOICE):
                self._speaking_until = turn.clock.now() + 1 + SPOKEN_WORD_S * len(text.split())
                turn.hud.adjust(say=plain(text))

    def without_own_voice(self, turn: Turn, text: str) -> str:
        """Take the question, as the microphone heard the console say it, out of a turn."""
        question = self._question
        if question is None or turn.clock.now() > self._speaking_until + OWN_VOICE_LAG_S:
            return text
        match = fuzz.partial_ratio_alignment(question.canonical_question.lower(), text.lower())
        if match and match.score >= OWN_VOICE_LIKENESS:
            before, after = text[: match.dest_start], text[match.dest_end :]
            # The match can end inside a word, and what is left of that word is not the wearer's either.
            text = f"{before.rpartition(' ')[0]} {after.partition(' ')[2]}".strip()
        if text:
            self._interrupt(turn)
        return text

    def hear(self, turn: Turn, said: Said) -> None:
        with self._lock:
            question, prep = self._question, self._briefing.prep(turn)
            if question is None or prep is None or not on_microphone(said):
                return
            self._answer.append(said.text)
            touched = self._touched
            touched += [title for title in _points_in(prep, " ".join(self._answer)) if title not in touched]
            missed = [title for title in _points_in(prep, question.canonical_question) if title not in touched]
            lines = [f"Touched: {'; '.join(touched)}." if touched else "No briefing point touched yet."]
            lines += [f"Not yet: {'; '.join(missed)}."] if missed else []
            self._show(turn.unasked(), Kind.STATUS, "\n".join([*lines, "Tap for the next question."]), prep)

    def _interrupt(self, turn: Turn) -> bool:
        speaking = turn.clock.now() < self._speaking_until
        if speaking:
            self._speaking_until = turn.clock.now()
            turn.hud.adjust(say="")
            turn.record_for_session(Event.INTERRUPTION)
        return speaking

    def _show(self, turn: Turn, kind: Kind, text: str, prep: PrepPack) -> None:
        sender = f"practice {min(self._asked, len(prep.question_oracles))}/{len(prep.question_oracles)}"
        turn.show(wording.card(kind, plain(text), sender=sender, needs=Action.BRIEF))

    def session_changed(self, turn: Turn, before: Session, after: Session) -> None:
        with self._lock:
            turn.hud.adjust(say="")
            if before.id != after.id:
                self._asked, self._question, self._speaking_until = 0, None, float("-inf")


def _points_in(prep: PrepPack, text: str) -> list[str]:
    return [opening.point.title for opening in Openings(prep.briefing_pack).hear("", text, 0)]
