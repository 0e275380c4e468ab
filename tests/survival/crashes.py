"""kill -9 at seeded moments during sends, dialogs and indexing, with a restart after each."""

import json
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
import requests

from tests.support.bridge import RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.processes import extractors, has_ended
from tests.support.tmux import PrivateTmux
from tests.support.waiting import wait_for
from tests.survival.witness import comes_true, dialog_comes, judge, last_card, rows, tally

KILLS = 100
# Enough for helper processes to read them.
FILES = 600
# From request to reply takes about this long. Moments are drawn on a log scale, since most steps come early.
EARLIEST_S, LATEST_S = 0.002, 0.8


class HastyBridge(RunningBridge):
    """Counts as started once it answers, so that a kill can fall in mid-index."""

    def _health(self):
        return {name: "ready" if state == "loading" else state for name, state in super()._health().items()}


class Crashes:
    def __init__(self, trial, bridge, yams, project):
        self.trial, self.bridge, self.yams, self.project = trial, bridge, yams, project
        self.messages, self.approved = set(), 0
        self.claims, self.moments = Counter(), Counter()

    @contextmanager
    def killed(self, when=None):
        """Kill the bridge at a random moment from now, or as soon as `when` holds, and then restart it."""
        delay_s = EARLIEST_S * (LATEST_S / EARLIEST_S) ** self.trial.random.random()
        self.moments["with the index loading"] += self.bridge.get("/api/health").json()["evidence"] == "loading"

        def kill():
            deadline = time.monotonic() + (20 if when else delay_s)
            while time.monotonic() < deadline and not (when and when()):
                time.sleep(0.0005)
            # Held still, so that listing its children does not move the moment.
            process = psutil.Process(self.bridge.process.pid)
            process.suspend()
            children.extend(process.children(recursive=True))
            self.moments["with helpers reading files"] += bool(extractors(process.pid))
            self.bridge.stop(kill=True)

        children = []
        killer = threading.Thread(target=kill)
        killer.start()
        with suppress(requests.RequestException):
            yield
        killer.join()
        ended = comes_true(lambda: all(map(has_ended, children)), 60)
        self.trial.expect(ended, f"these outlived the bridge: {[each for each in children if not has_ended(each)]}")
        highest = self.seq_on_file()
        self.bridge.start()
        seq = self.bridge.ask("check on shop")["seq"]
        self.trial.expect(seq > highest, f"seq went from {highest} to {seq}")

    def seq_on_file(self):
        return json.loads((self.bridge.home / "answers/answer.json").read_text())["seq"]

    def typed_send(self, message, when=None):
        with self.killed(when):
            self.bridge.begin(f"tell yams to {message}", request_id=message)
        # A client cannot know whether its request arrived, so it sends it again.
        return self.bridge.begin(f"tell yams to {message}", request_id=message)

    def pasted_send(self, message):
        known = len(self.yams.keys)
        return self.typed_send(message, when=lambda: any(message in key for key in self.yams.keys[known:]))

    def spoken_send(self, message):
        proposal = self.bridge.ask(f"tell yams to {message}", spoken=True)
        confirm = {"seq": proposal["seq"], "choice": "confirm"}
        with self.killed():
            self.bridge.post("/api/voice/choose", confirm)
        again = self.bridge.post("/api/voice/choose", confirm).status_code
        self.trial.expect(again == 409, f"{message}: a proposal from before the crash was taken ({again})")
        return proposal["turn"]

    def held_send(self, message):
        self.yams.work()
        self.bridge.wait_for_state("yams", "working")
        turn = self.bridge.ask(f"tell yams to {message}")["turn"]
        with self.killed():
            self.yams.reply("That is finished.")
        return turn

    def send(self, way, number):
        message = f"lint part {number} now"
        self.messages.add(message)
        card = last_card(self.bridge, way(message))
        times = self.yams.messages.count(message)
        self.moments["between paste and Enter"] += not times and any(message in key for key in self.yams.keys)
        self.claims[judge(self.trial, card, f"Got: {message}", times, f"{way.__name__} {number}")] += 1

    def dialog(self, number):
        command, known, turn = f"make part{number}", len(self.yams.answers), None
        self.yams.ask_permission(command)
        self.bridge.wait_for_state("yams", "needs_approval")
        card = self.bridge.ask("check on yams")
        with self.killed():
            turn = self.bridge.post("/api/voice/choose", {"seq": card["seq"], "choice": "approve"}).json()["turn"]
        self.approved += 1
        ending = turn and last_card(self.bridge, turn)
        answers = self.yams.answers[known:]
        self.trial.expect(answers in ([], ["approve"]), f"dialog {number} was answered {answers}")
        if ending:
            self.claims[judge(self.trial, ending, "approved", len(answers), f"dialog {number}")] += 1
        if not answers:
            told = dialog_comes(self.bridge, after=card["seq"])
            self.trial.expect(told, f"dialog {number} is still open, and its card did not come back")
            self.bridge.choose(self.bridge.ask("check on yams"), "deny")

    def indexing(self, number):
        write_project(self.project, number)
        stored = self.trial.random.randrange(FILES // 10, FILES // 2)
        with self.killed(when=lambda: files_indexed(self.bridge, number) > stored):
            self.bridge.post("/api/search", {"query": f"where is settle_ledger_7_v{number} defined"})


def files_indexed(bridge, version):
    query = "SELECT count(DISTINCT file) FROM chunks WHERE instr(text, ?)"
    return rows(bridge.home / "index.db", query, f"_v{version}(")[0][0]


def write_project(folder, version):
    for number in range(FILES):
        body = f'def settle_ledger_{number}_v{version}(entries):\n    """Settle ledger {number}."""\n    return 0\n'
        (folder / f"ledger_{number}.py").write_text(body)


def run(trial):
    with PrivateTmux() as tmux:
        yams, project = FakeAgent(tmux, "yams", size=(100, 50)), tmux.root.resolve() / "ledgers"
        bystander = FakeAgent(tmux, "shop")
        project.mkdir()
        write_project(project, version := 0)
        with HastyBridge(tmux, roots=[project]) as bridge:
            bridge.ask("help")
            crashes = Crashes(trial, bridge, yams, project)
            sends = (crashes.typed_send, crashes.pasted_send, crashes.spoken_send, crashes.held_send)
            ways = (*sends, crashes.typed_send, crashes.dialog, crashes.indexing)
            for number in range(1, trial.scaled(KILLS) + 1):
                bridge.wait_for_state("yams", "idle")
                way = ways[number % len(ways)]
                crashes.send(way, number) if way in sends else way(number)
                version = number if way == crashes.indexing else version

            trial.expect(len(set(yams.messages)) == len(yams.messages), f"a message was doubled: {yams.messages}")
            trial.expect(
                set(yams.messages) <= crashes.messages, f"never asked: {set(yams.messages) - crashes.messages}"
            )
            trial.expect(len(yams.answers) == crashes.approved, f"{crashes.approved} dialogs got {yams.answers}")
            trial.expect(not bystander.keys, f"another agent got {bystander.keys}")
            wait_for(lambda: bridge.get("/api/health").json()["evidence"] == "ready", 120)
            whole = comes_true(lambda: files_indexed(bridge, version) == FILES, 60)
            trial.expect(whole, f"the index holds {files_indexed(bridge, version)} of {FILES} files")
            for number in (0, FILES // 2, FILES - 1):
                found = bridge.post("/api/search", {"query": f"where is settle_ledger_{number}_v{version} defined"})
                paths = [source["path"] for source in found.json()["sources"]]
                trial.expect(paths and paths[0].endswith(f"ledger_{number}.py"), f"the index lost ledger_{number}.py")
        for name in ("g2hud.db", "index.db"):
            trial.expect(rows(bridge.home / name, "PRAGMA integrity_check") == [("ok",)], f"{name} is damaged")
        trial.expect(not list(bridge.home.glob("*damaged*")), "a crash made the bridge set its database aside")
        trial.expect_no_crash(bridge)
    trial.note(f"{trial.scaled(KILLS)} kills: {tally(crashes.moments)}")
    trial.note(f"turns ended as: {tally(crashes.claims)}")
