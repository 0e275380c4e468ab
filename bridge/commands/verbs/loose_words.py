"""Words that are no command: a reply to the agent on screen, or something for the brain."""

from bridge.commands.directory import Directory
from bridge.commands.model import FreeWords, Simple
from bridge.commands.verbs.brain import Brain
from bridge.commands.verbs.sending import Sending
from bridge.hud import wording
from bridge.hud.card import Rank
from bridge.hud.display import Display
from bridge.sessions.authority import Turn


class LooseWords:
    def __init__(self, directory: Directory, sending: Sending, brain: Brain | None, display: Display) -> None:
        self._directory = directory
        self._sending = sending
        self._brain = brain
        self._display = display

    def route(self, turn: Turn, command: FreeWords) -> None:
        if self._reply(turn, command.text):
            return
        if self._brain:
            self._brain.ask(turn, command.text)
        else:
            self._display.remark(wording.notice(turn, wording.NOT_CAUGHT))

    def yes_or_no(self, turn: Turn, command: Simple) -> None:
        if command is Simple.CONFIRM or not self._reply(turn, command):
            self._display.publish(wording.notice(turn, "nothing is waiting for an answer"))

    def cancel(self, turn: Turn, command: Simple) -> None:
        if command is Simple.LATER or not self._sending.cancel_held(turn):
            self._display.publish(wording.notice(turn, "nothing to cancel", rank=Rank.FLEETING))

    def _reply(self, turn: Turn, words: str) -> bool:
        posted = self._display.on_lens
        agent = self._directory.in_context() if posted and posted.card.invites_reply else None
        if agent and self._brain and self._directory.named_exactly(self._brain.name).labels == (agent.label,):
            self._brain.ask(turn, words)
        elif agent:
            self._sending.propose(turn, agent, words)
        return agent is not None
