"""The OpenAI-shaped route that the Even app's "Add Agent" setting posts speech to."""

import json
import time

from flask import Response

from bridge.api import replies, schemas
from bridge.api.routing import EVENT_STREAM, Api, GaveUp, Json
from bridge.sessions import Action, new_id
from bridge.turns import Turn
from bridge.turns.chat import Chat


def add_routes(api: Api, chat: Chat) -> None:
    @api.get("/v1/models", replies.ChatModels, needs=[Action.COMMAND])
    @api.get("/v1/chat/completions", replies.ChatModels, needs=[Action.COMMAND])
    def models() -> Json:
        """Lets a client test its settings."""
        return {"object": "list", "data": [{"id": "g2hud", "object": "model", "created": 0, "owned_by": "g2hud"}]}

    @api.post("/v1/chat/completions", replies.ChatCompletion, EVENT_STREAM, needs=[Action.COMMAND])
    def complete(turn: Turn, body: schemas.ChatRequest, gave_up: GaveUp) -> Json | Response:
        """Run the last user message as speech, and return the card's text."""
        message = {"role": "assistant", "content": chat.reply(turn, body.spoken.text, gave_up)}
        head = {"id": new_id("chatcmpl"), "created": int(time.time()), "model": body.model}
        if not body.stream:
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            return {**head, "object": "chat.completion", "choices": [choice]}
        chunks = (
            {**head, "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta, "finish_reason": end}]}
            for delta, end in ((message, None), ({}, "stop"))
        )
        events = "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))
        return Response(events, mimetype=EVENT_STREAM)
