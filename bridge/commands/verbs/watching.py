"""Watches: "tell me when it is done" and "check every ten minutes"."""

from dataclasses import dataclass
from functools import partial

from apscheduler.schedulers.base import BaseScheduler

from agents.events import Change, FleetError
from agents.fleet import Fleet
from agents.model import Agent, State, Target
from bridge.commands.attention import Attention, key_of
from bridge.commands.directory import Directory
from bridge.commands.model import Unwatch, Watch
from bridge.commands.turns import Refusal, Turns
from bridge.hud import agent_cards, wording
from bridge.hud.card import Arrival, Kind, Rank
from bridge.hud.display import Display
from bridge.sessions.authority import BRIDGE, Action, Turn
from bridge.sessions.database import Database
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.shelf import Shelf

LONGEST_INTERVAL_S = 7 * 24 * 3600


@dataclass(frozen=True)
class Watched:
    target: Target
    name: str
    turn: str
    every_s: int | None = None
    includes_background: bool = True
    session: str | None = None

    def resumed(self) -> Turn:
        return Turn(BRIDGE, id=self.turn, session=self.session)

    @property
    def key(self) -> str:
        return _key(self.target, repeating=self.every_s is not None)


class Watching:
    def __init__(
        self,
        fleet: Fleet,
        directory: Directory,
        attention: Attention,
        scheduler: BaseScheduler,
        sessions: Sessions,
        database: Database,
        turns: Turns,
        display: Display,
    ) -> None:
        self._fleet = fleet
        self._directory = directory
        self._attention = attention
        self._scheduler = scheduler
        self._sessions = sessions
        self._turns = turns
        self._display = display
        self._watches = Shelf(database, "watches", Watched)
        for _, watched in self._watches.items():
            self._schedule(watched)

    def watch(self, turn: Turn, command: Watch) -> None:
        known, _ = self._directory.for_reading(turn, command.who)
        if command.every_s is not None and not 1 <= command.every_s <= LONGEST_INTERVAL_S:
            raise Refusal("choose an interval between a second and a week")
        self._turns.aside(turn, lambda: self._begin(turn, self._fleet.look(known.target), command.every_s))

    def follow(self, turn: Turn, target: Target, name: str) -> None:
        """Take over a turn that was sent before a restart."""
        if self._watches.get(_key(target)) is None:
            self._watches.put(
                _key(target), Watched(target, name, turn.id, includes_background=False, session=turn.session)
            )

    def unwatch(self, turn: Turn, command: Unwatch) -> None:
        self._sessions.authorize(turn.caller, Action.AGENTS)
        ended = [watched for _, watched in self._watches.items()]
        if command.who:
            agent, _ = self._directory.for_reading(turn, command.who)
            ended = [watched for watched in ended if watched.target == agent.target]
        for watched in ended:
            self._end(watched)
            self._display.record(wording.notice(watched.resumed(), "stopped watching"))
        names = ", ".join(dict.fromkeys(watched.name for watched in ended))
        text = f"stopped watching {names}" if ended else "nothing was being watched"
        self._display.publish(wording.notice(turn, text, needs=Action.AGENTS))

    def turns(self) -> list[str]:
        return [watched.turn for _, watched in self._watches.items()]

    def awaited(self) -> dict[Target, Watched]:
        """The watches that wait for an ending."""
        return {watched.target: watched for _, watched in self._watches.items() if watched.every_s is None}

    def will_report(self, agent: Agent) -> bool:
        watched = self._watches.get(_key(agent.target))
        return watched is not None and _is_done(agent, watched)

    def on_change(self, change: Change) -> None:
        agent = change.after
        if agent and (watched := self._watches.get(_key(agent.target))) and _is_done(agent, watched):
            self._report_aside(watched)

    def end_with_pane(self, target: Target) -> Turn | None:
        """End the watches on a pane that has closed. Returns the turn that should say so, if there was one."""
        watches = (self._watches.get(_key(target, repeating=repeating)) for repeating in (False, True))
        ended = [watched for watched in watches if watched and self._end(watched)]
        return ended[0].resumed() if ended else None

    def sweep(self) -> None:
        """Look for endings that no change announces: a background job's, and those while the bridge was down."""
        agents = {agent.target: agent for agent in self._fleet.agents()}
        for target, watched in self.awaited().items():
            if target not in agents or _is_done(agents[target], watched) or agents[target].reading.background:
                self._report_aside(watched)

    def _begin(self, turn: Turn, agent: Agent, every_s: int | None) -> None:
        watched = Watched(agent.target, wording.name_of(agent), turn.id, every_s, session=turn.session)
        if every_s is None and _is_done(agent, watched):
            self._display.publish(agent_cards.status(turn, agent, f"{watched.name} (not running now)"))
            return
        if replaced := self._watches.get(watched.key):
            self._display.record(wording.notice(replaced.resumed(), "a newer watch took its place"))
        self._watches.put(watched.key, watched)
        self._schedule(watched)
        when = f"every {wording.duration(every_s)}" if every_s else "until it is done"
        text = f"watching {watched.name} {when}"
        self._display.publish(wording.notice(turn, text, final=bool(every_s), **wording.about(agent)))

    def _schedule(self, watched: Watched) -> None:
        if watched.every_s:
            self._scheduler.add_job(
                self._report, "interval", (watched,), seconds=watched.every_s, id=watched.key, replace_existing=True
            )

    def _end(self, watched: Watched) -> bool:
        ended = self._watches.take(watched.key) is not None
        if ended and watched.every_s:
            self._scheduler.remove_job(watched.key)
        return ended

    def _report_aside(self, watched: Watched) -> None:
        self._turns.aside(watched.resumed(), partial(self._report, watched))

    def _report(self, watched: Watched) -> None:
        turn = Turn(BRIDGE) if watched.every_s else watched.resumed()
        try:
            agent = self._fleet.look(watched.target)
        except FleetError:
            if self._fleet.has_closed(watched.target) and self._end(watched):
                card = wording.notice(turn, f"{watched.name} has closed, so its watch has ended.", needs=Action.AGENTS)
                self._display.publish(card.but(kind=Kind.ALERT, arrival=Arrival.ALERT, rank=Rank.FAILURE))
            return
        if watched.every_s and not agent.attended:
            status = agent_cards.status(turn, agent, wording.noting_silence(agent))
            self._display.publish(status.but(arrival=Arrival.ALERT, topic=watched.key))
        elif not watched.every_s and _is_done(agent, watched) and self._end(watched):
            self._attention.report_ending(turn, agent)


def _key(target: Target, *, repeating: bool = False) -> str:
    return f"{'every' if repeating else 'done'}:{key_of(target)}"


def _is_done(agent: Agent, watched: Watched) -> bool:
    reading = agent.reading
    at_rest = reading.state in (State.IDLE, State.ERROR, State.EXITED) and not reading.busy
    return at_rest and not (reading.background and watched.includes_background)
