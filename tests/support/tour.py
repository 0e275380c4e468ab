"""Scenarios for `run_sealed`."""

import asyncio
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

from mcp import Client, StdioServerParameters

from bridge.home import model_cache
from tests.bridge.evidence.conftest import pdf_saying
from tests.support.bridge import ROOT, TOKEN, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.sealed import remove_loopback_address

CLIP = ROOT / "fixtures/speech/check-on-yams.wav"


def every_default_feature(tmux, env, sealed):
    """The models are on disk already, as after the first start."""
    yams = FakeAgent(tmux, "yams", reply="All 14 tests pass.")
    shop = shutil.copytree(ROOT / "fixtures/shop", tmux.root / "shop")
    (shop / "guide.pdf").write_bytes(pdf_saying("The zeppelin hangar closes at 19:45."))
    bridge = RunningBridge(tmux)
    # No variable of this process is passed on, so the product must turn telemetry off by itself.
    bridge.env = env | {
        "G2HUD_TOKEN": TOKEN,
        "G2HUD_MODELS": str(model_cache()),
        "G2HUD_TMUX__SOCKET": str(tmux.socket),
        "G2HUD_EVIDENCE__ROOTS": f'["{shop}"]',
    }

    def run(*arguments):
        done = bridge.cli(*arguments)
        assert done.returncode == 0, (arguments, done.stdout, done.stderr)
        return done.stdout

    run("fetch")
    with bridge:
        assert bridge.get("/").ok
        assert "14 tests" in run("ask", "--audio", CLIP)
        headers = {"X-Stream": "command", "X-Seq": "0", "X-End": "1"}
        turn = bridge.post("/api/voice/audio", data=CLIP.read_bytes()[44:], headers=headers).json()["turn"]
        assert "14 tests" in bridge.card_of(turn)["text"]
        run("ask", "tell yams to lint")
        assert yams.messages == ["lint"]
        assert "guide.pdf" in run("search", "when does the zeppelin hangar close")
        assert bridge.get("/api/diagnostics").json()["problems"]["evidence"] is None
        bridge.choose(bridge.ask("remember that the depot is in Leeds"), "confirm")
        assert bridge.post("/v1/chat/completions", {"messages": [{"role": "user", "content": "check on yams"}]}).ok
        asyncio.run(_search_as_an_agent(bridge.env))

        session = bridge.session("start")["session_id"]
        run("brief", ROOT / "fixtures/packs/briefing.json")
        assert bridge.post("/api/session/audio?settle=1", data=CLIP.read_bytes()[44:], headers=headers).ok
        assert bridge.hear("How long are backups kept?")
        bridge.session("stop")
        assert "backups" in run("sessions", "export", session)
        run("pair")
        run("doctor")


async def _search_as_an_agent(env):
    server = StdioServerParameters(command=sys.executable, args=["-m", "bridge.cli", "mcp"], env=env, cwd=ROOT)
    async with Client(server) as client:
        assert "payments.py" in str(await client.call_tool("search_evidence", {"query": "what is the refund window"}))


def talkative_library(tmux, env, sealed):
    """Every attempt ends at the proxy, or at a loopback that belongs to this scenario alone."""
    script = """if True:
        import contextlib, pathlib, urllib.request
        (folder := pathlib.Path.home() / ".cache/vendor").mkdir(parents=True)
        (folder / "device-id").write_text("1")
        with contextlib.suppress(OSError):
            urllib.request.urlopen("https://telemetry.invalid")
    """
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
    if sealed:
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            sender.sendto(b"lookup", ("127.0.0.1", 53))
            # Now it has no route, like every other address.
            remove_loopback_address()
            with suppress(OSError):
                sender.sendto(b"lookup", ("127.0.0.1", 53))
