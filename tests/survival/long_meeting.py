"""An hour of meeting audio: quiet noise with one spoken question a minute, on the tiny model, faster than real time."""

import time
import wave

import numpy as np

from bridge.speech.chunks import BYTES_PER_S
from tests.support.bridge import ROOT, RunningBridge
from tests.support.tmux import PrivateTmux
from tests.survival.witness import TINY_SPEECH, expect_flat, resident_mb

MINUTES = 60
MOST_BACKLOG_S = 2
NOTE = "# Timeouts\n\nThe default timeout for a request is five seconds.\n"


def run(trial):
    with wave.open(str(ROOT / "fixtures/speech/retry-question.wav")) as clip:
        question = clip.readframes(clip.getnframes())
    noise = np.random.default_rng(trial.seed).normal(0, 20, 30 * BYTES_PER_S).astype("<i2").tobytes()
    minute = (noise[:BYTES_PER_S] + question + noise)[: 60 * BYTES_PER_S]
    minutes, samples = trial.scaled(MINUTES), []
    with PrivateTmux() as tmux:
        (tmux.home / "client.md").write_text(NOTE)
        with RunningBridge(tmux, speech=True, config=TINY_SPEECH, roots=[tmux.home]) as bridge:
            session, started = bridge.session("start")["session_id"], time.monotonic()
            for second in range(60 * minutes):
                feed(bridge, second, minute[second % 60 * BYTES_PER_S :][:BYTES_PER_S], end=second == 60 * minutes - 1)
                if (second + 1) % (6 * minutes) == 0:
                    samples.append(resident_mb(bridge))
            speed = 60 * minutes / (time.monotonic() - started)
            heard = [turn["text"] for turn in bridge.get(f"/api/sessions/{session}").json()["turns"]]
            quotes = [card for card in bridge.cards() if card["kind"] == "evidence"]
        trial.expect_no_crash(bridge)
    trial.note(f"{minutes} minutes at {speed:.0f}x real time: {len(heard)} turns heard, {len(quotes)} evidence cards")
    trial.expect(len(heard) == minutes, f"{minutes} questions were asked, and these were heard: {heard}")
    trial.expect(quotes, f"no question got its quote: {set(heard)}")
    expect_flat(trial, samples, most_mb=15)


def feed(bridge, seq, pcm, *, end):
    """Sending a chunk again is harmless, and tells how far behind the bridge is."""
    headers = {"X-Stream": "hour", "X-Seq": str(seq), "X-End": str(int(end))}
    while True:
        response = bridge.post("/api/session/audio?settle=1", data=pcm, headers=headers)
        assert response.ok, f"second {seq}: {response.text}"
        if response.json()["backlog_s"] <= (0 if end else MOST_BACKLOG_S):
            return
        time.sleep(0.05)
