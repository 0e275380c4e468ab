"""Running what was asked: once, in order, and always ending in a card."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from weakref import WeakValueDictionary

from agents.events import FleetError
from bridge.hud import wording
from bridge.hud.card import Arrival, Kind, Rank
from bridge.hud.display import CardGone, Display
from bridge.hud.store import CardStore
from bridge.sessions.authority import BRIDGE, Caller, Turn
from bridge.sessions.database import Database, DatabaseError
from bridge.sessions.lifecycle import NoSession, Sessions
from bridge.sessions.policy import Forbidden
from sanitize import clip

log = logging.getLogger(__name__)


PROMPT_S = 0.3
"""Far longer than reading a healthy pane takes."""
RECOVERED = 500
"""How far back a start looks for turns that the last run left open."""


class Refusal(Exception):  # noqa: N818
    """A command cannot be carried out. The message becomes the card."""


class Turns:
    def __init__(self, database: Database, sessions: Sessions, display: Display) -> None:
        self._database = database
        self._sessions = sessions
        self._display = display
        self._in_order = ThreadPoolExecutor(1, "command")
        self._aside = ThreadPoolExecutor(16, "slow-command")
        self._lock = threading.Lock()
        self._live: WeakValueDictionary[str, Turn] = WeakValueDictionary()
        """By request, the turns on which anything is still working, so that cancelling reaches that work."""

    def begin(self, caller: Caller, *, spoken: bool, request_id: str | None) -> tuple[Turn, bool]:
        """Return the request's turn, and whether it is new. Ids are remembered across restarts."""
        turn = self._sessions.turn(caller, spoken=spoken)
        if not request_id:
            return turn, True
        key = f"{caller.id}:{request_id}"
        with self._lock:
            if live := self._live.get(key):
                return live, False
            self._database.write("INSERT OR IGNORE INTO requests VALUES (?, ?, ?)", key, turn.id, time.time())
            [(first,)] = self._database.rows("SELECT turn FROM requests WHERE id = ?", key)
            live = self._live[key] = replace(turn, id=first)
        return live, first == turn.id

    def run(self, turn: Turn, work: Callable[[], object]) -> None:
        """Commands run one at a time, so that two messages reach an agent in the order given."""

        def in_its_place() -> None:
            self._display.note_asked(turn.id, turn.caller.id)
            work()

        self._submit(self._in_order, turn, in_its_place, hold_alerts=True)

    def aside(self, turn: Turn, work: Callable[[], object], *, hold_alerts: bool = False) -> None:
        """For work that can block, such as a call to another machine."""
        self._submit(self._aside, turn, work, hold_alerts=hold_alerts)

    def promptly(self, turn: Turn, work: Callable[[], object]) -> None:
        """Keeps its place in the order if it is quick, and holds nobody up if tmux or a host hangs."""
        with self._display.attending():
            wait([self._submit(self._aside, turn, work, hold_alerts=False)], PROMPT_S)

    @contextmanager
    def guard(self, turn: Turn) -> Iterator[None]:
        try:
            yield
        except (Refusal, FleetError, Forbidden, NoSession, CardGone, DatabaseError) as error:
            card, on_lens = wording.error(turn, str(error)), self._display.on_lens
            # A misheard name must not cost the wearer a message that they have just dictated.
            keeps_proposal = turn.spoken and on_lens is not None and on_lens.card.kind is Kind.PROPOSAL
            (self._display.remark if keeps_proposal else self._display.publish)(card)
        except sqlite3.OperationalError as error:
            self._display.publish(
                wording.error(turn, f"nothing was done: the bridge cannot write its record ({error})")
            )
        except Exception:
            log.exception("turn %s failed", turn.id)
            self._display.publish(wording.error(turn, "that failed inside the bridge: see its log"))

    def recover(self, store: CardStore, followed: Collection[str]) -> None:
        """End each turn that the last run left open, apart from those that are still being `followed`."""
        for posted in store.unfinished(RECOVERED):
            card, turn = posted.card, posted.card.turn_of(BRIDGE)
            if card.turn in followed:
                continue
            fate = "nothing was done" if card.choices else f'"{clip(card.pages[0], 100)}" may or may not have finished'
            ending = wording.error(turn, f"The bridge restarted: {fate}.", needs=card.needs, agent=card.agent)
            self._display.publish(
                ending.but(arrival=Arrival.PROMPT, rank=Rank.FLEETING if card.choices else Rank.FAILURE)
            )
        newest = "SELECT turn, at FROM requests ORDER BY rowid DESC LIMIT ?"
        unanswered = f"SELECT turn FROM ({newest}) WHERE at > ? AND turn NOT IN (SELECT turn FROM cards)"
        for (turn_id,) in self._database.rows(unanswered, RECOVERED, time.time() - 3600):
            self._display.record(
                wording.error(Turn(BRIDGE, id=turn_id), "The bridge restarted, and has no result for that.")
            )

    def close(self) -> None:
        for pool in (self._in_order, self._aside):
            pool.shutdown(cancel_futures=True)

    def _submit(
        self, pool: ThreadPoolExecutor, turn: Turn, work: Callable[[], object], *, hold_alerts: bool
    ) -> Future[None]:
        held = ExitStack()
        if hold_alerts:
            held.enter_context(self._display.attending())

        def guarded() -> None:
            with held, self.guard(turn):
                work()

        return pool.submit(guarded)
