"""The cards that are not on the lens but still have a claim to it."""

from collections.abc import Callable, Iterator

from bridge.hud.card import Card
from bridge.hud.posted import Posted
from bridge.hud.store import CardStore

MOST_WAITING = 200
MOST_MISSED = 20
"""More than this after a long absence would be a slide show. The fleet card says what is true now."""


class Backlog:
    """Holds the cards that wait, were missed or were put off."""

    def __init__(self, store: CardStore) -> None:
        self._store = store
        self.queue: list[Posted] = []
        self.missed: list[Posted] = []
        """Cards that were shown while the glasses were away."""
        self.put_off: list[Posted] = []
        """Dialogs that the wearer has seen and not decided."""
        for posted in store.owed():
            # Nothing can act on its choices after a restart. A dialog that is still open gets a new card.
            if posted.card.choices:
                store.settle(posted)
            else:
                (self.miss if posted.shown else self.enqueue)(posted)

    def enqueue(self, posted: Posted) -> None:
        self._add(self.queue, posted, MOST_WAITING)

    def miss(self, posted: Posted) -> None:
        self._add(self.missed, posted, MOST_MISSED)

    def requeue_missed(self, outdated: Callable[[Posted], bool]) -> None:
        for posted in list(filter(outdated, self.missed)):
            self.discard(posted)
        self.queue += self.missed
        self.missed = []

    def in_order(self) -> list[Posted]:
        return sorted(self.queue, key=lambda posted: (-posted.card.rank, posted.seq))

    def __iter__(self) -> Iterator[Posted]:
        return iter((*self.queue, *self.missed, *self.put_off))

    def drop(self, obsolete: Callable[[Card], bool]) -> bool:
        dropped = [posted for posted in self if obsolete(posted.card)]
        for posted in dropped:
            self.discard(posted)
        return bool(dropped)

    def discard(self, posted: Posted) -> None:
        for cards in (self.queue, self.missed, self.put_off):
            if posted in cards:
                cards.remove(posted)
        self._store.settle(posted)

    def _add(self, cards: list[Posted], posted: Posted, most: int) -> None:
        cards.append(posted)
        if len(cards) > most:
            self.discard(min(cards, key=lambda each: (each.card.rank, each.seq)))
