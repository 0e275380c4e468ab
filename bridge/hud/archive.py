"""The HUD as the record sees it: a session's cards, and their deletion."""

from collections.abc import Callable
from dataclasses import dataclass

from bridge.hud.card import Card
from bridge.hud.monitor import Monitor
from bridge.hud.store import CardStore
from bridge.sessions import Action, Session


@dataclass
class CardArchive:
    """Reads and erases stored cards. What it erases also leaves the lens, the queue and the answer files."""

    _monitor: Monitor
    _store: CardStore

    def of_session(self, session_id: str) -> list[Card]:
        return [posted.card for posted in self._store.of_session(session_id)]

    def unfinished(self, among: int) -> list[Card]:
        return [posted.card for posted in self._store.unfinished(among)]

    def erase_session(self, session_id: str) -> None:
        self._erase(lambda: self._store.erase(session_id))

    def erase_before(self, moment: float) -> None:
        self._erase(lambda: self._store.erase_before(moment))

    def erase_turns(self, turns: set[str], *, sender: str) -> None:
        self._erase(lambda: self._store.erase_turns(turns, sender=sender))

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

    def _erase(self, delete: Callable[[], set[int]]) -> None:
        with self._monitor.screen() as screen:
            erased = delete()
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
