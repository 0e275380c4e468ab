"""Coding agents and jobs in tmux: their status, messages, dialogs, watches and alerts, and the brain."""

from collections.abc import Collection
from functools import partial

from bridge.features.fleet import commands as said
from bridge.features.fleet import start_stop
from bridge.features.fleet.alerts import Alerts
from bridge.features.fleet.attention import Attention
from bridge.features.fleet.brain import Brain
from bridge.features.fleet.dialogs import Dialogs
from bridge.features.fleet.directory import Directory
from bridge.features.fleet.free_words import FreeWordRouter
from bridge.features.fleet.hand_over import HandOvers
from bridge.features.fleet.messages import Messages
from bridge.features.fleet.not_caught import NotCaught
from bridge.features.fleet.phrases import PHRASES
from bridge.features.fleet.stalls import Stalls
from bridge.features.fleet.status import StatusReports
from bridge.features.fleet.watches import Watches
from bridge.features.kit import Kit
from bridge.hud import wording
from bridge.intent import Answer, FreeWords, No, Yes
from bridge.intent.commands import Cancel, Later
from bridge.turns import Feature, Turn, on


class FleetFeature(Feature):
    phrases = PHRASES

    def __init__(self, kit: Kit) -> None:
        self._fleet = fleet = kit.fleet
        settings, answer_file = kit.settings.agents, kit.home.answers / "brain.txt"
        self.names = self.directory = directory = Directory(fleet, settings)
        attention = Attention(kit.database, kit.model)
        self._watches = watches = Watches(fleet, directory, attention, kit.database)
        self._messages = messages = Messages(fleet, directory, attention, kit.database)
        dialogs = Dialogs(fleet, directory, messages, attention)
        status = StatusReports(fleet, directory, dialogs, attention)
        brain = Brain(settings.brain or "", kit.settings.speech.language, answer_file, directory, messages, attention)
        not_caught = NotCaught(kit.model, fleet, messages)
        words = FreeWordRouter(directory, messages, not_caught, brain if settings.brain else None)
        stalls = Stalls(settings.stall_after_s, fleet, attention, watches)
        self._observers = (Alerts(fleet, attention, dialogs, watches), watches, stalls)

        self.handlers = (
            on(said.Check, status.check),
            on(said.Overview, status.overview),
            on(said.Send, messages.send),
            on(said.HandOver, HandOvers(kit.traces, directory, messages, attention).hand_over),
            on(said.Approve, dialogs.respond),
            on(said.Deny, dialogs.respond),
            on(Answer, dialogs.respond),
            on(said.Interrupt, start_stop.Interrupts(fleet, directory, attention, messages).interrupt),
            on(said.Start, partial(start_stop.start, fleet, settings)),
            on(said.Watch, watches.watch),
            on(said.Unwatch, watches.unwatch),
            on(said.UnwatchAll, watches.unwatch),
            on(FreeWords, words.route, last_resort=True),
            # These get this far only if no card with choices took them.
            on(Yes, words.yes_or_no),
            on(No, words.yes_or_no),
            on(Cancel, lambda turn, _: messages.cancel_held(turn) or turn.show(wording.ack("nothing to cancel"))),
            on(Later, lambda turn, _: turn.show(wording.ack("nothing to put off"))),
        )
        self.menu = {"fleet": said.Overview()}
        self.sweeps = [observer.sweep for observer in self._observers]

    def start(self, turn: Turn) -> None:
        self._watches.restore(turn)
        self._messages.recover(turn, self._watches.follow)
        for observer in self._observers:
            self._fleet.subscribe(partial(observer.on_change, turn))

    def followed_turns(self) -> Collection[str]:
        return self._watches.turns()

    def close(self) -> None:
        self._messages.close()
