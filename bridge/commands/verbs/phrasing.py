"""The optional model's turn: the bridge's own card goes up at once, and the model may then better it."""

import hashlib
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from bridge.commands.turns import Turns
from bridge.config import ModelSettings, ModelUse
from bridge.evidence.grounding import hides_trouble, unsupported
from bridge.evidence.model import Passage
from bridge.evidence.wording import citation
from bridge.hud.card import Arrival, Card, Posted
from bridge.hud.display import Display
from bridge.hud.layout import pages_of
from bridge.integrations.language_model import LONGEST_SOURCE_CHARS, Prompt, answer_prompt, complete, summary_prompt
from bridge.services import ServiceError, host_of
from bridge.sessions.authority import Action, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Session
from sanitize import prose

log = logging.getLogger(__name__)

Judge = Callable[[str], Callable[[], object] | None]
"""From the model's text, what to show in place of the first card; None if the text does not hold up."""


class Fate(StrEnum):
    """What became of the model's text."""

    SHOWN = "shown"
    UNSUPPORTED = "unsupported"
    LATE = "late"
    FORBIDDEN = "forbidden"
    FAILED = "failed"


@dataclass
class Phrasing:
    _settings: ModelSettings
    _sessions: Sessions
    _turns: Turns
    _display: Display

    def offers(self, use: ModelUse, turn: Turn) -> bool:
        wanted = self._settings.url is not None and use in self._settings.uses
        return wanted and self._sessions.allows(Action.USE_MODEL, turn.caller)

    def show_answer(self, turn: Turn, card: Card, question: str, passages: Sequence[Passage]) -> Posted:
        """Publish an evidence card. The model's phrasing would go before its quotes, as a page of its own."""
        if not (card.sources and self.offers(ModelUse.ANSWERS, turn)):
            return self._display.publish(card)
        sources = [f"{passage.cite}\n{passage.quote}" for passage in passages]

        def judge(text: str) -> Callable[[], object] | None:
            text = _one_line(text)
            if unsupported(text, sources, question) is not None:
                return None
            alone = (
                p for p, each in zip(passages, sources, strict=True) if unsupported(text, [each], question) is None
            )
            cited = next(map(citation, alone), "the quotes that follow")
            return self._in_front(card, f"{text}\n(model's phrasing of {cited})", card.pages)

        return self.consult(turn, card, ModelUse.ANSWERS, answer_prompt(question, sources), judge)

    def show_reply(self, turn: Turn, card: Card, reply: str) -> Posted:
        """Publish an agent's reply. The model's summary would take the place of its gist."""
        if len(card.pages) == 1 or len(reply) > LONGEST_SOURCE_CHARS or not self.offers(ModelUse.REPLIES, turn):
            return self._display.publish(card)

        def judge(text: str) -> Callable[[], object] | None:
            text = _one_line(text)
            if unsupported(text, [prose(reply)]) is not None or hides_trouble(text, card.pages[0]):
                return None
            return self._in_front(card, f"{card.agent}: {text}\n(model's phrasing)", card.pages[1:])

        return self.consult(turn, card, ModelUse.REPLIES, summary_prompt(reply), judge)

    def consult(self, turn: Turn, card: Card, use: ModelUse, prompt: Prompt, judge: Judge) -> Posted:
        """Publish `card` as not final, and ask the model. Whatever happens, the turn then gets another card."""
        first, session = card.but(final=False), self._sessions.current
        posted = self._display.publish(first)

        def follow() -> None:
            fate = None
            try:
                if self._permits(turn, first, session):
                    fate = self._call(turn, first, session, use, prompt, judge)
            finally:
                if fate is not Fate.SHOWN:
                    self._finish(first)

        self._turns.aside(turn, follow)
        return posted

    def _call(self, turn: Turn, first: Card, session: Session, use: ModelUse, prompt: Prompt, judge: Judge) -> Fate:
        began = time.monotonic()
        try:
            text = complete(self._settings, prompt)
            fate = self._replace(turn, first, session, judge(text))
        except ServiceError as error:
            log.warning("the model did not answer: %s", error)
            text, fate = str(error), Fate.FAILED
        self._sessions.record(
            Event.MODEL_CALLED,
            turn,
            text=text,
            trace=first.trace,
            use=use,
            outcome=fate,
            model=self._settings.name,
            host=host_of(self._settings.url or ""),
            sent_chars=len(prompt.material),
            sent_sha256=hashlib.sha256(prompt.material.encode(errors="replace")).hexdigest(),
            took_ms=round(1000 * (time.monotonic() - began)),
        )
        return fate

    def _replace(self, turn: Turn, first: Card, session: Session, show: Callable[[], object] | None) -> Fate:
        with self._display.lock:
            posted = self._watched(first)
            if not self._permits(turn, first, session):
                return Fate.FORBIDDEN
            if show is None:
                return Fate.UNSUPPORTED
            if posted is None or posted.page > 1 or self._display.is_stale(first):
                return Fate.LATE
            show()
            return Fate.SHOWN

    def _finish(self, first: Card) -> None:
        """Make the first card final where it is: on the lens, in the queue, or only in its turn's record."""
        display = self._display
        with display.lock:
            final = (first.invalidated() if display.is_stale(first) else first).but(final=True)
            was_waiting = display.drop_waiting(lambda card: card is first)
            if posted := self._watched(first):
                self._succeed(final.but(repeats=posted.seq, first_page=min(posted.page, len(final.pages))))
            elif was_waiting:
                display.publish(final)
            else:
                display.record(final)

    def _in_front(self, card: Card, page: str, rest: Sequence[str]) -> Callable[[], object] | None:
        pages = pages_of(page)
        return partial(self._succeed, card.but(pages=(*pages, *rest))) if len(pages) == 1 else None

    def _succeed(self, card: Card) -> None:
        """Take the place of the card on the lens. If no client has had that one, this one is owed instead."""
        posted = self._display.on_lens
        assert posted is not None
        seen = not posted.owed
        self._display.delivered(posted)
        self._display.publish(card.but(arrival=Arrival.DIRECT) if seen else card)

    def _watched(self, card: Card) -> Posted | None:
        posted = self._display.on_lens
        in_view = posted and posted.card is card and self._display.readable(posted) and not self._display.is_talking()
        return posted if in_view else None

    def _permits(self, turn: Turn, card: Card, session: Session) -> bool:
        allowed = self._sessions.allows(Action.USE_MODEL, turn.caller) and self._sessions.allows(card.needs)
        return allowed and session.id == self._sessions.current.id


def _one_line(text: str) -> str:
    return " ".join(prose(text).split())
