"""Serving the bridge on waitress until it is told to stop."""

import ctypes
import errno
import fcntl
import logging
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import psutil
from waitress.server import create_server

from bridge.api.door import LOOPBACK, MOST_WAITERS, Door
from bridge.api.uploads import capped_channel
from bridge.api.web import create_app
from bridge.app import Bridge, open_bridge
from bridge.config import ServerSettings, Settings
from bridge.home import Home, write_atomically
from bridge.speech.audio import MAX_UPLOAD_BYTES

M_ARENA_MAX = -8
EVERY_ADDRESS = ("0.0.0.0", "::")


class CannotServe(Exception):  # noqa: N818
    """The message names the cause and the remedy."""


def serve(settings: Settings, home: Home, on_ready: Callable[[Bridge, str], None]) -> None:
    """Calls `on_ready(bridge, origin)` once requests are accepted. Returns after Ctrl-C or SIGTERM."""
    _share_memory_between_threads()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with _sole_use_of(home), _listen(settings.server) as listener, open_bridge(settings, home) as bridge:
        host, port = settings.server.host, listener.getsockname()[1]
        everywhere = host in EVERY_ADDRESS
        origin = (settings.server.origin or _url(_lan_address() if everywhere else host, port)).rstrip("/")
        door = open_door(bridge, origin)
        server = create_server(
            create_app(bridge, door),
            sockets=[listener],
            threads=MOST_WAITERS + 28,
            connection_limit=900,
            asyncore_use_poll=True,
            channel_request_lookahead=1,
            max_request_body_size=2 * MAX_UPLOAD_BYTES,
            # Past these sizes waitress would spool a body to a temporary file.
            inbuf_overflow=sys.maxsize,
            outbuf_overflow=sys.maxsize,
            ident="g2hud",
        )
        server.channel_class = capped_channel(door.may_upload)  # type: ignore[union-attr]

        def stop(*_: object) -> NoReturn:
            door.close()
            raise KeyboardInterrupt

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, stop)
        write_atomically(home.address, _url("127.0.0.1" if everywhere else host, port))
        try:
            on_ready(bridge, origin)
            bridge.load_models()
            server.run()
        finally:
            home.address.unlink(missing_ok=True)


def open_door(bridge: Bridge, origin: str) -> Door:
    return Door(bridge.devices, bridge.engine.begin, bridge.wake, origin)


@contextmanager
def _sole_use_of(home: Home) -> Iterator[None]:
    home.lock.touch(mode=0o600)
    with home.lock.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotServe(f"a bridge is already running on {home.root}: stop it, or set G2HUD_HOME") from None
        yield


def _share_memory_between_threads() -> None:
    """glibc gives each thread a heap of its own, and over a long meeting all of them grow. macOS has no such call."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_ARENA_MAX, 2)


def _listen(server: ServerSettings) -> socket.socket:
    try:
        return socket.create_server(
            (server.host, server.port), family=socket.AF_INET6 if ":" in server.host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotServe(f"port {server.port} is in use: stop what holds it, or pass --port") from None
        raise CannotServe(f"cannot listen on {server.host}:{server.port}: {error.strerror}") from None


def _lan_address() -> str:
    """Home networks first: a container bridge or a VPN is no use to a phone on the Wi-Fi."""
    addresses = [
        each.address for group in psutil.net_if_addrs().values() for each in group if each.family == socket.AF_INET
    ]
    ranked = sorted(
        set(addresses) - LOOPBACK,
        key=lambda address: (not address.startswith("192.168."), not address.startswith("10."), address),
    )
    return next(iter(ranked), "127.0.0.1")


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
