"""Words that are no command: a reply to the agent on screen, a question about the code, or something for the brain."""

from dataclasses import dataclass

from agents.model import Agent
from bridge.commands.directory import Addressee, Directory
from bridge.commands.model import FreeWords, Named
from bridge.commands.turns import Turns
from bridge.commands.verbs.brain import Brain
from bridge.commands.verbs.guessing import Guessing
from bridge.commands.verbs.searching import Searching
from bridge.commands.verbs.sending import Sending
from bridge.commands.verbs.tools import Tools
from bridge.evidence.detection.questions import is_question
from bridge.hud import wording
from bridge.hud.card import Rank
from bridge.hud.display import Display
from bridge.sessions.authority import Turn


@dataclass
class LooseWords:
    _directory: Directory
    _sending: Sending
    _searching: Searching
    _tools: Tools
    _guessing: Guessing
    _brain: Brain | None
    _turns: Turns
    _display: Display

    def route(self, turn: Turn, command: FreeWords) -> None:
        words, agent = command.text, self._addressee()
        if self._tools.hear(turn, words):
            return
        if is_question(words):
            self._searching.note_question(words)
        if not (self._searching.has_files and is_question(words)):
            self._pass_on(turn, words, agent, command.about)
        elif not (agent or self._brain):
            self._searching.ask(turn, words)
        else:
            self._turns.aside(turn, lambda: self._answer_or_pass_on(turn, words, agent), hold_alerts=True)

    def yes_or_no(self, turn: Turn, word: str, *, only_if_asked: bool = False) -> None:
        agent = self._addressee()
        if agent and (agent.reading.question or not only_if_asked):
            self._pass_on(turn, word, agent)
        elif not self._display.bring_back(turn.id):
            self._display.publish(wording.notice(turn, "nothing is waiting for an answer"))

    def cancel(self, turn: Turn) -> None:
        if not self._sending.cancel_held(turn):
            self._display.publish(wording.notice(turn, "nothing to cancel", rank=Rank.FLEETING))

    def later(self, turn: Turn) -> None:
        self._display.publish(wording.notice(turn, "nothing to put off", rank=Rank.FLEETING))

    def _addressee(self) -> Agent | None:
        posted = self._display.on_lens
        return self._directory.in_context() if posted and posted.card.invites_reply else None

    def _answer_or_pass_on(self, turn: Turn, words: str, agent: Agent | None) -> None:
        if not self._searching.try_answering(turn, words):
            self._pass_on(turn, words, agent)

    def _pass_on(self, turn: Turn, words: str, agent: Agent | None, about: Named | None = None) -> None:
        # Words said at a card that is being decided are about that card, and never for the brain.
        on_lens = self._display.on_lens
        brain = None if on_lens and on_lens.undecided else self._brain
        if brain and (agent is None or self._directory.named_exactly(brain.name).labels == (agent.label,)):
            brain.ask(turn, words, about)
        elif agent:
            self._sending.propose(turn, Addressee(agent), words)
        else:
            self._guessing.not_caught(turn, words, about)
