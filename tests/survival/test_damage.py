"""What a bridge stands on is pulled away: its tmux server, its disk, its database."""

import resource
import sys

import psutil
import pytest

from tests.support.fake_agent import FakeAgent
from tests.support.processes import has_ended
from tests.support.waiting import wait_for
from tests.survival.witness import rows

PAGE_BYTES = 4096


def test_a_proposal_never_goes_to_the_pane_that_took_its_id_after_a_tmux_restart(tmux, yams, bridge):
    proposal = bridge.ask("tell yams to lint", spoken=True)
    server = psutil.Process(int(tmux.run("display-message", "-p", "#{pid}")))
    tmux.run("kill-server")
    wait_for(lambda: has_ended(server))
    heir = FakeAgent(tmux, "yams")
    assert heir.pane == yams.pane
    bridge.wait_for_state("yams", "idle")

    assert bridge.choose(proposal, "confirm")["text"].startswith("not sent")
    assert heir.keys == []
    assert bridge.ask("tell yams to test")["text"] == "yams: Got: test"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a process that is already running")
def test_with_no_room_to_write_nothing_is_typed_and_the_wearer_is_told(yams, bridge):
    proposal = bridge.ask("tell yams to lint", spoken=True)
    limits = resource.prlimit(bridge.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bridge.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    bridge.post("/api/voice/choose", {"seq": proposal["seq"], "choice": "confirm"})
    refused = bridge.post("/api/voice/ask", {"text": "tell yams to build", "request_id": "r1"})
    assert (refused.status_code, "disk" in refused.json()["error"]) == (507, True)
    wait_for(lambda: "disk" in "".join(map(bridge.frame().get, ("header", "body"))), what=bridge.frame)

    resource.prlimit(bridge.process.pid, resource.RLIMIT_FSIZE, limits)
    assert bridge.ask("tell yams to test")["text"] == "yams: Got: test"
    assert yams.messages == ["test"]


def test_a_database_damaged_past_its_header_is_kept_aside_and_said_so(yams, bridge):
    seq, path = bridge.ask("check on yams")["seq"], bridge.home / "g2hud.db"
    bridge.stop()
    [(page,)] = rows(path, "SELECT rootpage FROM sqlite_master WHERE name = 'cards'")
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE_BYTES)
        file.write(b"\xff" * PAGE_BYTES)
    damaged = path.read_bytes()

    bridge.start()
    card = bridge.card()
    assert "damaged" in card["text"]
    assert card["seq"] > seq
    assert damaged in [each.read_bytes() for each in bridge.home.glob("g2hud.db.damaged-*")]
    assert bridge.ask("tell yams to lint")["text"] == "yams: Got: lint"
