"""The `/v1` chat API: one reply for each utterance, with no taps and no alerts."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from bridge.hud import CONFIRM, Kind, Shown
from bridge.intent import Confirm
from bridge.sessions import Refusal
from bridge.turns.choices import TAP_TO_CONFIRM, Choices
from bridge.turns.decisions import Decision
from bridge.turns.dispatch import Dispatcher
from bridge.turns.turn import Turn
from sanitize import CARD_CHARS

ANSWER_WITHIN_S = 22.0
"""The Even app hangs up after about 30 s."""
FOLLOW_FOR_S = 12.0
"""How long to keep "sent to yams" back in the hope of the reply itself."""
DUPLICATE_WITHIN_S = 3.0
CONFIRM_WITHIN_S = 30.0


@dataclass
class Exchange:
    """What one credential last said, and the proposal last returned to it."""

    text: str = ""
    turn: str = ""
    repeat_until: float = 0.0
    proposal: Shown | None = None
    pages_returned: set[int] = field(default_factory=set)
    returned_at: float = 0.0


class Chat:
    """Runs `/v1` utterances, and lets "confirm" stand in for the tap on the proposal last returned."""

    def __init__(self, dispatcher: Dispatcher, choices: Choices) -> None:
        self._dispatcher = dispatcher
        self._choices = choices
        self._lock = threading.Lock()
        self._exchanges: dict[str, Exchange] = {}

    def reply(self, turn: Turn, text: str, gave_up: Callable[[], bool]) -> str:
        now = turn.clock.now
        with self._lock:
            exchange = self._exchanges.setdefault(turn.caller.id, Exchange())
            if text != exchange.text or now() > exchange.repeat_until:
                if not isinstance(self._dispatcher.parse(turn, text), Confirm):
                    exchange.turn = self._dispatcher.ask(turn, text, spoken=True)
                elif problem := self._confirm(turn, exchange):
                    return problem
                exchange.text, exchange.repeat_until = text, now() + ANSWER_WITHIN_S
            awaited = exchange.turn
        shown = _await(turn, awaited, gave_up)
        with self._lock:
            if exchange.turn == awaited:
                exchange.repeat_until = min(exchange.repeat_until, now() + DUPLICATE_WITHIN_S)
            return _word(turn, shown, exchange) if shown else 'still working on that: say "again" in a moment'

    def _confirm(self, turn: Turn, exchange: Exchange) -> str | None:
        """Take the proposal, or say why not."""
        proposal = exchange.proposal
        if proposal is None or turn.clock.now() - exchange.returned_at > CONFIRM_WITHIN_S:
            return "nothing to confirm. A permission dialog needs a tap, or the keyboard."
        if len(exchange.pages_returned) < len(proposal.card.pages):
            return 'say "more" to read the rest first'
        exchange.proposal = None
        try:
            exchange.turn = self._choices.choose(turn, proposal.seq, CONFIRM.id)
        except Refusal:
            return "that proposal no longer stands: nothing was done"
        return None


def _await(turn: Turn, awaited: str, gave_up: Callable[[], bool]) -> Shown | None:
    def newest(*, settled: bool) -> Shown | None:
        shown = turn.hud.newest_of(awaited)
        if shown is None or not turn.unasked().allows(shown.card.needs):
            return None
        return shown if shown.card.final or shown.card.choices or not settled else None

    settled = turn.hud.wait(lambda: newest(settled=True), FOLLOW_FOR_S, gave_up)
    return settled or turn.hud.wait(lambda: newest(settled=False), ANSWER_WITHIN_S - FOLLOW_FOR_S, gave_up)


def _word(turn: Turn, shown: Shown, exchange: Exchange) -> str:
    card, on_lens = shown.card, turn.hud.view().on_lens
    hint = ' Say "more".' if shown.page < len(card.pages) else ""
    if card.kind is Kind.PROPOSAL and on_lens and on_lens.open and on_lens.card.topic == card.topic:
        by_word = isinstance(on_lens.card.decision, Decision) and on_lens.card.decision.by_word
        if on_lens.seq == shown.seq and not (exchange.proposal and exchange.proposal.seq == shown.seq):
            exchange.proposal, exchange.pages_returned = on_lens if by_word else None, set()
        exchange.pages_returned.add(shown.page)
        exchange.returned_at = turn.clock.now()
        hint = hint or (' - say "confirm" or "cancel"' if by_word else " - this needs a tap")
    elif card.choices:
        options = [choice.label for choice in card.choices if choice.id.isdigit()]
        hint = hint or (f" {', '.join(options)}" if options else "")
    text = shown.text.replace("\n", " ")
    if text == TAP_TO_CONFIRM and exchange.proposal:
        return 'say "confirm"'
    # The Even app shows about 400 characters, so a proposal always has room to say what comes next.
    return text + hint if card.kind is Kind.PROPOSAL or len(text + hint) <= CARD_CHARS else text
