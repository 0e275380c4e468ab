"""A question from a script or an agent: its card names the sender, and the asker waits for the wearer's choice."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bridge.commands.decisions import Decision
from bridge.commands.grammar.options import pick_options
from bridge.commands.model import Answer, Command, FreeWords, Simple
from bridge.commands.turns import Refusal
from bridge.commands.verbs.paging import outside_card
from bridge.hud import wording
from bridge.hud.card import LATER, Choice, Rank
from bridge.hud.display import Display
from bridge.hud.layout import one_line
from bridge.sessions.authority import Action, Caller, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import new_id
from sanitize import literal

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


class Asked(Decision):
    continues_turn = True

    def __init__(self, display: Display, options: Sequence[str]) -> None:
        self._display = display
        self._options = options
        self.verdict: Verdict | None = None
        self.needs_showing = True

    def chosen(self, turn: Turn, choice: str) -> None:
        option = None if choice == LATER.id else self._options[int(choice) - 1]
        with self._display.lock:
            if self.verdict:
                raise Refusal("too late: that question was withdrawn")
            self.verdict = Verdict(Ending.DECLINED if option is None else Ending.ANSWERED, option)
            text = "left unanswered" if option is None else f"replied: {option}"
            self._display.publish(wording.notice(turn, text, rank=Rank.FLEETING))

    def heard(self, turn: Turn, command: Command, text: str) -> bool:
        """Words only move the highlight: the tap answers."""
        names_one = isinstance(command, Answer | FreeWords) or command in (Simple.YES, Simple.NO, Simple.GIBBERISH)
        words = command.words if isinstance(command, Answer) else text
        picked = pick_options(words, self._options) if names_one else ()
        with self._display.lock:
            posted = self._display.on_lens
            if len(picked) != 1 or posted is None or posted.card.pending is not self:
                return False
            self._display.mark(posted, str(picked[0] + 1))
            self._display.remark(wording.notice(turn, "tap to reply"))
        return True

    def dropped(self) -> str:
        """The wearer may look something up before answering, so the question comes back."""
        self.needs_showing = True
        return ""


class Asking:
    def __init__(self, sessions: Sessions, display: Display) -> None:
        self._sessions = sessions
        self._display = display
        self._open: Counter[str] = Counter()

    def ask(
        self, caller: Caller, question: str, options: Sequence[str], wait_s: float, gave_up: Callable[[], bool]
    ) -> Verdict:
        """Block until the wearer chooses. The card goes when the asker stops waiting."""
        self._sessions.authorize(caller, Action.SHOW)
        turn, display = self._sessions.turn(caller), self._display
        with display.lock:
            if self._open[caller.id] >= MOST_OPEN:
                raise Refusal(f"{MOST_OPEN} questions of yours are still open: wait for an answer")
            self._open[caller.id] += 1
            try:
                self._sessions.record(Event.DECISION_REQUESTED, turn, text=question, by=caller.id)
                verdict = self._await(turn, question, options, time.monotonic() + wait_s, gave_up)
            finally:
                self._open[caller.id] -= 1
        ids = {"proposal": None, "decision": new_id("decision"), "outcome": verdict.outcome}
        self._sessions.record(Event.DECISION_MADE, turn, text=verdict.choice or "", **ids)
        self._sessions.authorize(caller, Action.SHOW)
        return verdict

    def _await(
        self, turn: Turn, question: str, options: Sequence[str], deadline: float, gave_up: Callable[[], bool]
    ) -> Verdict:
        display, asked = self._display, Asked(self._display, options)
        # Whatever an option says, its id is a number and its label reads as a reply, never as "approve".
        choices = [Choice(str(n), f"{n} reply: {_label(each)}") for n, each in enumerate(options, 1)]
        card = outside_card(turn, " ".join(question.split()), [*choices, LATER])
        card = card.but(final=False, highlight=LATER.id, rank=Rank.QUESTION, topic=turn.id, pending=asked)

        def over() -> bool:
            return gave_up() or not self._sessions.allows(Action.SHOW, turn.caller)

        while asked.verdict is None and asked.needs_showing and not over():
            asked.needs_showing = False
            display.publish(card)
            display.wait(lambda: asked.verdict or asked.needs_showing or None, deadline - time.monotonic(), over)
        if asked.verdict:
            return asked.verdict
        notice = wording.notice(turn, "that question was withdrawn", rank=Rank.FLEETING)
        if not display.withdraw(turn.id, notice):
            display.record(notice)
        asked.verdict = Verdict(Ending.EXPIRED)
        return asked.verdict


def _label(option: str) -> str:
    """An option that is only an emoji must still differ from the next."""
    return one_line(option) or literal(option)
