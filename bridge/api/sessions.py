"""Routes that start, pause, resume and stop a session, change its consent, and load its pack and rubric."""

from werkzeug.exceptions import BadRequest

from bridge.api import replies, schemas
from bridge.api.routing import Api, Json
from bridge.evidence.rubric import Rubric
from bridge.features.meeting import MeetingFeature
from bridge.sessions import Action, Consent, Policy, Purpose
from bridge.turns import SessionControl, Turn


def add_routes(api: Api, control: SessionControl, meeting: MeetingFeature) -> None:
    @api.get("/api/session", replies.Session, needs=[Action.VIEW])
    def current(turn: Turn) -> Json:
        """The session in force."""
        return turn.in_force.public()

    @api.post("/api/session/start", replies.Session, needs=[Action.CONTROL])
    def start(turn: Turn, body: schemas.StartSession) -> Json:
        """End the session in force, and begin one whose policy is frozen."""
        if body.purpose is Purpose.STANDING:
            raise BadRequest("purpose: the standing session begins by itself when another stops")
        policy = Policy.freeze(body.purpose, body.actor_role, body.policy)
        return control.start(turn, policy, consented=body.consent_confirmed, microphone=body.microphone).public()

    @api.post("/api/session/pause", replies.Session, needs=[Action.CONTROL])
    def pause(turn: Turn) -> Json:
        """Stop listening, and keep the session."""
        return control.pause(turn).public()

    @api.post("/api/session/resume", replies.Session, needs=[Action.CONTROL])
    def resume(turn: Turn, body: schemas.Resume) -> Json:
        """Listen again in the same session."""
        return control.resume(turn, microphone=body.microphone).public()

    @api.post("/api/session/stop", replies.Session, needs=[Action.CONTROL])
    def stop(turn: Turn) -> Json:
        """End the session."""
        return control.stop(turn).public()

    @api.post("/api/session/consent", replies.Session, needs=[Action.CONTROL])
    def consent(turn: Turn, body: Consent) -> Json:
        """Give or take back the consents named."""
        return control.set_consent(turn, body.model_dump(exclude_unset=True)).public()

    @api.post("/api/briefing/load", replies.Document, needs=[Action.CONTROL, Action.BRIEF], status=202)
    def load_pack(turn: Turn, body: replies.Document) -> Json:
        """Load a briefing pack or a prep pack."""
        return meeting.load_pack(turn, body.root)

    @api.post("/api/rubric/load", replies.RubricLoaded, needs=[Action.CONTROL, Action.BRIEF], status=202)
    def load_rubric(turn: Turn, body: Rubric) -> Json:
        """Load a rubric, in place of the one before."""
        meeting.load_rubric(turn, body)
        return {"rubric_id": body.rubric_id, "criteria": len(body.criteria)}
