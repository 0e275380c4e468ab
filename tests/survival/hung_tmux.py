"""The tmux server stops answering (SIGSTOP) under a confirmed message, and later goes on."""

import os
import signal
import time

from tests.support.bridge import ROOT, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux
from tests.survival.witness import judge, last_card

# Far below the timeout of one tmux call, so a route that waited on tmux shows.
TMUX_WAIT_S = 3
GIVES_UP_WITHIN_S = 40


def run(trial):
    with PrivateTmux() as tmux:
        yams = FakeAgent(tmux, "yams")
        server = int(tmux.run("display-message", "-p", "#{pid}"))
        with RunningBridge(tmux, roots=[ROOT / "fixtures/shop"]) as bridge:
            proposal = bridge.ask("tell yams to lint", spoken=True)
            os.kill(server, signal.SIGSTOP)
            try:
                bridge.post("/api/voice/choose", {"seq": proposal["seq"], "choice": "confirm"})
                asked = {words: bridge.begin(words) for words in ("check on yams", "who needs me")}
                others_answer(trial, bridge)
                for words, turn in asked.items():
                    card = last_card(bridge, turn, GIVES_UP_WITHIN_S)
                    trial.note(f"{words}: {card['text']}")
                    trial.expect("tmux" in card["text"], f"{words!r} does not say that tmux hangs")
                trial.expect(bridge.get("/api/agents").json()["unreachable"], "/api/agents does not say so either")
            finally:
                os.kill(server, signal.SIGCONT)
            bridge.wait_for_state("yams", "idle")
            card = last_card(bridge, proposal["turn"], GIVES_UP_WITHIN_S)
            trial.note(f"the message: {card['text']}")
            after = last_card(bridge, bridge.begin("tell yams to test"))["text"]
            trial.expect(after == "yams: Got: test", f"once tmux went on, a send ended in {after!r}")
            judge(trial, card, "Got: lint", yams.messages.count("lint"), "the message")
        trial.expect_no_crash(bridge)


def others_answer(trial, bridge):
    for name, request in {
        "health": lambda: bridge.get("/api/health"),
        "frame": bridge.frame,
        "gesture": lambda: bridge.gesture("swipe_down"),
        "search": lambda: bridge.post("/api/search", {"query": "how often is a payment retried"}),
        "the command help": lambda: bridge.ask("help"),
        "the command search": lambda: bridge.ask("search for the refund window"),
        "session start": lambda: bridge.session("start"),
        "session stop": lambda: bridge.session("stop"),
    }.items():
        started = time.monotonic()
        request()
        took_s = time.monotonic() - started
        trial.note(f"{name}: {took_s:.2f} s")
        trial.expect(took_s < TMUX_WAIT_S, f"{name} waited for tmux")
