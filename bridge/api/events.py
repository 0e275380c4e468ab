"""The journal as server-sent events."""

import json
from collections.abc import Iterator

from flask import Blueprint, Response, request, stream_with_context

from bridge.api import schemas
from bridge.api.door import Door
from bridge.app import Bridge
from bridge.sessions.authority import Action

HEARTBEAT_S = 5


def event_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("events", __name__, url_prefix="/api")
    journal = bridge.journal

    @routes.get("/events")
    def events() -> Response:
        """New events, or all those after `Last-Event-ID`."""
        caller = door.admit(Action.VIEW)
        after = request.headers.get("Last-Event-ID") or request.args.get("after")
        resumed = schemas.AfterQuery.model_validate({"after": after}).after

        def stream(sequence: int) -> Iterator[str]:
            with door.waiting(caller) as gave_up:
                yield ": ok\n\n"
                while not gave_up():
                    entries = journal.since(sequence)
                    for entry in entries:
                        sequence = entry["sequence"]
                        yield f"id: {sequence}\nevent: {entry['type']}\ndata: {json.dumps(entry)}\n\n"
                    if not entries:
                        journal.wait(sequence, HEARTBEAT_S, gave_up)
                        yield "" if journal.last_sequence > sequence else ": ok\n\n"

        start = journal.last_sequence if resumed is None else min(resumed, journal.last_sequence)
        return Response(stream_with_context(stream(start)), mimetype="text/event-stream")

    return routes
