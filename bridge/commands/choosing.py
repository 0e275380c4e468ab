"""Taking a choice on a card, by gesture, by request or in words."""

from dataclasses import dataclass

from bridge.commands.decisions import Decision
from bridge.commands.model import Command, Simple
from bridge.commands.turns import Refusal, Turns
from bridge.hud import wording
from bridge.hud.card import CANCEL, LATER, Choice, Posted
from bridge.hud.display import Display
from bridge.sessions.authority import Caller, Turn

TAP_TO_CONFIRM = "tap to confirm"


@dataclass(frozen=True)
class Dictation:
    posted: Posted
    decision: Decision
    choice: str


class Choosing:
    def __init__(self, turns: Turns, display: Display) -> None:
        self._turns = turns
        self._display = display
        self._dictations: dict[str, Dictation] = {}

    def choose(self, caller: Caller, seq: int, choice_id: str) -> str:
        with self._display.attending():
            posted, choice = self._display.take(seq, choice_id)
            turn_id = self.act(caller, posted, choice)
            if not choice.listens:
                return turn_id
            prompt = wording.notice(Turn(caller), "say or type it")
            self._display.remark(prompt)
            return prompt.turn

    def act(self, caller: Caller, posted: Posted, choice: Choice) -> str:
        """Carry out a choice that has been taken, and return the turn in which its cards come."""
        card, decision = posted.card, posted.card.pending
        assert isinstance(decision, Decision)
        turn = Turn(caller, id=card.turn) if decision.continues_turn else Turn(caller)
        self.end_dictation(caller)
        self._display.note_asked(turn.id, caller.id)
        if choice.listens:
            self._dictations[caller.id] = Dictation(posted, decision, choice.id)
        else:
            with self._turns.guard(turn):
                decision.chosen(turn, choice.id)
        return turn.id

    def is_dictating(self, caller: Caller) -> bool:
        return caller.id in self._dictations

    def end_dictation(self, caller: Caller) -> None:
        self._dictations.pop(caller.id, None)

    def hear(self, turn: Turn, command: Command, text: str) -> bool:
        """Offer words to the card that stands. Returns whether they were meant for it."""
        dictation = self._dictations.pop(turn.caller.id, None)
        if dictation and command not in (Simple.CANCEL, Simple.GIBBERISH) and (dictation.posted.open or turn.spoken):
            # Words dictated for a card that has since closed must not run as a command, or go to the brain.
            if not dictation.posted.open:
                raise Refusal("that card has closed: nothing was done with those words")
            dictation.decision.dictated(turn, dictation.choice, text.strip())
            return True
        posted = self._display.on_lens
        if not (posted and posted.open and isinstance(decision := posted.card.pending, Decision)):
            return False
        if decision.heard(turn, command, text):
            return True
        if command in (Simple.YES, Simple.CONFIRM):
            self._display.remark(wording.notice(turn, TAP_TO_CONFIRM))
        elif command in (Simple.CANCEL, Simple.NO, Simple.LATER):
            wishes = (LATER, CANCEL) if command is Simple.LATER else (CANCEL, LATER)
            choice = next(wish for wish in wishes if posted.card.choice(wish.id))
            outcome = self._display.newest_of(self.choose(turn.caller, posted.seq, choice.id))
            self._display.record(outcome.card.but(turn=turn.id) if outcome else wording.notice(turn, choice.label))
        else:
            return False
        return True
