"""The brain: one agent that gets the words which the grammar does not know."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.base import BaseScheduler

from agents.events import Progress, Stage
from agents.model import Agent
from agents.reading.job import PLAIN
from bridge.commands.attention import Attention
from bridge.commands.decisions import Proposer
from bridge.commands.directory import Addressee, Directory
from bridge.commands.grammar.dictionary import is_language
from bridge.commands.grammar.leaning import leans, points
from bridge.commands.model import Named
from bridge.commands.verbs.sending import Sending
from bridge.evidence.detection.questions import is_question
from bridge.hud import wording
from bridge.hud.card import Arrival, Kind, Rank
from bridge.hud.display import Display
from bridge.hud.layout import one_line
from bridge.sessions.authority import Action, Turn
from sanitize import clip, plain

POLL_S = 0.1
IN_VIEW_S = 90
"""A card that has cleared itself is still what the wearer has in mind."""
LONGEST_ANSWER_BYTES = 8000


@dataclass
class Brain:
    name: str
    _language: str
    _answer_file: Path
    _directory: Directory
    _sending: Sending
    _proposer: Proposer
    _attention: Attention
    _scheduler: BaseScheduler
    _display: Display

    def ask(self, turn: Turn, words: str, about: Named | None) -> None:
        """Configuring a brain is standing approval for this, but only for the one agent of exactly that name."""
        if not is_language(words, self._language):
            self._display.publish(wording.notice(turn, wording.NOT_CAUGHT))
            return
        who = self._directory.named_exactly(self.name)

        def pass_on(turn: Turn) -> None:
            self._directory.for_acting(turn, who, propose)

        def propose(turn: Turn, to: Addressee) -> None:
            self._sending.propose(turn, Addressee(to.agent, who.exact), words, self._observe)

        if (other := self._other_subject(turn, words, about)) and other.label not in who.labels:
            self._ask_for_whom(turn, words, other, pass_on)
        elif other is None and points(words):
            self._ask_for_whom(turn, words, None, pass_on)
        else:
            pass_on(turn)

    def _other_subject(self, turn: Turn, words: str, about: Named | None) -> Agent | None:
        """The pane that an order names, or whose card the words lean on."""
        if about and not is_question(words):
            return self._directory.for_reading(turn, about)[0]
        return self._directory.in_context(IN_VIEW_S) if leans(words) else None

    def _ask_for_whom(self, turn: Turn, words: str, other: Agent | None, pass_on: Callable[[Turn], None]) -> None:
        """The brain cannot see the card, and would take "kill it" to be about its own work."""
        takers: dict[str, Callable[[Turn], None]] = {f"send to {self.name}": pass_on}
        question = f'Not sent: who is "{clip(one_line(words), 120)}" for?'
        if other and other.reading.cli != PLAIN:
            takers = {
                f"tell {other.label}": lambda turn: self._sending.propose(turn, Addressee(other), words),
                **takers,
            }
        if other and other.reading.busy:
            question += f' To stop {other.label}, say "stop {other.label}".'
        acts = list(takers.values())
        # The mark never starts on the brain, since one tap there sends.
        card = self._proposer.which(turn, question, list(takers), lambda turn, n: acts[n](turn), unasked=len(acts) == 1)
        self._display.publish(card.but(needs=Action.AGENTS, target=other.target if other else None))

    def _observe(self, turn: Turn, progress: Progress) -> bool:
        if progress.stage is Stage.TYPING:
            self._answer_file.unlink(missing_ok=True)
            self._scheduler.add_job(self._take_answer, "interval", (turn, progress.agent), seconds=POLL_S, id=turn.id)
        if progress.stage in (Stage.HELD, Stage.TYPING):
            return False
        if progress.stage is Stage.SENT:
            return self._scheduler.get_job(turn.id) is None
        answered = self._take_answer(turn, progress.agent) or not self._stop_polling(turn)
        if progress.stage is Stage.FINISHED and not answered:
            self._attention.report_ending(turn, progress.agent, Arrival.PROMPT)
        return progress.stage is Stage.FINISHED

    def _take_answer(self, turn: Turn, agent: Agent) -> bool:
        try:
            with self._answer_file.open(encoding="utf-8-sig", errors="replace") as file:
                text = plain(file.read(LONGEST_ANSWER_BYTES)).strip()
        except FileNotFoundError:
            return False
        if not (text and self._stop_polling(turn)):
            return False
        self._answer_file.unlink(missing_ok=True)
        card = wording.card(turn, Kind.REPLY, text, **wording.about(agent))
        self._display.publish(card.but(arrival=Arrival.PROMPT, rank=Rank.FINISHED))
        return True

    def _stop_polling(self, turn: Turn) -> bool:
        """True for the one caller that stopped it."""
        try:
            self._scheduler.remove_job(turn.id)
        except JobLookupError:
            return False
        return True
