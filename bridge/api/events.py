"""The journal as server-sent events."""

import json
from collections.abc import Iterator
from functools import partial

from flask import Response, stream_with_context

from bridge.api import schemas
from bridge.api.ag_ui import AgUi
from bridge.api.routing import EVENT_STREAM, Api
from bridge.sessions import Action, Entry, Journal
from bridge.sessions.disclosure import disclosed
from bridge.turns import Turn

HEARTBEAT_S = 5


def add_routes(api: Api, journal: Journal) -> None:
    @api.get("/api/events", EVENT_STREAM, needs=[Action.VIEW])
    def events(turn: Turn, query: schemas.EventQuery, headers: schemas.EventHeaders) -> Response:
        """New events, or all those after `Last-Event-ID`. Text that the session in force forbids is withheld."""
        asked = (headers.after, query.after)
        encode = partial(_as_ag_ui, AgUi()) if query.format == "ag-ui" else _as_journal

        def stream(sequence: int) -> Iterator[str]:
            with api.door.waiting(turn) as gave_up:
                yield ": ok\n\n"
                while not gave_up():
                    entries = journal.since(sequence)
                    for entry in entries:
                        sequence = entry["sequence"]
                        yield encode(disclosed(entry, turn.caller, turn.in_force))
                    if not entries:
                        journal.wait(sequence, HEARTBEAT_S, gave_up)
                        yield "" if journal.last_sequence > sequence else ": ok\n\n"

        start = next((min(after, journal.last_sequence) for after in asked if after is not None), journal.last_sequence)
        return Response(stream_with_context(stream(start)), mimetype=EVENT_STREAM)


def _as_journal(entry: Entry) -> str:
    return f"id: {entry['sequence']}\nevent: {entry['type']}\ndata: {json.dumps(entry)}\n\n"


def _as_ag_ui(translator: AgUi, entry: Entry) -> str:
    """Only an entry's last event bears its id, so that a client cut off before that gets all of them again."""
    *earlier, last = (f"data: {json.dumps(event)}\n" for event in translator.events(entry))
    return "\n".join([*earlier, f"{last}id: {entry['sequence']}\n\n"])
