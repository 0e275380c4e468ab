"""The network between the app and the bridge, at the level of TCP, so that a test can break it as real ones break."""

import socket
import struct
import threading
from contextlib import suppress

NO_LINGER = struct.pack("ii", 1, 0)


class Wire:
    """Forwards a port of its own to `port` on loopback."""

    def __init__(self, port):
        self._port = port
        self._resetting = False
        self._flowing = threading.Event()
        self._flowing.set()
        self._ends = []

    def __enter__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _reset(self._listener)
        self.reset()

    def reset(self):
        """End every connection, and each new one, with a reset."""
        self._resetting = True
        while self._ends:
            _reset(self._ends.pop())
        self._flowing.set()

    def silence(self):
        """Nothing arrives, and nobody is told. TCP goes on trying, so it all arrives late once the wire is mended."""
        self._flowing.clear()

    def mend(self):
        self._resetting = False
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if self._resetting:
                    _reset(near)
                    continue
                far = socket.create_connection(("127.0.0.1", self._port))
                self._ends += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self._flowing.wait()
                sink.sendall(data)
            self._flowing.wait()
            sink.shutdown(socket.SHUT_WR)


def _reset(end):
    with end, suppress(OSError):
        end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, NO_LINGER)
        # Wakes the thread that reads it, and sends nothing.
        end.shutdown(socket.SHUT_RD)
