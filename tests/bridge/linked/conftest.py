"""One bridge for the whole folder, with every link configured to a stand-in."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.bridge import ROOT, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.services import Services
from tests.support.tmux import PrivateTmux
from tests.support.waiting import wait_for


class LinkedBridge(RunningBridge):
    def __init__(self, tmux, services):
        self.tmux, self.services, self.tickets = tmux, services, tmux.root / "tickets"
        self.yams = FakeAgent(tmux, "yams")
        tracker = [sys.executable, str(Path(__file__).with_name("tracker.py")), str(self.tickets)]
        config = f"""
            [model]
            url = "{services.url}/v1"
            timeout_s = 60
            [web]
            searxng_url = "{services.url}"
            [mcp.tracker]
            command = {json.dumps(tracker)}
            timeout_s = 120
            [tools.ticket]
            server = "tracker"
            tool = "create"
            phrases = ["file a ticket"]
            arguments = {{ title = "{{text}}" }}
            read_back = {{ tool = "read", arguments = {{ number = "{{result.id}}" }} }}
        """
        super().__init__(tmux, roots=[ROOT / "fixtures/shop"], config=config)

    def stream(self, until, headers=None, **parameters):
        """(id, data) of each server-sent event, up to the first that passes `until`."""
        events, fields = [], {}
        options = {"params": parameters, "headers": headers, "stream": True, "timeout": 30}
        with self.http.get(f"{self.url}/api/events", **options) as response:
            for line in response.iter_lines(decode_unicode=True):
                if line:
                    name, _, fields[name] = line.partition(": ")
                    continue
                if "data" in fields:
                    events.append((fields.get("id"), json.loads(fields["data"])))
                    if until(events[-1][1]):
                        return events
                fields = {}
        raise AssertionError(f"the stream ended after {events}")

    def event(self, name, turn):
        return self.stream(lambda event: (event["type"], event.get("turn")) == (name, turn), after=0)[-1][1]

    def clear_lens(self):
        wait_for(lambda: not self.frame()["seq"] or not self.gesture("double_tap")["seq"])


@pytest.fixture(scope="package")
def running():
    with PrivateTmux() as tmux, Services() as services, LinkedBridge(tmux, services) as bridge:
        yield bridge
        assert not bridge.logged_a_fault(), bridge.log.read_text()


@pytest.fixture
def bridge(running):
    running.services.reset()
    running.clear_lens()
    yield running
    running.services.gate.set()
    running.post("/api/session/stop")
