"""The journal as server-sent events."""

import json
from collections.abc import Iterator
from functools import partial

from flask import Blueprint, Response, stream_with_context

from bridge.api import schemas
from bridge.api.ag_ui import AgUi
from bridge.api.door import Door, headers, query
from bridge.api.openapi import EVENT_STREAM, shaped
from bridge.app import Bridge
from bridge.sessions.authority import Action
from bridge.sessions.disclosure import disclosed
from bridge.sessions.journal import Entry

HEARTBEAT_S = 5


def event_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("events", __name__, url_prefix="/api")
    journal = bridge.core.journal

    @routes.get("/events")
    @shaped(EVENT_STREAM, query=schemas.EventQuery, headers=schemas.EventHeaders)
    def events() -> Response:
        """New events, or all those after `Last-Event-ID`. Text that the session in force forbids is withheld."""
        caller, wanted = door.admit(Action.VIEW), query(schemas.EventQuery)
        asked = (headers(schemas.EventHeaders).after, wanted.after)
        encode = partial(_as_ag_ui, AgUi()) if wanted.format == "ag-ui" else _as_journal

        def stream(sequence: int) -> Iterator[str]:
            with door.waiting(caller) as gave_up:
                yield ": ok\n\n"
                while not gave_up():
                    entries = journal.since(sequence)
                    for entry in entries:
                        sequence = entry["sequence"]
                        yield encode(disclosed(entry, caller, bridge.core.sessions.current))
                    if not entries:
                        journal.wait(sequence, HEARTBEAT_S, gave_up)
                        yield "" if journal.last_sequence > sequence else ": ok\n\n"

        start = next((min(after, journal.last_sequence) for after in asked if after is not None), journal.last_sequence)
        return Response(stream_with_context(stream(start)), mimetype=EVENT_STREAM)

    return routes


def _as_journal(entry: Entry) -> str:
    return f"id: {entry['sequence']}\nevent: {entry['type']}\ndata: {json.dumps(entry)}\n\n"


def _as_ag_ui(translator: AgUi, entry: Entry) -> str:
    """Only an entry's last event bears its id, so that a client cut off before that gets all of them again."""
    *earlier, last = (f"data: {json.dumps(event)}\n" for event in translator.events(entry))
    return "\n".join([*earlier, f"{last}id: {entry['sequence']}\n\n"])
