"""An offer's way from its card to being carried out, or not."""

from dataclasses import dataclass, replace

from bridge.hud import ADD, CANCEL, CONFIRM, LATER, REDO, Arrival, Card, Kind, wording
from bridge.intent import Amend, Command
from bridge.sessions import Phase, Session
from bridge.sessions.proposals import LIFETIME_S, Proposal, Proposals
from bridge.turns.decisions import PASSED, Decision, Offer
from bridge.turns.turn import Refusal, Turn


@dataclass
class Proposed(Decision):
    """One offer, from the moment that it is journalled until it is decided."""

    _proposer: "Proposer"
    turn: Turn
    proposal: Proposal
    offer: Offer
    by_word: bool
    continues_turn = True

    def card(self, *, unasked: bool) -> Card:
        offer = self.offer
        choices = (CONFIRM, *([ADD, REDO] if offer.amend else []), CANCEL, *([LATER] if unasked else []))
        about = {"id": self.proposal.id, "tool": offer.tool, "risk": offer.risk}
        card = wording.card(Kind.PROPOSAL, offer.text, choices=choices, highlight=CONFIRM.id, trace=offer.trace)
        card = card.but(**offer.about) if offer.about else card
        card = card.but(final=False, topic=self.proposal.id, needs=offer.action, proposal=about, decision=self)
        if unasked:
            return card.but(highlight=LATER.id, arrival=Arrival.PROMPT, lapses_to=PASSED)
        return card.but(amends=self.turn.amends)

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
        self.offer.amend(replace(turn, amends=True), command)
        return True

    def dropped(self) -> None:
        self._proposer.reject(self, "dropped")


class Proposer:
    """Shows proposals, and ends each exactly once: confirmed, cancelled, dropped or expired."""

    def __init__(self, proposals: Proposals) -> None:
        self._proposals = proposals
        self._standing: dict[str, Proposed] = {}

    def propose(self, turn: Turn, offer: Offer, *, confirmed: bool, unasked: bool) -> None:
        with turn.still_wanted() as is_wanted:
            if not is_wanted:
                turn.file(wording.notice("cancelled: nothing was done"))
                return
            proposal = self._proposals.open(turn, offer.action, offer.tool, offer.risk, offer.text, offer.trace)
            proposed = Proposed(self, turn, proposal, offer, offer.by_word)
            if not confirmed:
                self._standing[proposal.id] = proposed
                self._proposals.ask(proposal)
                turn.show(proposed.card(unasked=unasked))
                turn.clock.after(LIFETIME_S, lambda: self.end(proposed, "expired"))
                return
        self.confirm(proposed, turn)

    def confirm(self, proposed: Proposed, turn: Turn) -> None:
        self._standing.pop(proposed.proposal.id, None)
        if not self._proposals.claim(proposed.proposal, turn.caller):
            raise Refusal("that proposal has expired: nothing was done")
        proposed.offer.carry_out(turn)

    def reject(self, proposed: Proposed, reason: str) -> bool:
        self._standing.pop(proposed.proposal.id, None)
        return self._proposals.reject(proposed.proposal, reason)

    def end(self, proposed: Proposed, reason: str) -> None:
        if self.reject(proposed, reason):
            turn, card = proposed.turn, wording.ack(f"{reason}: nothing was done")
            (turn.show if turn.hud.withdraw(proposed.proposal.id) else turn.file)(card)

    def end_all(self, reason: str, of_turn: Turn | None = None) -> None:
        for proposed in list(self._standing.values()):
            if of_turn is None or proposed.turn.id == of_turn.id:
                self.end(proposed, reason)

    def session_changed(self, before: Session, after: Session) -> None:
        resumed = before.id == after.id and before.phase is not Phase.LISTENING and after.phase is Phase.LISTENING
        if not resumed:
            self.end_all("session changed")
