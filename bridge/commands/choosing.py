"""Taking a choice on a card, by gesture, by request or in words."""

from dataclasses import dataclass

from agents.debouncer import letters
from bridge.commands.decisions import REDO, Decision
from bridge.commands.model import Amend, Command, FreeWords, Simple
from bridge.commands.turns import Refusal, Turns
from bridge.hud import wording
from bridge.hud.card import CANCEL, CONFIRM, LATER, Choice, Posted
from bridge.hud.display import Display
from bridge.sessions.authority import Caller, Turn
from bridge.sessions.lifecycle import Sessions

TAP_TO_CONFIRM = "tap to confirm"


@dataclass(frozen=True)
class Dictation:
    """A choice that asked for words, and the device that took it."""

    posted: Posted
    choice: str
    device: str


class Choosing:
    def __init__(self, sessions: Sessions, turns: Turns, display: Display) -> None:
        self._sessions = sessions
        self._turns = turns
        self._display = display
        self._dictation: Dictation | None = None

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
        card, decision = posted.card, _decision_on(posted)
        turn = card.turn_of(caller) if decision.continues_turn else self._sessions.turn(caller)
        self._display.note_asked(turn.id, caller.id)
        self._dictation = Dictation(posted, choice.id, caller.id) if choice.listens else None
        if not choice.listens:
            with self._turns.guard(turn):
                decision.chosen(turn, choice.id)
        return turn.id

    @property
    def awaits_words(self) -> bool:
        posted = self._display.on_lens
        return bool(posted and posted.open and posted.awaiting)

    def end_dictation(self, caller: Caller) -> None:
        """The words that this device was to give are not coming."""
        if (dictation := self._dictation) and dictation.device == caller.id:
            self._dictation = None
            if dictation.posted.awaiting:
                self._display.mark(dictation.posted, dictation.choice)

    def hear(self, turn: Turn, command: Command, text: str) -> bool:
        """Offer words to the card that stands. Returns whether they were meant for it."""
        if self._take_dictation(turn, command, text):
            return True
        posted = self._display.on_lens
        if not (posted and posted.open):
            return False
        self._display.disarm()
        if asks_for_words := _choice_that_listens(posted, command, text):
            self._answer_with(turn, posted, asks_for_words)
            return True
        if _decision_on(posted).heard(turn, command, text):
            return True
        if command in (Simple.YES, Simple.CONFIRM):
            confirmable = posted.card.choice(CONFIRM.id)
            if confirmable:
                self._display.mark(posted, CONFIRM.id)
            self._display.remark(wording.notice(turn, TAP_TO_CONFIRM if confirmable else "swipe to choose, then tap"))
        elif command in (Simple.CANCEL, Simple.NO, Simple.LATER):
            wishes = (LATER, CANCEL) if command is Simple.LATER else (CANCEL, LATER)
            self._answer_with(turn, posted, next(wish for wish in wishes if posted.card.choice(wish.id)))
        else:
            return False
        return True

    def _answer_with(self, turn: Turn, posted: Posted, choice: Choice) -> None:
        """Take a choice that words may take, and give their turn its outcome."""
        outcome = self._display.newest_of(self.choose(turn.caller, posted.seq, choice.id))
        self._display.record(outcome.card.but(turn=turn.id) if outcome else wording.notice(turn, choice.label))

    def _take_dictation(self, turn: Turn, command: Command, text: str) -> bool:
        dictation, self._dictation = self._dictation, None
        if dictation is None:
            return False
        posted, has_words = dictation.posted, command not in (Simple.CANCEL, Simple.GIBBERISH)
        if not posted.open:
            # Words dictated for a card that has since closed must not run as a command, or go to the brain.
            if has_words and dictation.device == turn.caller.id and (turn.spoken or isinstance(command, FreeWords)):
                raise Refusal("that card has closed: nothing was done with those words")
            return False
        if not posted.awaiting:
            return False
        self._display.mark(posted, dictation.choice)
        if has_words:
            _decision_on(posted).dictated(turn, dictation.choice, text.strip())
        return has_words


def _choice_that_listens(posted: Posted, command: Command, text: str) -> Choice | None:
    """The one that the words name and no more, as "redo" does."""
    said = REDO.label if command == Amend("", replace=True) else text
    return next((c for c in posted.choices if c.listens and letters(c.label) == letters(said).lower()), None)


def _decision_on(posted: Posted) -> Decision:
    assert isinstance(posted.card.pending, Decision)
    return posted.card.pending
