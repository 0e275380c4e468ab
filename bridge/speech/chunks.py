"""Puts a stream's numbered chunks back in order."""

from bridge.speech.audio import SAMPLE_RATE, AudioError

BYTES_PER_S = SAMPLE_RATE * 2
# Bounds what a faulty client can make the bridge hold behind a gap.
_MAX_EARLY_CHUNKS = 2_000
_MAX_HELD_S = 120


class ChunkOrder:
    """Chunks go in by number, in any order and any number of times, and come out in order, once."""

    def __init__(self) -> None:
        self.held_bytes = 0
        self._held: dict[int, bytes] = {}
        self._next = 0
        self._last: int | None = None

    @property
    def has_gap(self) -> bool:
        return bool(self._held) and self._next not in self._held

    @property
    def has_end(self) -> bool:
        return self._last is not None

    @property
    def exhausted(self) -> bool:
        return self._last is not None and self._next > self._last

    def add(self, pcm: bytes, *, seq: int | None = None, end: bool = False) -> None:
        """A chunk with no number follows the one before it."""
        seq = self._next + len(self._held) if seq is None else seq
        if seq < 0:
            raise AudioError("chunks are numbered from 0")
        if len(pcm) % 2:
            raise AudioError("a chunk must be whole 16-bit samples, but its byte count is odd")
        if self._last is not None and seq > self._last:
            return
        if seq >= self._next and seq not in self._held:
            if len(self._held) >= _MAX_EARLY_CHUNKS or self.held_bytes + len(pcm) > _MAX_HELD_S * BYTES_PER_S:
                raise AudioError(f"more than {_MAX_HELD_S} s of audio is waiting; send it as it is spoken")
            self._held[seq] = pcm
            self.held_bytes += len(pcm)
        if end:
            self._last = seq

    def take(self) -> bytes | None:
        if self.exhausted or self._next not in self._held:
            return None
        pcm = self._held.pop(self._next)
        self.held_bytes -= len(pcm)
        self._next += 1
        return pcm

    def skip_gap(self) -> None:
        self._next = min(self._held)
