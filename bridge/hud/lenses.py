"""What each client is given to draw, and what it is known to have drawn."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from bridge.hud import layout
from bridge.hud.card import Posted
from bridge.hud.display import Display
from bridge.hud.store import CardStore
from bridge.hud.timing import LAST_PAGE_S
from bridge.sessions.authority import OWNER, Action
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Phase
from sanitize import plain

Json = dict[str, Any]

MIC_OPENS_WITHIN_S = 4.0
"""A tap that no audio follows must not hold alerts back for ever."""


@dataclass
class Lens:
    """One device's side of the HUD."""

    frame: Json | None = None
    showing: Posted | None = None
    mic_open: bool = False
    caption: str = ""
    decisions: deque[tuple[str, float]] = field(default_factory=lambda: deque(maxlen=20))
    """The topics of the cards with choices that it was given, and when it first had each."""
    draws: bool = False
    """It says what it has drawn, so a person is looking at it."""


class Lenses:
    def __init__(self, display: Display, store: CardStore, sessions: Sessions) -> None:
        self._display = display
        self._store = store
        self._sessions = sessions
        self._lenses: dict[str, Lens] = {}
        self._boot = secrets.token_hex(4)
        self._revisions = 0
        self.meeting_device: str | None = None
        """The device that is to stream its microphone while the session listens."""
        self._speech: Json | None = None

    def is_talking(self, device: str) -> bool:
        return self._display.is_talking(device)

    def expect_talk(self, device: str) -> None:
        self._open_mic(device, self._display.clock() + MIC_OPENS_WITHIN_S)

    def begin_talk(self, device: str) -> None:
        self._open_mic(device, float("inf"))

    def show_caption(self, device: str, text: str) -> None:
        self._lens(device).caption = plain(text)
        self._display.wake()

    def close_mic(self, device: str) -> None:
        self._lens(device).mic_open = False
        self._display.wake()

    def end_talk(self, device: str) -> None:
        self._display.give_floor(device, until=0.0)
        self._display.advance()

    def say(self, text: str | None) -> None:
        """Have the console speak, or fall silent."""
        self._speech = {"id": secrets.token_hex(4), "text": text} if text else None
        self._display.wake()

    def frame(self, device: str) -> Json:
        with self._display.lock:
            lens = self._lens(device)
            talking = self.is_talking(device)
            posted = lens.showing = None if talking else self._display.on_lens
            frame = self._draw(device, posted, talking=talking)
            if lens.frame is None or frame != {**lens.frame, "rev": None}:
                self._revisions += 1
                lens.frame = {**frame, "rev": f"{self._boot}.{self._revisions}"}
            if posted:
                self.mark_drawn(device, posted, posted.page)
            return lens.frame

    def next_frame(self, device: str, drawn: str | None, wait_s: float, gave_up: Callable[[], bool]) -> Json | None:
        """`drawn` acknowledges a frame: only then does its card count as having reached the wearer."""

        def changed() -> Json | None:
            frame = self.frame(device)
            return None if frame["rev"] == drawn else frame

        with self._display.lock:
            lens = self._lens(device)
            if lens.frame and lens.frame["rev"] == drawn and lens.showing:
                self._display.delivered(lens.showing)
            if drawn:
                lens.draws = True
                self._display.reader_is_back(device)
            return self._display.wait(changed, wait_s, gave_up)

    def answer(
        self, device: str, after: int, turn: str | None, wait_s: float, gave_up: Callable[[], bool]
    ) -> Json | None:
        """The current card, or a turn's newest, even while that one waits for the lens."""

        def newer() -> Json | None:
            posted = self._store.newest_of(turn) if turn else self._display.latest
            found = posted is not None and posted.seq > after and self._display.readable(posted)
            return self._hand_over(device, posted) if posted and found else None

        return self._display.wait(newer, wait_s, gave_up)

    def history(self, device: str, after: int | None) -> list[Json]:
        with self._display.lock:
            readable = filter(self._display.readable, self._store.shown(after=after))
            return [self._hand_over(device, posted) for posted in readable]

    def mark_drawn(self, device: str, posted: Posted, page: int) -> None:
        posted.drawn.setdefault((device, page), self._display.clock())
        lens = self._lens(device)
        if posted.card.choices and posted.card.topic and posted.card.topic not in dict(lens.decisions):
            lens.decisions.append((posted.card.topic, self._display.clock()))

    def has_had(self, device: str, topic: str | None) -> bool:
        """Whether this device was given a card with choices on that topic, and a person had time to see it."""
        with self._display.lock:
            lens, now = self._lens(device), self._display.clock()
            return any(each == topic and not (lens.draws and now - at < LAST_PAGE_S) for each, at in lens.decisions)

    def _hand_over(self, device: str, posted: Posted) -> Json:
        latest = self._display.latest
        if latest and latest.seq == posted.seq:
            posted = latest
            self.mark_drawn(device, posted, posted.page)
        return self._display.rechecked(posted).public()

    def _draw(self, device: str, posted: Posted | None, *, talking: bool) -> Json:
        lens, display, session = self._lens(device), self._display, self._sessions.current
        signs = ["mic on"] if talking and lens.mic_open else []
        if not session.standing:
            signs.append(session.purpose.words + ("" if session.phase is Phase.IDLE else f" {session.phase}"))
        # An empty lens stays empty for what the wearer has put off or silenced, but not for a dialog pushed aside.
        lit = bool(posted or signs)
        if (lit or not display.quiet) and (waiting := display.waiting(deferred=lit)):
            signs.append(f"{waiting} waiting")
        if posted and display.quiet:
            signs.append("quiet")
        spoken = layout.caption(lens.caption or ("listening..." if lens.mic_open else "...")) if talking else ""
        return {
            "rev": None,
            "seq": posted.seq if posted else 0,
            "page": posted.page if posted else 1,
            "pages": len(posted.card.pages) if posted else 1,
            "kind": posted.card.kind if posted else None,
            "header": layout.header(posted, signs, earlier=posted is not display.latest),
            "body": layout.body(posted) if posted else spoken,
            "choices": [{"id": choice.id, "label": choice.label} for choice in (posted.choices if posted else ())],
            "highlight": posted.highlight if posted and posted.open else None,
            "awaiting": posted.awaiting if posted and posted.open else None,
            "put_off": display.put_off(),
            "listening": talking and lens.mic_open,
            "meeting": device == self.meeting_device and self._sessions.allows(Action.LISTEN, OWNER),
            "speak": self._speech,
            "menu": [{"id": item, "label": label} for item, label in self._menu()],
            "action": None,
        }

    def _menu(self) -> list[tuple[str, str]]:
        session = self._sessions.current
        if session.standing:
            quiet = ("unquiet", "Alerts on") if self._display.quiet else ("quiet", "Quiet")
            return [("talk", "Talk"), ("fleet", "Fleet"), quiet, ("meeting", "Start meeting"), ("help", "Help")]
        pause = {Phase.LISTENING: [("pause", "Pause")], Phase.PAUSED: [("resume", "Resume")]}
        return [("talk", "Talk"), *pause.get(session.phase, []), ("stop", "Stop")]

    def _open_mic(self, device: str, until: float) -> None:
        with self._display.lock:
            lens = self._lens(device)
            lens.mic_open, lens.caption = True, ""
            self._display.give_floor(device, until)

    def _lens(self, device: str) -> Lens:
        with self._display.lock:
            return self._lenses.setdefault(device, Lens())
