"""Routes for words and audio going in, and cards and frames coming out."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from bridge.api import replies, schemas
from bridge.api.door import Door, body, headers, query, raw_body
from bridge.api.openapi import PCM, shaped
from bridge.app import Bridge
from bridge.hud.gestures import Report
from bridge.sessions.authority import Action


def voice_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("voice", __name__, url_prefix="/api")

    @routes.post("/transcribe")
    @shaped(replies.Heard, form=schemas.Upload)
    def transcribe() -> ResponseReturnValue:
        """Transcribe the multipart field `audio`. With `ask=true` the words also run as a spoken command."""
        caller = door.admit(Action.SPEAK)
        if (audio := request.files.get("audio")) is None:
            raise BadRequest("send the clip as the multipart file field `audio`")
        upload = schemas.Upload.model_validate({**request.values.to_dict(), "audio": audio.read()})
        text = bridge.talking.transcribe(caller, upload.audio, audio.content_type or "", is_command=upload.ask)
        if not upload.ask:
            return {"text": text}
        return {"text": text, "turn": bridge.dispatcher.ask(caller, text, spoken=True, request_id=upload.request_id)}

    @routes.post("/voice/ask")
    @shaped(replies.Begun, status=202, body=schemas.Ask)
    def ask() -> ResponseReturnValue:
        """Run words as a command."""
        caller, asked = door.admit(Action.CONTROL), body(schemas.Ask)
        turn = bridge.dispatcher.ask(caller, asked.text, spoken=asked.spoken, request_id=asked.request_id)
        return {"turn": turn}, 202

    @routes.post("/voice/audio")
    @shaped(replies.Listening, body=PCM, headers=schemas.ChunkHeaders)
    def audio() -> ResponseReturnValue:
        """Take one chunk of a spoken command."""
        caller, chunk = door.admit(Action.CONTROL), headers(schemas.ChunkHeaders)
        if chunk.cancel:
            bridge.talking.cancel(caller, chunk.stream)
        listening, turn = bridge.talking.feed(caller, chunk.stream, chunk.seq, raw_body(), end=chunk.end)
        return {"listening": listening, "turn": turn}

    @routes.get("/voice/answer")
    @shaped(replies.Card, query=schemas.AnswerQuery, may_be_empty=True)
    def answer() -> ResponseReturnValue:
        """The current card, or a turn's newest."""
        caller, wanted = door.admit(Action.VIEW), query(schemas.AnswerQuery)
        with door.waiting(caller) as gave_up:
            card = bridge.core.lenses.answer(caller.id, wanted.after, wanted.turn, wanted.wait, gave_up)
        return card or ("", 204)

    @routes.get("/voice/frame")
    @shaped(replies.Frame, query=schemas.FrameQuery, may_be_empty=True)
    def frame() -> ResponseReturnValue:
        """What this device should draw, once that differs from the frame `after`."""
        caller, wanted = door.admit(Action.VIEW), query(schemas.FrameQuery)
        with door.waiting(caller) as gave_up:
            drawn = bridge.core.lenses.next_frame(caller.id, wanted.after, wanted.wait, gave_up)
        return drawn or ("", 204)

    @routes.post("/voice/gesture")
    @shaped(replies.Frame, body=Report)
    def gesture() -> ResponseReturnValue:
        """Report a gesture, and get the frame to draw."""
        return bridge.controls.gesture(door.admit(Action.CONTROL), body(Report))

    @routes.post("/voice/choose")
    @shaped(replies.Begun, status=202, body=schemas.Choose)
    def choose() -> ResponseReturnValue:
        """Take a choice on a card."""
        caller, chosen = door.admit(Action.CONTROL), body(schemas.Choose)
        return {"turn": bridge.core.choosing.choose(caller, chosen.seq, chosen.choice)}, 202

    @routes.get("/cards")
    @shaped(replies.Cards, query=schemas.AfterQuery)
    def cards() -> ResponseReturnValue:
        """The cards that were shown, oldest first."""
        return {"cards": bridge.core.lenses.history(door.admit(Action.VIEW).id, query(schemas.AfterQuery).after)}

    @routes.post("/show")
    @shaped(replies.Begun, status=202, body=schemas.Show)
    def show() -> ResponseReturnValue:
        """Put up a card from a script."""
        return {"turn": bridge.core.paging.show(door.admit(Action.SHOW), body(schemas.Show).text)}, 202

    return routes
