"""The time to transcribe a command through HTTP, beside stock faster-whisper on the same clips."""

import time
from statistics import median

from tests.benchmarks.speech_support import BEST_FLAGS, Stock, options, report, report_speedup
from tests.benchmarks.voices import RECORDED_NAMES, recorded
from tests.support.bridge import RunningBridge
from tests.support.tmux import PrivateTmux


def upload_seconds(bridge, clip):
    began = time.perf_counter()
    response = bridge.post("/api/transcribe", files={"audio": ("command.wav", clip.wav, "audio/wav")})
    response.raise_for_status()
    return time.perf_counter() - began


def main():
    given = options(__doc__, clips=13)
    commands = recorded(given.data, "cmd", "cmdn", "held")
    clips = commands[:: len(commands) // given.clips][: given.clips]
    stock = Stock()
    with PrivateTmux() as tmux:
        for name in RECORDED_NAMES:
            tmux.window(name, "sleep 3600")
        with RunningBridge(tmux, speech=True) as bridge:
            upload_seconds(bridge, clips[0])
            stock.seconds(clips[0], **BEST_FLAGS)
            # Interleaved, so that a change in the machine's load falls on all three.
            rows = [(upload_seconds(bridge, c), stock.seconds(c), stock.seconds(c, **BEST_FLAGS)) for c in clips]
    ours, default, flags = zip(*rows, strict=True)
    report_speedup(f"Median of {len(clips)} commands, against stock", median(ours), median(default), 10)
    report_speedup("The same, against the best flags", median(ours), median(flags), 5)
    report("Our fastest and slowest", f"{min(ours):.2f} s, {max(ours):.2f} s")


if __name__ == "__main__":
    main()
