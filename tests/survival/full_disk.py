"""The bridge's home is a small tmpfs, which fills at each step of a send in turn. Needs Linux's `unshare`."""

import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager

from tests.support.bridge import RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux
from tests.survival.witness import comes_true, dialog_comes, judge, last_card, newest_card, rows, tally

OWN_MOUNTS = "SURVIVAL_OWN_MOUNTS"
# A little more than one send writes, so the disk fills at a later step in each round.
SEND_BYTES = 300_000
ROUNDS = 20
OUTAGE_S = 1.5


def run(trial):
    if OWN_MOUNTS not in os.environ:
        # In a mount namespace of its own the tmpfs needs no privilege, and cannot outlive the script.
        script = [sys.executable, "-m", "tests.survival", "full_disk", f"--scale={trial.scale}"]
        inner = subprocess.run(["unshare", "--map-root-user", "--mount", *script], env={**os.environ, OWN_MOUNTS: "1"})
        trial.expect(inner.returncode == 0, "the run on the tmpfs failed")
        return
    with PrivateTmux() as tmux:
        yams, bridge = FakeAgent(tmux, "yams"), RunningBridge(tmux)
        bridge.log = tmux.root / "log"
        with small_disk(bridge.home), bridge:
            rounds = trial.scaled(ROUNDS)
            claims = Counter(send(trial, bridge, yams, SEND_BYTES * step // rounds) for step in range(rounds))
            trial.note(f"{rounds} sends on a disk that filled: {tally(claims)}")
            dialog(trial, bridge, yams)
            litter = [path.name for path in bridge.home.rglob(".*")]
            trial.expect(not litter, f"temporary files were left: {litter}")
            trial.expect(rows(bridge.home / "g2hud.db", "PRAGMA integrity_check") == [("ok",)], "a damaged database")


def send(trial, bridge, yams, room):
    message, when = f"lint part {room} now", f"with {room} bytes free"
    with full(bridge, room):
        response = bridge.post("/api/voice/ask", {"text": f"tell yams to {message}", "request_id": message})
        turn = response.json().get("turn")
        comes_true(lambda: not turn or newest_card(bridge, turn)["final"], OUTAGE_S)
        trial.expect(bridge.get("/api/voice/frame").ok, f"{when}: the glasses get no frame")
    if turn is None:
        trial.expect(response.status_code == 507 and "disk" in response.text, f"{when}: {response.text}")
    card = turn and last_card(bridge, turn, 5)
    after = last_card(bridge, bridge.begin(f"tell yams to test {room}"))["text"]
    trial.expect(after == f"yams: Got: test {room}", f"{when}: once space was back, a send ended in {after!r}")

    if any(message in key for key in yams.keys):
        intent = "SELECT 1 FROM events WHERE name = 'tool.started' AND json_extract(fields, '$.turn') = ?"
        trial.expect(rows(bridge.home / "g2hud.db", intent, turn), f"{when}: typed, but not journaled")
    return judge(trial, card, f"Got: {message}", yams.messages.count(message), when) if card else "refused with 507"


def dialog(trial, bridge, yams):
    seq = bridge.ask("check on yams")["seq"]
    with full(bridge):
        yams.ask_permission("make clean")
        bridge.wait_for_state("yams", "needs_approval")
        time.sleep(OUTAGE_S)
    told = dialog_comes(bridge, after=seq)
    trial.expect(told, "a dialog that opened on a full disk got no card once space was back")

    card = bridge.ask("check on yams")
    with full(bridge):
        bridge.post("/api/voice/choose", {"seq": card["seq"], "choice": "approve"})
        trial.expect(not comes_true(lambda: yams.answers, OUTAGE_S), "an approval was pressed, but not journaled")
    bridge.choose(bridge.ask("check on yams"), "approve")
    trial.expect(yams.answers == ["approve"], f"the dialog got {yams.answers}")
    trial.note("a dialog opened, and was approved, on a full disk")


@contextmanager
def small_disk(folder):
    config = (folder / "config.toml").read_text()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m,mode=700", "tmpfs", folder], check=True)
    (folder / "config.toml").write_text(config)
    try:
        yield
    finally:
        subprocess.run(["umount", folder], check=True)


@contextmanager
def full(bridge, room=0):
    # SQLite writes over its old log without needing space, which would hide the full disk for a while.
    rows(bridge.home / "g2hud.db", "PRAGMA wal_checkpoint(TRUNCATE)")
    ballast = bridge.home / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(bridge.home).free - room))
    try:
        yield
    finally:
        ballast.unlink()
