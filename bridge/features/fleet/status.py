"""Reading verbs: one agent's state, reply or error, and the whole fleet."""

from dataclasses import dataclass

from agents import Agent, Fleet
from bridge.features.fleet import cards
from bridge.features.fleet.attention import Attention, topic_of
from bridge.features.fleet.cards import about, name_of, noting_silence
from bridge.features.fleet.commands import Check, Overview, Topic
from bridge.features.fleet.dialogs import Dialogs
from bridge.features.fleet.directory import Directory
from bridge.features.fleet.overview import fleet_text
from bridge.hud import Card, Kind, wording
from bridge.sessions import Action
from bridge.turns import Turn
from sanitize import plain


@dataclass
class StatusReports:
    """Reads panes on request. It changes nothing, so it needs no tap."""

    _fleet: Fleet
    _directory: Directory
    _dialogs: Dialogs
    _attention: Attention

    def check(self, turn: Turn, command: Check) -> None:
        known, fitting = self._directory.for_reading(turn, command.who)

        def read() -> None:
            agent = self._fleet.look(known.target)
            self._attention.tell(turn, agent)
            turn.show(self._card(agent, command.topic, fitting).but(topic=topic_of(agent)))

        turn.promptly(read)

    def overview(self, turn: Turn, _: Overview) -> None:
        turn.authorize(Action.AGENTS)
        turn.promptly(lambda: self._list(turn))

    def _list(self, turn: Turn) -> None:
        self._fleet.refresh()
        problems = self._fleet.problems()
        # What was last seen on a host that does not answer may no longer be true.
        agents = [agent for agent in self._fleet.agents() if agent.target.host not in problems]
        kind = Kind.ERROR if problems and not agents else Kind.STATUS
        text = fleet_text(agents, problems)
        turn.show(wording.card(kind, text, sender="fleet", needs=Action.AGENTS))

    def _card(self, agent: Agent, topic: Topic, fitting: int) -> Card:
        reading, name = agent.reading, name_of(agent)
        match topic:
            case Topic.REPLY if reading.reply:
                return cards.reply(agent)
            case Topic.ERROR if reading.error:
                return wording.card(Kind.STATUS, plain(f"{name}: {reading.error}"), **about(agent))
            case _ if reading.dialog:
                return self._dialogs.card(agent)
            case Topic.REPLY:
                name += " (no reply yet)"
            case Topic.ERROR:
                name += " (no error recognized)"
            case Topic.SUMMARY:
                name = noting_silence(agent) + f" (liveliest of {fitting} matches)" * (fitting > 1)
        return cards.status(agent, name)
