"""Messages to agents: proposing one, and turning its progress into cards."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from agents.events import FleetError, Progress, Stage
from agents.fleet import Binding, Delivery, Fleet
from agents.model import Agent, Target
from bridge.commands.attention import Attention
from bridge.commands.decisions import Decision, Offer, Proposer
from bridge.commands.directory import Addressee, Directory
from bridge.commands.grammar.leaning import only_answers
from bridge.commands.model import Send
from bridge.commands.turns import Refusal, Turns
from bridge.commands.verbs.watching import Watching
from bridge.hud import wording
from bridge.hud.card import CANCEL, LATER, Arrival, Choice, Kind, Rank
from bridge.hud.display import Display
from bridge.sessions.authority import BRIDGE, Action, Turn
from bridge.sessions.database import Database
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.shelf import Shelf
from sanitize import clip, literal

KEEP = Choice(LATER.id, "keep", guarded=False)
DROP = Choice(CANCEL.id, "cancel it")
STILL_HELD = 'still held: say "cancel" to drop it'
ECHO_CHARS = 120

Observer = Callable[[Turn, Progress], bool]
"""Sees each step of a message, and returns True to keep that step off the glasses."""


@dataclass(frozen=True)
class InFlight:
    """Enough to say, after a crash, what became of a message."""

    target: Target
    name: str
    stage: Stage
    session: str | None = None


@dataclass
class Held(Decision):
    _sending: "Sending"
    _display: Display
    _turn_id: str

    def chosen(self, turn: Turn, choice: str) -> None:
        if choice == KEEP.id:
            self._display.publish(wording.notice(turn, STILL_HELD, rank=Rank.FLEETING))
        elif not self._sending.cancel_held(turn, self._turn_id):
            raise Refusal("too late: that message has gone out")


class Sending:
    def __init__(
        self,
        fleet: Fleet,
        directory: Directory,
        proposer: Proposer,
        attention: Attention,
        watching: Watching,
        sessions: Sessions,
        database: Database,
        turns: Turns,
        display: Display,
    ) -> None:
        self._fleet = fleet
        self._directory = directory
        self._proposer = proposer
        self._attention = attention
        self._watching = watching
        self._sessions = sessions
        self._turns = turns
        self._display = display
        self._in_flight = Shelf(database, "sends", InFlight)
        self._lock = threading.Lock()
        self._deliveries: dict[str, Delivery] = {}
        self._closed = False

    def send(self, turn: Turn, command: Send) -> None:
        self._directory.for_acting(turn, command.who, lambda turn, to: self.propose(turn, to, command.message))

    def propose(
        self, turn: Turn, to: Addressee, message: str, observer: Observer | None = None, trace: str | None = None
    ) -> None:
        agent = to.agent
        if not message.strip():
            card = wording.notice(turn, f"Tell {to.name} what? Say the message.", **wording.about(agent))
            self._display.publish(card.but(invites_reply=True))
            return

        def offer(turn: Turn, message: str, binding: Binding | None) -> None:
            self._refuse_if_doomed(turn, agent, message)
            send = Offer(
                "send",
                f"Send to {to.name}: {literal(message)}",
                lambda turn: self.deliver(turn, agent, message, binding, observer),
                amend=lambda turn, change: offer(turn, change.applied_to(message), binding),
                fields={**wording.about(agent), "trace": trace},
            )
            self._proposer.propose(turn, send, confirmed=to.confirmed)

        if to.confirmed:
            offer(turn, message, None)
        else:
            self._turns.promptly(turn, lambda: offer(turn, message, self._fleet.bind(agent.target)))

    def deliver(
        self, turn: Turn, agent: Agent, message: str, binding: Binding | None, observer: Observer | None = None
    ) -> None:
        """Send a message that has been confirmed."""
        name, echo = wording.name_of(agent), clip(literal(message), ECHO_CHARS)
        self._in_flight.put(turn.id, InFlight(agent.target, name, Stage.HELD, turn.session))
        text = f"sending to {name}: {echo}"
        self._display.publish(wording.card(turn, Kind.NOTICE, text, final=False, **wording.about(agent)))
        was_held = False

        def report(progress: Progress) -> None:
            nonlocal was_held
            if progress.stage is Stage.TYPING:
                # A message can be held for long, and the session in force may no longer allow it.
                self._sessions.authorize(turn.caller, Action.AGENTS)
                if was_held and (question := progress.agent.reading.question) and only_answers(message):
                    raise FleetError(f'"{echo}" would have answered its new question: {question}')
                self._sessions.record(Event.TOOL_STARTED, turn, text=message)
            elif self._closed:
                return
            self._track(turn, progress)
            if not (observer and observer(turn, progress)):
                self._announce(turn, progress, name, echo, was_held=was_held)
            was_held = was_held or progress.stage is Stage.HELD
            if self._in_flight.get(turn.id) is None and self._attention.sent.get(agent.target) is turn:
                self._attention.sent.pop(agent.target, None)

        # The card that offers to cancel can be up before `send` returns.
        with self._lock:
            self._deliveries = {key: each for key, each in self._deliveries.items() if self._in_flight.get(key)}
            self._deliveries[turn.id] = self._fleet.send(agent.target, message, report, binding)

    def warning_of_held(self, target: Target) -> str:
        """For a card that would end the agent's turn, since whatever is held for it then goes out at once."""
        held = sum(flight.target == target and flight.stage is Stage.HELD for _, flight in self._in_flight.items())
        return f" Your {'held message' if held == 1 else f'{held} held messages'} will then go out." if held else ""

    def cancel_held(self, turn: Turn, turn_id: str | None = None) -> bool:
        """Cancel one held message: that of `turn_id`, or else the newest."""
        with self._lock:
            deliveries = list(self._deliveries.items())
        for key, delivery in reversed(deliveries):
            flight = self._in_flight.get(key)
            if flight and turn_id in (None, key) and delivery.cancel():
                self._display.publish(wording.notice(turn, f"cancelled: nothing was sent to {flight.name}"))
                return True
        return False

    def recover(self) -> None:
        """Account for the messages that were in flight when the bridge last stopped. None is sent again."""
        for turn_id, flight in self._in_flight.items():
            turn = Turn(BRIDGE, id=turn_id, session=flight.session)
            if flight.stage is Stage.SENT:
                self._watching.follow(turn, flight.target, flight.name)
            else:
                fate = (
                    "may or may not have gone out: look at its pane" if flight.stage is Stage.TYPING else "was not sent"
                )
                card = wording.error(turn, f"The bridge restarted. Your message to {flight.name} {fate}.")
                self._display.publish(card.but(arrival=Arrival.PROMPT, rank=Rank.FAILURE, needs=Action.AGENTS))
            self._in_flight.take(turn_id)

    def close(self) -> None:
        """What the fleet reports as it stops says nothing about a message, so leave each one for `recover`."""
        self._closed = True

    def _refuse_if_doomed(self, turn: Turn, agent: Agent, message: str) -> None:
        # What is remembered of a pane can be a moment old, so read it before turning the wearer down.
        if self._fleet.refusal(agent.target, message):
            self._fleet.look(agent.target)
            if reason := self._fleet.refusal(agent.target, message):
                self._sessions.record(Event.TOOL_BLOCKED, turn, text=reason, tool="send", outcome="refused")
                raise Refusal(f"not sent to {wording.name_of(agent)}: {reason}")

    def _track(self, turn: Turn, progress: Progress) -> None:
        agent, stage = progress.agent, progress.stage
        if stage in (Stage.TYPING, Stage.SENT):
            flight = InFlight(agent.target, wording.name_of(agent), stage, turn.session)
            self._in_flight.put(turn.id, flight, must_last=stage is Stage.TYPING)
            self._attention.sent[agent.target] = turn
        elif stage is not Stage.HELD:
            self._in_flight.take(turn.id)
            event = Event.TOOL_BLOCKED if stage in (Stage.REFUSED, Stage.CANCELLED) else Event.TOOL_FINISHED
            self._sessions.record(event, turn, text=progress.reason, tool="send", outcome=stage)

    def _announce(self, turn: Turn, progress: Progress, name: str, echo: str, *, was_held: bool) -> None:
        agent, display = progress.agent, self._display
        about = {**wording.about(agent), "agent": name}
        match progress.stage:
            case Stage.HELD:
                why = "waits at a dialog" if agent.reading.dialog else "is working"
                text = f"{name} {why}. Held until its turn ends: {echo}"
                card = wording.card(turn, Kind.NOTICE, text, [KEEP, DROP], final=False, topic=turn.id, **about)
                display.follow_up(
                    card.but(highlight=KEEP.id, lapses_to=STILL_HELD, pending=Held(self, display, turn.id))
                )
            case Stage.SENT if not agent.reading.dialog:
                card = wording.card(turn, Kind.NOTICE, f"sent to {name}: {echo}", final=False, **about)
                if was_held:
                    display.publish(card.but(arrival=Arrival.ALERT, topic=turn.id))
                else:
                    display.follow_up(card)
            case Stage.FINISHED:
                self._attention.report_ending(turn, agent)
            case Stage.CANCELLED:
                display.record(wording.notice(turn, f"cancelled: nothing was sent to {name}", **about))
            case Stage.REFUSED | Stage.UNKNOWN:
                verdict = "not sent to" if progress.stage is Stage.REFUSED else "outcome unknown for"
                card = wording.error(turn, f"{verdict} {name}: {progress.reason}", **about)
                display.publish(card.but(arrival=Arrival.PROMPT, rank=Rank.FAILURE))
