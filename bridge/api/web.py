"""The Flask application: the app's files, the routes, and the checks that come before them."""

import ipaddress
import socket
from importlib.resources import files
from urllib.parse import urlsplit

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from flask_cors import CORS
from werkzeug.exceptions import Forbidden

from bridge.api import replies
from bridge.api.agents import agent_routes
from bridge.api.chat import chat_routes
from bridge.api.door import Door
from bridge.api.errors import handle_errors
from bridge.api.events import event_routes
from bridge.api.evidence import evidence_routes
from bridge.api.integrations import integration_routes
from bridge.api.openapi import shaped
from bridge.api.pairing import pairing_routes
from bridge.api.review import review_routes
from bridge.api.sessions import session_routes
from bridge.api.uploads import InMemoryRequest
from bridge.api.voice import voice_routes
from bridge.app import Bridge
from bridge.config import ServerSettings
from bridge.sessions.authority import Action
from bridge.speech.audio import MAX_UPLOAD_BYTES

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
INSTALLED_APP = r"^http://(127\.0\.0\.1|localhost)(:\d+)?$"
"""A packed build runs from a random loopback port on the phone."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(bridge: Bridge, door: Door, origin: str) -> Flask:
    """`origin` is the address that pairing links point at."""
    app = Flask(__name__, static_folder=str(files("glasses_app")), static_url_path="")
    app.request_class = InMemoryRequest
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD_BYTES
    CORS(app, origins=[INSTALLED_APP], max_age=7200, always_send=False)
    handle_errors(app)

    @app.before_request
    def check_host() -> None:
        if not _is_our_host(request.host, bridge.settings.server):
            raise Forbidden("the Host header is not this bridge's: set `origin` under [server] to use that name")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def index() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/health")
    @shaped(replies.Health, public=True)
    def health() -> ResponseReturnValue:
        """Whether speech and evidence are ready."""
        return {"speech": bridge.speech.status, "evidence": bridge.evidence.library.status}

    @app.get("/api/diagnostics")
    @shaped(replies.Diagnostics)
    def diagnostics() -> ResponseReturnValue:
        """What `g2hud doctor` needs from the running bridge."""
        door.admit(Action.ADMINISTER)
        bridge.agents.fleet.refresh()
        return {
            "speech": bridge.speech.status,
            "evidence": bridge.evidence.library.status,
            "problems": {"speech": bridge.speech.problem or None, "evidence": bridge.evidence.library.problem},
            "panes": len(bridge.agents.fleet.agents()),
            "unreachable": bridge.agents.fleet.problems(),
            "origin": origin,
            "loopback_only": urlsplit(origin).hostname in LOOPBACK,
        }

    for routes in (
        voice_routes,
        agent_routes,
        session_routes,
        evidence_routes,
        review_routes,
        event_routes,
        integration_routes,
        chat_routes,
    ):
        app.register_blueprint(routes(bridge, door))
    app.register_blueprint(pairing_routes(bridge, door, origin))
    return app


def _is_our_host(host: str, server: ServerSettings) -> bool:
    """A web page can point a name of its own at this machine, but it cannot do that with a bare address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name in LOOPBACK or name in (server.host.lower(), urlsplit(server.origin or "").hostname):
            return True
        machine = socket.gethostname().lower()
        return server.host not in LOOPBACK and (
            name in (machine, f"{machine}.local") or bool(ipaddress.ip_address(name))
        )
    except ValueError:
        return False
