"""The brain: one agent that gets the words which the grammar does not know."""

from dataclasses import dataclass
from pathlib import Path

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.base import BaseScheduler

from agents.events import Progress, Stage
from agents.model import Agent
from bridge.commands.attention import Attention
from bridge.commands.directory import Directory
from bridge.commands.grammar.dictionary import is_language
from bridge.commands.verbs.sending import Sending
from bridge.hud import wording
from bridge.hud.card import Arrival, Kind, Rank
from bridge.hud.display import Display
from bridge.sessions.authority import Turn
from sanitize import plain

POLL_S = 0.1
LONGEST_ANSWER_BYTES = 8000


@dataclass
class Brain:
    name: str
    _language: str
    _answer_file: Path
    _directory: Directory
    _sending: Sending
    _attention: Attention
    _scheduler: BaseScheduler
    _display: Display

    def ask(self, turn: Turn, words: str) -> None:
        """Configuring a brain is standing approval for this, but only for the one agent of exactly that name."""
        if not is_language(words, self._language):
            self._display.publish(wording.notice(turn, wording.NOT_CAUGHT))
            return
        who = self._directory.named_exactly(self.name)
        self._directory.for_acting(
            turn, who, lambda turn, agent, _: self._sending.propose(turn, agent, words, who.exact, self._observe)
        )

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
