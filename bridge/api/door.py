"""What every route shares: who is calling, and a place to wait."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from flask import request

from bridge.sessions import Action, Caller, Scope
from bridge.sessions.devices import BadCredential, Devices
from bridge.turns import Turn

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
MOST_WAITERS = 100
"""The server has more threads than this, so polls and streams can never take them all."""


class Door:
    """Begins a turn for each request's bearer, and keeps long polls within bounds."""

    def __init__(
        self, devices: Devices, begin: Callable[[Caller], Turn], wake: Callable[[], None], origin: str
    ) -> None:
        self.origin = origin
        """The address that pairing links point at."""
        self.wake = wake
        """Has every waiter ask whether it should give up."""
        self._devices = devices
        self._begin = begin
        self._lock = threading.Lock()
        self._waiters: list[threading.Event] = []
        self._closed = False

    def admit(self, actions: Iterable[Action]) -> Turn:
        credentials = request.authorization
        if credentials is None or credentials.type != "bearer" or not credentials.token:
            raise BadCredential("send `Authorization: Bearer TOKEN`: `g2hud token` prints the owner's")
        turn = self._begin(self._devices.identify(credentials.token))
        for action in actions:
            turn.authorize(action)
        return turn

    def may_upload(self, token: str) -> bool:
        try:
            return Scope.CONTROL in self._devices.identify(token).scopes
        except BadCredential:
            return False

    @contextmanager
    def waiting(self, turn: Turn) -> Iterator[Callable[[], bool]]:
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
            yield lambda: self._closed or evicted.is_set() or hung_up() or not self._devices.knows(turn.caller)
        finally:
            with self._lock:
                self._waiters = [waiter for waiter in self._waiters if waiter is not evicted]

    def close(self) -> None:
        self._closed = True
        self.wake()
