"""Stands between the app and the bridge, so that a test can see what the app has drawn."""

import threading

import requests
from flask import Flask, request
from werkzeug.serving import make_server

NOT_FORWARDED = {"host", "origin", "connection", "content-length", "transfer-encoding", "date", "server"}


class Relay:
    def __init__(self, bridge):
        self.bridge = bridge
        self.gesture_statuses = []
        self._frames = {}
        self._acknowledged = None

    def __enter__(self):
        app = Flask(__name__, static_folder=None)
        app.before_request(self._forward)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def drawn(self):
        """The frame that the app last told the bridge it had drawn."""
        return self._frames.get(self._acknowledged)

    def _forward(self):
        if request.path == "/api/voice/frame":
            self._acknowledged = request.args.get("after")
        url, headers = self.bridge.url + request.full_path, _forwarded(request.headers)
        try:
            reply = requests.request(request.method, url, headers=headers, data=request.get_data(), timeout=60)
        except requests.RequestException:
            return "", 502
        if request.path == "/api/voice/gesture":
            self.gesture_statuses.append(reply.status_code)
        if reply.status_code == 200 and request.path in ("/api/voice/frame", "/api/voice/gesture"):
            self._frames[reply.json()["rev"]] = reply.json()
        return reply.content, reply.status_code, _forwarded(reply.headers)


def _forwarded(headers):
    return {name: value for name, value in headers.items() if name.lower() not in NOT_FORWARDED}
