"""Routes that link the bridge to other tools: questions for the wearer, web search, MCP tools and this API's shape."""

from dataclasses import asdict

from flask import Blueprint, current_app
from flask.typing import ResponseReturnValue

from bridge.api import openapi, replies, schemas
from bridge.api.door import Door, body
from bridge.api.openapi import shaped
from bridge.app import Bridge
from bridge.commands.model import WebSearch
from bridge.integrations.web import destination
from bridge.sessions.authority import Action


def integration_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("integrations", __name__, url_prefix="/api")

    @routes.post("/question")
    @shaped(replies.Verdict, body=schemas.Question)
    def question() -> ResponseReturnValue:
        """Ask the wearer a question, and wait for the choice. Hanging up withdraws it."""
        caller, asked = door.admit(Action.SHOW), body(schemas.Question)
        with door.waiting(caller) as gave_up:
            return asdict(bridge.asking.ask(caller, asked.text, asked.options, asked.wait, gave_up))

    @routes.post("/web")
    @shaped(replies.Begun, status=202, body=schemas.WebQuery)
    def web() -> ResponseReturnValue:
        """Propose a web search. With no query, it is for the question just asked."""
        caller, asked = door.admit(Action.CONTROL, Action.SEARCH_WEB), body(schemas.WebQuery)
        return {"turn": bridge.dispatcher.run(caller, WebSearch(asked.query), asked.request_id)}, 202

    @routes.get("/tools")
    @shaped(replies.Tools)
    def tools() -> ResponseReturnValue:
        """The configured tools of MCP servers, and whether web search is."""
        door.admit(Action.VIEW)
        return {"tools": bridge.tools.listed(), "web": destination(bridge.settings.web) is not None}

    @routes.post("/tools/<name>")
    @shaped(replies.Begun, status=202, body=schemas.ToolWords)
    def propose(name: str) -> ResponseReturnValue:
        """Propose a call of a configured tool."""
        turn = bridge.core.sessions.turn(door.admit(Action.CONTROL, Action.USE_TOOLS))
        bridge.tools.propose(turn, name, body(schemas.ToolWords).text)
        return {"turn": turn.id}, 202

    @routes.get("/openapi.json")
    @shaped(replies.Document)
    def described() -> ResponseReturnValue:
        """This document, for any credential."""
        door.admit()
        return openapi.document(current_app)

    return routes
