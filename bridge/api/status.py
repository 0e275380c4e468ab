"""Routes that say how the bridge is, and what its routes are."""

from urllib.parse import urlsplit

from agents import Fleet
from bridge.api import openapi, replies
from bridge.api.door import LOOPBACK
from bridge.api.routing import Api, Json
from bridge.evidence.library import Library
from bridge.sessions import Action
from bridge.speech.worker import Speech


def add_routes(api: Api, speech: Speech, library: Library, fleet: Fleet) -> None:
    @api.get("/api/health", replies.Health, public=True)
    def health() -> Json:
        """Whether speech and evidence are ready."""
        return {"speech": speech.status, "evidence": library.status}

    @api.get("/api/diagnostics", replies.Diagnostics, needs=[Action.ADMINISTER])
    def diagnostics() -> Json:
        """What `g2hud doctor` needs from the running bridge."""
        fleet.refresh()
        return {
            **health(),
            "problems": {"speech": speech.problem or None, "evidence": library.problem},
            "panes": len(fleet.agents()),
            "unreachable": fleet.problems(),
            "origin": api.door.origin,
            "loopback_only": urlsplit(api.door.origin).hostname in LOOPBACK,
        }

    @api.get("/api/openapi.json", replies.Document)
    def described() -> Json:
        """This document, for any credential."""
        return openapi.document(api.routes)
