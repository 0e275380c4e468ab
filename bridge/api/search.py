"""Routes for searches and their traces, and for remembered facts."""

from werkzeug.exceptions import NotFound

from bridge.api import replies, schemas
from bridge.api.routing import Api, Json
from bridge.evidence.facts import Facts
from bridge.evidence.traces import Traces
from bridge.features.search.questions import Questions
from bridge.sessions import Action
from bridge.turns import Turn


def add_routes(api: Api, questions: Questions, traces: Traces, facts: Facts) -> None:
    @api.post("/api/search", replies.Card, needs=[Action.SEARCH])
    def search(turn: Turn, body: schemas.Search) -> Json:
        """Search the evidence, and return the card. Only the wearer's own search goes on the glasses."""
        return questions.search_now(turn, body.query, body.project).public()

    @api.get("/api/traces/<trace_id>", replies.Provenance, needs=[Action.VIEW, Action.SEARCH])
    def trace(trace_id: str) -> Json:
        """How a card was found, and whether its sources still hold."""
        return traces.provenance(trace_id)

    @api.get("/api/facts", replies.Facts, needs=[Action.VIEW, Action.SEARCH])
    def remembered() -> Json:
        """The remembered facts, newest first."""
        return {"facts": [vars(fact) for fact in facts.all()]}

    @api.delete("/api/facts/<fact_id>", needs=[Action.CONTROL, Action.USE_TOOLS], status=204)
    def forget(fact_id: str) -> None:
        """Forget a fact."""
        if not facts.forget(fact_id):
            raise NotFound("no such fact: `g2hud facts` lists them")
