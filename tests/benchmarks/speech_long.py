"""The time and word error of a long recording through HTTP, beside faster-whisper's ways of doing the same."""

import io
import time

import numpy as np
from faster_whisper import BatchedInferencePipeline

from bridge.speech.audio import SAMPLE_RATE
from tests.benchmarks.speech_support import BEST_FLAGS, Stock, options, report, word_error_percent
from tests.benchmarks.voices import Clip, recorded
from tests.support.bridge import RunningBridge
from tests.support.tmux import PrivateTmux


def main():
    given = options(__doc__, clips=60)
    read = recorded(given.data, "libri")[: given.clips]
    samples = np.concatenate([np.pad(clip.samples, (0, SAMPLE_RATE // 4)) for clip in read])
    whole = Clip("long", "libri", samples, " ".join(clip.text for clip in read))
    print(f"{len(samples) / SAMPLE_RATE:.0f} s of read speech")

    def measure(name, transcribe):
        began = time.perf_counter()
        text = transcribe()
        report(name, f"{time.perf_counter() - began:.1f} s, word error {word_error_percent([whole], [text]):.1f}%")

    def theirs(model, **flags):
        return lambda: "".join(segment.text for segment in model.transcribe(io.BytesIO(whole.wav), **flags)[0])

    with PrivateTmux() as tmux, RunningBridge(tmux, speech=True) as bridge:
        measure("g2hud", lambda: bridge.post("/api/transcribe", files={"audio": whole.wav}).json()["text"])
    model = Stock().model
    measure("Stock", theirs(model))
    measure("Tuned", theirs(model, **BEST_FLAGS))
    measure("Tuned and batched", theirs(BatchedInferencePipeline(model), **BEST_FLAGS))


if __name__ == "__main__":
    main()
