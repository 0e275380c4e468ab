"""What every route shares: who is calling, what they sent, and a place to wait."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from flask import request
from pydantic import BaseModel

from bridge.api.uploads import LARGEST_BODY_BYTES
from bridge.app import Bridge
from bridge.sessions.authority import Action, Caller, Scope
from bridge.sessions.devices import BadCredential

M = TypeVar("M", bound=BaseModel)

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
MOST_WAITERS = 100
"""The server has more threads than this, so polls and streams can never take them all."""


class Door:
    def __init__(self, bridge: Bridge, origin: str) -> None:
        self.origin = origin
        """The address that pairing links point at."""
        self._bridge = bridge
        self._lock = threading.Lock()
        self._waiters: list[threading.Event] = []
        self._closed = False

    def admit(self, *actions: Action) -> Caller:
        """Identify the request's bearer, and authorize each action."""
        credentials = request.authorization
        if credentials is None or credentials.type != "bearer" or not credentials.token:
            raise BadCredential("send `Authorization: Bearer TOKEN`: `g2hud token` prints the owner's")
        caller = self._bridge.core.devices.identify(credentials.token)
        for action in actions:
            self._bridge.core.sessions.authorize(caller, action)
        return caller

    def may_upload(self, token: str) -> bool:
        try:
            return Scope.CONTROL in self._bridge.core.devices.identify(token).scopes
        except BadCredential:
            return False

    @contextmanager
    def waiting(self, caller: Caller) -> Iterator[Callable[[], bool]]:
        """Yields a test for when to stop waiting. With every place taken, the oldest waiter gives up its own."""
        hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
        evicted = threading.Event()
        with self._lock:
            self._waiters.append(evicted)
            oldest = self._waiters.pop(0) if len(self._waiters) > MOST_WAITERS else None
        if oldest:
            oldest.set()
            self.wake()
        try:
            yield lambda: self._closed or evicted.is_set() or hung_up() or not self._bridge.core.devices.knows(caller)
        finally:
            with self._lock:
                self._waiters = [waiter for waiter in self._waiters if waiter is not evicted]

    def wake(self) -> None:
        self._bridge.core.display.wake()
        self._bridge.core.journal.wake()

    def close(self) -> None:
        self._closed = True
        self.wake()


def raw_body() -> bytes:
    request.max_content_length = LARGEST_BODY_BYTES
    return request.get_data()


def body(shape: type[M]) -> M:
    return shape.model_validate_json(raw_body().removeprefix(b"\xef\xbb\xbf") or b"{}")


def query(shape: type[M]) -> M:
    return shape.model_validate(request.args.to_dict())


def headers(shape: type[M]) -> M:
    """Each field's alias is a header's name. An empty header counts as left out."""
    names = (field.alias or name for name, field in shape.model_fields.items())
    return shape.model_validate({name: request.headers[name] for name in names if request.headers.get(name)})
