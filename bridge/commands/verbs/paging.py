"""Verbs about the HUD itself: more, back, again, help, quiet, and cards from scripts."""

from collections.abc import Sequence

from bridge.commands.turns import Refusal
from bridge.hud import wording
from bridge.hud.card import Arrival, Card, Choice, Kind, Posted, Rank
from bridge.hud.display import Display
from bridge.sessions.authority import OWNER, Action, Caller, Turn
from bridge.sessions.database import Database
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.shelf import Shelf
from sanitize import plain


def outside_card(turn: Turn, text: str, choices: Sequence[Choice] = ()) -> Card:
    """A script's or an agent's card. An agent's names it in the text too, since not every client draws a header."""
    text, sender = plain(text).strip() or "(nothing drawable)", "script"
    if turn.caller is not OWNER:
        text, sender = f"From {turn.caller.name}: {text}", f"from {turn.caller.name}"
    return wording.card(turn, Kind.ALERT, text, choices, sender=sender, arrival=Arrival.ALERT, needs=Action.SHOW)


class Paging:
    def __init__(self, display: Display, sessions: Sessions, database: Database) -> None:
        self._display = display
        self._sessions = sessions
        self._modes = Shelf(database, "modes", bool)
        display.quiet = bool(self._modes.get("quiet"))

    def turn_page(self, turn: Turn, step: int) -> None:
        """Words, unlike swipes, begin a turn, and a turn needs a card of its own: the same one, at another page."""
        with self._display.lock:
            posted = self._in_view()
            page = posted.page + step
            if page < 1 and not posted.open and (older := self._older(posted)):
                posted, page = older, 1
            if not 1 <= page <= len(posted.card.pages):
                self._display.remark(wording.notice(turn, "no more pages" if step > 0 else "nothing earlier"))
            elif posted.open:
                self._display.turn_to(posted, page)
                self._display.record(posted.card.but(turn=turn.id, choices=(), final=True, first_page=page))
            else:
                again = posted.card.but(turn=turn.id, arrival=Arrival.DIRECT, choices=(), final=True)
                again = again.but(repeats=posted.card.repeats or posted.seq, first_page=page)
                self._display.publish(again.invalidated() if self._display.is_stale(again) else again)

    def help(self, turn: Turn) -> None:
        self._display.publish(wording.card(turn, Kind.STATUS, wording.HELP, sender="help"))

    def set_quiet(self, turn: Turn, quiet: bool) -> None:
        self._modes.put("quiet", quiet)
        self._display.quiet = quiet
        text = 'quiet: alerts wait until you say "alerts on"' if quiet else "alerts are on"
        self._display.publish(wording.notice(turn, text, rank=Rank.ROUTINE if quiet else Rank.FLEETING))

    def show(self, caller: Caller, text: str) -> str:
        """Put up a script's card. It names its sender and has no choices, so it cannot pose as a dialog."""
        self._sessions.authorize(caller, Action.SHOW)
        turn = Turn(caller)
        self._display.publish(outside_card(turn, text))
        return turn.id

    def _in_view(self) -> Posted:
        posted = self._display.on_lens
        if posted is None or (posted.card.kind is Kind.NOTICE and not posted.open):
            posted = next(iter(self._display.recent()), None)
        if posted is None:
            raise Refusal("no card to show yet")
        return posted

    def _older(self, posted: Posted) -> Posted | None:
        first_shown = posted.card.repeats or posted.seq
        return next((each for each in self._display.recent() if each.seq < first_shown and not each.card.repeats), None)
