"""Every failure as `{error}`, with the right status."""

import logging
import sqlite3

from flask import Flask, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from agents import FleetError
from bridge.evidence.packs import PackError
from bridge.hud.card import NoSuchChoice
from bridge.sessions import DatabaseError, Forbidden, Refusal, Unknown
from bridge.sessions.devices import BadCredential, TooManyGuesses
from bridge.speech.audio import AudioError, AudioTooLong
from bridge.speech.worker import SpeechUnavailable

log = logging.getLogger(__name__)

STATUSES: dict[type[Exception], int] = {
    AudioError: 400,
    NoSuchChoice: 400,
    PackError: 400,
    BadCredential: 401,
    Forbidden: 403,
    Unknown: 404,
    FleetError: 409,
    Refusal: 409,
    AudioTooLong: 413,
    TooManyGuesses: 429,
    DatabaseError: 503,
    SpeechUnavailable: 503,
}


def handle_errors(app: Flask) -> None:
    @app.errorhandler(Exception)
    def handle(error: Exception) -> ResponseReturnValue:
        message, status = _explain(error)
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        if isinstance(error, HTTPException):
            headers |= {name: value for name, value in error.get_headers() if name == "Allow"}
        return {"error": message}, status, headers


def _explain(error: Exception) -> tuple[str, int]:
    match error:
        case RequestEntityTooLarge():
            return f"the request is too large: the limit is {request.max_content_length} bytes", 413
        case HTTPException():
            return error.description or error.name, error.code or 500
        case ValidationError():
            faults = (
                f"{'.'.join(map(str, each['loc']))[:80] or 'body'}: {each['msg']}"
                for each in error.errors(include_url=False, include_input=False)[:5]
            )
            return "; ".join(faults), 400
        case sqlite3.OperationalError():
            return f"the bridge cannot write its record ({error}): check the disk", 507
    if status := next((STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES), None):
        return str(error), status
    log.error("%s %s failed", request.method, request.path, exc_info=error)
    return "that failed inside the bridge: see its log", 500
