"""Gestures and menu picks: acting on what the HUD takes them to mean."""

from dataclasses import dataclass

from bridge.hud.gestures import Chosen, Gesture, Report, Wish
from bridge.hud.lenses import Json, Lenses, Talk
from bridge.intent import Command
from bridge.sessions import Action, Phase
from bridge.turns.choices import Choices
from bridge.turns.dispatch import Dispatcher
from bridge.turns.registry import Registry
from bridge.turns.turn import Turn
from bridge.turns.voice import Voice


class SessionTap(Command):
    """A tap while no choices are shown, in a session that is listening, paused or about to listen."""

    phase: Phase
    """As it was at the tap."""


@dataclass
class Controls:
    """Turns a gesture into a choice, a command, or the start or end of talking."""

    _lenses: Lenses
    _registry: Registry
    _dispatcher: Dispatcher
    _choices: Choices
    _voice: Voice

    def gesture(self, turn: Turn, report: Report) -> Json:
        """Returns the frame to draw, with what else the device is to do."""
        with turn.hud.attending():
            action = self._pick(turn, report.item or "") if report.gesture is Gesture.MENU else self._act(turn, report)
        return {**self._lenses.frame(turn.caller.id), "action": action}

    def _pick(self, turn: Turn, item: str) -> str | None:
        if command := self._registry.menu_command(item):
            self._dispatcher.run(turn, command)
        return self._listen(turn) if item == "talk" else None

    def _act(self, turn: Turn, report: Report) -> str | None:
        phase = turn.in_force.phase
        match self._lenses.gesture(turn.caller.id, report):
            case Chosen(shown, choice):
                self._choices.act(turn, shown, choice)
                return self._listen(turn) if choice.listens else None
            case Wish.TAP if phase in (Phase.LISTENING, Phase.PAUSED, Phase.ARMED):
                self._dispatcher.run(turn, SessionTap(phase))
            case Wish.TAP | Wish.TALK:
                if not turn.hud.view().awaits_words:
                    self._choices.stop_awaiting(turn)
                return self._listen(turn)
            case Wish.DONE_TALKING:
                self._voice.finish(turn.caller.id)
            case Wish.CANCEL_TALK:
                self._voice.cancel(turn)
            case Wish.EXIT:
                return "exit"
        return None

    def _listen(self, turn: Turn) -> str | None:
        with turn.within(None).guard():
            turn.authorize(Action.SPEAK)
            self._lenses.set_talk(turn.caller.id, Talk.EXPECTED)
            return "listen"
        return None
