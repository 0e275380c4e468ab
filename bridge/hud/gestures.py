"""What a tap, swipe or double tap means, given what the device had drawn."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from pydantic import BaseModel, Field

from bridge.hud.card import Choice, Posted
from bridge.hud.display import Display
from bridge.hud.lenses import Lenses
from bridge.hud.store import CardStore
from bridge.hud.timing import LAST_PAGE_S

EXIT_GUARD_S = 2.0
"""A double tap meant to dismiss a card that has just cleared itself must not leave the app."""


class Gesture(StrEnum):
    TAP = "tap"
    DOUBLE_TAP = "double_tap"
    SWIPE_UP = "swipe_up"
    SWIPE_DOWN = "swipe_down"
    HOLD = "hold"
    MENU = "menu"


class Report(BaseModel):
    """What the device had drawn, and what the wearer did."""

    gesture: Gesture
    seq: int = Field(0, ge=0, lt=2**63)
    page: int = Field(1, ge=0)
    highlight: str | None = None
    shown_ms: float | None = Field(None, ge=0)
    item: str | None = None


class Intent(Enum):
    """What a gesture asks of the rest of the bridge. Paging and dismissing ask nothing."""

    TAP = auto()
    """Talk; in a session, answer what was just asked, or resume."""
    TALK = auto()
    DONE_TALKING = auto()
    CANCEL_TALK = auto()
    EXIT = auto()


@dataclass(frozen=True)
class Chosen:
    posted: Posted
    choice: Choice


@dataclass
class Gestures:
    _display: Display
    _lenses: Lenses
    _store: CardStore

    def interpret(self, device: str, report: Report) -> Intent | Chosen | None:
        with self._display.lock:
            if self._lenses.is_talking(device):
                return {Gesture.TAP: Intent.DONE_TALKING, Gesture.DOUBLE_TAP: Intent.CANCEL_TALK}.get(report.gesture)
            if report.gesture is Gesture.HOLD:
                return Intent.TALK
            posted = self._display.on_lens
            if report.seq != (posted.seq if posted else 0):
                return self._on_stale(report)
            if posted is None:
                return self._on_nothing(report.gesture)
            if not 1 <= report.page <= len(posted.card.pages):
                return None
            self._display.delivered(posted)
            self._lenses.mark_drawn(device, posted, report.page)
            return self._on_choices(device, posted, report) if posted.open else self._on_card(posted, report)

    def _on_stale(self, report: Report) -> Intent | None:
        """The lens has moved on. A tap to talk still talks; one meant for a choice does nothing."""
        drawn = self._store.find(report.seq)
        if report.gesture is Gesture.TAP and not (drawn and drawn.card.choices):
            return Intent.TAP
        if self._display.on_lens is None and report.gesture is not Gesture.TAP:
            return self._on_nothing(report.gesture)
        return None

    def _on_nothing(self, gesture: Gesture) -> Intent | None:
        if gesture is Gesture.TAP:
            return Intent.TAP
        if gesture is Gesture.DOUBLE_TAP:
            return Intent.EXIT if self._display.clock() - self._display.cleared_at >= EXIT_GUARD_S else None
        if not self._display.bring_back() and (recent := self._display.recent()):
            self._display.turn_to(recent[0], 1)
        return None

    def _on_card(self, posted: Posted, report: Report) -> Intent | None:
        match report.gesture:
            case Gesture.TAP:
                # A card whose choice was just taken: a second tap is a bounce, not a wish to talk.
                return None if posted.card.choices else Intent.TAP
            case Gesture.DOUBLE_TAP:
                self._display.clear()
                self._display.advance()
            case Gesture.SWIPE_DOWN if report.page < len(posted.card.pages):
                self._display.turn_to(posted, report.page + 1)
            case Gesture.SWIPE_UP if report.page > 1:
                self._display.turn_to(posted, report.page - 1)
            case Gesture.SWIPE_DOWN | Gesture.SWIPE_UP if posted is self._display.latest and self._display.bring_back():
                pass
            case Gesture.SWIPE_DOWN:
                if older := [each for each in self._display.recent() if each.seq < posted.seq]:
                    self._display.turn_to(older[0], 1)
            case Gesture.SWIPE_UP:
                if newer := [each for each in self._display.recent() if each.seq > posted.seq]:
                    self._display.turn_to(newer[-1], 1)
        return None

    def _on_choices(self, device: str, posted: Posted, report: Report) -> Chosen | None:
        ids = [choice.id for choice in posted.choices]
        at = ids.index(posted.highlight) if posted.highlight in ids else 0
        last_page = len(posted.card.pages)
        match report.gesture:
            case Gesture.TAP if report.highlight in (None, ids[at]):
                if not posted.choices[at].guarded or self._has_read(device, posted, report):
                    return Chosen(*self._display.take(posted.seq, ids[at]))
            case Gesture.DOUBLE_TAP | Gesture.SWIPE_DOWN | Gesture.SWIPE_UP if posted.awaiting:
                self._display.mark(posted, posted.awaiting)
            case Gesture.DOUBLE_TAP:
                return Chosen(*self._display.take(posted.seq, posted.card.way_out))
            case Gesture.SWIPE_DOWN if report.page < last_page:
                self._display.turn_to(posted, report.page + 1)
            case Gesture.SWIPE_UP if report.page > 1 and (at == 0 or report.page < last_page):
                self._display.turn_to(posted, report.page - 1)
            case Gesture.SWIPE_DOWN | Gesture.SWIPE_UP if report.page == last_page or posted.card.decided_on_page_one:
                posted.highlight = ids[(at + (1 if report.gesture is Gesture.SWIPE_DOWN else -1)) % len(ids)]
                self._display.turn_to(posted, report.page)
        return None

    def _has_read(self, device: str, posted: Posted, report: Report) -> bool:
        last_page = 1 if posted.card.decided_on_page_one else len(posted.card.pages)
        if report.page < last_page or any((device, page) not in posted.drawn for page in range(1, last_page + 1)):
            return False
        since_sent_s = self._display.clock() - posted.drawn[device, last_page]
        # The link can be slow, so the device's own count, where it gives one, may only shorten the bridge's.
        return min(since_sent_s, since_sent_s if report.shown_ms is None else report.shown_ms / 1000) >= LAST_PAGE_S
