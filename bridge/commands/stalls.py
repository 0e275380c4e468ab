"""Noticing that a turn which the wearer sent or watches has stopped making progress."""

import re
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.events import Change
from agents.fleet import Fleet
from agents.model import Agent, Target
from agents.reading.job import PLAIN
from bridge.commands.attention import Attention, key_of
from bridge.commands.verbs.watching import Watching
from bridge.hud import agent_cards, wording
from bridge.hud.card import Arrival, Kind, Rank
from bridge.hud.display import Display
from bridge.sessions.authority import BRIDGE, Turn

TIMER = re.compile(r"\b\d+(?:\.\d+)?\s?(?:ms|[smh])\b")
"""A spinner's clock moves whether or not the work does."""


class Sighting(NamedTuple):
    sign: str
    since: float
    reported: bool = False


@dataclass
class Stalls:
    _after_s: float
    _fleet: Fleet
    _attention: Attention
    _watching: Watching
    _display: Display
    _sightings: dict[Target, Sighting] = field(default_factory=dict, init=False)

    def on_change(self, change: Change) -> None:
        if change.before and not (change.after and change.after.reading.busy):
            self._display.withdraw(_topic(change.before))

    def sweep(self) -> None:
        followed = {*self._watching.awaited(), *self._attention.sent.copy()}
        busy = (agent for agent in self._fleet.agents() if agent.target in followed and agent.reading.busy)
        self._sightings = {agent.target: self._look_at(agent) for agent in busy}

    def _look_at(self, agent: Agent) -> Sighting:
        sign, last, now = _sign_of_progress(agent), self._sightings.get(agent.target), time.monotonic()
        if last is None or last.sign != sign:
            self._display.withdraw(_topic(agent))
            return Sighting(sign, now)
        if last.reported or now - last.since < self._after_s or agent.attended:
            return last
        name = f"{wording.name_of(agent)} may be stalled (no progress for {wording.duration(int(self._after_s))})"
        card = agent_cards.status(Turn(BRIDGE), agent, name)
        self._display.publish(card.but(kind=Kind.ALERT, arrival=Arrival.ALERT, rank=Rank.FAILURE, topic=_topic(agent)))
        return last._replace(reported=True)


def _sign_of_progress(agent: Agent) -> str:
    """Changes only while the work moves on."""
    reading = agent.reading
    if reading.cli == PLAIN:
        return str(agent.active_at)
    return "retrying" if reading.retrying else "".join(TIMER.sub("", reading.activity + reading.reply).split())


def _topic(agent: Agent) -> str:
    return f"stall:{key_of(agent.target)}"
