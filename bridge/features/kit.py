"""What the factory offers a feature. Only a feature's `__init__` sees it, and passes on what each part needs."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.fleet import Fleet
from bridge.config import Settings
from bridge.evidence.library import Library
from bridge.evidence.traces import Traces
from bridge.home import Home
from bridge.hud.archive import CardArchive
from bridge.intent.grammar import Grammar
from bridge.sessions.database import Database
from bridge.sessions.journal import Journal
from bridge.speech.worker import Speech
from bridge.turns.model_calls import ModelCalls
from bridge.turns.session_control import SessionControl


@dataclass(frozen=True)
class Kit:
    settings: Settings
    home: Home
    database: Database
    journal: Journal
    cards: CardArchive
    session_control: SessionControl
    model: ModelCalls
    fleet: Fleet
    library: Library
    traces: Traces
    speech: Speech
    grammar: Callable[[], Grammar]
    """Call it only once every feature is built."""
