"""The OpenAI-shaped route that the Even app's "Add Agent" setting posts speech to."""

import json
import time

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue

from bridge.api import replies, schemas
from bridge.api.door import Door, body
from bridge.api.openapi import EVENT_STREAM, shaped
from bridge.app import Bridge
from bridge.sessions.authority import Action
from bridge.sessions.policy import new_id


def chat_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("chat", __name__, url_prefix="/v1")

    @routes.get("/models")
    @routes.get("/chat/completions")
    @shaped(replies.ChatModels)
    def models() -> ResponseReturnValue:
        """Lets a client test its settings."""
        door.admit(Action.COMMAND)
        return {"object": "list", "data": [{"id": "g2hud", "object": "model", "created": 0, "owned_by": "g2hud"}]}

    @routes.post("/chat/completions")
    @shaped(replies.ChatCompletion, EVENT_STREAM, body=schemas.ChatRequest)
    def complete() -> ResponseReturnValue:
        """Run the last user message as speech, and return the card's text."""
        caller, asked = door.admit(Action.COMMAND), body(schemas.ChatRequest)
        with door.waiting(caller) as gave_up:
            message = {"role": "assistant", "content": bridge.chat.reply(caller, asked.spoken.text, gave_up)}
        head = {"id": new_id("chatcmpl"), "created": int(time.time()), "model": asked.model}
        if not asked.stream:
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            return {**head, "object": "chat.completion", "choices": [choice]}
        chunks = (
            {**head, "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta, "finish_reason": end}]}
            for delta, end in ((message, None), ({}, "stop"))
        )
        events = "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))
        return Response(events, mimetype=EVENT_STREAM)

    return routes
