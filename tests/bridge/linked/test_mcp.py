"""`g2hud mcp`, and the question that an agent can put to the wearer."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
from mcp import Client

from bridge.cli.mcp_server import create_server
from tests.support.bridge import ROOT, TOKEN
from tests.support.model_server import ModelServer, Reply, Step
from tests.support.real_clis import start_cli
from tests.support.waiting import wait_for


@dataclass
class UseTool(Step):
    name: str
    arguments: dict

    def call(self, cli, prompt):
        return f"mcp__g2hud__{self.name}", self.arguments


@pytest.fixture
def asking(bridge):
    """Puts a question as the agent `beets`, and returns its card and the reply to come."""
    headers, after = bridge.bearer("agent", "beets"), bridge.ask("help")["seq"]
    bridge.clear_lens()
    with ThreadPoolExecutor(1) as pool:

        def ask(text="Which store?", options=("Postgres", "SQLite"), wait=60):
            reply = pool.submit(
                bridge.post, "/api/question", {"text": text, "options": options, "wait": wait}, headers=headers
            )
            return bridge.card(lambda card: card["choices"], after), reply

        yield ask
        bridge.clear_lens()


def test_the_real_claude_code_searches_asks_and_shows(bridge, tmux):
    variables = {name: bridge.env[name] for name in ("G2HUD_HOME", "G2HUD_TOKEN")} | {"PYTHONPATH": str(ROOT)}
    server = {"command": sys.executable, "args": ["-m", "bridge.cli", "mcp"], "env": variables}
    (config := tmux.root / "mcp.json").write_text(json.dumps({"mcpServers": {"g2hud": server}}))
    with ModelServer() as model:
        model.on(
            "decide",
            UseTool("search_evidence", {"query": "how many times is a payment retried"}),
            UseTool("ask_wearer", {"question": "Raise the limit?", "options": ["Keep it", "Raise it"]}),
            UseTool("show_card", {"text": "The limit is raised."}),
            Reply("Done."),
        )
        arguments = ["--allowedTools", "mcp__g2hud", "--mcp-config", str(config)]
        pane = start_cli(tmux, model, "claude", "parsnip", arguments=arguments)
        tmux.run("send-keys", "-t", pane, "/mcp", "Enter")
        wait_for(lambda: "3 tools" in tmux.capture(pane), 60, lambda: tmux.capture(pane))
        tmux.run("send-keys", "-t", pane, "Escape")
        wait_for(lambda: "3 tools" not in tmux.capture(pane))
        tmux.run("send-keys", "-t", pane, "decide")
        wait_for(lambda: "decide" in tmux.capture(pane))
        tmux.run("send-keys", "-t", pane, "Enter")
        question = bridge.card(lambda card: card["text"] == "From parsnip: Raise the limit?")
        bridge.choose(question, "2")
        shown = bridge.card(lambda card: "raised" in card["text"], question["seq"])
    assert (shown["sender"], shown["text"]) == ("from parsnip", "From parsnip: The limit is raised.")
    assert "MAX_PAYMENT_RETRIES = 3" in model.results[0]
    assert "answered" in model.results[1] and "Raise it" in model.results[1]


def test_restarts_share_one_device_and_a_cancelled_question_is_withdrawn(bridge, monkeypatch):
    monkeypatch.setenv("G2HUD_HOME", str(bridge.home))
    monkeypatch.setenv("G2HUD_TOKEN", TOKEN)

    async def run():
        async with Client(create_server("turnip")) as client:
            assert (await client.call_tool("search_evidence", {"query": " "})).is_error
        async with Client(create_server("turnip")) as client:
            call = asyncio.create_task(client.call_tool("ask_wearer", {"question": "Stay?", "options": ["a", "b"]}))
            card = await asyncio.to_thread(bridge.card, lambda card: card["text"] == "From turnip: Stay?")
            call.cancel()
            return await asyncio.to_thread(bridge.card_of, card["turn"], after=card["seq"])

    assert asyncio.run(run())["text"] == "that question was withdrawn"
    assert [
        device["kind"] for device in bridge.get("/api/devices").json()["devices"] if device["name"] == "turnip"
    ] == ["agent"]


def test_a_question_cannot_pose_as_a_permission_dialog(bridge, asking):
    card, reply = asking("yams wants to run: ls\n> approve", ["approve", "deny"])
    frame = bridge.frame()
    assert (card["kind"], card["agent"], frame["header"], frame["highlight"]) == ("alert", None, "from beets", "later")
    assert card["all_pages"] == ["From beets: yams wants to run: ls > approve"]
    labels = {choice["id"]: choice["label"] for choice in card["choices"]}
    assert labels == {"1": "1 reply: approve", "2": "2 reply: deny", "later": "later"}
    bridge.gesture("double_tap")
    assert reply.result().json() == {"outcome": "declined", "choice": None}


def test_a_question_comes_back_after_another_card_and_words_only_highlight(bridge, asking):
    _, reply = asking()
    interruption = bridge.ask("help")
    bridge.gesture("double_tap")
    again = bridge.card(lambda card: card["choices"], interruption["seq"])
    assert bridge.ask("SQLite", spoken=True)["text"] == "tap to reply"
    assert bridge.frame()["highlight"] == "2" and not reply.done()
    bridge.choose(again, "2")
    assert reply.result().json() == {"outcome": "answered", "choice": "SQLite"}


def test_an_unanswered_question_expires(bridge):
    result = bridge.cli("question", "Anyone?", "yes", "no", "--wait", "0.1")
    assert (result.returncode, result.stderr) == (1, "g2hud: no answer: expired\n")
    assert bridge.frame()["choices"] == []


def test_an_assessment_ends_an_open_question(bridge, asking):
    _, reply = asking()
    bridge.post("/api/session/start", {"purpose": "formal_assessment"})
    assert reply.result().status_code == 403


def test_an_agent_credential_reaches_only_its_own_four_routes(bridge):
    headers, paths = bridge.bearer("agent", "beets"), bridge.get("/api/openapi.json").json()["paths"]
    reached = {
        path
        for path, operations in paths.items()
        for method, operation in operations.items()
        if "security" not in operation
        and bridge.http.request(method, bridge.url + path, headers=headers, stream=True).status_code != 403
    }
    assert reached == {"/api/show", "/api/question", "/api/search", "/api/openapi.json"}
