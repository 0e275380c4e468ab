"""From the end of a question overheard in a meeting to its card at the client, beside the tuned recipe.

The questions are synthesised, and streamed in real time to a bridge that holds the sample shop and 10,000 other
files. The recipe's transcription and search are run and timed once the bridge has stopped. Its wait for
silence is added as a number, and it is charged nothing for the upload or for making the card.
"""

import itertools
import shutil
import subprocess
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

from bridge.evidence.retrieval.query import fragments
from bridge.home import Home
from bridge.speech.audio import SAMPLE_RATE, to_pcm
from tests.benchmarks.answers_data import arguments, filler, library_over
from tests.benchmarks.speech_support import BEST_FLAGS, Stock, report, report_speedup
from tests.benchmarks.streaming import CHUNK_S, RECIPE_SILENCE_S
from tests.benchmarks.voices import CACHE, MARGIN_S, VOICES, Clip, Speaker, with_room_after
from tests.support.bridge import ROOT, RunningBridge
from tests.support.tmux import PrivateTmux

SHOP = ROOT / "fixtures/shop"
FILES = 10_000
PATIENCE_S = 5
BETWEEN_QUESTIONS_S = 1.5
WARM_UP = "Good morning, let's get started."
# Each question, and what the first page of its card must say.
QUESTIONS = {
    "How many times do we retry a failed payment?": "MAX_PAYMENT_RETRIES = 3",
    "What's the free shipping threshold?": "= 4500",
    "How long do we keep backups?": "35 days",
    "So what is the refund window?": "REFUND_WINDOW_DAYS = 30",
    "Can you remind me why we picked Postgres?": "one transaction",
    "What's the payment gateway timeout?": "GATEWAY_TIMEOUT_SECONDS = 8",
    "What is the latency target for checkout?": "400 ms",
    "What does charge card do?": "def charge_card",
    "How do we verify a payment webhook?": "def verify_webhook",
    "Okay, and how long is stock reserved for?": "shop/inventory.py",
    "Where is an order's idempotency key made?": "def idempotency_key",
    "What is a Flask blueprint?": "blueprints.py",
}


def spoken(texts):
    speaker = Speaker()
    for text, voice in zip(texts, itertools.cycle(VOICES)):
        file = CACHE / f"question-{zlib.crc32((voice + text).encode()):x}.npy"
        if not file.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            np.save(file, speaker.say(text, voice, 0))
        yield Clip(file.stem, "question", np.load(file), text)


class Room:
    """One microphone that stays open, and one client that long-polls."""

    def __init__(self, bridge):
        self._bridge = bridge
        self._chunks = itertools.count()

    def say(self, clip, patience_s=PATIENCE_S):
        """Seconds from the clip's last sound to its card, and the card's text. Infinite and empty if none came."""
        after = max((card["seq"] for card in self._bridge.cards()), default=0)
        pcm, size = to_pcm(with_room_after(clip, patience_s)), int(CHUNK_S * SAMPLE_RATE) * 2
        began = time.perf_counter()
        ended = began + len(clip.samples) / SAMPLE_RATE - MARGIN_S
        with ThreadPoolExecutor(1) as client:
            arrival = client.submit(self._next_card, after, ended + patience_s)
            for count, start in enumerate(range(0, len(pcm), size), 1):
                time.sleep(max(0, began + count * CHUNK_S - time.perf_counter()))
                headers = {"X-Stream": "room", "X-Seq": str(next(self._chunks))}
                self._bridge.post(
                    "/api/session/audio", data=pcm[start : start + size], headers=headers
                ).raise_for_status()
                if arrival.done() and time.perf_counter() > max(ended, arrival.result()[0]) + BETWEEN_QUESTIONS_S:
                    break
        arrived, text = arrival.result()
        return arrived - ended, text

    def _next_card(self, after, deadline):
        while time.perf_counter() < deadline:
            response = self._bridge.get("/api/voice/answer", after=after, wait=1)
            response.raise_for_status()
            if response.status_code == 200:
                card = response.json()
                if card["kind"] == "evidence":
                    return time.perf_counter(), card["text"]
                after = card["seq"]
        return np.inf, ""


def recipe_s(stock, clip, roots):
    transcribed_s = stock.seconds(clip, **BEST_FLAGS)
    patterns = [f"--regexp={word}" for word in fragments(clip.text)]
    began = time.perf_counter()
    subprocess.run(["rg", "--no-config", "-ciF", *patterns, *roots], capture_output=True, check=True)
    return RECIPE_SILENCE_S + transcribed_s + time.perf_counter() - began


def main():
    parser = arguments(__doc__)
    parser.add_argument("--clips", type=int, default=len(QUESTIONS))
    options = parser.parse_args()
    corpus = filler(options.work.resolve(), FILES)
    with library_over([corpus], corpus.with_suffix(".db"), complete=False):
        pass
    warm_up, *clips = spoken([WARM_UP, *list(QUESTIONS)[: options.clips]])
    with PrivateTmux() as tmux:
        bridge = RunningBridge(tmux, speech=True, roots=[SHOP, corpus])
        shutil.copyfile(corpus.with_suffix(".db"), Home(bridge.home).index)
        with bridge:
            bridge.session("start", purpose="meeting")
            room, process = Room(bridge), psutil.Process(bridge.process.pid)
            room.say(warm_up, patience_s=2)
            heard = [(*room.say(clip), process.memory_info().rss) for clip in clips]
            turns = bridge.get("/api/session/turns").json()["turns"]
    stock = Stock()
    stock.seconds(warm_up, **BEST_FLAGS)
    theirs = [recipe_s(stock, clip, [SHOP, corpus]) for clip in clips]

    ours, cards, resident = zip(*heard, strict=True)
    for clip, seconds, card in zip(clips, ours, cards, strict=True):
        report(f"  {clip.text}", f"{seconds:.2f} s" if card else "no card", met=QUESTIONS[clip.text] in card)
    print("Heard:", " ".join(turn["text"] for turn in turns))
    right = sum(QUESTIONS[clip.text] in card for clip, card in zip(clips, cards, strict=True))
    report("Right cards, from what Whisper heard", f"{right} of {len(clips)}")
    # In the median, a question without a card counts as infinitely slow.
    shown = [seconds for seconds in ours if seconds < np.inf]
    ours_p95, theirs_p95 = (np.quantile(each or [np.nan], 0.95) for each in (shown, theirs))
    report_speedup("End of question to card, against the tuned recipe: median", np.median(ours), np.median(theirs), 3)
    report(f"The same, p95 of the {len(shown)} cards that came", f"{ours_p95:.2f} s to {theirs_p95:.2f} s")
    most = max(resident)
    report(f"Memory with speech and {FILES:,} files", f"{most / 1e6:.0f} MB", "under 1500 MB", most < 1.5e9)


if __name__ == "__main__":
    main()
