"""Routes that say how the bridge is."""

from urllib.parse import urlsplit

from flask import Blueprint
from flask.typing import ResponseReturnValue

from bridge.api import replies
from bridge.api.door import LOOPBACK, Door
from bridge.api.openapi import shaped
from bridge.app import Bridge
from bridge.sessions.authority import Action


def status_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("status", __name__, url_prefix="/api")

    @routes.get("/health")
    @shaped(replies.Health, public=True)
    def health() -> ResponseReturnValue:
        """Whether speech and evidence are ready."""
        return {"speech": bridge.speech.status, "evidence": bridge.evidence.library.status}

    @routes.get("/diagnostics")
    @shaped(replies.Diagnostics)
    def diagnostics() -> ResponseReturnValue:
        """What `g2hud doctor` needs from the running bridge."""
        door.admit(Action.ADMINISTER)
        bridge.agents.fleet.refresh()
        return {
            "speech": bridge.speech.status,
            "evidence": bridge.evidence.library.status,
            "problems": {"speech": bridge.speech.problem or None, "evidence": bridge.evidence.library.problem},
            "panes": len(bridge.agents.fleet.agents()),
            "unreachable": bridge.agents.fleet.problems(),
            "origin": door.origin,
            "loopback_only": urlsplit(door.origin).hostname in LOOPBACK,
        }

    return routes
