"""The owner of the current card, the queue behind it and `seq`."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from bridge.hud import timing
from bridge.hud.backlog import Backlog
from bridge.hud.card import LATER, Arrival, Card, Choice, Kind, Posted, Rank
from bridge.hud.store import CardStore
from bridge.sessions.authority import BRIDGE, Action
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import new_id

log = logging.getLogger(__name__)
T = TypeVar("T")

TICK_S = 0.1
ORDERED_TURNS = 64
"""More commands than the wearer can give while one is still running."""


class CardGone(Exception):  # noqa: N818
    """The card that a choice was meant for no longer stands."""


class NoSuchChoice(Exception):  # noqa: N818
    pass


class Display:
    """Every method takes `lock`, which the gesture and frame code share."""

    def __init__(
        self,
        store: CardStore,
        sessions: Sessions,
        clock: Callable[[], float] = time.monotonic,
        *,
        is_stale: Callable[[Card], bool] = lambda _: False,
        expects_reader: bool = False,
    ) -> None:
        self._store = store
        self._sessions = sessions
        self.clock = clock
        self.is_stale = is_stale
        """Whether a file that a card quotes has changed since."""
        self._expects_reader = expects_reader
        """Glasses are in use, so an alert that they did not draw is kept for them."""
        self.lock = threading.Condition()
        self.latest = next(iter(store.shown(limit=1)), None)
        """The newest card shown. The answer route and files keep it after the lens has cleared."""
        self.on_lens: Posted | None = None
        self.cleared_at = float("-inf")
        self.quiet = False
        self._backlog = Backlog(store)
        self._talking_until: dict[str, float] = {}
        self._askers: dict[str, str] = {}
        """Who began each recent turn, oldest first."""
        self._readers: set[str] = set()
        """The devices that say what they have drawn."""
        self._commands_running = 0
        self._closed = False

    def note_asked(self, turn: str, device: str) -> None:
        """The wearer has just begun or confirmed this turn, so answers to earlier ones now wait behind its cards."""
        with self.lock:
            self._askers.pop(turn, None)
            self._askers[turn] = device
            if len(self._askers) > ORDERED_TURNS:
                del self._askers[next(iter(self._askers))]

    def publish(self, card: Card) -> Posted:
        """Show a card now, or queue it. Only a card that the session in force allows is ever shown."""
        with self.lock:
            if card.topic:
                self._backlog.drop(lambda old: old.topic == card.topic)
            self._backlog.drop(lambda old: old.turn == card.turn and not old.final and old.kind is not Kind.DIALOG)
            if card.choices and card.turn in list(self._askers)[:-1]:
                # The wearer has spoken since, perhaps to take it back.
                card = card.but(highlight=card.way_out)
            if card.arrival is Arrival.DIRECT and not self._is_overtaken(card.turn):
                return self._show_now(card)
            posted = self._add(card, shown=False, owed=True)
            posted.late = card.arrival is Arrival.DIRECT
            self._backlog.enqueue(posted)
            self.advance()
            self.lock.notify_all()
            return posted

    def record(self, card: Card) -> Posted:
        """Give a turn its card without taking the lens."""
        with self.lock:
            self.lock.notify_all()
            return self._add(card, shown=False, owed=False)

    def drop_waiting(self, obsolete: Callable[[Card], bool]) -> bool:
        with self.lock:
            return self._backlog.drop(obsolete)

    def follow_up(self, card: Card) -> None:
        """Update the turn that is on the lens. If the wearer has moved on, it is not worth an interruption."""
        with self.lock:
            if self.on_lens is None or self.on_lens.card.turn != card.turn:
                self.record(card)
            elif not self.on_lens.undecided:
                self.publish(card)

    def remark(self, card: Card) -> None:
        """Say a few words without costing the wearer a card that is being decided."""
        with self.lock:
            if self.on_lens and self.on_lens.undecided:
                self.on_lens.remark = card.pages[0]
                self.record(card)
            else:
                self.publish(card)

    def withdraw(self, topic: str, notice: Card | None = None) -> bool:
        """Take back what is no longer true. Returns whether it was on the lens, where `notice` replaces it."""
        with self.lock:
            self._backlog.drop(lambda old: old.topic == topic)
            shown = self.on_lens is not None and self.on_lens.card.topic == topic
            if self.on_lens and shown:
                decided = bool(self.on_lens.card.choices) and not self.on_lens.open
                self.on_lens.open = False
                self._store.settle(self.on_lens)
                if not decided:
                    self.clear()
                    if notice:
                        self.publish(notice)
            self.lock.notify_all()
            return shown

    def take(self, seq: int, choice_id: str) -> tuple[Posted, Choice]:
        """Close a card on one of its choices. Of several callers, one succeeds."""
        with self.lock:
            posted = next((each for each in (self.on_lens, *self._backlog.queue) if each and each.seq == seq), None)
            if posted is None or not posted.open or not self._sessions.allows(posted.card.needs):
                raise CardGone("that card no longer stands: read the current one")
            choice = posted.card.choice(choice_id)
            if choice is None:
                raise NoSuchChoice(f"that card's choices are: {', '.join(each.id for each in posted.choices)}")
            if posted.awaiting and choice.guarded:
                raise CardGone("that card waits for words: give them, or swipe to go back to its choices")
            if choice.listens:
                posted.highlight = posted.awaiting = choice.id
                self.lock.notify_all()
            else:
                posted.open, posted.awaiting = False, None
                self._backlog.discard(posted)
                if choice.id == LATER.id and posted.card.kind is Kind.DIALOG:
                    posted.deferred = True
                    self._backlog.put_off.append(posted)
            return posted, choice

    def disarm(self) -> None:
        """Move the mark to the choice that does nothing. A mark that waits for words is harmless where it is."""
        with self.lock:
            if self.on_lens and self.on_lens.open and not self.on_lens.awaiting:
                self.mark(self.on_lens, self.on_lens.card.way_out)

    def mark(self, posted: Posted, choice_id: str | None) -> None:
        """Put the mark on a choice, and stop waiting for words."""
        with self.lock:
            posted.highlight, posted.awaiting, posted.remark = choice_id, None, ""
            self.lock.notify_all()

    def bring_back(self, turn: str | None = None) -> bool:
        """Show again the oldest dialog that was put off."""
        with self.lock:
            posted = next(filter(self.readable, self._backlog.put_off), None)
            if posted:
                self._backlog.discard(posted)
                asked = {"turn": turn, "final": True} if turn else {}
                self._show_now(posted.card.but(arrival=Arrival.DIRECT, highlight=LATER.id, **asked))
            return posted is not None

    def turn_to(self, posted: Posted, page: int) -> None:
        """Put a page of the current card, or of an earlier one, on the lens."""
        with self.lock:
            posted.page, posted.remark, posted.read_from = page, "", self.clock()
            old, self.on_lens = self.on_lens, self.rechecked(posted)
            if old and old is not posted:
                self._leave(old)
            if posted is self.latest:
                self._store.write_answer(posted)
            self.lock.notify_all()

    def clear(self) -> None:
        with self.lock:
            old, self.on_lens, self.cleared_at = self.on_lens, None, self.clock()
            if old:
                self._leave(old)
            self.lock.notify_all()

    def delivered(self, posted: Posted) -> None:
        """A device has drawn this card, so the time to read it starts now."""
        with self.lock:
            if posted.owed:
                posted.read_from = self.clock()
            self._store.settle(posted)

    def reader_is_back(self, device: str) -> None:
        with self.lock:
            self._expects_reader = True
            self._readers.add(device)
            if self._backlog.missed:
                self._backlog.requeue_missed(lambda posted: timing.is_outdated(posted, self.clock()))
                self.advance()

    def rechecked(self, posted: Posted) -> Posted:
        """A quote is never shown or read back once its file has changed."""
        if self.is_stale(posted.card):
            posted.card, posted.page = posted.card.invalidated(), 1
        return posted

    def newest_of(self, turn: str) -> Posted | None:
        return self._store.newest_of(turn)

    def recent(self) -> list[Posted]:
        """What the wearer can swipe back to, newest first."""
        kept = (
            self.latest if self.latest and posted.seq == self.latest.seq else posted
            for posted in reversed(self._store.shown(limit=60))
        )
        return [
            posted
            for posted in kept
            if posted.card.kind not in (Kind.NOTICE, Kind.PROPOSAL, Kind.DIALOG) and self.readable(posted)
        ]

    def readable(self, posted: Posted) -> bool:
        return self._sessions.allows(posted.card.needs)

    def waiting(self, *, deferred: bool) -> int:
        """How many cards wait, with or without the dialogs to which the wearer said "later"."""
        with self.lock:
            cards = (*self._backlog.queue, *self._backlog.put_off)
            return sum(self.readable(posted) and (deferred or not posted.deferred) for posted in cards)

    def put_off(self) -> int:
        """How many dialogs a swipe can bring back."""
        with self.lock:
            return sum(map(self.readable, self._backlog.put_off))

    def erase(self, delete: Callable[[], set[int]]) -> None:
        """Let go of the cards that `delete` removes from the store. An agent's unseen reply is still shown once."""
        with self.lock:
            erased = delete()
            if self.on_lens and self.on_lens.seq in erased:
                self.clear()
            for posted in self._backlog:
                if posted.seq in erased:
                    posted.kept = False
                    if not (posted.owed and posted.card.needs is Action.AGENTS and posted.card.trace is None):
                        self._backlog.discard(posted)
            if self.latest and self.latest.seq in erased:
                self.latest = None
            self._store.clear_answer(erased)

    def invalidate(self, paths: set[str]) -> None:
        """Take the quotes of these files off the lens, and out of the queue, the history and the answer files."""
        with self.lock:
            self._backlog.drop(lambda card: card.quotes(paths))
            self._store.invalidate(paths)
            for posted in (self.on_lens, self.latest):
                if posted and posted.card.quotes(paths):
                    posted.card, posted.page = posted.card.invalidated(), 1
                    if posted is self.latest:
                        self._store.write_answer(posted)
            self.lock.notify_all()

    def give_floor(self, device: str, until: float) -> None:
        """Keep waiting cards back while the wearer talks to this device."""
        with self.lock:
            self._talking_until[device] = until
            self.lock.notify_all()

    def is_talking(self, device: str | None = None) -> bool:
        """Whether the wearer is talking to that device, or to any."""
        with self.lock:
            return any(until > self.clock() for each, until in self._talking_until.items() if device in (None, each))

    @contextmanager
    def attending(self) -> Iterator[None]:
        """Keep waiting cards back while the wearer's command runs."""
        with self.lock:
            self._commands_running += 1
        try:
            yield
        finally:
            with self.lock:
                self._commands_running -= 1
                self.advance()

    def advance(self) -> None:
        """Let the next card in, or clear the lens, if it is time."""
        with self.lock:
            if self.on_lens and not self.readable(self.on_lens):
                self.clear()
            if self._commands_running or self.is_talking():
                return
            now = self.clock()
            held = self.quiet or self._sessions.holds_alerts
            for posted in self._backlog.in_order():
                if not self.readable(posted) or (held and posted.card.arrival is Arrival.ALERT):
                    continue
                if self.on_lens is None or timing.may_replace(self.on_lens, posted, now):
                    self._admit(posted)
                    return
            if self.on_lens and timing.should_clear(self.on_lens, now):
                if self.on_lens.open and (farewell := self.on_lens.card.lapses_to):
                    self.publish(Card(kind=Kind.NOTICE, pages=(farewell,), turn=new_id("turn"), rank=Rank.FLEETING))
                else:
                    self.clear()

    def age(self, seconds: float) -> None:
        """Count the card on the lens as that much older."""
        with self.lock:
            if self.on_lens:
                self.on_lens.read_from -= seconds
            self.advance()

    def wait(self, look: Callable[[], T | None], timeout_s: float, gave_up: Callable[[], bool]) -> T | None:
        """Return what `look` finds, as soon as it finds something."""
        deadline = time.monotonic() + timeout_s
        with self.lock:
            while (found := look()) is None:
                left_s = deadline - time.monotonic()
                if left_s <= 0 or self._closed:
                    break
                # A client that hangs up wakes nobody, so look for that every second.
                self.lock.wait(min(left_s, 1.0))
                if gave_up():
                    break
            return found

    def wake(self) -> None:
        with self.lock:
            self.lock.notify_all()

    def run(self) -> None:
        """Keep time until closed."""
        with self.lock:
            while not self._closed:
                self.lock.wait(TICK_S if self.on_lens or self._backlog.queue else None)
                try:
                    self.advance()
                except Exception:
                    log.exception("cannot show the next card")

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self.lock.notify_all()

    def _add(self, card: Card, *, shown: bool, owed: bool) -> Posted:
        return self._store.add(card, self._sessions.keeper(card.session), shown=shown, owed=owed)

    def _is_overtaken(self, turn: str) -> bool:
        shown, asked = self.on_lens.card.turn if self.on_lens else "", list(self._askers)
        return turn in asked and shown in asked and asked.index(turn) < asked.index(shown)

    def _show_now(self, card: Card) -> Posted:
        if not self._sessions.allows(card.needs):
            card = Card(kind=Kind.ERROR, pages=(f"this session may not {card.needs}",), turn=card.turn)
        is_answer = card.final and not card.choices and card.rank is not Rank.FLEETING
        owed = is_answer and self._askers.get(card.turn) in self._readers
        posted = self._add(card, shown=True, owed=owed)
        self._show(posted)
        return posted

    def _show(self, posted: Posted) -> None:
        old, card = self.on_lens, posted.card
        self.on_lens = self.latest = posted
        self._store.write_answer(posted)
        if old:
            self._leave(old, successor=posted)
        posted.read_from = self.clock()
        if not (self._expects_reader or card.choices):
            self._store.settle(posted)
        self._sessions.record(
            Event.CARD_PUBLISHED, card.turn_of(BRIDGE), seq=posted.seq, kind=card.kind, trace=card.trace
        )
        self.lock.notify_all()

    def _leave(self, posted: Posted, successor: Posted | None = None) -> None:
        """Decide what becomes of a card that goes off the lens."""
        card, was_open = posted.card, posted.open
        posted.open, posted.awaiting = False, None
        redrawn = successor is not None and card.topic is not None and successor.card.topic == card.topic
        if was_open and card.kind is Kind.DIALOG and not redrawn:
            posted.open = not posted.drawn
            (self._backlog.enqueue if posted.open else self._backlog.put_off.append)(posted)
            return
        if was_open and card.pending and not redrawn:
            remark = card.pending.dropped()
            if successor and card.lapses_to is None:
                successor.remark = remark
        if posted.owed and not card.choices and self._is_worth_keeping(card, successor.card if successor else None):
            self._backlog.miss(posted)
        else:
            self._store.settle(posted)

    def _is_worth_keeping(self, unseen: Card, successor: Card | None) -> bool:
        """News is, and so is an answer, unless whoever asked has gone on to something else."""
        if successor and timing.supersedes(successor, unseen):
            return False
        if unseen.arrival is not Arrival.DIRECT:
            return unseen.arrival is Arrival.ALERT or unseen.needs is Action.AGENTS
        asker = self._askers.get(unseen.turn)
        moved_on = successor and successor.arrival is Arrival.DIRECT and self._askers.get(successor.turn) == asker
        return asker in self._readers and not moved_on

    def _admit(self, posted: Posted) -> None:
        if self.is_stale(posted.card):
            self._backlog.discard(posted)
            return
        self._backlog.queue.remove(posted)
        if posted.shown and not posted.open:
            # Every other client has had it; only the glasses missed it.
            self.turn_to(posted, 1)
            return
        # A card that was overtaken while it waited needs a new `seq`, or a client polling with `after` misses it.
        if posted.seq == self._store.newest_seq and posted.kept and not posted.shown:
            self._store.mark_shown(posted)
        else:
            self._store.remove(posted)
            posted = self._add(posted.card, shown=True, owed=True)
        self._show(posted)
