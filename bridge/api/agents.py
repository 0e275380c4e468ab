"""Routes for the fleet."""

from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue

from agents.model import Agent
from bridge.api import replies, schemas
from bridge.api.door import Door, body
from bridge.api.openapi import shaped
from bridge.app import Bridge
from bridge.commands.model import Send
from bridge.hud.summary import brief, describe
from bridge.hud.wording import name_of, urgency
from bridge.sessions.authority import Action, Turn
from sanitize import redact


def agent_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("agents", __name__, url_prefix="/api/agents")

    @routes.get("")
    @shaped(replies.Agents)
    def agents() -> ResponseReturnValue:
        """Every pane, those who wait first."""
        door.admit(Action.VIEW, Action.AGENTS)
        bridge.agents.fleet.refresh()
        listed = [_public(agent) for agent in sorted(bridge.agents.fleet.agents(), key=urgency)]
        return {"agents": listed, "unreachable": bridge.agents.fleet.problems()}

    @routes.get("/<path:name>/explain")
    @shaped(replies.Explained)
    def explain(name: str) -> ResponseReturnValue:
        """Why an agent's state was chosen."""
        turn = Turn(door.admit(Action.VIEW, Action.AGENTS))
        known, _ = bridge.agents.directory.for_reading(turn, bridge.agents.directory.named_exactly(name))
        agent = bridge.agents.fleet.look(known.target)
        card = describe(name_of(agent), agent.reading)
        return {**_public(agent), "why": [redact(reason) for reason in agent.reading.why], "card": card}

    @routes.post("/<path:name>/send")
    @shaped(replies.Begun, status=202, body=schemas.Message)
    def send(name: str) -> ResponseReturnValue:
        """Send a message to the agent of exactly this name."""
        caller, message = door.admit(Action.CONTROL, Action.AGENTS), body(schemas.Message)
        who = bridge.agents.directory.named_exactly(name)
        bridge.agents.directory.for_reading(Turn(caller), who)
        return {"turn": bridge.dispatcher.run(caller, Send(who, message.text), message.request_id)}, 202

    return routes


def _public(agent: Agent) -> dict[str, Any]:
    return {
        "name": agent.name,
        "label": agent.label,
        "host": agent.target.host,
        "pane": agent.target.pane_id,
        "cli": agent.reading.cli,
        "state": agent.reading.state,
        "waiting": agent.reading.waiting,
        "summary": brief(agent.reading),
    }
