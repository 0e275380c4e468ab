"""Cards and questions from a script or an agent. Each names its sender, so that it cannot pose as a dialog."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bridge.hud import LATER, Arrival, Card, Choice, Kind, Rank, one_line, wording
from bridge.intent import Answer, Command, FreeWords, No, Yes, pick_options
from bridge.intent.commands import Gibberish
from bridge.sessions import OWNER, Action, Event, Refusal, new_id
from bridge.turns import Decision, Turn
from sanitize import literal, plain

MOST_OPEN = 3
"""For each credential. Every open question holds a server thread, and takes its turn at the lens."""


class Ending(StrEnum):
    ANSWERED = "answered"
    DECLINED = "declined"
    EXPIRED = "expired"


@dataclass(frozen=True)
class Verdict:
    outcome: Ending
    choice: str | None = None
    """The option as the asker wrote it."""


def show_outside_card(turn: Turn, text: str) -> None:
    turn.authorize(Action.SHOW)
    turn.within(None).show(_card(turn, text))


class Question(Decision):
    """One open question. Its verdict is set once: by a choice, or by the asker giving up."""

    continues_turn = True

    def __init__(self, turn: Turn, text: str, options: Sequence[str]) -> None:
        self._turn, self._options, self._lock = turn, options, threading.Lock()
        self.verdict: Verdict | None = None
        # Whatever an option says, its id is a number and its label reads as a reply, never as "approve".
        choices = (Choice(str(n), f"{n} reply: {_label(each)}") for n, each in enumerate(options, 1))
        card = _card(turn, " ".join(text.split()), (*choices, LATER))
        self._card = card.but(final=False, highlight=LATER.id, rank=Rank.QUESTION, topic=turn.id, decision=self)

    def show(self) -> None:
        with self._lock:
            if self.verdict is None:
                self._turn.show(self._card)

    def dropped(self) -> None:
        """The wearer may look something up before answering, so the question comes back."""
        if self._turn.allows(Action.SHOW):
            self.show()

    def chosen(self, turn: Turn, choice: str) -> None:
        option = None if choice == LATER.id else self._options[int(choice) - 1]
        with self._lock:
            if self.verdict:
                raise Refusal("too late: that question was withdrawn")
            self.verdict = Verdict(Ending.DECLINED if option is None else Ending.ANSWERED, option)
            turn.show(wording.ack("left unanswered" if option is None else f"replied: {option}"))

    def heard(self, turn: Turn, command: Command, text: str) -> bool:
        """Words only move the mark: the tap answers."""
        words = command.words if isinstance(command, Answer) else text
        picked = pick_options(words, self._options) if type(command) in (Answer, FreeWords, Yes, No, Gibberish) else ()
        shown = turn.hud.view().on_lens
        if len(picked) != 1 or shown is None or shown.card.decision is not self:
            return False
        turn.hud.point(shown.seq, choice=str(picked[0] + 1))
        turn.remark(wording.notice("tap to reply"))
        return True

    def close(self) -> Verdict:
        with self._lock:
            if self.verdict is None:
                self.verdict, notice = Verdict(Ending.EXPIRED), wording.ack("that question was withdrawn")
                if not self._turn.hud.withdraw(self._turn.id, self._turn.own(notice)):
                    self._turn.file(notice)
            return self.verdict


class OutsideQuestions:
    """Puts a program's question to the wearer, and limits how many each credential has open."""

    def __init__(self) -> None:
        self._places: dict[str, threading.Semaphore] = {}

    def ask(self, turn: Turn, text: str, options: Sequence[str], wait_s: float, gave_up: Callable[[], bool]) -> Verdict:
        """Block until the wearer chooses. The card goes when the asker stops waiting."""
        turn.authorize(Action.SHOW)
        places = self._places.setdefault(turn.caller.id, threading.Semaphore(MOST_OPEN))
        if not places.acquire(blocking=False):
            raise Refusal(f"{MOST_OPEN} questions of yours are still open: wait for an answer")
        try:
            turn.record(Event.DECISION_REQUESTED, text=text, by=turn.caller.id)
            question = Question(turn, text, options)
            question.show()
            turn.hud.wait(lambda: question.verdict, wait_s, lambda: gave_up() or not turn.allows(Action.SHOW))
            verdict = question.close()
        finally:
            places.release()
        decision, choice = new_id("decision"), verdict.choice or ""
        turn.record(Event.DECISION_MADE, text=choice, proposal=None, decision=decision, outcome=verdict.outcome)
        turn.authorize(Action.SHOW)
        return verdict


def _card(turn: Turn, text: str, choices: tuple[Choice, ...] = ()) -> Card:
    """An agent's card names it in the text too, since not every client draws a header."""
    text, sender = plain(text).strip() or "(nothing drawable)", "script"
    if turn.caller is not OWNER:
        text, sender = f"From {turn.caller.name}: {text}", f"from {turn.caller.name}"
    return wording.card(Kind.ALERT, text, choices=choices, sender=sender, arrival=Arrival.ALERT, needs=Action.SHOW)


def _label(option: str) -> str:
    """An option that is only an emoji must still differ from the next."""
    return one_line(option) or literal(option)
