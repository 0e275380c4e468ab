"""50 clients at once: long polls, event streams, uploads, searches and sends, with slow and vanishing ones."""

import copy
import json
import socket
import struct
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import requests

from tests.support.bridge import ROOT, TOKEN, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux
from tests.survival.witness import TINY_SPEECH, comes_true, open_files, resident_mb, tally

DURATION_S = 40
CLIP = ROOT / "fixtures/speech/check-on-yams.wav"
LAST_WORDS = "no agent named ghost"


class Crowd:
    """Each client is a method that does one round, and asserts what it is owed."""

    def __init__(self, bridge, agents):
        self.bridge, self.agents = bridge, agents
        self.sent = {name: [] for name in agents}
        self.histories, self.streams = [], []
        self.leaving = threading.Event()

    def client(self):
        own = copy.copy(self.bridge)
        own.http = requests.Session()
        own.http.trust_env, own.http.headers = False, self.bridge.http.headers
        return own

    def sender(self, bridge, tag):
        name = list(self.agents)[sum(tag.encode()) % len(self.agents)]
        request = {"text": f"lint part {tag}", "request_id": tag}
        first, again = (bridge.post(f"/api/agents/{name}/send", request).json()["turn"] for _ in range(2))
        self.sent[name].append(request["text"])
        assert first == again
        text = bridge.card_of(first, lambda card: card["final"])["text"]
        assert text == f"{name}: Got: {request['text']}", f"{request} ended in {text!r}"

    def uploader(self, bridge, tag):
        heard = bridge.post("/api/transcribe", files={"audio": CLIP.read_bytes()})
        assert "check" in heard.json().get("text", "").lower(), heard.text
        self.leaving.wait(3)

    def searcher(self, bridge, tag):
        assert bridge.ask("search for MAX_PAYMENT_RETRIES")["kind"] == "evidence"
        self.leaving.wait(2)

    def poller(self, bridge, tag):
        seen = []
        while not seen or LAST_WORDS not in seen[-1]["text"]:
            after = seen[-1]["seq"] if seen else 0
            assert bridge.get("/api/voice/answer", after=after, wait=20).ok
            seen += bridge.cards(after)
            seen = seen[: next((at + 1 for at, card in enumerate(seen) if LAST_WORDS in card["text"]), None)]
        self.histories.append([card["seq"] for card in seen])

    def listener(self, bridge, tag):
        sequences = []
        with bridge.http.get(f"{bridge.url}/api/events?after=0", stream=True, timeout=60) as response:
            for line in response.iter_lines():
                sequences += [json.loads(line[6:])["sequence"]] if line.startswith(b"data: ") else []
                if self.leaving.is_set():
                    break
        assert sequences == list(range(1, len(sequences) + 1)), "an event was lost or doubled"
        self.streams.append(sequences)

    def dribbler(self, bridge, tag):
        body = json.dumps({"text": "help"})
        with connect(bridge) as link:
            for byte in head("POST /api/voice/ask", len(body)) + body.encode():
                link.send(bytes([byte]))
                self.leaving.wait(0.1)
            assert link.recv(12).endswith(b"202")

    def deaf_listener(self, bridge, tag):
        with connect(bridge) as link:
            link.sendall(head("GET /api/events?after=0"))
            self.leaving.wait()

    def vanisher(self, bridge, tag):
        cut_off = json.dumps({"text": "tell yams to never arrive"}).encode()
        for request in (
            head("GET /api/voice/answer?after=999999&wait=120"),
            head("GET /api/events"),
            head("POST /api/transcribe", 5_000_000) + bytes(1_000_000),
            head("POST /api/voice/ask", len(cut_off) + 1) + cut_off,
        ):
            with connect(bridge) as link:
                link.sendall(request)
                link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                self.leaving.wait(0.2)

    def repeat(self, role, number):
        bridge, rounds = self.client(), 0
        with bridge.http:
            while not self.leaving.is_set():
                role(self, bridge, f"{number}x{rounds}")
                rounds += 1
        return rounds


WORKERS = {Crowd.sender: 10, Crowd.uploader: 4, Crowd.searcher: 4, Crowd.dribbler: 4, Crowd.vanisher: 5}
READERS = {Crowd.poller: 15, Crowd.listener: 5, Crowd.deaf_listener: 3}


def connect(bridge):
    return socket.create_connection(("127.0.0.1", bridge.port), timeout=60)


def head(request, length=0):
    lines = [f"{request} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {TOKEN}", f"Content-Length: {length}"]
    return "\r\n".join([*lines, "", ""]).encode()


def run(trial):
    with PrivateTmux() as tmux:
        agents = {name: FakeAgent(tmux, name) for name in ("yams", "shop", "docs")}
        with RunningBridge(tmux, speech=True, config=TINY_SPEECH, roots=[ROOT / "fixtures/shop"]) as bridge:
            files, crowd = open_files(bridge), Crowd(bridge, agents)
            rounds, slowest_s = gather(trial, crowd)
            trial.note(f"rounds: {tally(rounds)}")
            trial.note(f"slowest frame meanwhile {slowest_s:.2f} s; {resident_mb(bridge):.0f} MB resident")
            trial.expect(len(set(map(tuple, crowd.histories))) == 1, "the pollers did not all see the same cards")
            trial.note(f"each poller saw {len(crowd.histories[0])} cards")
            trial.expect(comes_true(lambda: open_files(bridge) < files + 10, 20), "connections were left open")
        for name, agent in agents.items():
            got, sent = Counter(agent.messages), Counter(crowd.sent[name])
            trial.expect(got == sent, f"{name} lacks {sent - got} and should not have {got - sent}")
        trial.expect_no_crash(bridge)


def gather(trial, crowd):
    roles = [role for role, count in (WORKERS | READERS).items() for _ in range(count)]
    rounds, slowest_s, deadline = Counter(), 0.0, time.monotonic() + trial.scaled(DURATION_S)
    with ThreadPoolExecutor(len(roles)) as pool:
        clients = [(role, pool.submit(crowd.repeat, role, number)) for number, role in enumerate(roles)]
        try:
            while (started := time.monotonic()) < deadline:
                crowd.bridge.frame()
                slowest_s = max(slowest_s, time.monotonic() - started)
                time.sleep(0.2)
        finally:
            crowd.leaving.set()
        for role, client in clients:
            if role in WORKERS:
                client.exception()
        crowd.bridge.ask("check on ghost")
    for role, client in clients:
        if trial.expect(client.exception() is None, f"a {role.__name__}: {client.exception()!r:.600}"):
            rounds[role.__name__] += client.result()
    return rounds, slowest_s
