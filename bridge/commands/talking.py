"""Spoken commands: a whole clip, or a stream of chunks, becomes a turn."""

import threading
from dataclasses import dataclass
from typing import NamedTuple

from bridge.commands.choosing import Choosing
from bridge.commands.decisions import Proposer
from bridge.commands.directory import Directory
from bridge.commands.dispatch import Dispatcher
from bridge.commands.grammar.completeness import judge
from bridge.commands.grammar.sense import vocabulary_for
from bridge.commands.turns import PROMPT_S, Turns
from bridge.hud import wording
from bridge.hud.card import Kind
from bridge.hud.display import Display
from bridge.hud.lenses import Lenses
from bridge.sessions.authority import OWNER, Action, Caller, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Session
from bridge.speech.audio import decode_audio
from bridge.speech.endpoint import Completeness
from bridge.speech.streams import CommandStream
from bridge.speech.vocabulary import Vocabulary
from bridge.speech.worker import Speech


class Talk(NamedTuple):
    turn: Turn
    stream: CommandStream


@dataclass
class Ear:
    """Listens to one stream on behalf of its turn."""

    _talking: "Talking"
    _turn: Turn
    _directory: Directory
    _display: Display
    _lenses: Lenses

    def vocabulary(self) -> Vocabulary:
        return self._talking.vocabulary()

    def judge(self, text: str) -> Completeness:
        return Completeness.DICTATING if self._talking.is_dictating else judge(text, self._directory.roster())

    def caption(self, text: str) -> None:
        self._lenses.show_caption(self._turn.caller.id, text)

    def heard(self, text: str) -> None:
        self._talking.conclude(self._turn, text)

    def failed(self, reason: str) -> None:
        self._display.remark(wording.error(self._turn, reason))
        self._talking.conclude(self._turn, None)

    def cancelled(self) -> None:
        self._display.record(wording.notice(self._turn, "cancelled"))
        self._talking.conclude(self._turn, None)


class Talking:
    def __init__(
        self,
        speech: Speech,
        directory: Directory,
        dispatcher: Dispatcher,
        choosing: Choosing,
        proposer: Proposer,
        sessions: Sessions,
        turns: Turns,
        display: Display,
        lenses: Lenses,
    ) -> None:
        self._speech = speech
        self._directory = directory
        self._dispatcher = dispatcher
        self._choosing = choosing
        self._proposer = proposer
        self._sessions = sessions
        self._turns = turns
        self._display = display
        self._lenses = lenses
        self._lock = threading.RLock()
        self._open: dict[str, Talk] = {}
        """Each device's stream, until it has its outcome. A device has one microphone."""
        sessions.subscribe(self._session_changed)

    def transcribe(self, caller: Caller, data: bytes, content_type: str, *, is_command: bool) -> str:
        self._sessions.authorize(caller, Action.SPEAK)
        if is_command:
            self._display.disarm()
        samples = decode_audio(data, content_type)
        self._sessions.record(Event.AUDIO, by=caller.id, samples=len(samples))
        return self._speech.transcribe(samples, self.vocabulary())

    def feed(self, caller: Caller, stream_id: str, seq: int, pcm: bytes, *, end: bool) -> tuple[bool, str]:
        """Take one chunk. Returns whether more are wanted, and the turn. A stream that has ended never runs again."""
        self._sessions.authorize(caller, Action.SPEAK)
        with self._lock:
            turn, is_new = self._turns.begin(caller, spoken=True, request_id=f"stream:{stream_id}")
            if is_new:
                self._begin(turn)
            talk = self._open.get(caller.id)
        if talk is None or talk.turn != turn:
            # A stream that a restart cut short has its card on record, and the wearer is still waiting for one.
            if (ended := self._display.newest_of(turn.id)) and ended.card.kind is Kind.ERROR and not ended.shown:
                self._display.remark(ended.card)
            return False, turn.id
        if not (listening := talk.stream.feed(pcm, seq=seq, end=end)):
            self._lenses.close_mic(caller.id)
        return listening, turn.id

    def finish(self, caller: Caller) -> None:
        if talk := self._open.get(caller.id):
            talk.stream.finish()
            self._lenses.close_mic(caller.id)
        else:
            self._lenses.end_talk(caller.id)

    def cancel(self, caller: Caller, stream_id: str | None = None) -> None:
        """Call off a spoken command, also one that has been heard and waits to run, or has just been proposed."""
        with self._lock:
            if stream_id:
                # Chunks of this stream may still be on their way, and must find it spent.
                turn, is_new = self._turns.begin(caller, spoken=True, request_id=f"stream:{stream_id}")
                if is_new:
                    self._display.record(wording.notice(turn, "cancelled"))
                self._proposer.cancel(turn)
                if caller.id in self._open and self._open[caller.id].turn != turn:
                    return
            if talk := self._open.pop(caller.id, None):
                self._proposer.cancel(talk.turn)
                talk.stream.cancel()
        self._choosing.end_dictation(caller)
        # A "go ahead" may have run a moment before it was called off.
        self._display.disarm()
        self._lenses.end_talk(caller.id)

    def refuse(self, caller: Caller) -> None:
        with self._turns.guard(Turn(caller)):
            self._sessions.authorize(caller, Action.SPEAK)

    def vocabulary(self) -> Vocabulary:
        return vocabulary_for(self._directory.spoken_names(), self._directory.roster())

    @property
    def is_dictating(self) -> bool:
        return self._choosing.awaits_words

    def conclude(self, turn: Turn, text: str | None) -> None:
        """Run what was heard, if anything, and only then give the lens back, so that no old card flashes up."""
        device = turn.caller.id

        def run() -> None:
            try:
                if text is not None and turn.cancelled.is_set():
                    self._display.record(wording.notice(turn, "cancelled"))
                elif text is not None:
                    self._sessions.authorize(turn.caller, Action.SPEAK)
                    self._dispatcher.hear(turn, text)
                    # A verb that works aside has its card a moment later.
                    self._display.wait(lambda: self._display.newest_of(turn.id), PROMPT_S, lambda: False)
            finally:
                with self._lock:
                    if device in self._open and self._open[device].turn == turn:
                        del self._open[device]
                        if text is None:
                            self._choosing.end_dictation(turn.caller)
                        self._lenses.end_talk(device)

        self._turns.run(turn, run)

    def _begin(self, turn: Turn) -> None:
        device = turn.caller.id
        if earlier := self._open.pop(device, None):
            (earlier.stream.cancel if earlier.stream.listening else earlier.stream.finish)()
        self._sessions.record(Event.AUDIO, turn, by=device)
        self._lenses.begin_talk(device)
        # The words may yet be lost on the way, and they may be "wait".
        self._display.disarm()
        ear = Ear(self, turn, self._directory, self._display, self._lenses)
        self._open[device] = Talk(turn, CommandStream(self._speech, ear))

    def _session_changed(self, before: Session, after: Session) -> None:
        if not self._sessions.allows(Action.SPEAK, OWNER):
            for turn, _ in list(self._open.values()):
                self.cancel(turn.caller)
