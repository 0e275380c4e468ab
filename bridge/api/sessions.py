"""Routes that start, pause, resume and stop a session, and change its consent."""

from flask import Blueprint
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from bridge.api import replies, schemas
from bridge.api.door import Door, body
from bridge.api.openapi import shaped
from bridge.app import Bridge
from bridge.sessions.authority import Action, Turn
from bridge.sessions.policy import Consent, Policy, Purpose


def session_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("session", __name__, url_prefix="/api/session")

    def turn() -> Turn:
        return Turn(door.admit(Action.CONTROL))

    @routes.get("")
    @shaped(replies.Session)
    def current() -> ResponseReturnValue:
        """The session in force."""
        door.admit(Action.VIEW)
        return bridge.core.sessions.current.public()

    @routes.post("/start")
    @shaped(replies.Session, body=schemas.StartSession)
    def start() -> ResponseReturnValue:
        """End the session in force, and begin one whose policy is frozen."""
        starting, asked = turn(), body(schemas.StartSession)
        if asked.purpose is Purpose.STANDING:
            raise BadRequest("purpose: the standing session begins by itself when another stops")
        policy = Policy.freeze(asked.purpose, asked.actor_role, asked.policy)
        return bridge.evidence.meetings.start(
            starting, policy, consented=asked.consent_confirmed, microphone=asked.microphone
        ).public()

    @routes.post("/pause")
    @shaped(replies.Session)
    def pause() -> ResponseReturnValue:
        """Stop listening, and keep the session."""
        return bridge.evidence.meetings.pause(turn()).public()

    @routes.post("/resume")
    @shaped(replies.Session, body=schemas.Resume)
    def resume() -> ResponseReturnValue:
        """Listen again in the same session."""
        return bridge.evidence.meetings.resume(turn(), microphone=body(schemas.Resume).microphone).public()

    @routes.post("/stop")
    @shaped(replies.Session)
    def stop() -> ResponseReturnValue:
        """End the session."""
        return bridge.evidence.meetings.stop(turn()).public()

    @routes.post("/consent")
    @shaped(replies.Session, body=Consent)
    def consent() -> ResponseReturnValue:
        """Give or take back the consents named."""
        changing, changes = turn(), body(Consent).model_dump(exclude_unset=True)
        return bridge.evidence.meetings.announce(changing, bridge.core.sessions.set_consent(changes)).public()

    return routes
