"""Runs Whisper on one stretch of speech, with an encoder window cut to fit it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bridge.speech.audio import SAMPLE_RATE, Samples
from bridge.speech.models import ModelError
from bridge.speech.vocabulary import Vocabulary, build_prompt


@dataclass(frozen=True)
class Transcript:
    text: str
    confidence: float = 0.0


class Recognizer:
    def __init__(self, folder: Path, *, language: str, device: str, threads: int) -> None:
        import ctranslate2
        import tokenizers
        from faster_whisper.feature_extractor import FeatureExtractor
        from faster_whisper.tokenizer import Tokenizer

        self._model = ctranslate2.models.Whisper(str(folder), device=device, compute_type="int8", intra_threads=threads)
        self._array = ctranslate2.StorageView.from_array
        self._features = FeatureExtractor(self._model.n_mels)
        self._language = language
        tokens = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        try:
            self._tokenizer: Any = Tokenizer(tokens, self._model.is_multilingual, "transcribe", language)
        except ValueError:
            raise ModelError(f"speech.language: {language} is not a Whisper language code such as en or de") from None

    def recognize(self, samples: Samples, vocabulary: Vocabulary, wanted: Callable[[], bool]) -> Transcript:
        features = np.pad(self._features(samples), ((0, 0), (0, 300)))[None, :, :3000]
        encoded = self._model.encode(self._array(np.ascontiguousarray(features, np.float32)))
        if not wanted():
            return Transcript("")
        text = build_prompt(vocabulary, self._language)
        prompt = [self._tokenizer.sot_prev, *self._tokenizer.encode(f" {text}")] if text else []
        prompt += self._tokenizer.sot_sequence
        cap = 12 + 8 * len(samples) // SAMPLE_RATE
        (result,) = self._model.generate(
            encoded, [prompt], beam_size=1, max_length=min(448, len(prompt) + 2 * cap), return_scores=True
        )
        return Transcript(self._tokenizer.decode(result.sequences_ids[0]).strip(), result.scores[0])
