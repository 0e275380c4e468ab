import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from bridge.api.door import MOST_WAITERS
from tests.support.bridge import ROOT, TOKEN, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux

CHECK_ON_YAMS = ROOT / "fixtures/speech/check-on-yams.wav"


@pytest.fixture(scope="module")
def shared():
    config = '[server]\norigin = "https://desk.example.ts.net"'
    with PrivateTmux() as tmux, RunningBridge(tmux, speech=True, config=config) as bridge:
        FakeAgent(tmux, "yams", reply="All 14 tests pass.")
        bridge.wait_for_state("yams", "idle")
        yield bridge


def test_every_route_but_health_and_pairing_needs_a_token(shared):
    paths = shared.get("/api/openapi.json").json()["paths"]
    assert len(paths) > 30
    for path, methods in paths.items():
        for method in methods if path not in ("/api/health", "/api/pair", "/api/pair/token") else ():
            for token in (None, "Bearer wrong", "Bearer é".encode(), "Basic eDp5"):
                response = shared.http.request(method, shared.url + path, headers={"Authorization": token})
                assert (response.status_code, path) == (401, path)
                assert "token" in response.json()["error"]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("evil.example", 403),
        ("localhost.evil.example", 403),
        ("[", 403),
        ("desk.example.ts.net", 200),
        ("[::1]:1", 200),
    ],
)
def test_only_our_own_host_names_are_served(shared, host, status):
    assert shared.http.get(f"{shared.url}/api/health", headers={"Host": host}).status_code == status


def test_only_an_installed_app_may_call_across_origins(shared):
    def allowed(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return shared.http.options(f"{shared.url}/api/voice/audio", headers=headers).headers.get(
            "Access-Control-Allow-Origin"
        )

    assert allowed("http://127.0.0.1:53211") == "http://127.0.0.1:53211"
    assert allowed("http://127.0.0.1.evil.example") is None


@pytest.mark.parametrize(
    ("path", "options", "status", "cause"),
    [
        ("/api/voice/ask", {"data": b"{nope"}, 400, "JSON"),
        ("/api/voice/ask", {"data": b"[" * 100_000}, 400, "JSON"),
        ("/api/voice/ask", {"data": b'{"text": "\\ud800"}'}, 400, "JSON"),
        ("/api/voice/ask", {"json": {"text": 3}}, 400, "text"),
        ("/api/voice/ask", {"json": {"text": "x" * 30_000}}, 400, "20000"),
        ("/api/voice/ask", {"data": bytes(2_000_000)}, 413, "limit"),
        ("/api/voice/gesture", {"json": {"gesture": "wink"}}, 400, "double_tap"),
        ("/api/voice/choose", {"json": {"seq": 10**6, "choice": "confirm"}}, 409, "no longer"),
        ("/api/voice/audio", {"data": bytes(320)}, 400, "X-Stream"),
        ("/api/transcribe", {}, 400, "audio"),
        ("/api/transcribe", {"files": {"audio": ("a.wav", b"")}}, 400, "empty"),
        ("/api/transcribe", {"files": {"audio": ("a.wav", b"RIFF" * 500)}}, 400, "audio"),
        ("/api/transcribe", {"files": {"audio": b"x"}, "data": {"ask": "perhaps"}}, 400, "ask"),
        ("/api/session/pause", {}, 409, "no session"),
        ("/api/voice/ask", {"json": {"text": "help"}, "headers": {"X-Deadline": "1"}}, 408, "too late"),
        ("/api/no/such/route", {}, 404, "not found"),
    ],
)
def test_bad_input_is_named_and_the_bridge_keeps_serving(shared, path, options, status, cause):
    response = shared.post(path, **options)
    assert response.status_code == status
    assert cause in response.json()["error"]
    assert shared.get("/api/health").ok


def test_a_wrong_method_names_the_right_one(shared):
    response = shared.get("/api/voice/ask")
    assert (response.status_code, "POST" in response.headers["Allow"]) == (405, True)


def test_a_clip_becomes_text_and_with_ask_a_card(shared):
    heard = shared.post("/api/transcribe", files={"audio": CHECK_ON_YAMS.read_bytes()}, data={"ask": "true"}).json()
    assert "yams" in heard["text"].lower()
    assert "All 14 tests pass" in shared.card_of(heard["turn"])["text"]
    assert "All 14 tests pass" in shared.cli("ask", "--audio", CHECK_ON_YAMS).stdout


def test_a_streamed_command_runs_once_however_its_chunks_are_repeated(shared):
    pcm = CHECK_ON_YAMS.read_bytes()[44:]
    chunks = list(enumerate(pcm[at : at + 3200] for at in range(0, len(pcm), 3200)))

    def send(stream, seq, data, **headers):
        headers = {"X-Stream": stream, "X-Seq": str(seq), "X-End": str(int(seq == len(chunks) - 1)), **headers}
        return shared.post("/api/voice/audio", data=data, headers=headers).json()

    first = send("once", *chunks[0])
    assert shared.frame()["listening"]
    for chunk in [chunks[2], *chunks]:
        send("once", *chunk)
    card = shared.card_of(first["turn"])
    assert [send("once", *chunk) for chunk in chunks][-1] == {"listening": False, "turn": first["turn"]}
    assert not send("dropped", 0, b"", **{"X-Cancel": "1"})["listening"]
    assert not any(send("dropped", *chunk)["listening"] for chunk in chunks)
    assert ("All 14 tests pass" in card["text"], shared.cards(card["seq"])) == (True, [])


def test_a_long_poll_returns_with_the_card_and_the_answer_file_is_already_there(shared):
    seq = shared.ask("help")["seq"]
    assert shared.get("/api/voice/answer", after=seq).status_code == 204
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(shared.get, "/api/voice/answer", after=seq, wait=100)
        shared.begin("check on yams")
        assert poll.result(30).json()["text"] + "\n" == (shared.home / "answers/answer.txt").read_text()


def test_more_open_polls_and_streams_than_threads_starve_nobody(shared):
    connections = [socket.create_connection(("127.0.0.1", shared.port)) for _ in range(2 * MOST_WAITERS)]
    try:
        for index, connection in enumerate(connections):
            path = "/api/events" if index % 2 else "/api/voice/answer?after=999999&wait=120"
            connection.sendall(
                f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode()
            )
        assert shared.ask("check on yams")["agent"] == "yams"
    finally:
        for connection in connections:
            connection.close()


def test_revoking_a_device_ends_its_open_poll(shared):
    paired = requests.post(f"{shared.url}/api/pair", json={"code": shared.pairing_code(), "name": "phone"}).json()
    token = shared.post("/api/pair/token", {"credential": paired["credential"]}).json()["token"]
    options = {"params": {"after": 999_999, "wait": 100}, "headers": {"Authorization": f"Bearer {token}"}}
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(requests.get, f"{shared.url}/api/voice/answer", **options)
        assert paired["device_id"] in shared.cli("devices").stdout
        assert shared.cli("devices", "revoke", paired["device_id"]).returncode == 0
        assert poll.result(30).status_code in (204, 401)
    assert requests.get(f"{shared.url}/api/voice/answer", **options).status_code == 401
    assert paired["credential"].encode() not in shared.stored_bytes()


@pytest.mark.parametrize(("same_home", "cause"), [(True, "already running"), (False, "is in use")])
def test_a_second_bridge_says_what_is_in_its_way(shared, tmp_path, same_home, cause):
    (tmp_path / "config.toml").write_bytes((shared.home / "config.toml").read_bytes())
    env = shared.env | ({} if same_home else {"G2HUD_HOME": str(tmp_path)})
    command = [sys.executable, "serve.py", "--port", str(shared.port)]
    second = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=60)
    assert (second.returncode, cause in second.stderr) == (1, True)
    assert shared.cli("ask", "help").returncode == 0
