"""Sessions that listen: the transcript, briefing, rehearsal, rubric and record. What they hear is never a command."""

from collections.abc import Mapping
from typing import Any

from bridge.evidence.rubric import Rubric
from bridge.features.between import LastStatement, PriorFor
from bridge.features.kit import Kit
from bridge.features.meeting import commands as said
from bridge.features.meeting.briefing import Briefing
from bridge.features.meeting.capture import Capture
from bridge.features.meeting.conversation import Conversation
from bridge.features.meeting.coverage import Coverage
from bridge.features.meeting.offers import Offers
from bridge.features.meeting.recall import recall
from bridge.features.meeting.rehearsal import Rehearsal
from bridge.features.meeting.retention import Retention
from bridge.features.meeting.review import Review
from bridge.sessions import Phase, Policy, Purpose, Session
from bridge.turns import Feature, Turn, on
from bridge.turns.controls import SessionTap


class MeetingFeature(Feature):
    phrases = said.PHRASES

    def __init__(self, kit: Kit) -> None:
        self._control = control = kit.session_control
        keep_days = kit.settings.sessions.keep_days
        self._briefing = briefing = Briefing(kit.library, kit.database)
        self._rehearsal = rehearsal = Rehearsal(briefing)
        self._coverage = coverage = Coverage(kit.database)
        offers = [Offers(kit.library).hear] if kit.settings.actions.offer else []
        listeners = [briefing.hear, rehearsal.hear, coverage.hear, *offers]
        self.conversation = conversation = Conversation(rehearsal.without_own_voice, listeners)
        self.capture = Capture(kit.speech, kit.library, conversation, control)
        self.review = Review(keep_days, kit.traces, coverage, kit.journal, kit.cards)
        self.retention = Retention(keep_days, control, kit.database, kit.journal, kit.cards, kit.traces)

        self.handlers = (
            on(said.Start, lambda turn, start: control.start(turn, Policy.freeze(start.purpose))),
            on(said.Pause, lambda turn, _: control.pause(turn)),
            on(said.Resume, lambda turn, _: control.resume(turn)),
            on(said.Stop, lambda turn, _: control.stop(turn)),
            on(said.NextQuestion, lambda turn, _: rehearsal.next_question(turn)),
            on(said.ShowCoverage, lambda turn, _: coverage.show(turn)),
            on(said.Recall, lambda turn, asked: recall(turn, asked.topic, kit.journal, conversation)),
            on(SessionTap, self._tap),
            on(LastStatement, lambda turn, _: conversation.last_statement()),
            on(PriorFor, briefing.prior_for),
        )
        self.menu = {
            "meeting": said.Start(Purpose.MEETING),
            "pause": said.Pause(),
            "resume": said.Resume(),
            "stop": said.Stop(),
        }
        self.sweeps = [self.capture.sweep]

    def load_pack(self, turn: Turn, document: Mapping[str, Any]) -> dict[str, Any]:
        loaded = self._briefing.load(turn, document)
        self._rehearsal.begin(turn)
        return loaded

    def load_rubric(self, turn: Turn, rubric: Rubric) -> None:
        self._coverage.load(turn, rubric, self.conversation.recent())

    def start(self, turn: Turn) -> None:
        self.conversation.reset(turn.in_force)
        turn.clock.after(0, self.retention.sweep)
        turn.clock.every(3600, self.retention.sweep)

    def close_microphones(self, before: Session, after: Session) -> None:
        if before.id != after.id or after.phase is not Phase.LISTENING:
            self.capture.close()

    def session_changed(self, turn: Turn, before: Session, after: Session) -> None:
        # First, since it must forget what was said even if a later one fails.
        self.conversation.session_changed(before, after)
        for part in (self._briefing, self._rehearsal, self._coverage):
            part.session_changed(turn, before, after)

    def session_announced(self, turn: Turn) -> None:
        self._rehearsal.begin(turn)

    def close(self) -> None:
        self.capture.close()
        self.conversation.close()

    def _tap(self, turn: Turn, tap: SessionTap) -> None:
        if tap.phase is not Phase.LISTENING:
            self._control.resume(turn)
        elif turn.in_force.purpose is Purpose.REHEARSAL:
            self._rehearsal.tap(turn)
        elif turn.in_force.purpose is Purpose.INTERVIEWER_ASSIST:
            self._coverage.suggest_next(turn)
        else:
            self.conversation.answer_latest(turn)
