"""One channel of a meeting's audio: chunks in, turns out, on a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing

from bridge.speech.chunks import BYTES_PER_S, ChunkOrder
from bridge.speech.utterances import Utterance, UtteranceSplitter
from bridge.speech.vocabulary import Vocabulary
from bridge.speech.worker import Speech, SpeechUnavailable
from bridge.threads import Thread

log = logging.getLogger(__name__)

# After this long without the next chunk, the open turn is ended and listening goes on with whatever follows.
STALL_S = 2.0
_FLUSH_PATIENCE_S = 180


class MeetingStream:
    """Transcribes one channel, calling `vocabulary` and `on_turn` on its own thread. Times count received audio."""

    def __init__(
        self, speech: Speech, vocabulary: Callable[[], Vocabulary], on_turn: Callable[[Utterance], None]
    ) -> None:
        self._speech = speech
        self._vocabulary = vocabulary
        self._on_turn = on_turn
        self._state = threading.Condition()
        self._telling = threading.RLock()
        self._wake = threading.Event()
        self._chunks = ChunkOrder()
        self._progress_at = time.monotonic()
        self._undecoded_ms = 0
        self._flushing = False
        self._closed = False
        self._problem = ""
        Thread.AUDIO.start(self._run)

    @property
    def backlog_s(self) -> float:
        """Audio that waits to be transcribed, apart from the turn that is still being spoken."""
        with self._state:
            return self._chunks.held_bytes / BYTES_PER_S + self._undecoded_ms / 1000

    def feed(self, pcm: bytes, *, seq: int | None = None) -> None:
        """Take audio as `CommandStream.feed` does. Raises if it is malformed, or if speech is unavailable."""
        with self._state:
            if self._problem:
                raise SpeechUnavailable(self._problem)
            if not self._closed:
                self._chunks.add(pcm, seq=seq)
        self._wake.set()

    def flush(self) -> None:
        """End the open turn, and wait until `on_turn` has had every turn. Hold no lock that `on_turn` takes."""
        with self._state:
            self._flushing = True
            self._wake.set()
            self._state.wait_for(lambda: self._closed or self._problem or not self._flushing, _FLUSH_PATIENCE_S)

    def close(self) -> None:
        """Drop all audio, and any turns not yet passed to `on_turn`."""
        with self._state:
            self._closed, self._chunks, self._undecoded_ms = True, ChunkOrder(), 0
            self._state.notify_all()
        self._wake.set()
        # Let a running call of `on_turn` finish, with a timeout, since it may be waiting for our caller.
        if self._telling.acquire(timeout=1):
            self._telling.release()

    def _run(self) -> None:
        if not self._wait_for_model():
            return
        with closing(UtteranceSplitter(self._speech, self._vocabulary, self._wake.set)) as splitter:
            while not self._closed:
                self._wake.clear()
                try:
                    self._step(splitter)
                except Exception:
                    log.exception("part of the meeting was lost")
                self._wake.wait(STALL_S / 4)

    def _wait_for_model(self) -> bool:
        while not self._closed:
            try:
                self._speech.wait_until_ready(lambda: not self._closed)
            except SpeechUnavailable as error:
                with self._state:
                    self._problem, self._chunks = str(error), ChunkOrder()
                    self._state.notify_all()
                    self._state.wait_for(lambda: self._closed, timeout=10)
            else:
                self._problem = ""
                return True
        return False

    def _step(self, splitter: UtteranceSplitter) -> None:
        flushing = self._flushing
        self._record(splitter)
        if flushing or time.monotonic() - self._progress_at > STALL_S:
            # Words on the two sides of a gap are never joined into one turn.
            splitter.end_turn()
            with self._state:
                if self._chunks.has_gap:
                    self._chunks.skip_gap()
                    self._wake.set()
        splitter.look_ahead()
        for utterance in splitter.news():
            with self._telling:
                if not self._closed:
                    self._on_turn(utterance)
        with self._state:
            self._undecoded_ms = 0 if self._closed else splitter.backlog_ms
            if flushing and not self.backlog_s:
                self._flushing = False
                self._state.notify_all()

    def _record(self, splitter: UtteranceSplitter) -> None:
        while True:
            with self._state:
                if (pcm := self._chunks.take()) is None:
                    return
                self._undecoded_ms = splitter.backlog_ms + len(pcm) * 1000 // BYTES_PER_S
            self._progress_at = time.monotonic()
            # In short steps, or a large chunk would hide the pauses inside it.
            for start in range(0, len(pcm), BYTES_PER_S // 10):
                splitter.record(pcm[start : start + BYTES_PER_S // 10])
