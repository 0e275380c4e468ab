"""Each request runs once and gets an ending, across restarts too."""

import threading
import time
from collections.abc import Collection
from dataclasses import replace
from weakref import WeakValueDictionary

from bridge.hud import Arrival, CardArchive, Rank, wording
from bridge.sessions import Database
from bridge.turns.turn import Turn
from sanitize import clip

RECOVERED = 500
"""How far back a start looks for turns that the last run left open."""


class Requests:
    """Remembers which turn each request id began."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._live: WeakValueDictionary[str, Turn] = WeakValueDictionary()
        """The turns that still have work under way. A cancellation finds them here, and so does each audio chunk."""

    def claim(self, turn: Turn, request_id: str | None) -> tuple[Turn, bool]:
        """Return the request's turn, and whether it is new."""
        if not request_id:
            return turn, True
        key = f"{turn.caller.id}:{request_id}"
        with self._lock:
            if live := self._live.get(key):
                return live, False
            row = key, turn.id, time.time()
            is_new = bool(self._database.rows("INSERT OR IGNORE INTO requests VALUES (?, ?, ?) RETURNING 1", *row))
            [(first,)] = self._database.rows("SELECT turn FROM requests WHERE id = ?", key)
            live = self._live[key] = replace(turn, id=first)
        return live, is_new

    def recover(self, turn: Turn, cards: CardArchive, followed: Collection[str]) -> None:
        """End each turn that the last run left open, apart from those that are still being `followed`."""
        for card in (card for card in cards.unfinished(RECOVERED) if card.turn not in followed):
            fate = "nothing was done" if card.choices else f'"{clip(card.pages[0], 100)}" may or may not have finished'
            ending = wording.error(f"The bridge restarted: {fate}.", needs=card.needs, agent=card.agent)
            rank = Rank.FLEETING if card.choices else Rank.FAILURE
            turn.resume(card.turn, card.session).show(ending.but(arrival=Arrival.PROMPT, rank=rank))
        newest = "SELECT turn, at FROM requests ORDER BY rowid DESC LIMIT ?"
        unanswered = f"SELECT turn FROM ({newest}) WHERE at > ? AND turn NOT IN (SELECT turn FROM cards)"
        for (turn_id,) in self._database.rows(unanswered, RECOVERED, time.time() - 3600):
            turn.resume(turn_id, None).file(wording.error("The bridge restarted, and has no result for that."))
