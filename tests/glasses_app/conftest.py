"""One real bridge for all of these tests, since starting it takes longer than most of them."""

import shutil

import pytest

from tests.support.bridge import ROOT, RunningBridge
from tests.support.browser import tab
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux
from tests.support.waiting import wait_for


@pytest.fixture(scope="package")
def tmux():
    with PrivateTmux() as server:
        # The server stays up between tests, with no window.
        server.run("start-server", ";", "set-option", "-s", "exit-empty", "off")
        yield server


@pytest.fixture(scope="package")
def shop(tmux):
    return shutil.copytree(ROOT / "fixtures/shop", tmux.root.resolve() / "shop")


@pytest.fixture(scope="package")
def shared_bridge(tmux, shop):
    with RunningBridge(tmux, speech=True, roots=[shop]) as bridge:
        yield bridge
    assert "Traceback" not in bridge.log.read_text(), bridge.log.read_text()


@pytest.fixture
def bridge(shared_bridge, tmux):
    """Each test leaves it with no session, no agent and a clear lens."""
    yield shared_bridge
    shared_bridge.post("/api/session/stop")
    tmux.run("kill-session", "-t", "agents", check=False)
    wait_for(lambda: not shared_bridge.get("/api/agents").json()["agents"])
    wait_for(lambda: not shared_bridge.frame()["seq"] or not shared_bridge.gesture("double_tap")["seq"])


@pytest.fixture
def yams(tmux, bridge):
    agent = FakeAgent(tmux, "yams", reply="The finetune is at step 15400.")
    bridge.wait_for_state("yams", "idle")
    return agent


@pytest.fixture
def page(browser, bridge):
    with tab(browser) as page:
        yield page
