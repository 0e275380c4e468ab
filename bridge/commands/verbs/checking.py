"""Reading verbs: one agent's state, reply or error, and the whole fleet."""

from dataclasses import dataclass

from agents.fleet import Fleet
from agents.model import Agent
from bridge.commands.attention import Attention, topic_of
from bridge.commands.directory import Directory
from bridge.commands.model import Check, Topic
from bridge.commands.turns import Turns
from bridge.commands.verbs.dialogs import Dialogs
from bridge.hud import agent_cards, wording
from bridge.hud.card import Card, Kind
from bridge.hud.display import Display
from bridge.sessions.authority import Action, Turn
from bridge.sessions.lifecycle import Sessions
from sanitize import plain


@dataclass
class Checking:
    _fleet: Fleet
    _directory: Directory
    _dialogs: Dialogs
    _attention: Attention
    _sessions: Sessions
    _turns: Turns
    _display: Display

    def check(self, turn: Turn, command: Check) -> None:
        known, fitting = self._directory.for_reading(turn, command.who)

        def read() -> None:
            agent = self._fleet.look(known.target)
            self._attention.tell(agent)
            self._display.publish(self._card(turn, agent, command.topic, fitting).but(topic=topic_of(agent)))

        self._turns.promptly(turn, read)

    def fleet(self, turn: Turn) -> None:
        self._sessions.authorize(turn.caller, Action.AGENTS)
        self._turns.promptly(turn, lambda: self._list(turn))

    def _list(self, turn: Turn) -> None:
        self._fleet.refresh()
        problems = self._fleet.problems()
        # What was last seen on a host that does not answer may no longer be true.
        agents = [agent for agent in self._fleet.agents() if agent.target.host not in problems]
        kind = Kind.ERROR if problems and not agents else Kind.STATUS
        text = wording.fleet_text(agents, problems)
        self._display.publish(wording.card(turn, kind, text, sender="fleet", needs=Action.AGENTS))

    def _card(self, turn: Turn, agent: Agent, topic: Topic, fitting: int) -> Card:
        reading, name = agent.reading, wording.name_of(agent)
        match topic:
            case Topic.REPLY if reading.reply:
                return agent_cards.reply(turn, agent)
            case Topic.ERROR if reading.error:
                return wording.card(turn, Kind.STATUS, plain(f"{name}: {reading.error}"), **wording.about(agent))
            case _ if reading.dialog:
                return self._dialogs.card(turn, agent)
            case Topic.REPLY:
                name += " (no reply yet)"
            case Topic.ERROR:
                name += " (no error recognized)"
            case Topic.SUMMARY:
                name = wording.noting_silence(agent) + f" (liveliest of {fitting} matches)" * (fitting > 1)
        return agent_cards.status(turn, agent, name)
