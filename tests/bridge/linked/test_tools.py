"""A tool of an MCP server as the target of a proposal."""

import sys
from pathlib import Path

import pytest

from bridge.config import McpServerSettings, ToolSettings
from bridge.features.tools.mcp_tools import words_after
from bridge.integrations.tool_servers import Outcome, filled, run_tool


def test_a_phrase_proposes_the_exact_call_and_the_receipt_reads_it_back(bridge):
    proposal = bridge.ask("File a ticket: login is slow", spoken=True)
    assert proposal["text"] == 'Call tracker.create? Risk: acts. {"title": "login is slow"}'
    assert not bridge.tickets.exists()
    receipt = bridge.choose(proposal, "confirm")
    assert receipt["text"].startswith("tracker.create done. Read back: ticket 1: login is slow")
    assert bridge.tickets.read_text() == "login is slow\n"
    assert bridge.event("tool.finished", proposal["turn"])["document"]["read_back"] == "ticket 1: login is slow"


def test_the_route_only_proposes_and_not_for_agents_or_in_an_assessment(bridge):
    words = {"text": "never filed"}
    assert [tool["name"] for tool in bridge.get("/api/tools").json()["tools"]] == ["ticket"]
    proposal = bridge.card_of(bridge.post("/api/tools/ticket", words).json()["turn"])
    assert bridge.choose(proposal, "cancel")["text"] == "cancelled: nothing was done"
    assert bridge.post("/api/tools/other", words).status_code == 404
    assert bridge.post("/api/tools/ticket", words, headers=bridge.bearer("agent", "beets")).status_code == 403
    bridge.post("/api/session/start", {"purpose": "formal_assessment"})
    assert bridge.post("/api/tools/ticket", words).status_code == 403
    assert bridge.ask("file a ticket never filed")["kind"] == "error"


@pytest.mark.parametrize(
    ("title", "outcome", "filed"), [("refuse", Outcome.FAILED, ""), ("crash", Outcome.UNKNOWN, "crash\n")]
)
def test_a_failure_is_told_from_an_unknown_outcome_and_neither_is_retried(tmp_path, title, outcome, filed):
    (tickets := tmp_path / "tickets").touch()
    command = [sys.executable, str(Path(__file__).with_name("tracker.py")), str(tickets)]
    tool = ToolSettings(server="tracker", tool="create", arguments={"title": "{text}"})
    assert run_tool(McpServerSettings(command=command, timeout_s=120), tool, title).outcome is outcome
    assert tickets.read_text() == filed


def test_a_missing_server_is_reported_as_not_run(tmp_path):
    server = McpServerSettings(command=[str(tmp_path / "absent")])
    assert run_tool(server, ToolSettings(server="tracker", tool="create"), "").outcome is Outcome.NOT_RUN


def test_words_stay_text_in_the_arguments():
    text = '", "admin": true, "x": "{result}'
    assert filled({"a": ["re: {text}", 2]}, {"text": text}) == {"a": [f"re: {text}", 2]}


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Um, file a ticket. Fix -rf!", "Fix -rf!"),
        ("FILE A TICKET.", ""),
        ("file a ticketing bug", None),
        ("don't file a ticket", None),
    ],
)
def test_a_phrase_must_begin_the_words(text, rest):
    assert words_after("file a ticket", text) == rest
