"""Gestures and menu picks: acting on what the HUD takes them to mean."""

from dataclasses import dataclass

from bridge.commands.choosing import Choosing
from bridge.commands.dispatch import AnswerLatest, Dispatcher
from bridge.commands.model import Command, Simple, StartSession
from bridge.commands.talking import Talking
from bridge.hud.display import Display
from bridge.hud.gestures import Chosen, Gesture, Gestures, Intent, Report
from bridge.hud.lenses import Json, Lenses
from bridge.sessions.authority import Action, Caller
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Phase, Purpose

MENU: dict[str | None, Command] = {
    "fleet": Simple.FLEET,
    "quiet": Simple.QUIET,
    "unquiet": Simple.UNQUIET,
    "help": Simple.HELP,
    "meeting": StartSession(Purpose.MEETING),
    "pause": Simple.PAUSE_SESSION,
    "resume": Simple.RESUME_SESSION,
    "stop": Simple.STOP_SESSION,
}


@dataclass
class Controls:
    _gestures: Gestures
    _choosing: Choosing
    _dispatcher: Dispatcher
    _talking: Talking
    _sessions: Sessions
    _display: Display
    _lenses: Lenses

    def gesture(self, caller: Caller, report: Report) -> Json:
        """Returns the frame to draw, with what else the device is to do."""
        with self._display.attending():
            action = self._pick(caller, report.item) if report.gesture is Gesture.MENU else self._act(caller, report)
        return {**self._lenses.frame(caller.id), "action": action}

    def _pick(self, caller: Caller, item: str | None) -> str | None:
        if item in MENU:
            self._dispatcher.run(caller, MENU[item])
        return self._listen(caller) if item == "talk" else None

    def _act(self, caller: Caller, report: Report) -> str | None:
        phase = self._sessions.current.phase
        match self._gestures.interpret(caller.id, report):
            case Chosen(posted, choice):
                self._choosing.act(caller, posted, choice)
                return self._listen(caller) if choice.listens else None
            case Intent.TAP if phase is Phase.LISTENING:
                self._dispatcher.run(caller, AnswerLatest())
            case Intent.TAP if phase in (Phase.PAUSED, Phase.ARMED):
                self._dispatcher.run(caller, Simple.RESUME_SESSION)
            case Intent.TAP | Intent.TALK:
                if not self._choosing.awaits_words:
                    self._choosing.end_dictation(caller)
                return self._listen(caller)
            case Intent.DONE_TALKING:
                self._talking.finish(caller)
            case Intent.CANCEL_TALK:
                self._talking.cancel(caller)
            case Intent.EXIT:
                return "exit"
        return None

    def _listen(self, caller: Caller) -> str | None:
        if not self._sessions.allows(Action.SPEAK, caller):
            self._talking.refuse(caller)
            return None
        self._lenses.expect_talk(caller.id)
        return "listen"
