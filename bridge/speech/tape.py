"""The part of a live stream that is still to be transcribed, and where the speech is in it."""

from dataclasses import dataclass

from bridge.speech.audio import Samples, from_pcm
from bridge.speech.voice import FRAME, FRAME_MS, LEAD_FRAMES, MIN_SPEECH_FRAMES, TAIL_FRAMES, VoiceDetector, best_cut

_FRAME_BYTES = FRAME * 2
# A sound too short to be a word is discarded after this much silence.
_BLIP_FRAMES = 500 // FRAME_MS


@dataclass(frozen=True)
class Span:
    """Frames, counted from the start of the stream."""

    start: int
    end: int

    @property
    def duration_ms(self) -> int:
        return (self.end - self.start) * FRAME_MS


class Tape:
    """Buffers a stream's audio. Time is counted in samples, so a slow or bursty network changes no decision."""

    def __init__(self) -> None:
        self._detector = VoiceDetector()
        self._pcm = bytearray()
        self._flags: list[bool] = []
        self._origin = 0
        self._last_voice = 0

    @property
    def length_ms(self) -> int:
        return (self._origin + len(self._flags)) * FRAME_MS

    @property
    def silence_ms(self) -> int:
        return self.length_ms - self._last_voice * FRAME_MS

    @property
    def speech(self) -> Span | None:
        """From the first to the last voiced frame on the tape, if there are enough of them to be a word."""
        if sum(self._flags) < MIN_SPEECH_FRAMES:
            return None
        return Span(self._origin + self._flags.index(True), self._last_voice)

    def record(self, pcm: bytes) -> None:
        self._pcm += pcm
        for voiced in self._detector.feed(from_pcm(pcm)):
            self._flags.append(voiced)
            if voiced:
                self._last_voice = self._origin + len(self._flags)
        if not self.speech and self.silence_ms >= _BLIP_FRAMES * FRAME_MS:
            self.discard(self._origin + len(self._flags) - LEAD_FRAMES)

    def samples(self, span: Span) -> Samples:
        """The span, with a margin where the tape has one."""
        return self._between(span.start - LEAD_FRAMES, span.end + TAIL_FRAMES)

    def split_off(self, longest_ms: int) -> tuple[Span, Samples] | None:
        """If the speech has outgrown `longest_ms`, remove its first part, up to the best pause, and return that."""
        if not (speech := self.speech) or speech.duration_ms <= longest_ms:
            return None
        first, longest = speech.start - self._origin, longest_ms // FRAME_MS
        cut = self._origin + best_cut(self._flags, first + longest // 3, first + longest * 5 // 6)
        samples = self._between(speech.start - LEAD_FRAMES, cut)
        self.discard(cut)
        return Span(speech.start, cut), samples

    def discard(self, until: int) -> None:
        count = max(0, until - self._origin)
        del self._flags[:count], self._pcm[: count * _FRAME_BYTES]
        self._origin += count

    def _between(self, start: int, end: int) -> Samples:
        first, last = (max(0, frame - self._origin) * _FRAME_BYTES for frame in (start, end))
        return from_pcm(bytes(self._pcm[first:last]))
