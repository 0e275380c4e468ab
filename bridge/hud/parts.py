"""Builds the HUD."""

from collections.abc import Callable
from pathlib import Path

from bridge.hud.archive import CardArchive
from bridge.hud.display import Display
from bridge.hud.lenses import Lenses
from bridge.hud.monitor import Monitor
from bridge.hud.screen import Screen
from bridge.hud.store import CardStore
from bridge.sessions import Database
from bridge.sessions.lifecycle import Sessions


class Hud:
    """One screen under one private lock, and the three ways to reach it."""

    def __init__(
        self,
        database: Database,
        answers: Path,
        sessions: Sessions,
        now: Callable[[], float],
        has_changed: Callable[[str], bool],
        has_glasses: bool = False,
    ) -> None:
        store = CardStore(database, answers)
        monitor = Monitor(Screen(store, sessions, now, has_glasses), has_changed)
        self.display, self.lenses, self.archive = Display(monitor), Lenses(monitor), CardArchive(monitor, store)
        self.keep_time, self.tick, self.close = monitor.keep_time, monitor.tick, monitor.close
