"""Deleting a session on request, and any text that has outlived its retention."""

import time
from dataclasses import dataclass

from bridge.evidence.traces import Traces
from bridge.hud import CardArchive
from bridge.sessions import Database, Journal
from bridge.turns import SessionControl

DAY_S = 24 * 3600


@dataclass
class Retention:
    """Erases text from the journal, the cards and the traces together."""

    _keep_days: float
    _control: SessionControl
    _database: Database
    _journal: Journal
    _cards: CardArchive
    _traces: Traces

    def delete(self, session_id: str) -> None:
        self._control.delete(session_id)
        self._traces.clear()

    def sweep(self) -> None:
        """Events hold only ids, and stay."""
        before = time.time() - self._keep_days * DAY_S
        with self._database.erasing():
            self._cards.erase_before(before)
            if self._journal.erase_text_before(before):
                self._traces.clear()
