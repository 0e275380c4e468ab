"""Routes that say how the bridge is, and what its routes are."""

from pathlib import Path
from urllib.parse import urlsplit

from agents import Fleet
from bridge.api import openapi, replies
from bridge.api.door import LOOPBACK
from bridge.api.routing import Api, Json
from bridge.evidence.library import Library
from bridge.sessions import Action
from bridge.speech.worker import Speech

MOST_SKIPPED_FILES = 100


def add_routes(api: Api, speech: Speech, library: Library, fleet: Fleet, index_path: Path) -> None:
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

    @api.get("/api/evidence/skipped", replies.Skipped, needs=[Action.VIEW, Action.SEARCH])
    def skipped() -> Json:
        """The files that are not searched in full, documents first, each with its cause."""
        from bridge.evidence.indexing.skipped import skipped_files  # The start does not wait for the index's imports.

        found = skipped_files(index_path, MOST_SKIPPED_FILES)
        return {"files": [{"path": path, "cause": cause} for path, cause in found.files.items()], "more": found.more}

    @api.get("/api/openapi.json", replies.Document)
    def described() -> Json:
        """This document, for any credential."""
        return openapi.document(api.routes)
