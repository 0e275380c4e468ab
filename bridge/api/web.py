"""The Flask application: the app's files, the routes, and the checks that come before them."""

import ipaddress
import socket
from importlib.resources import files
from urllib.parse import urlsplit

from flask import Flask, Response, request, send_from_directory
from flask_cors import CORS
from werkzeug.exceptions import Forbidden, RequestTimeout

from bridge.api.agents import agent_routes
from bridge.api.chat import chat_routes
from bridge.api.conversation import conversation_routes
from bridge.api.door import LOOPBACK, Door
from bridge.api.errors import handle_errors
from bridge.api.events import event_routes
from bridge.api.evidence import evidence_routes
from bridge.api.integrations import integration_routes
from bridge.api.pairing import pairing_routes
from bridge.api.review import review_routes
from bridge.api.sessions import session_routes
from bridge.api.status import status_routes
from bridge.api.uploads import InMemoryRequest
from bridge.api.voice import voice_routes
from bridge.app import Bridge
from bridge.config import ServerSettings
from bridge.sessions.devices import uptime_s
from bridge.speech.audio import MAX_UPLOAD_BYTES

ROUTES = (
    status_routes,
    pairing_routes,
    voice_routes,
    agent_routes,
    session_routes,
    conversation_routes,
    evidence_routes,
    review_routes,
    event_routes,
    integration_routes,
    chat_routes,
)
INSTALLED_APP = r"^http://(127\.0\.0\.1|localhost)(:\d+)?$"
"""A packed build runs from a random loopback port on the phone."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(bridge: Bridge, door: Door) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.request_class = InMemoryRequest
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD_BYTES
    CORS(app, origins=[INSTALLED_APP], max_age=7200, always_send=False, expose_headers=["X-Clock"])
    handle_errors(app)

    @app.before_request
    def check_host() -> None:
        if not _is_our_host(request.host, bridge.settings.server):
            raise Forbidden("the Host header is not this bridge's: set `origin` under [server] to use that name")

    @app.before_request
    def check_deadline() -> None:
        """After an outage, TCP still delivers the tap that the wearer was told had no answer."""
        deadline_ms = request.headers.get("X-Deadline", type=float)
        if deadline_ms is not None and deadline_ms < 1000 * uptime_s():
            raise RequestTimeout("that came too late, so nothing was done: try again")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers["X-Clock"] = f"{1000 * uptime_s():.0f}"
        return response

    # Named folders, since a rule for every path would turn the API's 404 and 405 into each other.
    @app.get("/")
    @app.get("/<name>")
    @app.get("/<any(console, device, lens, vendor):folder>/<path:name>")
    def app_file(folder: str = "", name: str = "index.html") -> Response:
        return send_from_directory(str(files("glasses_app") / folder), name)

    for routes in ROUTES:
        app.register_blueprint(routes(bridge, door))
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
