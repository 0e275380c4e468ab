"""Routes for past sessions, the rubric and remembered facts."""

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from bridge.api import replies, schemas
from bridge.api.door import Door, body, query
from bridge.api.openapi import shaped
from bridge.app import Bridge
from bridge.commands.meeting import export
from bridge.evidence.rubric import Rubric
from bridge.sessions.authority import Action


def review_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("review", __name__, url_prefix="/api")

    @routes.get("/sessions")
    @shaped(replies.Sessions, query=schemas.SessionsQuery)
    def sessions() -> ResponseReturnValue:
        """The sessions on record, newest first. With `all`, the standing ones too."""
        door.admit(Action.VIEW, Action.REVIEW)
        everything = query(schemas.SessionsQuery).all
        return {"sessions": [each.public() for each in bridge.core.sessions.all() if everything or not each.standing]}

    @routes.get("/sessions/<session_id>")
    @shaped(replies.Review)
    def review(session_id: str) -> ResponseReturnValue:
        """A session's transcript, questions, cards, openings, decisions, actions and coverage."""
        door.admit(Action.VIEW, Action.REVIEW)
        return bridge.evidence.review.of(session_id)

    @routes.get("/sessions/<session_id>/export")
    @shaped("text/markdown", "application/jsonl", replies.Document, query=schemas.ExportQuery)
    def export_session(session_id: str) -> ResponseReturnValue:
        """A session as Markdown, JSON lines or its manifest."""
        door.admit(Action.VIEW, Action.REVIEW)
        wanted, reviewed = query(schemas.ExportQuery).format, bridge.evidence.review.of(session_id)
        if wanted == "markdown":
            return Response(export.as_markdown(reviewed), mimetype="text/markdown")
        entries = bridge.core.journal.of_session(session_id)
        if wanted == "jsonl":
            return Response(export.as_jsonl(session_id, entries), mimetype="application/jsonl")
        provider, adapter = ("remote", "openai-api") if bridge.settings.speech.url else ("local", "faster-whisper")
        return export.as_manifest(reviewed, entries, {"provider": provider, "adapter": adapter})

    @routes.delete("/sessions/<session_id>")
    @shaped(status=204)
    def delete(session_id: str) -> ResponseReturnValue:
        """Delete a session, with its text, cards and events."""
        door.admit(Action.CONTROL, Action.REVIEW)
        bridge.evidence.review.delete(session_id)
        return "", 204

    @routes.get("/session/turns")
    @shaped(replies.Turns)
    def turns() -> ResponseReturnValue:
        """The running session's recent turns."""
        door.admit(Action.VIEW)
        listed = (
            {"id": said.id, "kind": said.kind, "at_s": said.at_s, "speaker_slot": said.slot, "text": said.text}
            for said in bridge.evidence.conversation.recent(interim=True)
        )
        return {"turns": list(listed)}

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
