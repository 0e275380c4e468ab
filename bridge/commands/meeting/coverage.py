"""The loaded rubric: what a session has covered, and follow-ups for what it has not."""

from collections.abc import Sequence
from typing import Any

from bridge.commands.meeting.speakers import WEARER, Said, on_microphone
from bridge.commands.turns import Refusal
from bridge.evidence.detection.questions import is_question
from bridge.evidence.rubric import Criterion, Rubric
from bridge.hud import wording
from bridge.hud.card import Arrival, Kind
from bridge.hud.display import Display
from bridge.sessions.authority import BRIDGE, Action, Caller, Turn
from bridge.sessions.database import Database
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Role, Session
from bridge.sessions.shelf import Shelf
from sanitize import clip, plain, redact_json

REST_S = 45
"""Time to ask a follow-up and hear the start of its answer."""
LEAST_ANSWER_WORDS = 5


def coverage_of(rubric: Rubric, session: Session, turns: Sequence[Said]) -> list[dict[str, Any]]:
    """Only the words of the person being assessed count."""
    role = session.policy.actor_role
    assessed = {said.id: said.text for said in turns if _is_assessed(role, said)}
    return [
        {"id": criterion.id, "title": criterion.title, "support": [{"said": at, "quote": quote} for at, quote in found]}
        for criterion, found in zip(rubric.criteria, rubric.support(assessed), strict=True)
    ]


class Coverage:
    def __init__(self, sessions: Sessions, database: Database, display: Display) -> None:
        self._sessions = sessions
        self._display = display
        self._stored = Shelf(database, "rubric", Rubric)
        self._quotes: dict[str, str] = {}
        self._suggested: list[str] = []
        self._suggested_at_s = float("-inf")
        sessions.subscribe(self._session_changed)

    @property
    def rubric(self) -> Rubric | None:
        """It stays loaded until another replaces it, since one rubric serves many interviews."""
        return self._stored.get("loaded")

    def load(self, caller: Caller, rubric: Rubric, heard: Sequence[Said]) -> None:
        self._sessions.authorize(caller, Action.BRIEF)
        self._stored.put("loaded", Rubric.model_validate(redact_json(rubric.model_dump(mode="json"))))
        self._reset()
        self._note(heard)

    def hear(self, said: Said) -> None:
        self._note([said])
        if not self._sessions.allows(Action.SUGGEST) or said.at_s - self._suggested_at_s < REST_S:
            return
        answered = _is_assessed(Role.INTERVIEWER, said) and len(said.text.split()) >= LEAST_ANSWER_WORDS
        fresh = [criterion for criterion in self._uncovered() if criterion.id not in self._suggested]
        if fresh and answered and not is_question(said.text):
            self._suggested_at_s = said.at_s
            self._suggest(Turn(BRIDGE), fresh[0], Arrival.PROMPT)

    def suggest_next(self, turn: Turn) -> None:
        """The uncovered criterion that was suggested longest ago."""
        self._sessions.authorize(turn.caller, Action.SUGGEST)
        order = {criterion_id: index for index, criterion_id in enumerate(self._suggested)}
        if uncovered := self._uncovered():
            self._suggest(turn, min(uncovered, key=lambda each: order.get(each.id, -1)), Arrival.DIRECT)
        else:
            self.show(turn)

    def show(self, turn: Turn) -> None:
        self._sessions.authorize(turn.caller, Action.BRIEF)
        if self.rubric is None:
            raise Refusal("no rubric is loaded: `g2hud rubric FILE` loads one")
        open_titles = ", ".join(criterion.title for criterion in self._uncovered())
        pages = [plain(f"Not covered yet: {open_titles}." if open_titles else "Every criterion has come up.")]
        pages += [
            clip(plain(f'{criterion.title}: "{self._quotes[criterion.id]}"'), 300)
            for criterion in self.rubric.criteria
            if criterion.id in self._quotes
        ]
        self._display.publish(wording.card(turn, Kind.STATUS, pages, sender="rubric", needs=Action.BRIEF))

    def _note(self, turns: Sequence[Said]) -> None:
        for covered in coverage_of(self.rubric, self._sessions.current, turns) if self.rubric else ():
            if covered["support"]:
                self._quotes.setdefault(covered["id"], covered["support"][0]["quote"])
                self._display.withdraw(f"follow-up:{covered['id']}")

    def _uncovered(self) -> list[Criterion]:
        return [each for each in (self.rubric.criteria if self.rubric else ()) if each.id not in self._quotes]

    def _suggest(self, turn: Turn, criterion: Criterion, arrival: Arrival) -> None:
        self._suggested = [*(each for each in self._suggested if each != criterion.id), criterion.id]
        question = criterion.follow_up or f"Can you give me an example of {criterion.title.lower()}?"
        text = plain(f"Ask: {question}\nNot covered: {criterion.title}.")
        card = wording.card(turn, Kind.OPENING, text, sender="follow-up", needs=Action.SUGGEST, arrival=arrival)
        self._display.publish(card.but(topic=f"follow-up:{criterion.id}"))

    def _reset(self) -> None:
        self._quotes, self._suggested, self._suggested_at_s = {}, [], float("-inf")
        if self.rubric and not self._sessions.current.standing:
            self._sessions.record(Event.RUBRIC_LOADED, document=self.rubric.model_dump(mode="json"))

    def _session_changed(self, before: Session, after: Session) -> None:
        if before.id != after.id or (before.retains and not after.retains):
            self._reset()


def _is_assessed(role: Role, said: Said) -> bool:
    if role is Role.CANDIDATE:
        return on_microphone(said)
    return role is not Role.INTERVIEWER or said.slot != WEARER
