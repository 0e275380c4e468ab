"""Routes for searches and their traces, and for what they draw on: packs, the rubric and remembered facts."""

from flask import Blueprint
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from bridge.api import replies, schemas
from bridge.api.door import Door, body
from bridge.api.openapi import shaped
from bridge.app import Bridge
from bridge.evidence.rubric import Rubric
from bridge.sessions.authority import Action


def evidence_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("evidence", __name__, url_prefix="/api")

    @routes.post("/search")
    @shaped(replies.Card, body=schemas.Search)
    def search() -> ResponseReturnValue:
        """Search the evidence, and return the card. Only the wearer's own search goes on the glasses."""
        caller, asked = door.admit(Action.SEARCH), body(schemas.Search)
        return bridge.evidence.searching.search_now(
            bridge.core.sessions.turn(caller), asked.query, asked.project
        ).public()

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
        loaded = bridge.evidence.briefing.load(caller, body(replies.Document).root)
        bridge.evidence.rehearsal.begin()
        return loaded, 202

    @routes.post("/rubric/load")
    @shaped(replies.RubricLoaded, status=202, body=Rubric)
    def load_rubric() -> ResponseReturnValue:
        """Load a rubric, in place of the one before."""
        caller, rubric = door.admit(Action.CONTROL, Action.BRIEF), body(Rubric)
        bridge.evidence.coverage.load(caller, rubric, bridge.evidence.conversation.recent())
        return {"rubric_id": rubric.rubric_id, "criteria": len(rubric.criteria)}, 202

    @routes.get("/facts")
    @shaped(replies.Facts)
    def facts() -> ResponseReturnValue:
        """The remembered facts, newest first."""
        door.admit(Action.VIEW, Action.SEARCH)
        return {"facts": [vars(fact) for fact in bridge.evidence.facts.all()]}

    @routes.delete("/facts/<fact_id>")
    @shaped(status=204)
    def forget(fact_id: str) -> ResponseReturnValue:
        """Forget a fact."""
        door.admit(Action.CONTROL, Action.USE_TOOLS)
        if not bridge.evidence.facts.forget(fact_id):
            raise NotFound("no such fact: `g2hud facts` lists them")
        return "", 204

    return routes
