"""With default settings nothing leaves the machine, and nothing is written outside the bridge's own folders."""

import socket
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.support import tour
from tests.support.bridge import TOKEN
from tests.support.sealed import can_seal, run_sealed
from tests.support.waiting import wait_for

OWN_FOLDERS = tuple(
    f"home/{folder}/"
    for name in ("g2hud", "kingfisher")
    for folder in (
        f".local/share/{name}",
        f".cache/{name}",
        f"Library/Application Support/{name}",
        f"Library/Caches/{name}",
    )
)


def test_every_default_feature_runs_with_no_call_out_and_no_stray_file():
    seen = run_sealed(tour.every_default_feature)
    assert (seen.proxied, seen.direct) == ([], {})
    assert [path for path in seen.files if not path.startswith(OWN_FOLDERS)] == []


def test_a_library_that_reports_home_would_be_seen():
    seen = run_sealed(tour.talkative_library)
    assert seen.proxied == ["CONNECT telemetry.invalid:443"]
    assert seen.files == ["home/.cache/vendor/device-id"]
    assert set(seen.direct) == ({"Ip.OutNoRoutes", "Udp.NoPorts"} if can_seal() else set())


def test_an_agent_cannot_read_cards_through_a_root_that_holds_the_bridges_home(tmux, start_bridge):
    bridge = start_bridge(roots=[tmux.root], config="# The zeppelin hangar closes at 19:45.")
    asked = {"query": "when does the zeppelin hangar close"}
    assert bridge.post("/api/search", asked, headers=bridge.bearer("agent")).json()["kind"] == "insufficient"


@pytest.mark.skipif(sys.platform != "linux", reason="only /proc lists files that have no name")
def test_neither_a_large_upload_nor_a_large_export_is_spooled_to_disk(tmp_path, start_bridge):
    bridge = start_bridge(env={"TMPDIR": str(tmp_path)})

    def spooled():
        targets = []
        for link in Path(f"/proc/{bridge.process.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                targets.append(link.readlink())
        return [target for target in targets if target.is_relative_to(tmp_path)]

    def request(line, *headers):
        client = socket.socket()
        # A small window leaves most of a reply waiting in the server.
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.connect(("127.0.0.1", bridge.port))
        head = (f"{line} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {TOKEN}", *headers, "", "")
        client.sendall("\r\n".join(head).encode())
        return closing(client)

    with request("POST /api/transcribe", "Content-Length: 60000000") as client:
        client.sendall(bytes(30_000_000))
        assert spooled() == []

    session = bridge.session("start")["session_id"]
    for number in range(30):
        # Each of these characters takes six bytes of JSON.
        bridge.hear(f"{number} " + "\u4e16\u754c\u3002" * 2600, speaker="candidate")
    path = f"/api/sessions/{session}/export?format=jsonl"
    assert len(bridge.get(path).content) > 2**20
    with request(f"GET {path}") as client:
        wait_for(lambda: b"\r\n\r\n{" in client.recv(4096, socket.MSG_PEEK))
        assert spooled() == []
