"""The loaded rubric: what a session has covered, and follow-ups for what it has not."""

from collections.abc import Sequence
from typing import Any

from bridge.evidence.detection.questions import is_question
from bridge.evidence.rubric import Criterion, Rubric
from bridge.features.meeting.speakers import WEARER, Said, on_microphone
from bridge.hud import Arrival, Kind, wording
from bridge.sessions import Action, Database, Event, Refusal, Role, Session, Shelf
from bridge.turns import Turn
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
    """Notes which criteria the talk has touched, and suggests a question for one that it has not."""

    def __init__(self, database: Database) -> None:
        self._stored = Shelf(database, "rubric", Rubric)
        self._quotes: dict[str, str] = {}
        self._suggested: list[str] = []
        self._suggested_at_s = float("-inf")

    @property
    def rubric(self) -> Rubric | None:
        """It stays loaded until another replaces it, since one rubric serves many interviews."""
        return self._stored.get("loaded")

    def load(self, turn: Turn, rubric: Rubric, heard: Sequence[Said]) -> None:
        turn.authorize(Action.BRIEF)
        self._stored.put("loaded", Rubric.model_validate(redact_json(rubric.model_dump(mode="json"))))
        self._reset(turn)
        self._note(turn, heard)

    def hear(self, turn: Turn, said: Said) -> None:
        self._note(turn, [said])
        if not turn.allows(Action.SUGGEST) or said.at_s - self._suggested_at_s < REST_S:
            return
        answered = _is_assessed(Role.INTERVIEWER, said) and len(said.text.split()) >= LEAST_ANSWER_WORDS
        fresh = [criterion for criterion in self._uncovered() if criterion.id not in self._suggested]
        if fresh and answered and not is_question(said.text):
            self._suggested_at_s = said.at_s
            self._suggest(turn.unasked(), fresh[0], Arrival.PROMPT)

    def suggest_next(self, turn: Turn) -> None:
        """Suggest the uncovered criterion that has waited longest."""
        turn.authorize(Action.SUGGEST)
        order = {criterion_id: index for index, criterion_id in enumerate(self._suggested)}
        if uncovered := self._uncovered():
            self._suggest(turn, min(uncovered, key=lambda each: order.get(each.id, -1)), Arrival.DIRECT)
        else:
            self.show(turn)

    def show(self, turn: Turn) -> None:
        turn.authorize(Action.BRIEF)
        if self.rubric is None:
            raise Refusal("no rubric is loaded: `g2hud rubric FILE` loads one")
        open_titles = ", ".join(criterion.title for criterion in self._uncovered())
        pages = [plain(f"Not covered yet: {open_titles}." if open_titles else "Every criterion has come up.")]
        pages += [
            clip(plain(f'{criterion.title}: "{self._quotes[criterion.id]}"'), 300)
            for criterion in self.rubric.criteria
            if criterion.id in self._quotes
        ]
        turn.show(wording.card(Kind.STATUS, pages, sender="rubric", needs=Action.BRIEF))

    def _note(self, turn: Turn, heard: Sequence[Said]) -> None:
        for covered in coverage_of(self.rubric, turn.in_force, heard) if self.rubric else ():
            if covered["support"]:
                self._quotes.setdefault(covered["id"], covered["support"][0]["quote"])
                turn.hud.withdraw(f"follow-up:{covered['id']}")

    def _uncovered(self) -> list[Criterion]:
        return [each for each in (self.rubric.criteria if self.rubric else ()) if each.id not in self._quotes]

    def _suggest(self, turn: Turn, criterion: Criterion, arrival: Arrival) -> None:
        self._suggested = [*(each for each in self._suggested if each != criterion.id), criterion.id]
        question = criterion.follow_up or f"Can you give me an example of {criterion.title.lower()}?"
        text = plain(f"Ask: {question}\nNot covered: {criterion.title}.")
        card = wording.card(Kind.OPENING, text, sender="follow-up", needs=Action.SUGGEST, arrival=arrival)
        turn.show(card.but(topic=f"follow-up:{criterion.id}"))

    def _reset(self, turn: Turn) -> None:
        self._quotes, self._suggested, self._suggested_at_s = {}, [], float("-inf")
        if self.rubric and not turn.in_force.standing:
            turn.record_for_session(Event.RUBRIC_LOADED, document=self.rubric.model_dump(mode="json"))

    def session_changed(self, turn: Turn, before: Session, after: Session) -> None:
        if after.forgets(before):
            self._reset(turn)


def _is_assessed(role: Role, said: Said) -> bool:
    if role is Role.CANDIDATE:
        return on_microphone(said)
    return role is not Role.INTERVIEWER or said.slot != WEARER
