"""Cards that wait for the wearer: proposals to confirm, and questions of the form "which one?"."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from apscheduler.schedulers.base import BaseScheduler

from bridge.commands.grammar.options import pick_options
from bridge.commands.model import Amend, Command
from bridge.commands.turns import Refusal, Turns
from bridge.hud import wording
from bridge.hud.card import CANCEL, CONFIRM, LATER, Arrival, Card, Choice, Kind, Pending, Rank
from bridge.hud.display import Display
from bridge.sessions.authority import Action, Turn
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Phase, Session, new_id
from bridge.sessions.proposals import LIFETIME_S, Proposal, Proposals, Risk
from sanitize import plain

ADD = Choice("add", "add", guarded=False, listens=True)
REDO = Choice("redo", "redo", guarded=False, listens=True)
PASSED = "passed: nothing was done"


class Decision(Pending, ABC):
    """Stands behind a card with choices. Its methods return without blocking."""

    by_word = False
    """Whether "confirm" may take it on `/v1`, where there is no tap."""

    continues_turn = False
    """Whether what follows a choice belongs to the turn that showed the card."""

    @abstractmethod
    def chosen(self, turn: Turn, choice: str) -> None: ...

    def dictated(self, turn: Turn, choice: str, words: str) -> None:
        """The words that followed a choice which opens the microphone."""

    def heard(self, turn: Turn, command: Command, text: str) -> bool:
        """Words said while the card stands. Returns whether they were meant for it."""
        return False


@dataclass(frozen=True)
class Offer:
    """Something that could be done."""

    tool: str
    text: str
    """Drawable, and exactly what would be done."""
    carry_out: Callable[[Turn], None]
    action: Action = Action.AGENTS
    risk: Risk = Risk.ACTS
    amend: Callable[[Turn, Amend], None] | None = None
    by_word: bool = True
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of its card."""


class Proposed(Decision):
    continues_turn = True

    def __init__(self, proposer: "Proposer", turn: Turn, proposal: Proposal, offer: Offer) -> None:
        self._proposer = proposer
        self.turn = turn
        self.proposal = proposal
        self.offer = offer
        self.by_word = offer.by_word
        self._amending = False

    def chosen(self, turn: Turn, choice: str) -> None:
        if choice == CONFIRM.id:
            self._proposer.confirm(self, turn)
        else:
            self._proposer.end(self, "cancelled")

    def dictated(self, turn: Turn, choice: str, words: str) -> None:
        self.heard(turn, Amend(words, replace=choice == REDO.id), words)

    def heard(self, turn: Turn, command: Command, text: str) -> bool:
        if not (isinstance(command, Amend) and self.offer.amend):
            return False
        self._amending = True
        try:
            self.offer.amend(turn, command)
        finally:
            self._amending = False
        return True

    def dropped(self) -> str:
        self._proposer.end(self, "dropped")
        return "" if self._amending else "last proposal dropped"


@dataclass
class Which(Decision):
    _display: Display
    _labels: list[str]
    _then: Callable[[Turn, int], object]

    def chosen(self, turn: Turn, choice: str) -> None:
        if choice == CANCEL.id:
            self._display.publish(wording.notice(turn, "cancelled", rank=Rank.FLEETING))
        else:
            self._then(turn, int(choice) - 1)

    def heard(self, turn: Turn, command: Command, text: str) -> bool:
        picked = pick_options(text, self._labels)
        if len(picked) == 1:
            self._then(turn, picked[0])
        return len(picked) == 1


class Proposer:
    def __init__(
        self, proposals: Proposals, sessions: Sessions, turns: Turns, display: Display, scheduler: BaseScheduler
    ) -> None:
        self._proposals = proposals
        self._display = display
        self._turns = turns
        self._scheduler = scheduler
        self._standing: dict[str, Proposed] = {}
        sessions.subscribe(self._session_changed)

    def propose(self, turn: Turn, offer: Offer, *, confirmed: bool = False, unasked: bool = False) -> None:
        """Show the offer for a tap. One that counts as `confirmed` goes through the same claim and record."""
        if turn.cancelled.is_set():
            self._display.record(wording.notice(turn, "cancelled: nothing was done"))
            return
        proposal = self._proposals.open(
            turn, offer.action, offer.tool, offer.risk, offer.text, offer.fields.get("trace")
        )
        proposed = Proposed(self, turn, proposal, offer)
        if confirmed:
            self.confirm(proposed, turn)
            return
        self._standing[proposal.id] = proposed
        self._proposals.ask(proposal)
        choices = [CONFIRM, *([ADD, REDO] if offer.amend else []), CANCEL, *([LATER] if unasked else [])]
        fields = {
            **offer.fields,
            "needs": offer.action,
            "highlight": (LATER if unasked else CONFIRM).id,
            "arrival": Arrival.PROMPT if unasked else Arrival.DIRECT,
            "lapses_to": PASSED if unasked else None,
            "proposal": {"id": proposal.id, "tool": offer.tool, "risk": offer.risk},
        }
        card = wording.card(turn, Kind.PROPOSAL, offer.text, choices, final=False, topic=proposal.id, **fields)
        self._display.publish(card.but(pending=proposed))
        self._at_expiry(lambda: self.end(proposed, "expired"))
        # A cancellation that came while the card was being made found none to withdraw.
        if turn.cancelled.is_set():
            self.cancel(turn)
            self._display.withdraw(proposal.id)

    def cancel(self, turn: Turn) -> None:
        """Keep a turn from proposing or doing anything more."""
        turn.cancelled.set()
        for proposed in list(self._standing.values()):
            if proposed.turn.id == turn.id:
                self.end(proposed, "cancelled")

    def slowly(self, doing: str, work: Callable[[Turn], None], **fields: Any) -> Callable[[Turn], None]:
        """A `carry_out` for work that can block: it says `doing` at once, and works aside."""

        def carry_out(turn: Turn) -> None:
            self._display.publish(wording.notice(turn, doing, final=False, **fields))
            self._turns.aside(turn, lambda: work(turn), hold_alerts=True)

        return carry_out

    def which(
        self,
        turn: Turn,
        question: str,
        labels: list[str],
        then: Callable[[Turn, int], object],
        *,
        unasked: bool = False,
    ) -> Card:
        """A card that asks the wearer to pick one of `labels`."""
        choices = [*(Choice(str(number), plain(label)) for number, label in enumerate(labels, 1)), CANCEL]
        topic = new_id("which")
        self._at_expiry(lambda: self._display.withdraw(topic, wording.notice(turn, "expired", rank=Rank.FLEETING)))
        card = wording.card(
            turn, Kind.NOTICE, plain(question), choices, topic=topic, lapses_to=PASSED if unasked else None
        )
        return card.but(highlight=CANCEL.id if unasked else "1", pending=Which(self._display, labels, then))

    def confirm(self, proposed: Proposed, turn: Turn) -> None:
        self._standing.pop(proposed.proposal.id, None)
        if not self._proposals.claim(proposed.proposal, turn.caller):
            raise Refusal("that proposal has expired: nothing was done")
        proposed.offer.carry_out(turn)

    def end(self, proposed: Proposed, reason: str) -> None:
        self._standing.pop(proposed.proposal.id, None)
        if not self._proposals.reject(proposed.proposal, reason):
            return
        card = wording.notice(proposed.turn, f"{reason}: nothing was done", rank=Rank.FLEETING)
        on_lens = self._display.withdraw(proposed.proposal.id)
        (self._display.publish if on_lens else self._display.record)(card)

    def _at_expiry(self, job: Callable[[], object]) -> None:
        self._scheduler.add_job(job, "date", run_date=datetime.now(UTC) + timedelta(seconds=LIFETIME_S))

    def _session_changed(self, before: Session, after: Session) -> None:
        resumed = before.id == after.id and before.phase is not Phase.LISTENING and after.phase is Phase.LISTENING
        if not resumed:
            for proposed in list(self._standing.values()):
                self.end(proposed, "session changed")
