"""Routes for past sessions."""

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue

from bridge.api import replies, schemas
from bridge.api.door import Door, query
from bridge.api.openapi import shaped
from bridge.app import Bridge
from bridge.commands.meeting import export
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
        wanted, session = query(schemas.ExportQuery).format, bridge.core.sessions.find(session_id)
        if wanted == "markdown":
            return Response(export.as_markdown(bridge.evidence.review.of(session.id)), mimetype="text/markdown")
        entries = bridge.core.journal.of_session(session.id)
        if wanted == "jsonl":
            return Response(export.as_jsonl(session.id, entries), mimetype="application/jsonl")
        reviewed = bridge.evidence.review.of(session.id)
        return export.as_manifest(reviewed, entries, remote_speech=bool(bridge.settings.speech.url))

    @routes.delete("/sessions/<session_id>")
    @shaped(status=204)
    def delete(session_id: str) -> ResponseReturnValue:
        """Delete a session, with its text, cards and events."""
        door.admit(Action.CONTROL, Action.REVIEW)
        bridge.evidence.review.delete(session_id)
        return "", 204

    return routes
