"""Finding the nearest vectors while holding only their signs in memory: 56 bytes a chunk."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_DIMENSIONS = 384
# No component of a unit MiniLM vector comes near a half, so this fills a byte without overflowing it.
_SCALE = 255


def pack(vector: NDArray[np.float32]) -> bytes:
    return np.clip(np.round(vector * _SCALE), -127, 127).astype(np.int8).tobytes()


def similarity(packed: bytes, vector: NDArray[np.float32]) -> float:
    return float(np.frombuffer(packed, np.int8) @ vector) / _SCALE


def _signs(packed: bytes) -> NDArray[np.uint64]:
    return np.packbits(np.frombuffer(packed, np.int8).reshape(-1, _DIMENSIONS) > 0, axis=1).view(np.uint64)


class Sieve:
    """Shortlists the nearest vectors by the Hamming distance of their signs, for the caller to score exactly."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ids = bytearray()
        self._signs = bytearray()

    def add(self, vectors: Sequence[tuple[int, bytes]]) -> None:
        with self._lock:
            self._ids += np.array([chunk_id for chunk_id, _ in vectors], np.int64).tobytes()
            self._signs += _signs(b"".join(vector for _, vector in vectors)).tobytes()

    def drop(self, chunk_ids: Sequence[int]) -> None:
        if not chunk_ids:
            return
        with self._lock:
            ids, signs = self._arrays()
            kept = ~np.isin(ids, chunk_ids)
            self._ids, self._signs = bytearray(ids[kept].tobytes()), bytearray(signs[kept].tobytes())

    def nearest(self, vector: NDArray[np.float32], limit: int) -> list[int]:
        with self._lock:
            return self._nearest(_signs(pack(vector)), limit)

    def _nearest(self, wanted: NDArray[np.uint64], limit: int) -> list[int]:
        # The views must be gone before the lock is released: a bytearray cannot grow while viewed.
        ids, signs = self._arrays()
        distances = np.bitwise_count(signs ^ wanted).sum(axis=1, dtype=np.uint16)
        return [int(chunk_id) for chunk_id in ids[np.argsort(distances, kind="stable")[:limit]]]

    def _arrays(self) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        return np.frombuffer(self._ids, np.int64), np.frombuffer(self._signs, np.uint64).reshape(-1, _DIMENSIONS // 64)
