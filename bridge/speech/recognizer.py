"""Runs Whisper on one stretch of speech: a fast pass, then a slower "second look" if the result is in doubt."""

from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from bridge.speech import runners_up
from bridge.speech.audio import SAMPLE_RATE, Samples
from bridge.speech.models import ModelError
from bridge.speech.transcript import Transcript
from bridge.speech.vocabulary import Vocabulary, build_prompt
from bridge.speech.window import Window

# Whisper's limit on prompt and text together.
_MAX_TOKENS = 448
_MAX_PROMPT_TOKENS = 150
# The encoder uses some frames as scratch space. With too little padding, it overwrites frames of speech.
_SECOND_LOOK_PADDING_S = 10.0
# A name's first token is often the second choice, and only the rest of the name shows it to be right.
_SECOND_LOOK_BEAMS = 5
# Half of a beam's readings differ only in case and punctuation.
_RUNNERS_UP = 10
# Whisper takes a word or two with no silence around them for noise, or for the end of something longer.
_BRIEF_TURN_S = 1.5
_BRIEF_TURN_MARGIN = SAMPLE_RATE // 2


class Care(Enum):
    """How much time a transcript is worth."""

    GLANCE = auto()
    """One pass on the shortest window."""
    STEADY = auto()
    """A second pass only if the text repeats itself, so that it keeps up with continuous talk."""
    THOROUGH = auto()
    """A second pass whenever the first is in doubt."""


class Recognizer:
    """Transcribes speech with one local Whisper model."""

    def __init__(self, folder: Path, *, language: str, device: str, threads: int) -> None:
        import ctranslate2
        import tokenizers
        from faster_whisper.tokenizer import Tokenizer

        self._model = ctranslate2.models.Whisper(str(folder), device=device, compute_type="int8", intra_threads=threads)
        self._language = language
        tokens = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        try:
            self._tokenizer: Any = Tokenizer(tokens, self._model.is_multilingual, "transcribe", language)
        except ValueError:
            raise ModelError(f"speech.language: {language} is not a Whisper language code such as en or de") from None
        self._window = Window(self._model, folder)

    def recognize(self, samples: Samples, vocabulary: Vocabulary, care: Care, wanted: Callable[[], bool]) -> Transcript:
        """Transcribe under 30 s. Gives up between steps, with no text, once `wanted()` is false."""
        if care is Care.STEADY and len(samples) < _BRIEF_TURN_S * SAMPLE_RATE:
            samples = np.pad(samples - samples.mean(), _BRIEF_TURN_MARGIN)
        duration_s = len(samples) / SAMPLE_RATE
        first = self.decode(samples, vocabulary, duration_s + _padding_s(duration_s, care), wanted)
        if care is Care.GLANCE:
            return Transcript("") if first.loops else first.believed()
        hides_name = care is Care.THOROUGH and runners_up.may_hide_name(first, vocabulary)
        doubted = hides_name or first.doubtful or (first.hesitant and vocabulary.misses_names(first.text))
        if wanted() and not first.noise and (first.loops or (doubted and care is Care.THOROUGH)):
            window_s = duration_s + _SECOND_LOOK_PADDING_S
            count = _RUNNERS_UP if hides_name or vocabulary.misses_names(first.text) else _SECOND_LOOK_BEAMS
            readings = self._readings(samples, vocabulary, window_s, wanted, _SECOND_LOOK_BEAMS, count)
            second = runners_up.choose(readings, vocabulary)
            if first.loops or not (vocabulary.sense(second.text).free and vocabulary.sense(first.text).agents):
                return second.believed()
        return first.believed() if wanted() else Transcript("")

    def decode(
        self, samples: Samples, vocabulary: Vocabulary, window_s: float, wanted: Callable[[], bool] = lambda: True
    ) -> Transcript:
        """One greedy pass, with Whisper's text unfiltered."""
        return self._readings(samples, vocabulary, window_s, wanted, beams=1, count=1)[0]

    def _readings(
        self,
        samples: Samples,
        vocabulary: Vocabulary,
        window_s: float,
        wanted: Callable[[], bool],
        beams: int,
        count: int,
    ) -> list[Transcript]:
        """Up to `count` readings, Whisper's favourite first."""
        encoded = self._window.encode(samples, window_s)
        if not wanted():
            return [Transcript("")]
        prompt = self._prompt(vocabulary)
        # Fast English is 6 tokens a second. Other scripts take up to three times as many.
        per_second = 8 if self._language == "en" else 20
        limit = min(12 + per_second * len(samples) // SAMPLE_RATE, _MAX_TOKENS // 2)
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=beams,
            patience=count / beams,
            num_hypotheses=count,
            # CTranslate2 writes at most half of this, and at most what the prompt leaves of it.
            max_length=limit + max(limit, len(prompt)),
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            Transcript(
                self._tokenizer.decode(tokens).strip(),
                confidence=score * len(tokens) / (len(tokens) + 1),
                no_speech=result.no_speech_prob,
                overran=len(tokens) >= limit,
                likelihood=score * len(tokens),
            )
            for tokens, score in zip(result.sequences_ids, result.scores, strict=True)
        ]

    def _prompt(self, vocabulary: Vocabulary) -> list[int]:
        text = build_prompt(vocabulary, self._language)
        context = [self._tokenizer.sot_prev, *self._tokenizer.encode(f" {text}")[:_MAX_PROMPT_TOKENS]] if text else []
        return [*context, *self._tokenizer.sot_sequence, self._tokenizer.no_timestamps]


def _padding_s(duration_s: float, care: Care) -> float:
    match care:
        case Care.GLANCE:
            return 1.0
        case Care.STEADY:
            return 3.0
        case Care.THOROUGH:
            # Longer speech gets more padding: a wrong word in a message seldom triggers the second pass.
            return min(max(1.5, 0.6 * duration_s), 3.0)
