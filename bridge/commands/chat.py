"""A door with no gestures and no way to speak first: each utterance gets one text back."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from bridge.commands.choosing import TAP_TO_CONFIRM, Choosing
from bridge.commands.decisions import Decision
from bridge.commands.directory import Directory
from bridge.commands.dispatch import Dispatcher
from bridge.commands.model import Simple
from bridge.hud.card import CONFIRM, Kind, Posted
from bridge.hud.display import CardGone, Display
from bridge.sessions.authority import Caller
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
    proposal: Posted | None = None
    pages_returned: set[int] = field(default_factory=set)
    returned_at: float = 0.0


class Chat:
    def __init__(self, dispatcher: Dispatcher, directory: Directory, choosing: Choosing, display: Display) -> None:
        self._dispatcher = dispatcher
        self._directory = directory
        self._choosing = choosing
        self._display = display
        self._lock = threading.Lock()
        self._exchanges: dict[str, Exchange] = {}

    def reply(self, caller: Caller, text: str, gave_up: Callable[[], bool]) -> str:
        with self._lock:
            exchange = self._exchanges.setdefault(caller.id, Exchange())
            if text != exchange.text or time.monotonic() > exchange.repeat_until:
                if self._directory.understand(text) is not Simple.CONFIRM:
                    exchange.turn = self._dispatcher.ask(caller, text, spoken=True)
                elif problem := self._confirm(caller, exchange):
                    return problem
                exchange.text, exchange.repeat_until = text, time.monotonic() + ANSWER_WITHIN_S
            turn = exchange.turn
        posted = self._await(turn, gave_up)
        with self._lock:
            if exchange.turn == turn:
                exchange.repeat_until = min(exchange.repeat_until, time.monotonic() + DUPLICATE_WITHIN_S)
            return self._word(posted, exchange) if posted else 'still working on that: say "again" in a moment'

    def _confirm(self, caller: Caller, exchange: Exchange) -> str | None:
        """Take the proposal, or say why not."""
        proposal = exchange.proposal
        if proposal is None or time.monotonic() - exchange.returned_at > CONFIRM_WITHIN_S:
            return "nothing to confirm. A permission dialog needs a tap, or the keyboard."
        if len(exchange.pages_returned) < len(proposal.card.pages):
            return 'say "more" to read the rest first'
        exchange.proposal = None
        try:
            exchange.turn = self._choosing.choose(caller, proposal.seq, CONFIRM.id)
        except CardGone:
            return "that proposal no longer stands: nothing was done"
        return None

    def _await(self, turn: str, gave_up: Callable[[], bool]) -> Posted | None:
        def newest(*, settled: bool) -> Posted | None:
            posted = self._display.newest_of(turn)
            if posted is None or not self._display.readable(posted):
                return None
            return posted if posted.card.final or posted.card.choices or not settled else None

        settled = self._display.wait(lambda: newest(settled=True), FOLLOW_FOR_S, gave_up)
        return settled or self._display.wait(lambda: newest(settled=False), ANSWER_WITHIN_S - FOLLOW_FOR_S, gave_up)

    def _word(self, posted: Posted, exchange: Exchange) -> str:
        card, on_lens = posted.card, self._display.on_lens
        hint = ' Say "more".' if posted.page < len(card.pages) else ""
        if card.kind is Kind.PROPOSAL and on_lens and on_lens.open and on_lens.card.topic == card.topic:
            by_word = isinstance(on_lens.card.pending, Decision) and on_lens.card.pending.by_word
            if on_lens.seq == posted.seq and exchange.proposal is not on_lens:
                exchange.proposal, exchange.pages_returned = on_lens if by_word else None, set()
            exchange.pages_returned.add(posted.page)
            exchange.returned_at = time.monotonic()
            hint = hint or (' - say "confirm" or "cancel"' if by_word else " - this needs a tap")
        elif card.choices:
            options = [choice.label for choice in card.choices if choice.id.isdigit()]
            hint = hint or (f" {', '.join(options)}" if options else "")
        text: str = posted.public()["text"]
        if text == TAP_TO_CONFIRM and exchange.proposal:
            return 'say "confirm"'
        # The Even app shows about 400 characters, so a proposal always has room to say what comes next.
        return text + hint if card.kind is Kind.PROPOSAL or len(text + hint) <= CARD_CHARS else text
