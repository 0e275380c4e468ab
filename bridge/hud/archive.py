"""The HUD as the record sees it: a session's cards, and their deletion."""

import json
from dataclasses import dataclass

from bridge.hud.card import Card
from bridge.hud.monitor import Monitor
from bridge.hud.store import CardStore
from bridge.sessions import Action, Session
from bridge.sessions.database import AMONG


@dataclass
class CardArchive:
    """Reads and erases stored cards. What it erases also leaves the lens, the queue and the answer files."""

    _monitor: Monitor
    _store: CardStore

    def of_session(self, session_id: str) -> list[Card]:
        return [posted.card for posted in self._store.select("WHERE session_id = ? AND shown ORDER BY seq", session_id)]

    def unfinished(self, among: int) -> list[Card]:
        """Of the newest cards, each that is its turn's last and promises more."""
        newest = reversed(self._store.select("ORDER BY seq DESC LIMIT ?", among))
        return [card for card in {posted.card.turn: posted.card for posted in newest}.values() if not card.final]

    def erase_session(self, session_id: str) -> None:
        """Delete a session's cards, and any later card that shows one of them again."""
        own = "SELECT seq FROM cards WHERE session_id = ?1"
        self._erase(f"session_id = ?1 OR (seq > ({own}) AND json_extract(body, '$.repeats') IN ({own}))", session_id)

    def erase_before(self, moment: float) -> None:
        self._erase("at < ?", moment)

    def erase_turns(self, turns: set[str], *, sender: str) -> None:
        """Delete the cards of these turns, and all of one sender's."""
        self._erase(f"turn {AMONG} OR json_extract(body, '$.sender') = ?", json.dumps(list(turns)), sender)

    def erase_quotes(self, paths: set[str]) -> None:
        with self._monitor.screen() as screen:
            self._store.invalidate(paths)
            screen.invalidate(lambda card: card.quotes(paths))

    def session_changed(self, before: Session, after: Session) -> None:
        """Erase the cards of a session that may not keep them, and drop waiting cards that the talk had raised."""
        ended_unretained = before.id != after.id and not before.retains
        if ended_unretained or (before.id == after.id and before.retains and not after.retains):
            self.erase_session(before.id)
        with self._monitor.screen() as screen:
            screen.backlog.drop(lambda card: card.needs in (Action.ANSWER, Action.PROMPT, Action.SUGGEST))
            screen.advance()
            screen.touch()

    def _erase(self, condition: str, *values: object) -> None:
        with self._monitor.screen() as screen:
            erased = self._store.erase(condition, *values)
            if screen.on_lens and screen.on_lens.seq in erased:
                screen.clear()
            for posted in screen.backlog:
                if posted.seq in erased:
                    posted.kept = False
                    # An agent's reply that the wearer has not seen is still shown once, from memory.
                    if not (posted.owed and posted.card.needs is Action.AGENTS and posted.card.trace is None):
                        screen.backlog.discard(posted)
            if screen.latest and screen.latest.seq in erased:
                screen.latest = None
            self._store.clear_answer(erased)
