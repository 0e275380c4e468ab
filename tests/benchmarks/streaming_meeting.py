"""Two channels of continuous talk fed in real time: whether speech keeps up, and how soon each turn is written."""

import time
from contextlib import closing
from statistics import median

import numpy as np
import psutil

from bridge.speech.audio import SAMPLE_RATE, to_pcm
from bridge.speech.meeting import MeetingStream
from tests.benchmarks.speech_accuracy import MEETING_TERMS
from tests.benchmarks.speech_support import options, ready_speech, report, word_error_percent
from tests.benchmarks.voices import recorded

CHUNK_BYTES = 3200


def main():
    given = options(__doc__)
    (conversation,) = recorded(given.data, "long")
    reading = np.concatenate([np.pad(clip.samples, (0, SAMPLE_RATE)) for clip in recorded(given.data, "libri")[:10]])
    channels = [to_pcm(conversation.samples), to_pcm(reading[: len(conversation.samples)])]
    told = [[], []]
    with closing(ready_speech(given.threads)) as speech:
        streams = [
            MeetingStream(speech, lambda: MEETING_TERMS, lambda turn, log=log: log.append((turn, time.monotonic())))
            for log in told
        ]
        began, cpu_began, backlog_s = time.monotonic(), time.process_time(), 0
        for seq in range(len(channels[0]) // CHUNK_BYTES):
            time.sleep(max(0, began + (seq + 1) / 10 - time.monotonic()))
            for stream, pcm in zip(streams, channels, strict=True):
                stream.feed(pcm[seq * CHUNK_BYTES : (seq + 1) * CHUNK_BYTES])
                backlog_s = max(backlog_s, stream.backlog_s)
        fed = time.monotonic()
        for stream in streams:
            stream.flush()
            stream.close()
        behind_s, cpu_s = time.monotonic() - fed, time.process_time() - cpu_began

    first_told = {}
    for turn, at in told[0] + told[1]:
        if turn.kind != "interim":
            first_told.setdefault((turn.id, turn.end_ms), at - began - turn.end_ms / 1000)
    report("Finished after the end of 30 s on two channels", f"{behind_s:.1f} s", "under 3 s", behind_s < 3)
    report("Most audio waiting; CPU for each second", f"{backlog_s:.1f} s; {cpu_s / (fed - began):.2f} s")
    report(
        "End of a turn to its text: median, most",
        f"{median(first_told.values()):.2f} s, {max(first_told.values()):.2f} s",
    )
    text = " ".join(turn.text for turn, _ in told[0] if turn.kind == "final")
    report("Word error on the whole conversation", f"{word_error_percent([conversation], [text]):.1f}%")
    report("Resident memory", f"{psutil.Process().memory_info().rss / 2**20:.0f} MB")


if __name__ == "__main__":
    main()
