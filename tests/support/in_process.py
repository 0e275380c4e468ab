"""A bridge in the test's own process, whose clock and transcriber the test controls."""

import io
import itertools
import os
from contextlib import ExitStack
from unittest import mock

import requests
from urllib3 import HTTPResponse

from bridge.api.server import open_door
from bridge.api.web import create_app
from bridge.app import FEATURES, open_bridge
from bridge.config import load_settings
from bridge.home import Home
from bridge.turns.clock import Clock
from tests.support.bridge import RunningBridge


class StandInClock(Clock):
    """Stands still until `advance` moves it, which runs the timers that come due on the calling thread."""

    def __init__(self):
        self._now_s, self._timers, self._keys = 1000.0, {}, itertools.count()

    def now(self):
        return self._now_s

    def after(self, seconds, work, key=None):
        self._timers[key or next(self._keys)] = self._now_s + seconds, None, work

    def every(self, seconds, work, key=None):
        self._timers[key or next(self._keys)] = self._now_s + seconds, seconds, work

    def cancel(self, key):
        self._timers.pop(key, None)

    def start(self):
        pass

    def close(self):
        self._timers.clear()

    def advance(self, seconds):
        end_s = self._now_s + seconds
        while due := [(at, str(key), key) for key, (at, _, _) in self._timers.copy().items() if at <= end_s]:
            self._now_s, _, key = min(due)
            _, interval_s, work = self._timers.pop(key)
            if interval_s:
                self._timers[key] = self._now_s + interval_s, interval_s, work
            work()
        self._now_s = end_s


class FlaskAdapter(requests.adapters.HTTPAdapter):
    def __init__(self, app):
        super().__init__()
        self._app = app

    def send(self, request, **_):
        options = {"method": request.method, "headers": dict(request.headers), "data": request.body}
        reply = self._app.test_client().open(request.url, **options)
        raw = HTTPResponse(io.BytesIO(reply.data), dict(reply.headers), reply.status_code, preload_content=False)
        return self.build_response(request, raw)


class InProcessBridge(RunningBridge):
    """Has the helpers of `RunningBridge`, over the same routes and a real tmux. `parts` is the `Bridge` itself."""

    def __init__(self, tmux, *, transcriber=None, features=FEATURES, **options):
        super().__init__(tmux, speech=transcriber is not None, **options)
        self.clock = StandInClock()
        self._stand_ins = {"clock": self.clock, "transcriber": transcriber, "features": features}
        self._running = ExitStack()

    def launch(self):
        self.log.touch()
        self._running.enter_context(mock.patch.dict(os.environ, self.env, clear=True))
        home = Home.locate()
        self.parts = self._running.enter_context(open_bridge(load_settings(home), home, **self._stand_ins))
        door = open_door(self.parts, self.url)
        self._running.callback(door.close)
        self.http.mount(self.url, FlaskAdapter(create_app(self.parts, door)))
        self.parts.load_models()

    def stop(self, *, kill=False):
        self._running.close()

    def _health(self):
        return self.get("/api/health").json()

    def advance(self, seconds):
        self.clock.advance(seconds)
        self.parts.hud.tick()

    def settle(self):
        """Wait until all that is on the queue has run."""
        self.parts.engine.unasked().enqueue(lambda: None).result(60)
