"""Cards that come by themselves: an agent needs a decision, asks a question or has failed."""

import threading
import time

from agents.events import Change
from agents.fleet import Fleet
from agents.model import Agent, State
from bridge.commands.attention import Attention, topic_of
from bridge.commands.verbs.dialogs import Dialogs
from bridge.commands.verbs.watching import Watching
from bridge.hud import agent_cards
from bridge.hud.card import Arrival
from bridge.hud.display import Display
from bridge.sessions.authority import BRIDGE, Turn

OLD_NEWS_S = 900
"""An error or question found on a pane that has been still for this long has been seen, or no longer matters."""


class Alerts:
    def __init__(
        self, fleet: Fleet, attention: Attention, dialogs: Dialogs, watching: Watching, display: Display
    ) -> None:
        self._fleet = fleet
        self._attention = attention
        self._dialogs = dialogs
        self._watching = watching
        self._display = display
        self._lock = threading.Lock()

    def on_change(self, change: Change) -> None:
        before, after = change.before, change.after
        if after is None:
            if before:
                self._attention.retract(before.target, None)
            return
        # Changes queue up, and a command may have read the pane since: judge it as it is now.
        agent = next((each for each in self._fleet.agents() if each.target == after.target), after)
        self._consider(agent, old_news=before is None and time.time() - agent.active_at > OLD_NEWS_S)
        died = before is not None and before.reading.busy and after.reading.state is State.EXITED
        if died and not after.attended and not self._is_followed(after):
            self._display.publish(agent_cards.alert(Turn(BRIDGE), after).but(arrival=Arrival.ALERT))

    def sweep(self) -> None:
        """Catch what no change announces: a dialog that the user walked away from, a pane closed during a restart."""
        for agent in self._fleet.agents():
            if agent.reading.dialog:
                self._consider(agent)
        for target in self._attention.targets():
            if self._fleet.has_closed(target):
                self._attention.retract(target, None)

    def _consider(self, agent: Agent, *, old_news: bool = False) -> None:
        with self._lock:
            if agent.reading.dialog and agent.attended:
                self._attention.retract(agent.target, agent)
            elif not self._attention.tell(agent):
                return
            elif agent.reading.dialog:
                sent = self._attention.sent.get(agent.target)
                card = self._dialogs.card(sent or Turn(BRIDGE), agent)
                self._display.publish(card.but(arrival=Arrival.ALERT, final=sent is None))
            elif not (agent.attended or old_news or self._is_followed(agent)):
                card = agent_cards.alert(Turn(BRIDGE), agent)
                self._display.publish(card.but(arrival=Arrival.ALERT, topic=topic_of(agent)))

    def _is_followed(self, agent: Agent) -> bool:
        """The card that ends a send or a watch says the same, with the whole reply."""
        return agent.target in self._attention.sent or self._watching.will_report(agent)
