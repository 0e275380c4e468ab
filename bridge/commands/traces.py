"""The record behind each evidence card, and whether its quotes still hold."""

import threading
from dataclasses import replace

from bridge.evidence.model import Trace
from bridge.evidence.verify import still_holds
from bridge.hud.card import Card
from bridge.sessions.journal import Event, Journal

IN_MEMORY = 64
"""The newest are held here as well as in the journal, for sessions that retain nothing."""


class Traces:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self._newest: dict[str, Trace] = {}

    def keep(self, trace_id: str, trace: Trace) -> None:
        with self._lock:
            self._newest[trace_id] = trace
            if len(self._newest) > IN_MEMORY:
                del self._newest[next(iter(self._newest))]

    def latest_id(self) -> str | None:
        with self._lock:
            return next(reversed(self._newest), None)

    def find(self, trace_id: str) -> Trace | None:
        if trace := self._newest.get(trace_id):
            return trace
        document = self._journal.trace(trace_id)
        return Trace.model_validate(document) if document else None

    def is_stale(self, card: Card) -> bool:
        """A quote whose trace has been deleted can no longer be checked, so it counts as changed."""
        if not (card.trace and card.sources):
            return False
        trace = self.find(card.trace)
        return trace is None or not all(map(still_holds, trace.passages))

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


def _without_quotes(trace: Trace, paths: set[str]) -> Trace:
    passages = [replace(p, quote="", lead="", digest="") if str(p.path) in paths else p for p in trace.passages]
    return trace.model_copy(update={"passages": passages})
