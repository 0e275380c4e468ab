"""Routes for what a session hears: its audio, its turns as text, and who said them."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from bridge.api import replies, schemas
from bridge.api.door import Door, body, headers, query, raw_body
from bridge.api.openapi import PCM, shaped
from bridge.app import Bridge
from bridge.commands.meeting.speakers import Said
from bridge.sessions.authority import Action, Caller


def conversation_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("conversation", __name__, url_prefix="/api")
    conversation = bridge.evidence.conversation

    def hear(caller: Caller, turn: schemas.TranscriptEvent, *, settle: bool) -> Said:
        end_s = (turn.end_ms or 0) / 1000
        return conversation.hear(
            caller, turn.speaker, turn.kind, turn.text, turn_id=turn.turn_id, end_s=end_s, settle=settle
        )

    @routes.post("/transcript")
    @shaped(replies.Said, status=202, body=schemas.TranscriptEvent, query=schemas.SettleQuery)
    def transcript() -> ResponseReturnValue:
        """Take meeting speech as text."""
        said = hear(door.admit(Action.HEAR), body(schemas.TranscriptEvent), settle=query(schemas.SettleQuery).settle)
        return {"turn_id": said.id, "speaker_slot": said.slot}, 202

    @routes.post("/transcript/replay")
    @shaped(status=204, body=schemas.Replay)
    def replay() -> ResponseReturnValue:
        """Take many turns in order, each once the one before has had its cards."""
        caller = door.admit(Action.HEAR)
        for turn in body(schemas.Replay).turns:
            hear(caller, turn, settle=True)
        return "", 204

    @routes.post("/session/audio")
    @shaped(replies.Backlog, body=PCM, headers=schemas.ChunkHeaders, query=schemas.SettleQuery)
    def audio() -> ResponseReturnValue:
        """Take one chunk of a session's continuous audio."""
        caller, chunk, wanted = door.admit(Action.LISTEN), headers(schemas.ChunkHeaders), query(schemas.SettleQuery)
        end = chunk.end or chunk.cancel
        backlog_s = bridge.evidence.capture.feed(caller, chunk.channel, chunk.stream, chunk.seq, raw_body(), end=end)
        if wanted.settle:
            conversation.settle()
        return {"listening": not end, "backlog_s": backlog_s}

    @routes.get("/session/turns")
    @shaped(replies.Turns)
    def turns() -> ResponseReturnValue:
        """The running session's recent turns."""
        door.admit(Action.VIEW)
        return {"turns": [said.public() for said in conversation.recent(interim=True)]}

    @routes.post("/turns/<turn_id>/reassign")
    @shaped(replies.Said, body=schemas.Reassign)
    def reassign(turn_id: str) -> ResponseReturnValue:
        """Correct who said a turn."""
        door.admit(Action.CONTROL)
        said = conversation.reassign(turn_id, body(schemas.Reassign).speaker_slot)
        return {"turn_id": said.id, "speaker_slot": said.slot}

    return routes
