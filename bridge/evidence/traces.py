"""The record behind each evidence card, and whether its quotes still hold."""

import threading
import time
from dataclasses import replace
from typing import Any

from bridge.evidence.model import Trace
from bridge.evidence.verify import still_holds
from bridge.sessions import Event, Journal, Unknown

IN_MEMORY = 64
"""The newest are held here as well as in the journal, for sessions that retain nothing."""
JUST_ASKED_S = 180
"""How long "that" still means the last question."""


class Traces:
    """Holds what was last asked and how each search went, for any feature that refers back to one."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self._newest: dict[str, Trace] = {}
        self._last_question = ("", 0.0)

    def note_question(self, question: str) -> None:
        self._last_question = question, time.monotonic()

    def just_asked(self) -> str:
        """This session's latest question, the wearer's or an overheard one. Empty if it is old."""
        question, at = self._last_question
        return question if time.monotonic() - at < JUST_ASKED_S else ""

    def keep(self, trace_id: str, trace: Trace) -> None:
        with self._lock:
            self._newest[trace_id] = trace
            if len(self._newest) > IN_MEMORY:
                del self._newest[next(iter(self._newest))]

    def latest_id(self) -> str | None:
        with self._lock:
            return next(reversed(self._newest), None)

    def find(self, trace_id: str) -> Trace:
        if trace := self._newest.get(trace_id):
            return trace
        if document := self._journal.trace(trace_id):
            return Trace.model_validate(document)
        raise Unknown("no such trace: it was never made, or its text has been deleted")

    def has_changed(self, trace_id: str) -> bool:
        """A quote whose trace has been deleted can no longer be checked, so it counts as changed."""
        try:
            return not all(map(still_holds, self.find(trace_id).passages))
        except Unknown:
            return True

    def provenance(self, trace_id: str) -> dict[str, Any]:
        """A trace, with each source checked against its file as it is now."""
        trace = self.find(trace_id)
        public = trace.model_dump(mode="json")
        for passage, listed in zip(trace.passages, public["passages"], strict=True):
            listed["status"] = "current" if still_holds(passage) else "invalidated"
        invalidated = any(listed["status"] == "invalidated" for listed in public["passages"])
        return {"trace": trace_id, **public, "status": "invalidated" if invalidated else "current"}

    def drop_quotes(self, paths: set[str]) -> None:
        """Keep where these files were cited, but not what they said, nor what a model or a check made of it."""
        with self._lock:
            self._newest = {trace_id: _without_quotes(trace, paths) for trace_id, trace in self._newest.items()}
        if entries := self._journal.traces_quoting(paths):
            for entry in entries:
                trace = _without_quotes(Trace.model_validate(entry["document"]), paths)
                self._journal.rewrite_document(entry["sequence"], trace.model_dump(mode="json"))
            turns = [entry["turn"] for entry in entries]
            self._journal.erase_text_of_turns(turns, (Event.MODEL_CALLED, Event.TOOL_FINISHED))

    def clear(self) -> None:
        with self._lock:
            self._newest.clear()
        self.note_question("")


def _without_quotes(trace: Trace, paths: set[str]) -> Trace:
    passages = [
        replace(p, quote="", lead="", answer="", digest="") if str(p.path) in paths else p for p in trace.passages
    ]
    return trace.model_copy(update={"passages": passages})
