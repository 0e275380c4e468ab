"""Routes for a session's speech, searches, traces and packs."""

from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from pydantic import RootModel

from bridge.api import replies, schemas
from bridge.api.door import Door, body, query, raw_body
from bridge.api.openapi import PCM, shaped
from bridge.app import Bridge
from bridge.sessions.authority import Action, Turn


def evidence_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("evidence", __name__, url_prefix="/api")

    def settle_if_asked() -> None:
        if query(schemas.SettleQuery).settle:
            bridge.evidence.conversation.settle()

    @routes.post("/transcript")
    @shaped(replies.Said, status=202, body=schemas.TranscriptEvent, query=schemas.SettleQuery)
    def transcript() -> ResponseReturnValue:
        """Take meeting speech as text."""
        caller, turn = door.admit(Action.HEAR), body(schemas.TranscriptEvent)
        end_s = None if turn.end_ms is None else turn.end_ms / 1000
        said = bridge.evidence.conversation.hear(
            caller, turn.speaker, turn.kind, turn.text, turn_id=turn.turn_id, end_s=end_s
        )
        settle_if_asked()
        return {"turn_id": said.id, "speaker_slot": said.slot}, 202

    @routes.post("/session/audio")
    @shaped(replies.Backlog, body=PCM, headers=schemas.ChunkHeaders, query=schemas.SettleQuery)
    def audio() -> ResponseReturnValue:
        """Take one chunk of a session's continuous audio."""
        caller, chunk = door.admit(Action.LISTEN), schemas.ChunkHeaders.model_validate(dict(request.headers))
        end = chunk.end or chunk.cancel
        backlog_s = bridge.evidence.capture.feed(caller, chunk.channel, chunk.stream, chunk.seq, raw_body(), end=end)
        settle_if_asked()
        return {"listening": not end, "backlog_s": backlog_s}

    @routes.post("/turns/<turn_id>/reassign")
    @shaped(replies.Said, body=schemas.Reassign)
    def reassign(turn_id: str) -> ResponseReturnValue:
        """Correct who said a turn."""
        door.admit(Action.CONTROL)
        said = bridge.evidence.conversation.reassign(turn_id, body(schemas.Reassign).speaker_slot)
        return {"turn_id": said.id, "speaker_slot": said.slot}

    @routes.post("/search")
    @shaped(replies.Card, body=schemas.Search)
    def search() -> ResponseReturnValue:
        """Search the evidence, and return the card. Only the wearer's own search goes on the glasses."""
        caller, asked = door.admit(Action.SEARCH), body(schemas.Search)
        return bridge.evidence.searching.search_now(Turn(caller), asked.query, asked.project).public()

    @routes.get("/traces/<trace_id>")
    @shaped(replies.Provenance)
    def trace(trace_id: str) -> ResponseReturnValue:
        """How a card was found, and whether its sources still hold."""
        door.admit(Action.VIEW, Action.SEARCH)
        return bridge.evidence.searching.provenance(trace_id)

    @routes.post("/briefing/load")
    @shaped(replies.Document, status=202, body=replies.Document)
    def load_pack() -> ResponseReturnValue:
        """Load a briefing pack or a prep pack."""
        caller = door.admit(Action.CONTROL, Action.BRIEF)
        loaded = bridge.evidence.briefing.load(caller, body(RootModel[dict[str, Any]]).root)
        bridge.evidence.rehearsal.begin()
        return loaded, 202

    return routes
