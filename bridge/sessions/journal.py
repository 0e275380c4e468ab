"""The append-only record of every step. Events hold ids; their text lives apart, where it can be deleted."""

import json
import threading
import time
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from bridge.sessions.database import Database
from bridge.sessions.policy import Session
from sanitize import redact

Entry = dict[str, Any]


class Event(StrEnum):
    SESSION_CREATED = "session.created"
    SESSION_PAUSED = "session.paused"
    SESSION_RESUMED = "session.resumed"
    SESSION_ENDED = "session.ended"
    CONSENT_CHANGED = "consent.changed"
    AUDIO = "media.input.audio"
    TRANSCRIPT_DELTA = "transcript.delta"
    TRANSCRIPT_FINAL = "transcript.final"
    SPEAKER_CORRECTED = "transcript.reassigned"
    AGENT_TEXT = "agent.text.delta"
    INTERRUPTION = "agent.interruption"
    TOOL_PROPOSED = "tool.proposed"
    TOOL_APPROVED = "tool.approved"
    TOOL_BLOCKED = "tool.blocked"
    TOOL_STARTED = "tool.started"
    TOOL_FINISHED = "tool.finished"
    DECISION_REQUESTED = "hitl.requested"
    DECISION_MADE = "hitl.decided"
    TRACE_STARTED = "trace.started"
    TRACE_FINAL = "trace.final"
    MODEL_CALLED = "model.called"
    CARD_PUBLISHED = "card.published"


_SELECT = """
    SELECT sequence, events.session_id, timestamp, name, fields, text FROM events LEFT JOIN texts USING (sequence)
"""


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._grown = threading.Condition()
        [(self.last_sequence,)] = database.rows("SELECT coalesce(max(sequence), 0) FROM events")

    def append(self, session: Session, event: Event, *, text: str = "", **ids: object) -> None:
        """`text` is masked, and kept only where the session retains text."""
        kept = redact(text) if text and session.retains else ""
        fields = json.dumps({**ids, "policy_digest": session.policy.digest})
        with self._grown:
            now = time.time()
            statement = "INSERT INTO events VALUES (NULL, ?, ?, ?, ?)"
            self.last_sequence = self._database.write(statement, session.id, now, event, fields)
            if kept:
                self._database.write("INSERT INTO texts VALUES (?, ?, ?, ?)", self.last_sequence, session.id, now, kept)
            self._grown.notify_all()

    def since(self, sequence: int, limit: int = 500) -> list[Entry]:
        return self._entries("WHERE sequence > ? ORDER BY sequence LIMIT ?", sequence, limit)

    def of_session(self, session_id: str, events: Collection[Event] = tuple(Event)) -> list[Entry]:
        names = ", ".join("?" * len(events))
        return self._entries(
            f"WHERE events.session_id = ? AND name IN ({names}) ORDER BY sequence", session_id, *events
        )

    def wait(self, sequence: int, timeout_s: float, gave_up: Callable[[], bool]) -> None:
        with self._grown:
            self._grown.wait_for(lambda: self.last_sequence > sequence or gave_up(), timeout_s)

    def wake(self) -> None:
        with self._grown:
            self._grown.notify_all()

    def erase_text(self, session_id: str) -> None:
        self._database.write("DELETE FROM texts WHERE session_id = ?", session_id)
        self._database.scrub()

    def _entries(self, clause: str, *values: object) -> list[Entry]:
        return [
            {
                "type": name,
                "sessionId": session_id,
                "sequence": sequence,
                "timestamp": datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="milliseconds"),
                **json.loads(fields),
                **({"text": text} if text else {}),
            }
            for sequence, session_id, timestamp, name, fields, text in self._database.rows(_SELECT + clause, *values)
        ]
