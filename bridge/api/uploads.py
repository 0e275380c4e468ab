"""Request bodies stay in memory, since raw audio is never written to disk; so only those that are wanted are kept."""

import io
from collections.abc import Callable
from typing import IO, Any

from flask import Request
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from bridge.speech.audio import MAX_UPLOAD_BYTES

LARGEST_BODY_BYTES = 1_000_000
"""For everything but an authenticated upload of audio."""


class InMemoryRequest(Request):
    """Werkzeug would spool a large file field to disk."""

    def _get_file_stream(self, *_: object, **__: object) -> IO[bytes]:
        return io.BytesIO()


class CappedBody:
    """Counts every byte and keeps only so many. Flask then refuses by the count, in words that the client can read."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._received = 0
        self._kept = io.BytesIO()

    def __len__(self) -> int:
        return self._received

    def append(self, data: bytes) -> None:
        self._received += len(data)
        if self._received <= self._most_bytes:
            self._kept.write(data)
        else:
            self._kept.truncate(0)

    def getfile(self) -> IO[bytes]:
        self._kept.seek(0)
        return self._kept

    def close(self) -> None:
        self._kept.close()


def capped_channel(may_upload: Callable[[str], bool]) -> type[HTTPChannel]:
    """waitress reads a whole body before the application sees its headers, so the cap goes in its parser."""

    class Parser(HTTPRequestParser):
        path: str

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            receiver: Any = self.body_rcv
            if receiver is not None:
                token = self.headers.get("AUTHORIZATION", "").partition(" ")[2].strip()
                most_bytes = (
                    MAX_UPLOAD_BYTES if self.path == "/api/transcribe" and may_upload(token) else LARGEST_BODY_BYTES
                )
                receiver.buf = CappedBody(most_bytes if self.content_length <= most_bytes else 0)

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel
