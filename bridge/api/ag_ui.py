"""Journal entries as AG-UI events: a session is a thread, and each stretch of it that is streamed is a run."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from bridge.sessions import Entry, Event

Json = dict[str, Any]


class AgUi:
    """Translates one stream. Each entry's messages and calls are closed at once, so it can resume anywhere."""

    def __init__(self) -> None:
        self._run: Json | None = None
        self._calls: dict[str, str] = {}
        """For each turn, its proposal that has no result yet."""

    def events(self, entry: Entry) -> list[Json]:
        timestamp = round(1000 * datetime.fromisoformat(entry["timestamp"]).timestamp())
        return [{**event, "timestamp": timestamp} for event in self._in_run(entry)]

    def _in_run(self, entry: Entry) -> Iterator[Json]:
        if self._run and self._run["threadId"] != entry["sessionId"]:
            yield {"type": "RUN_FINISHED", **self._run}
            self._run = None
        if self._run is None:
            self._run = {"threadId": entry["sessionId"], "runId": f"run_{entry['sequence']}"}
            yield {"type": "RUN_STARTED", **self._run}
        yield from self._translate(entry)
        if entry["type"] == Event.SESSION_ENDED:
            yield {"type": "RUN_FINISHED", **self._run}
            self._run = None

    def _translate(self, entry: Entry) -> Iterator[Json]:
        message, turn = {"messageId": f"message_{entry['sequence']}"}, entry.get("turn", "")
        match entry["type"]:
            case Event.TRANSCRIPT_FINAL | Event.AGENT_TEXT as name if "text" in entry:
                role = "assistant" if name == Event.AGENT_TEXT else "user"
                yield {"type": "TEXT_MESSAGE_START", **message, "role": role}
                yield {"type": "TEXT_MESSAGE_CONTENT", **message, "delta": entry["text"]}
                yield {"type": "TEXT_MESSAGE_END", **message}
            case Event.TOOL_PROPOSED:
                self._calls[turn] = entry["proposal"]
                call = {"toolCallId": entry["proposal"]}
                yield {"type": "TOOL_CALL_START", **call, "toolCallName": entry["tool"]}
                yield {"type": "TOOL_CALL_ARGS", **call, "delta": _fields(entry, "risk", "text")}
                yield {"type": "TOOL_CALL_END", **call}
            case Event.TOOL_FINISHED | Event.TOOL_BLOCKED if turn in self._calls:
                result = {"toolCallId": self._calls.pop(turn), "content": _fields(entry, "outcome", "text")}
                yield {"type": "TOOL_CALL_RESULT", **message, **result, "role": "tool"}
            case name:
                yield {"type": "CUSTOM", "name": name, "value": entry}


def _fields(entry: Entry, *names: str) -> str:
    return json.dumps({name: entry[name] for name in names if name in entry})
