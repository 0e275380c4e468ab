"""Routes for what a session hears: its audio, its turns as text, and who said them."""

from bridge.api import replies, schemas
from bridge.api.routing import Api, Json
from bridge.features.meeting.capture import Capture
from bridge.features.meeting.conversation import Conversation
from bridge.sessions import Action
from bridge.turns import Turn


def add_routes(api: Api, conversation: Conversation, capture: Capture) -> None:
    def hear(turn: Turn, line: schemas.TranscriptEvent, *, settle: bool) -> Json:
        end_s = (line.end_ms or 0) / 1000
        said = conversation.hear(
            turn, line.speaker, line.kind, line.text, said_id=line.turn_id, end_s=end_s, settle=settle
        )
        return {"turn_id": said.id, "speaker_slot": said.slot}

    @api.post("/api/transcript", replies.Said, needs=[Action.HEAR], status=202)
    def transcript(turn: Turn, body: schemas.TranscriptEvent, query: schemas.SettleQuery) -> Json:
        """Take meeting speech as text."""
        return hear(turn, body, settle=query.settle)

    @api.post("/api/transcript/replay", needs=[Action.HEAR], status=204)
    def replay(turn: Turn, body: schemas.Replay) -> None:
        """Take many turns in order, each once the one before has had its cards."""
        for line in body.turns:
            hear(turn, line, settle=True)

    @api.post("/api/session/audio", replies.Backlog, needs=[Action.LISTEN])
    def audio(turn: Turn, headers: schemas.ChunkHeaders, query: schemas.SettleQuery, pcm: bytes) -> Json:
        """Take one chunk of a session's continuous audio."""
        end = headers.end or headers.cancel
        backlog_s = capture.feed(turn, headers.channel, headers.stream, pcm, seq=headers.seq, end=end)
        if query.settle:
            conversation.settle()
        return {"listening": not end, "backlog_s": backlog_s}

    @api.get("/api/session/turns", replies.Turns, needs=[Action.VIEW])
    def turns() -> Json:
        """The running session's recent turns."""
        return {"turns": [said.public() for said in conversation.recent(interim=True)]}

    @api.post("/api/turns/<turn_id>/reassign", replies.Said, needs=[Action.CONTROL])
    def reassign(turn: Turn, turn_id: str, body: schemas.Reassign) -> Json:
        """Correct who said a turn."""
        said = conversation.reassign(turn, turn_id, body.speaker_slot)
        return {"turn_id": said.id, "speaker_slot": said.slot}
