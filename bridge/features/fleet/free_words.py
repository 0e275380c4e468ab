"""Words that are no command: a reply to the agent in view, a question about the code, or something for the brain."""

from dataclasses import dataclass
from functools import partial

from agents import Agent
from bridge.features.between import TryAnswering
from bridge.features.fleet.brain import Brain
from bridge.features.fleet.directory import Addressee, Directory
from bridge.features.fleet.messages import Messages
from bridge.features.fleet.not_caught import NotCaught
from bridge.hud import wording
from bridge.intent import Confirm, FreeWords, Named, No, Yes
from bridge.turns import Turn


@dataclass
class FreeWordRouter:
    """Tries the evidence first, then the agent in view, and then the brain."""

    _directory: Directory
    _messages: Messages
    _not_caught: NotCaught
    _brain: Brain | None

    def route(self, turn: Turn, command: FreeWords) -> None:
        words, agent = command.text, self._addressee(turn)
        otherwise = partial(self._pass_on, turn, words, agent) if agent or self._brain else None
        if not turn.query(TryAnswering(words, otherwise)):
            self._pass_on(turn, words, agent, command.about)

    def yes_or_no(self, turn: Turn, command: Yes | No) -> None:
        agent = self._addressee(turn)
        if agent and (agent.reading.question or not isinstance(command, Confirm)):
            self._pass_on(turn, "no" if isinstance(command, No) else "yes", agent)
        elif not turn.hud.bring_back(turn.id):
            turn.show(wording.notice("nothing is waiting for an answer"))

    def _addressee(self, turn: Turn) -> Agent | None:
        card = turn.hud.view().card
        return self._directory.in_context(turn) if card and card.invites_reply else None

    def _pass_on(self, turn: Turn, words: str, agent: Agent | None, named: Named | None = None) -> None:
        # Words said at a card that is being decided are about that card, and never for the brain.
        brain = None if turn.hud.view().is_deciding else self._brain
        if brain and (agent is None or self._directory.named_exactly(brain.name).labels == (agent.label,)):
            brain.ask(turn, words, named)
        elif agent:
            self._messages.propose(turn, Addressee(agent), words)
        else:
            self._not_caught.respond(turn, words, named)
