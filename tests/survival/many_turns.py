"""10,000 mixed turns through one bridge, whose memory must stay flat."""

from tests.support.bridge import ROOT, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux
from tests.survival.witness import expect_flat, open_files, resident_mb

TURNS = 10_000
SEND_EVERY = 200
# The words never repeat, so a cache with no bound shows as growth.
WORDS = (
    ("check on yams", "status"),
    ("tell yams to fix bug {n}", "proposal"),
    ("cancel", "notice"),
    ("help", "status"),
    ("check on ghost{n}", "error"),
    ("search for MAX_PAYMENT_RETRIES", "evidence"),
    ("search for zeppelin{n} moorings", "insufficient"),
    ("who needs me", "status"),
)


def run(trial):
    turns, sent, samples, seq = trial.scaled(TURNS), [], [], 0
    with PrivateTmux() as tmux:
        yams = FakeAgent(tmux, "yams", reply="All 14 tests pass.")
        with RunningBridge(tmux, roots=[ROOT / "fixtures/shop"]) as bridge:
            files = open_files(bridge)
            for number in range(turns):
                words, kind = WORDS[number % len(WORDS)]
                if typed := number % SEND_EVERY == 0:
                    sent.append(f"lint part {number}")
                    words, kind = f"tell yams to {sent[-1]}", "reply"
                card = bridge.ask(words.format(n=number), spoken=not typed, request_id=str(number))
                assert card["kind"] == kind and card["seq"] > seq, f"turn {number}, {words!r}, after {seq}: {card}"
                seq = card["seq"]
                if (number + 1) % max(1, turns // 10) == 0:
                    samples.append(resident_mb(bridge))
            trial.note(f"{turns} turns, {len(sent)} of them sends; open files {files} -> {open_files(bridge)}")
            trial.expect(open_files(bridge) < files + 20, "files were left open")
        trial.expect(yams.messages == sent, f"the agent got {yams.messages}")
        trial.expect_no_crash(bridge)
    expect_flat(trial, samples, most_mb=5)
