"""Running what was asked: once, in order, and always ending in a card."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from agents.events import FleetError
from bridge.hud import wording
from bridge.hud.display import CardGone, Display
from bridge.sessions.authority import Caller, Turn
from bridge.sessions.database import Database
from bridge.sessions.lifecycle import NoSession
from bridge.sessions.policy import Forbidden

log = logging.getLogger(__name__)


class Refusal(Exception):  # noqa: N818
    """A command cannot be carried out. The message becomes the card."""


class Turns:
    def __init__(self, database: Database, display: Display) -> None:
        self._database = database
        self._display = display
        self._in_order = ThreadPoolExecutor(1, "command")
        self._aside = ThreadPoolExecutor(16, "slow-command")

    def begin(self, caller: Caller, *, spoken: bool, request_id: str | None) -> tuple[Turn, bool]:
        """Return the request's turn, and whether it is new. Ids are remembered across restarts."""
        turn = Turn(caller, spoken)
        if not request_id:
            return turn, True
        key = f"{caller.id}:{request_id}"
        self._database.write("INSERT OR IGNORE INTO requests VALUES (?, ?, ?)", key, turn.id, time.time())
        [(first,)] = self._database.rows("SELECT turn FROM requests WHERE id = ?", key)
        return Turn(caller, spoken, first), first == turn.id

    def run(self, turn: Turn, work: Callable[[], object]) -> None:
        """Commands run one at a time, so that two messages reach an agent in the order given."""
        self._submit(self._in_order, turn, work, hold_alerts=True)

    def aside(self, turn: Turn, work: Callable[[], object], *, hold_alerts: bool = False) -> None:
        """For work that can block, such as a call to another machine."""
        self._submit(self._aside, turn, work, hold_alerts=hold_alerts)

    @contextmanager
    def guard(self, turn: Turn) -> Iterator[None]:
        try:
            yield
        except (Refusal, FleetError, Forbidden, NoSession, CardGone) as error:
            self._display.publish(wording.error(turn, str(error)))
        except sqlite3.OperationalError as error:
            log.error("cannot write to the database: %s", error)
        except Exception:
            log.exception("turn %s failed", turn.id)
            self._display.publish(wording.error(turn, "that failed inside the bridge: see its log"))

    def close(self) -> None:
        for pool in (self._in_order, self._aside):
            pool.shutdown(cancel_futures=True)

    def _submit(self, pool: ThreadPoolExecutor, turn: Turn, work: Callable[[], object], *, hold_alerts: bool) -> None:
        held = ExitStack()
        if hold_alerts:
            held.enter_context(self._display.attending())

        def guarded() -> None:
            with held, self.guard(turn):
                work()

        pool.submit(guarded)
