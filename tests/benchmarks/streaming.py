"""From the end of speech to the card at the client, with clips streamed in real time, beside the usual recipe.

The recipe's transcription is run and timed. Its fixed waits are added as numbers, and it is charged nothing
for the upload or for making the card.
"""

import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np

from bridge.speech.audio import SAMPLE_RATE, to_pcm
from tests.benchmarks.speech_support import BEST_FLAGS, Stock, options, report, report_speedup
from tests.benchmarks.voices import FLEET, MARGIN_S, synthesised, with_room_after
from tests.support.bridge import RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux

CHUNK_S = 0.1
RECIPE_SILENCE_S = 0.6
# A poll every 2 s finds a card 1 s late on average.
RECIPE_POLL_S = 1.0


def stream(bridge, clip):
    """Seconds from the last sound of the clip to its card, and the card."""
    pcm = to_pcm(with_room_after(clip, seconds=8))
    size, stream_id = int(CHUNK_S * SAMPLE_RATE) * 2, uuid.uuid4().hex
    began, arrival = time.perf_counter(), None
    with ThreadPoolExecutor(1) as client:
        for seq in range(len(pcm) // size):
            time.sleep(max(0, began + (seq + 1) * CHUNK_S - time.perf_counter()))
            headers = {"X-Stream": stream_id, "X-Seq": str(seq), "Content-Type": "application/octet-stream"}
            reply = bridge.post("/api/voice/audio", data=pcm[seq * size : (seq + 1) * size], headers=headers).json()
            arrival = arrival or client.submit(lambda turn: (bridge.card_of(turn), time.perf_counter()), reply["turn"])
            if not reply["listening"]:
                break
        card, arrived = arrival.result()
    if any(choice["id"] == "cancel" for choice in card["choices"]):
        bridge.choose(card, "cancel")
    return arrived - began - (len(clip.samples) / SAMPLE_RATE - MARGIN_S), card


def main():
    given = options(__doc__, readings=10, messages=6)
    readings = synthesised("reading", given.readings * 2)[::2]
    messages = synthesised("dictated", given.messages)
    stock = Stock()
    stock.seconds(readings[0], **BEST_FLAGS)
    with PrivateTmux() as tmux:
        for name in FLEET:
            FakeAgent(tmux, name, reply="The tests pass.")
        with RunningBridge(tmux, speech=True) as bridge:
            stream(bridge, readings[0])
            read = [(*stream(bridge, c), stock.seconds(c, **BEST_FLAGS), stock.seconds(c)) for c in readings]
            told = [(*stream(bridge, c), stock.seconds(c, **BEST_FLAGS)) for c in messages]

    ours, cards, flags, default = zip(*read, strict=True)
    usual_s = RECIPE_SILENCE_S + median(default) + RECIPE_POLL_S
    report_speedup(f"{len(read)} reading commands, against the usual recipe", median(ours), usual_s, 10)
    report_speedup("The same, against the tuned recipe", median(ours), RECIPE_SILENCE_S + median(flags), 5)
    _report_cards("status", readings, cards, ours)
    ours, cards, flags = zip(*told, strict=True)
    tuned_s = RECIPE_SILENCE_S + median(flags)
    report_speedup(f"{len(told)} dictated messages, against the tuned recipe", median(ours), tuned_s, 3)
    _report_cards("proposal", messages, cards, ours)


def _report_cards(kind, clips, cards, seconds):
    right = sum((card["kind"], card["agent"]) == (kind, clip.agent) for clip, card in zip(clips, cards, strict=True))
    report(f"  {kind} cards for the right agent", f"{right} of {len(clips)}")
    report("  our times", " ".join(f"{second:.2f}" for second in np.sort(seconds)))


if __name__ == "__main__":
    main()
