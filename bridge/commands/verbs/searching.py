"""A question about the wearer's own files: search, keep the trace, and show a verified quote."""

import time
from dataclasses import dataclass
from typing import Any

from bridge.commands.decisions import Proposer
from bridge.commands.meeting.briefing import Briefing
from bridge.commands.traces import Traces
from bridge.commands.turns import Refusal, Turns
from bridge.commands.verbs.phrasing import Phrasing
from bridge.evidence.library import Library
from bridge.evidence.model import Finding, Status, Trace
from bridge.evidence.verify import still_holds
from bridge.evidence.wording import evidence_pages
from bridge.hud import wording
from bridge.hud.card import Arrival, Card, Kind, Posted, Rank, Source
from bridge.hud.display import Display
from bridge.sessions.authority import Action, Scope, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import new_id
from sanitize import clip, plain

JUST_ASKED_S = 180
"""How long "that" still means the last question."""


class UnknownTrace(Refusal):
    pass


@dataclass(frozen=True)
class Inquiry:
    """One search, from the moment that its question was recorded."""

    trace_id: str
    turn: Turn
    question: str
    overheard: bool


class Searching:
    def __init__(
        self,
        library: Library,
        traces: Traces,
        briefing: Briefing,
        phrasing: Phrasing,
        proposer: Proposer,
        sessions: Sessions,
        turns: Turns,
        display: Display,
    ) -> None:
        self._library = library
        self._briefing = briefing
        self._phrasing = phrasing
        self._proposer = proposer
        self._last_question = ("", 0.0)
        self._sessions = sessions
        self._turns = turns
        self._display = display
        self._traces = traces

    @property
    def has_files(self) -> bool:
        return self._library.status is not Status.OFF

    @property
    def last_trace(self) -> str | None:
        return self._traces.latest_id()

    def ask(self, turn: Turn, question: str, project: str | None = None, **ids: object) -> None:
        """The wearer asked, so there is always a card."""
        inquiry = self.begin(turn, question, overheard=False, **ids)
        self._turns.aside(turn, lambda: self._answer(inquiry, project), hold_alerts=True)

    def search_now(self, turn: Turn, question: str, project: str | None = None) -> Posted:
        return self._answer(self.begin(turn, question), project)

    def try_answering(self, turn: Turn, question: str) -> bool:
        """For words that may be meant for an agent instead: answer only on strong evidence."""
        if not self._sessions.allows(Action.SEARCH, turn.caller):
            return False
        inquiry = self.begin(turn, question)
        finding = self.find(inquiry, strict=True)
        card = self.conclude(inquiry, finding)
        if finding.passages:
            self.show(inquiry, finding, card)
        return bool(finding.passages)

    def begin(self, turn: Turn, question: str, *, overheard: bool = False, **ids: object) -> Inquiry:
        self._sessions.authorize(turn.caller, Action.ANSWER if overheard else Action.SEARCH)
        inquiry = Inquiry(new_id("trace"), turn, question, overheard)
        self._record(inquiry, Event.TRACE_STARTED, text=question, overheard=overheard, **ids)
        if Scope.COMMAND in turn.caller.scopes:
            self.note_question(question)
        return inquiry

    def note_question(self, question: str) -> None:
        self._last_question = question, time.monotonic()

    def just_asked(self) -> str:
        """This session's latest question, the wearer's or an overheard one. Empty if it is old."""
        question, at = self._last_question
        return question if time.monotonic() - at < JUST_ASKED_S else ""

    def find(self, inquiry: Inquiry, project: str | None = None, *, strict: bool = False) -> Finding:
        prior = self._briefing.prior_for(inquiry.question)
        return self._library.search(
            inquiry.question, overheard=inquiry.overheard or strict, project=project, prior=prior
        )

    def conclude(self, inquiry: Inquiry, finding: Finding) -> Card:
        """Record how the search ended, and word it."""
        outcome = "ambiguous" if finding.ambiguous else "supported" if finding.passages else "insufficient"
        self._traces.keep(inquiry.trace_id, finding.trace)
        self._record(inquiry, Event.TRACE_FINAL, document=finding.trace.model_dump(mode="json"), outcome=outcome)
        fields: dict[str, Any] = {
            "trace": inquiry.trace_id,
            "needs": Action.ANSWER if inquiry.overheard else Action.SEARCH,
            "arrival": Arrival.PROMPT if inquiry.overheard else Arrival.DIRECT,
            "rank": Rank.FINISHED,
        }
        if finding.ambiguous:
            names = list(finding.ambiguous)
            card = self._proposer.which(
                inquiry.turn,
                f"Which do you mean: {' or '.join(names)}?",
                names,
                lambda turn, index: self.ask(turn, inquiry.question, names[index]),
                unasked=inquiry.overheard,
            )
            return card.but(kind=Kind.INSUFFICIENT, **fields)
        if not finding.passages:
            return wording.card(inquiry.turn, Kind.INSUFFICIENT, self._why_nothing(inquiry.question), **fields)
        sources = tuple(Source(str(each.path), each.line_start, each.line_end) for each in finding.passages)
        return wording.card(inquiry.turn, Kind.EVIDENCE, evidence_pages(finding.passages), sources=sources, **fields)

    def show(self, inquiry: Inquiry, finding: Finding, card: Card) -> Posted:
        return self._phrasing.show_answer(inquiry.turn, card, inquiry.question, finding.passages)

    def drop(self, inquiry: Inquiry) -> None:
        self._record(inquiry, Event.TRACE_FINAL, outcome="superseded")

    def trace(self, trace_id: str) -> Trace:
        if trace := self._traces.find(trace_id):
            return trace
        raise UnknownTrace("no such trace: it was never made, or its text has been deleted")

    def provenance(self, trace_id: str) -> dict[str, Any]:
        """A trace, with each source checked against its file as it is now."""
        trace = self.trace(trace_id)
        public = trace.model_dump(mode="json")
        for passage, listed in zip(trace.passages, public["passages"], strict=True):
            listed["status"] = "current" if still_holds(passage) else "invalidated"
        invalidated = any(listed["status"] == "invalidated" for listed in public["passages"])
        return {"trace": trace_id, **public, "status": "invalidated" if invalidated else "current"}

    def forget_traces(self) -> None:
        self._traces.clear()
        self.note_question("")

    def _answer(self, inquiry: Inquiry, project: str | None) -> Posted:
        finding = self.find(inquiry, project)
        card = self.conclude(inquiry, finding)
        caller = inquiry.turn.caller
        self._sessions.authorize(caller, Action.SEARCH)
        return self.show(inquiry, finding, card) if Scope.COMMAND in caller.scopes else self._display.record(card)

    def _why_nothing(self, question: str) -> str:
        if self._library.status is Status.OFF:
            return "Insufficient evidence: no folders are set. Add roots under [evidence] in the config."
        caveat = self._library.problem or ("still indexing" if self._library.status is Status.LOADING else "")
        return plain(f"Insufficient evidence for: {clip(plain(question), 120)}" + (f" ({caveat})" if caveat else ""))

    def _record(self, inquiry: Inquiry, event: Event, **details: Any) -> None:
        self._sessions.record(event, inquiry.turn, trace=inquiry.trace_id, **details)
