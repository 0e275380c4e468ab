"""An optional memory service, whose `/recall` says where to look. Nothing it returns is shown as it is."""

import logging
import time
from collections.abc import Callable

from pydantic import AliasChoices, BaseModel, Field

from bridge.services import ServiceError, call
from bridge.threads import Thread

log = logging.getLogger(__name__)

_ITEMS = 6
_TIMEOUT_S = 2
# How long to wait for the service when the index alone has no answer; too short to notice.
_GRACE_S = 0.15
# After a slow or failed call, the service is left alone for this long.
_REST_S = 30


class Recalled(BaseModel):
    key: str | int | None = Field(None, validation_alias=AliasChoices("_key", "key", "id"))
    path: str | None = Field(None, validation_alias=AliasChoices("path", "source_path", "file_path"))
    text: str | None = Field(None, validation_alias=AliasChoices("solution", "text", "answer", "content", "problem"))


class _Reply(BaseModel):
    found: bool | None = None
    items: list[Recalled] = []
    results: list[Recalled] = []


class MemoryService:
    """Asks the memory service in the background, and backs off when it is slow or fails."""

    def __init__(self, url: str) -> None:
        self._url = f"{url.rstrip('/')}/recall"
        self._calls = Thread.RETRIEVAL.pool(2)
        self._resting_until = 0.0

    def recall(self, question: str) -> Callable[[bool], list[str]]:
        """Start a call. The returned function gives the paths and texts to look for; passed True, it waits briefly."""
        reply = self._calls.submit(self._ask, question) if time.monotonic() >= self._resting_until else None

        def hints(wait: bool) -> list[str]:
            try:
                items = reply.result(_GRACE_S if wait else 0) if reply else []
            except TimeoutError:
                if wait:
                    self._rest()
                return []
            return [hint for item in items for hint in (item.path, item.text) if hint]

        return hints

    def holds(self, key: str) -> bool:
        return any(str(item.key) == key for item in self._ask(key))

    def _rest(self) -> None:
        self._resting_until = max(self._resting_until, time.monotonic() + _REST_S)

    def close(self) -> None:
        self._resting_until = float("inf")
        self._calls.shutdown(wait=False)

    def _ask(self, question: str) -> list[Recalled]:
        if time.monotonic() < self._resting_until:
            return []
        try:
            reply = call("POST", self._url, _TIMEOUT_S, json={"q": question, "k": _ITEMS}).parsed(_Reply)
        except ServiceError as error:
            log.warning("the memory service failed: %s", error)
            self._rest()
            return []
        return [] if reply.found is False else (reply.items or reply.results)[:_ITEMS]
