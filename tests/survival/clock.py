"""The wall clock jumps each way under proposals, tokens, watches and retention."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path

import requests

from bridge.home import write_atomically
from bridge.turns.decisions import LIFETIME_S
from tests.support.bridge import RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux
from tests.support.waiting import wait_for
from tests.survival.witness import comes_true, judge, last_card

HOUR_S, DAY_S = 3600, 24 * 3600
SAID = "The walrus budget is settled."


class MovedBridge(RunningBridge):
    def __init__(self, tmux):
        self._offset = tmux.root / "offset"
        self._offset.write_text("0")
        mock = Path(__file__).with_name("moved_clock")
        super().__init__(tmux, env={"PYTHONPATH": str(mock), "CLOCK_OFFSET_FILE": str(self._offset)})
        # After a jump forward waitress takes every open connection for idle, and closes it.
        self.http.headers["Connection"] = "close"

    def move_clock(self, offset_s):
        write_atomically(self._offset, str(offset_s))
        wait_for(lambda: abs(self._clock_s() - time.time() - offset_s) < 60, what="the bridge's clock to move")

    def _clock_s(self):
        with suppress(requests.ConnectionError):
            return parsedate_to_datetime(self.get("/api/health").headers["Date"]).timestamp()
        return 0


def run(trial):
    for part in (tokens, retention, watches, proposals):
        with PrivateTmux() as tmux:
            yams = FakeAgent(tmux, "yams")
            with MovedBridge(tmux) as bridge:
                part(trial, bridge, yams)
            trial.expect_no_crash(bridge)
        trial.note(f"checked {part.__name__}: {part.__doc__}")


def tokens(trial, bridge, yams):
    """a token that has expired stays expired, and a new one works after either jump"""

    def works(headers):
        return bridge.http.get(f"{bridge.url}/api/voice/frame", headers=headers).ok

    old = bridge.bearer("app")
    bridge.move_clock(2 * HOUR_S)
    expired = not works(old)
    trial.expect(works(bridge.bearer("app")), "a new token is refused after a jump forward")
    bridge.move_clock(-2 * HOUR_S)
    trial.expect(not (expired and works(old)), "an expired token came back to life when the clock went back")
    trial.expect(works(bridge.bearer("app")), "a new token is refused after a jump back")


def retention(trial, bridge, yams):
    """text outlasts a day's jump each way, and goes once the clock is past its 30 days"""
    session = bridge.session("start")["session_id"]
    bridge.hear(SAID)
    bridge.session("stop")

    def is_gone():
        return SAID not in bridge.get(f"/api/sessions/{session}").text

    for offset_s in (DAY_S, -DAY_S):
        bridge.move_clock(offset_s)
        bridge.restart()
        trial.expect(not comes_true(is_gone, 2), f"a jump of {offset_s} s erased a meeting")
    bridge.move_clock(31 * DAY_S)
    bridge.restart()
    trial.expect(comes_true(is_gone, 10), "a meeting outlived its retention")


def watches(trial, bridge, yams):
    """a repeating watch neither bursts nor stalls"""
    bridge.ask("check on yams every 2 seconds")
    for offset_s in (2 * HOUR_S, -2 * HOUR_S):
        bridge.move_clock(offset_s)
        time.sleep(3)
        seq = bridge.ask("help")["seq"]
        time.sleep(7)
        made = bridge.ask("help")["seq"] - seq - 1
        trial.expect(2 <= made <= 10, f"after a jump to {offset_s} s, a 2 s watch made {made} cards in 7 s")


def proposals(trial, bridge, yams):
    """one is sent at most once across a jump forward, and still expires on time across a jump back"""
    early = bridge.ask("tell yams to lint", spoken=True)
    bridge.move_clock(2 * HOUR_S)
    time.sleep(3)
    bridge.post("/api/voice/choose", {"seq": early["seq"], "choice": "confirm"})
    card = last_card(bridge, early["turn"])
    judge(trial, card, "Got: lint", yams.messages.count("lint"), "a proposal across a jump forward")

    late = bridge.ask("tell yams to test", spoken=True)
    bridge.move_clock(-2 * HOUR_S)
    card = last_card(bridge, late["turn"], LIFETIME_S + 5)
    trial.expect("expired" in card["text"], f"after a jump back, a proposal still stands at {LIFETIME_S + 5:.0f} s")
    bridge.post("/api/voice/choose", {"seq": late["seq"], "choice": "confirm"})
    trial.expect(not comes_true(lambda: "test" in yams.messages, 2), "an expired proposal was sent")
