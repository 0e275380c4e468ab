"""One bridge, with a model and a web search on stand-ins, for the tests that leave it whole."""

import shutil

import pytest

from tests.support.bridge import ROOT, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.services import Services
from tests.support.tmux import PrivateTmux


class SharedBridge(RunningBridge):
    def __init__(self, tmux, services):
        self.tmux, self.services = tmux, services
        self.yams = FakeAgent(tmux, "yams")
        self.project = shutil.copytree(ROOT / "fixtures/shop", tmux.root.resolve() / "shop")
        config = f'[model]\nurl = "{services.url}/v1"\n[web]\nsearxng_url = "{services.url}"'
        super().__init__(tmux, roots=[self.project], config=config)

    def quote(self, query):
        """The evidence card for a query, or None."""
        card = self.post("/api/search", {"query": query}).json()
        return card if card["kind"] == "evidence" else None


@pytest.fixture(scope="package")
def shared():
    with PrivateTmux() as tmux, Services() as services, SharedBridge(tmux, services) as bridge:
        yield bridge
        assert "Traceback" not in bridge.log.read_text()


@pytest.fixture
def meeting(shared):
    """The id of a session that listens."""
    yield shared.session("start")["session_id"]
    shared.post("/api/session/stop")
