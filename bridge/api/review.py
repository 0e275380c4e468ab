"""Routes for past sessions."""

from flask import Response

from bridge.api import replies, schemas
from bridge.api.routing import Api, Json
from bridge.features.meeting import export
from bridge.features.meeting.retention import Retention
from bridge.features.meeting.review import Review
from bridge.sessions import Action, Journal
from bridge.sessions.lifecycle import Sessions

READ = [Action.VIEW, Action.REVIEW]


def add_routes(
    api: Api, sessions: Sessions, journal: Journal, review: Review, retention: Retention, remote_speech: bool
) -> None:
    @api.get("/api/sessions", replies.Sessions, needs=READ)
    def listed(query: schemas.SessionsQuery) -> Json:
        """The sessions on record, newest first. With `all`, the standing ones too."""
        return {"sessions": [each.public() for each in sessions.all() if query.all or not each.standing]}

    @api.get("/api/sessions/<session_id>", replies.Review, needs=READ)
    def reviewed(session_id: str) -> Json:
        """A session's transcript, questions, cards, openings, decisions, actions and coverage."""
        return review.of(sessions.find(session_id))

    @api.get("/api/sessions/<session_id>/export", "text/markdown", "application/jsonl", replies.Document, needs=READ)
    def exported(session_id: str, query: schemas.ExportQuery) -> Json | Response:
        """A session as Markdown, JSON lines or its manifest."""
        session = sessions.find(session_id)
        if query.format == "markdown":
            return Response(export.as_markdown(review.of(session)), mimetype="text/markdown")
        entries = journal.of_session(session.id)
        if query.format == "jsonl":
            return Response(export.as_jsonl(session.id, entries), mimetype="application/jsonl")
        return export.as_manifest(review.of(session), entries, remote_speech=remote_speech)

    @api.delete("/api/sessions/<session_id>", needs=[Action.CONTROL, Action.REVIEW], status=204)
    def delete(session_id: str) -> None:
        """Delete a session, with its text, cards and events."""
        retention.delete(session_id)
