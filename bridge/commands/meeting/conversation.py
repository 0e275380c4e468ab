"""A session's turns: recorded, cleared of echo, and watched for questions and openings."""

import re
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

from bridge.commands.meeting.briefing import Briefing
from bridge.commands.meeting.speakers import WEARER, Said, Slots, Stability, on_microphone, twin_of
from bridge.commands.turns import Refusal, Turns
from bridge.commands.verbs.searching import Inquiry, Searching
from bridge.evidence.detection.questions import Question, QuestionTracker, is_question
from bridge.evidence.detection.spoken import topic_words
from bridge.hud import wording
from bridge.hud.display import Display
from bridge.sessions.authority import BRIDGE, Action, Caller, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Phase, Session, new_id
from sanitize import redact, redact_labelled, strip_escapes

Asked = tuple[Question, Inquiry]

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

CONTEXT_TURNS = 3
"""A question, a "hang on" or two, and then the secret."""
TURNS_IN_MEMORY = 400
"""The last quarter of an hour or so, for echo and corrections. The journal holds the rest."""


class Conversation:
    def __init__(
        self,
        searching: Searching,
        briefing: Briefing,
        without_own_voice: Callable[[str], str],
        sessions: Sessions,
        turns: Turns,
        display: Display,
    ) -> None:
        self._searching = searching
        self._briefing = briefing
        self._without_own_voice = without_own_voice
        self._sessions = sessions
        self._turns = turns
        self._display = display
        self._lock = threading.RLock()
        self._worker = ThreadPoolExecutor(1, "conversation")
        self._following = threading.Lock()
        self._to_follow: deque[tuple[str, Said, Asked | None]] = deque()
        """Each turn with its session's id, and what it asked."""
        self._closed = False
        self._listeners: list[Callable[[Said], None]] = []
        self._reset(sessions.current)
        sessions.subscribe(self._session_changed)

    def subscribe(self, listener: Callable[[Said], None]) -> None:
        """Have `listener` called, in order, with each final turn that is no echo."""
        self._listeners.append(listener)

    def hear(
        self,
        caller: Caller,
        speaker: str,
        kind: Stability,
        text: str,
        *,
        turn_id: str | None = None,
        end_s: float = 0.0,
        settle: bool = False,
    ) -> Said:
        """Take one version of a turn. With `settle`, return only once it has had its cards."""
        with self._lock:
            self._sessions.authorize(caller, Action.HEAR)
            slot = self._slots.of(speaker)
            turn_id = self._identify(slot, kind, turn_id)
            if end_s > self._now_s():
                self._skip(end_s - self._now_s())
            words = self._without_own_voice(self._masked(turn_id, text)).strip()
            said = Said(turn_id, kind, words, self._corrected.get(turn_id, slot), self._now_s())
            self._in_progress.pop(slot, None)
            if words and kind is Stability.INTERIM:
                self._record(said)
                self._in_progress[slot] = said
            elif words:
                self._take(said)
            elif kind is Stability.FINAL:
                # The speech layer takes a turn back by ending it with no words.
                self._recent.pop(turn_id, None)
        if settle:
            self.settle()
        elif self._to_follow:
            self._worker.submit(self.settle)
        return said

    def settle(self) -> None:
        """Give every turn heard so far its cards, in order, on the calling thread."""
        with self._following:
            while self._to_follow and not self._closed:
                self._follow(*self._to_follow.popleft())

    def recent(self, *, interim: bool = False) -> list[Said]:
        """Oldest first."""
        with self._lock:
            return list((self._recent | {said.id: said for said in self._in_progress.values() if interim}).values())

    def last_statement(self) -> str | None:
        """What "that" means in "remember that": the last turn that stated something."""
        said = (each.text for each in reversed(self.recent()))
        return next((text for text in said if len(topic_words(text)) > 1 and not is_question(text)), None)

    def answer_latest(self, turn: Turn) -> None:
        self._sessions.authorize(turn.caller, Action.SEARCH)
        with self._lock:
            question = self._tracker.latest(self._now_s())
        if question:
            self._searching.ask(turn, question.text, question_id=question.id, heard_in=list(question.turn_ids))
        else:
            self._display.publish(wording.notice(turn, "no question was heard. Hold to ask one yourself."))

    def reassign(self, turn_id: str, speaker: str) -> Said:
        """Correct who said a turn. A question that turns out to be the wearer's own loses its card."""
        with self._lock:
            if turn_id not in self._recent:
                raise Refusal("no such turn among this session's recent ones")
            slot = self._corrected[turn_id] = self._slots.corrected(speaker)
            said = self._recent[turn_id] = replace(self._recent[turn_id], slot=slot)
            self._sessions.record(Event.SPEAKER_CORRECTED, said=turn_id, slot=slot)
        if slot == WEARER:
            self._display.withdraw(_topic(turn_id))
        return said

    def close(self) -> None:
        self._closed = True
        self._worker.shutdown(cancel_futures=True)

    def _masked(self, turn_id: str, text: str) -> str:
        """With the turns before it, one of which may ask for the password."""
        earlier = (said.text for said in reversed(self._recent.values()) if said.id != turn_id)
        before = list(islice(earlier, CONTEXT_TURNS))[::-1]
        masked = redact_labelled("\n".join([*before, strip_escapes(text)])).split("\n", len(before))[-1]
        return redact(_CONTROLS.sub(" ", masked))

    def _identify(self, slot: str, kind: Stability, turn_id: str | None) -> str:
        """A turn that comes with no id goes on from its speaker's unfinished one."""
        turn_id = turn_id or self._unfinished.get(slot) or new_id("said")
        if kind is not Stability.FINAL:
            self._unfinished[slot] = turn_id
        elif self._unfinished.get(slot) == turn_id:
            del self._unfinished[slot]
        return turn_id

    def _skip(self, seconds: float) -> None:
        """A replayed transcript runs ahead of the clock. The lens ages with it, or cards that wait would never come."""
        self._skipped_s += seconds
        self._display.age(seconds)

    def _take(self, said: Said) -> None:
        twin = twin_of(said, islice(reversed(self._recent.values()), 8))
        if twin and on_microphone(said):
            self._recent.pop(said.id, None)
            self._sessions.record(Event.SPEAKER_CORRECTED, said=said.id, echo_of=twin.id)
            return
        if twin:
            del self._recent[twin.id]
            self._sessions.record(Event.SPEAKER_CORRECTED, said=twin.id, echo_of=said.id)
            self._first_heard_as[said.id] = twin.id
        self._record(said)
        self._recent[said.id] = said
        if len(self._recent) > TURNS_IN_MEMORY:
            self._first_heard_as.pop(self._recent.popitem(last=False)[0], None)
        self._to_follow.append((self._sessions.current.id, said, self._asked_in(said)))

    def _asked_in(self, said: Said) -> Asked | None:
        if said.slot == WEARER:
            return None
        question = self._tracker.hear(self._first_heard_as.get(said.id, said.id), said.slot, said.text, said.at_s)
        if not (question and self._sessions.allows(Action.ANSWER)):
            return None
        ids = {"question_id": question.id, "revision": question.revision, "heard_in": list(question.turn_ids)}
        return question, self._searching.begin(self._sessions.turn(BRIDGE), question.text, overheard=True, **ids)

    def _follow(self, session_id: str, said: Said, asked: Asked | None) -> None:
        with self._turns.guard(Turn(BRIDGE)):
            if asked:
                self._answer(*asked)
            # A search takes time, and one meeting's words must not be followed up in the next.
            session = self._sessions.current
            if said.kind is Stability.FINAL and session.id == session_id and session.phase is Phase.LISTENING:
                self._briefing.hear(said.id, said.text, said.at_s)
                for listener in self._listeners:
                    listener(said)

    def _answer(self, question: Question, inquiry: Inquiry) -> None:
        finding = self._searching.find(inquiry) if self._tracker.is_current(question) else None
        with self._lock:
            if finding is None or not self._tracker.is_current(question):
                self._searching.drop(inquiry)
                return
            card = self._searching.conclude(inquiry, finding)
            if finding.passages:
                self._searching.show(inquiry, finding, card.but(topic=card.topic or _topic(question.id)))
            else:
                self._display.withdraw(_topic(question.id))

    def _record(self, said: Said) -> None:
        event = Event.TRANSCRIPT_FINAL if said.kind is Stability.FINAL else Event.TRANSCRIPT_DELTA
        self._sessions.record(
            event, text=said.text, said=said.id, kind=said.kind, slot=said.slot, at_s=round(said.at_s, 2)
        )

    def _now_s(self) -> float:
        return time.monotonic() - self._began + self._skipped_s

    def _reset(self, session: Session) -> None:
        self._began = time.monotonic()
        self._skipped_s = max(0.0, time.time() - session.started_at)
        self._slots = Slots(session.policy.actor_role)
        self._tracker = QuestionTracker()
        self._recent: OrderedDict[str, Said] = OrderedDict()
        self._unfinished: dict[str, str] = {}
        self._in_progress: dict[str, Said] = {}
        self._corrected: dict[str, str] = {}
        self._first_heard_as: dict[str, str] = {}

    def _session_changed(self, before: Session, after: Session) -> None:
        with self._lock:
            if before.id != after.id or (before.retains and not after.retains):
                self._reset(after)
                self._searching.forget_traces()
            elif after.phase is not Phase.LISTENING:
                # Whatever is still being looked up was asked before the pause, and is dropped.
                self._tracker = QuestionTracker()
                self._in_progress.clear()


def _topic(question_id: str) -> str:
    return f"question:{question_id}"
