"""The memory service, played by a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bridge.evidence.model import Lane
from bridge.integrations import memory
from tests.bridge.evidence.conftest import cites, write
from tests.support.waiting import wait_for


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.asked.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        self.server.may_reply.wait()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.reply, server.may_reply = [], {"items": []}, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.may_reply.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.may_reply.set()
        server.shutdown()


@pytest.fixture
def patient(monkeypatch):
    """Longer than a test may run, so one that waits for a silent service fails."""
    monkeypatch.setattr(memory, "_GRACE_S", 3600)
    monkeypatch.setattr(memory, "_TIMEOUT_S", 3600)


def test_recall_adds_candidates_that_are_checked_like_any_other(service, patient, tmp_path, shop_copy, open_library):
    outside = write(tmp_path / "outside", {"lease.md": "The landlord signs the lease."}) / "lease.md"
    items = [{"path": "notes/runbook.md"}, {"path": str(outside), "text": "The landlord signs the lease."}]
    service.reply = {"found": True, "items": items}
    finding = open_library(shop_copy, memory=memory.MemoryService(service.url)).search(
        "who signs the lease", overheard=False
    )
    assert service.asked == [("/recall", {"q": "who signs the lease", "k": 6})]
    assert {each.path.name for each in finding.trace.candidates if Lane.MEMORY in each.lanes} == {"runbook.md"}
    assert finding.passages == ()


def test_a_service_that_never_replies_holds_nothing_up(service, patient, shop_copy, open_library):
    service.may_reply.clear()
    library = open_library(shop_copy, memory=memory.MemoryService(service.url))
    assert cites(library, "what is the refund window")[0] == "shop/payments.py"
    wait_for(lambda: service.asked)


def test_a_service_that_talks_nonsense_is_left_alone_for_a_while(service, patient, shop_copy, open_library):
    service.reply = ["not", "an", "object"]
    library = open_library(shop_copy, memory=memory.MemoryService(service.url))
    assert cites(library, "who signs the lease") == cites(library, "who holds the deeds") == []
    assert len(service.asked) == 1


def test_a_proxy_in_the_environment_never_sees_the_question(service, patient, monkeypatch):
    monkeypatch.setenv("http_proxy", service.url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    memory.MemoryService(service.url).holds("key")
    # Through a proxy, the path would be the whole URL.
    assert [path for path, _ in service.asked] == ["/recall"]


def test_a_key_that_the_service_holds_is_resolved(service, patient, shop_copy, open_library):
    service.reply = {"results": [{"_key": "kept_elsewhere"}]}
    assert open_library(shop_copy, memory=memory.MemoryService(service.url)).unresolved(
        ["kept_elsewhere", "lost_key"]
    ) == ["lost_key"]
