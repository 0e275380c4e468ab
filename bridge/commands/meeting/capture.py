"""A session's continuous audio: one stream for each microphone or call, for as long as the session listens."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from bridge.commands.meeting.conversation import Conversation
from bridge.commands.meeting.speakers import FAR_SIDE, ROOM, WEARER, Stability
from bridge.commands.turns import Refusal
from bridge.commands.verbs.meetings import Meetings
from bridge.evidence.library import Library
from bridge.hud.lenses import Lenses
from bridge.sessions.authority import BRIDGE, Action, Caller, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import NoSession, Sessions
from bridge.sessions.policy import Forbidden, Phase, Session, new_id
from bridge.speech.meeting import MeetingStream
from bridge.speech.utterances import Utterance
from bridge.speech.vocabulary import Vocabulary
from bridge.speech.worker import Speech

LINK_LOST_S = 5.0
"""A phone's link can stall for a second or two and recover."""
MOST_STREAMS = 4


class Channel(StrEnum):
    ROOM = "room"
    MIC = "mic"
    """The wearer's microphone in a call whose far side arrives apart."""
    FAR = "far"


SPEAKERS = {Channel.ROOM: ROOM, Channel.MIC: WEARER, Channel.FAR: FAR_SIDE}


@dataclass
class Source:
    stream_id: str
    stream: MeetingStream
    fed_at: float
    ended: bool = False


class Capture:
    def __init__(
        self,
        speech: Speech,
        library: Library,
        conversation: Conversation,
        meetings: Meetings,
        sessions: Sessions,
        lenses: Lenses,
    ) -> None:
        self._speech = speech
        self._library = library
        self._conversation = conversation
        self._meetings = meetings
        self._sessions = sessions
        self._lenses = lenses
        self._lock = threading.Lock()
        self._sources: dict[tuple[str, Channel], Source] = {}
        sessions.subscribe(self._session_changed)

    def feed(self, caller: Caller, channel: Channel, stream_id: str, seq: int, pcm: bytes, *, end: bool) -> float:
        """Take one chunk. Returns how many seconds of audio still wait to be transcribed."""
        with self._lock:
            self._sessions.authorize(caller, Action.LISTEN)
            source = self._sources.get((caller.id, channel))
            if source is None or source.stream_id != stream_id:
                source = self._open(caller, channel, stream_id, source)
        source.fed_at = time.monotonic()
        if not source.ended:
            source.stream.feed(pcm, seq=seq)
            if end:
                source.ended = True
                source.stream.flush()
        return source.stream.backlog_s

    def sweep(self) -> None:
        """Audio that stops without saying so means a lost link, and that pauses the session."""
        for (device, _), source in list(self._sources.items()):
            if self._lenses.is_talking(device):
                source.fed_at = time.monotonic()
            elif not source.ended and time.monotonic() - source.fed_at > LINK_LOST_S:
                with suppress(NoSession):
                    self._meetings.pause(Turn(BRIDGE), "link lost")
                return

    def close(self) -> None:
        with self._lock:
            sources, self._sources = self._sources, {}
        for source in sources.values():
            source.stream.close()

    def _open(self, caller: Caller, channel: Channel, stream_id: str, earlier: Source | None) -> Source:
        if sum(not each.ended and each is not earlier for each in self._sources.values()) >= MOST_STREAMS:
            raise Refusal(f"a session takes at most {MOST_STREAMS} audio streams")
        if earlier:
            threading.Thread(target=_drain, args=(earlier.stream,), daemon=True).start()
        prefix = new_id("said")

        def heard(utterance: Utterance) -> None:
            with suppress(Forbidden):
                kind, turn_id = Stability(utterance.kind), f"{prefix}_{utterance.id}"
                self._conversation.hear(caller, SPEAKERS[channel], kind, utterance.text, turn_id=turn_id)

        stream = MeetingStream(self._speech, lambda: Vocabulary(terms=self._library.vocabulary()), heard)
        self._sessions.record(Event.AUDIO, by=caller.id, channel=channel)
        source = self._sources[caller.id, channel] = Source(stream_id, stream, time.monotonic())
        return source

    def _session_changed(self, before: Session, after: Session) -> None:
        if before.id != after.id or after.phase is not Phase.LISTENING:
            self.close()


def _drain(stream: MeetingStream) -> None:
    stream.flush()
    stream.close()
