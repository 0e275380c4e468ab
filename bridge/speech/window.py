"""Encodes speech in a window cut to fit it, and fills in the rest of Whisper's 30 s from a cache.

The encoder's cost grows with its window, and Whisper was trained only on 30 s. Given less, the decoder
repeats itself and drops words, because it spends three quarters of its attention on the padding. That
padding comes out much the same whatever was said, so it is encoded once and appended to every short window.
"""

import hashlib
import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.home import model_cache
from bridge.speech.audio import SAMPLE_RATE, Samples, decode_audio

FULL_WINDOW_S = 30.0

_HOP, _FFT = 160, 400
_FRAMES_PER_S = SAMPLE_RATE // _HOP
# Whisper small, known by its width, gives 90% of its attention on the padding to some fifty rows: those of
# least norm. They and a sample of the others do as well as all 1,500. Tiny and base need every row.
_SMALL_WIDTH = 768
_SINK_ROWS = 56
_SAMPLED_ROWS = slice(300, None, 20)
# The padding is taken from this synthetic sentence. That of silence or noise makes the decoder ignore the audio.
_SAMPLE = Path(__file__).with_name("sample.flac")
# Raise this when the cached padding is made differently.
_FORMAT = 2

Matrix = NDArray[np.float32]


class Window:
    """Runs a model's encoder on a short window, and appends the cached padding."""

    def __init__(self, model: Any, folder: Path) -> None:
        from ctranslate2 import StorageView
        from faster_whisper.feature_extractor import FeatureExtractor

        self._model = model
        self._view = StorageView.from_array
        self._filters: Matrix = FeatureExtractor(model.n_mels).mel_filters
        # A GPU encodes the full window in no time.
        self._padding = self._cached_padding(folder) if model.device == "cpu" else None

    def encode(self, samples: Samples, window_s: float) -> Any:
        """What the decoder reads, for these samples padded to `window_s`."""
        if self._padding is None or window_s >= FULL_WINDOW_S:
            return self._encode(samples, FULL_WINDOW_S)
        speech = np.array(self._encode(samples, window_s))[0]
        return self._view(np.concatenate([speech, filler(self._padding, len(speech))])[None])

    def _encode(self, samples: Samples, window_s: float) -> Any:
        window = np.zeros((1, len(self._filters), round(window_s * _FRAMES_PER_S)), np.float32)
        features = log_mel(samples, self._filters)
        window[0, :, : features.shape[1]] = features
        return self._model.encode(self._view(window))

    def _cached_padding(self, folder: Path) -> Matrix:
        weights = (folder / "model.bin").stat()
        key = hashlib.sha256(os.fsencode(f"{folder.resolve()} {weights.st_size} {weights.st_mtime}")).hexdigest()
        file = model_cache() / f"padding-{key[:16]}.v{_FORMAT}.npy"
        if not file.exists():
            sample = decode_audio(_SAMPLE.read_bytes(), "audio/flac")
            encoded = np.array(self._encode(sample, FULL_WINDOW_S))[0]
            file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as partial:
                np.save(partial, encoded)
            Path(partial.name).replace(file)
        padding: Matrix = np.load(file)
        return padding


def filler(padding: Matrix, used: int) -> Matrix:
    """The rows of a full window's encoding that go after `used` rows of speech."""
    if padding.shape[1] != _SMALL_WIDTH:
        return padding[used:]
    sinks = np.argsort(np.linalg.norm(padding, axis=1))[:_SINK_ROWS]
    return np.concatenate([padding[sinks], padding[_SAMPLED_ROWS]])[: len(padding) - used]


def log_mel(samples: Samples, filters: Matrix) -> Matrix:
    """Whisper's input features, less any DC offset. faster-whisper's own use BLAS, whose threads slow the encoder."""
    padded = np.pad(samples - samples.mean(), _FFT // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1].astype(np.float32))) ** 2
    decades = np.log10(np.maximum(np.einsum("mf,tf->mt", filters, power), 1e-10))
    features: Matrix = (np.maximum(decades, decades.max() - 8) + 4) / 4
    return features
