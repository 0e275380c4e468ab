"""The loaded pack: the openings that it raises, and the prior that it gives to a search."""

import re
from collections.abc import Mapping
from typing import Any

from bridge.evidence.library import Library
from bridge.evidence.packs import BriefingPack, Opening, Openings, PrepPack, load_pack
from bridge.hud import wording
from bridge.hud.card import Arrival, Kind
from bridge.hud.display import Display
from bridge.sessions.authority import BRIDGE, Action, Caller, Turn
from bridge.sessions.database import Database
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Purpose, Session
from bridge.sessions.shelf import Shelf
from sanitize import clip, plain, redact_json


class Briefing:
    """A pack loaded beforehand serves the next session, and ends with it."""

    def __init__(self, library: Library, sessions: Sessions, database: Database, display: Display) -> None:
        self._library = library
        self._sessions = sessions
        self._display = display
        self._stored = Shelf(database, "pack", dict[str, Any])
        self.pack: BriefingPack | PrepPack | None = None
        self._openings: Openings | None = None
        if document := self._stored.get("loaded"):
            self._use(load_pack(document))
        sessions.subscribe(self._session_changed)

    @property
    def prep(self) -> PrepPack | None:
        return self.pack if isinstance(self.pack, PrepPack) and self._sessions.allows(Action.BRIEF) else None

    def load(self, caller: Caller, document: Mapping[str, Any]) -> dict[str, Any]:
        self._sessions.authorize(caller, Action.BRIEF)
        # Checked first, so that masking only ever walks a pack of a sane size and depth.
        masked = redact_json(load_pack(document).model_dump(mode="json"))
        pack = load_pack(masked)
        self._stored.put("loaded", masked)
        self._use(pack)
        self._record(pack)
        prep = self.prep
        return {
            "pack_id": pack.pack_id,
            "pack_digest": pack.digest,
            "points": len(_briefing_of(pack).points),
            "questions": len(prep.question_oracles) if prep else 0,
            "unresolved_memory_keys": self._library.unresolved(prep.memory_keys) if prep else [],
        }

    def prior_for(self, question: str) -> tuple[str, ...]:
        return prep.prior_for(question) if (prep := self.prep) else ()

    def hear(self, turn_id: str, text: str, at_s: float) -> None:
        # A hook is something for the wearer to say, so it counts as an answer.
        allowed = self._sessions.allows(Action.BRIEF) and self._sessions.allows(Action.PROMPT)
        # A rehearsal shows the points after the answer, not before it.
        if self._openings and allowed and not (self.prep and self._sessions.current.purpose is Purpose.REHEARSAL):
            for opening in self._openings.hear(turn_id, text, at_s):
                self._show(opening, text)

    def _show(self, opening: Opening, said: str) -> None:
        point, turn = opening.point, Turn(BRIDGE)
        terms = ", ".join(_as_said(term, said) for term in opening.matched_terms)
        heard = f"Heard: {clip(plain(terms), 80)}."
        hook, *rest = (plain(text) for text in (point.hook, point.story, point.ask) if text.strip())
        first = f"{hook}\n{heard}" if len(hook) + len(heard) < 280 else f"{heard}\n{hook}"
        self._sessions.record(Event.OPENING, turn, text=first, point=point.point_id, heard_in=list(opening.trigger_ids))
        card = wording.card(turn, Kind.OPENING, [first, *rest], needs=Action.PROMPT, arrival=Arrival.PROMPT)
        self._display.publish(card)

    def _use(self, pack: BriefingPack | PrepPack) -> None:
        self.pack, self._openings = pack, Openings(_briefing_of(pack))

    def _record(self, pack: BriefingPack | PrepPack) -> None:
        self._sessions.record(Event.PACK_LOADED, document=pack.model_dump(mode="json"), pack_digest=pack.digest)

    def _session_changed(self, before: Session, after: Session) -> None:
        if self.pack is None or before.id == after.id:
            return
        if not before.standing:
            self._stored.take("loaded")
            self.pack = self._openings = None
        elif self._sessions.allows(Action.BRIEF):
            self._record(self.pack)


def _as_said(term: str, said: str) -> str:
    """A trigger is often a stem, such as "retr", which is no word to read on the lens."""
    whole = re.search(rf"(?<!\w){re.escape(term)}\w*", said, re.IGNORECASE)
    return whole[0] if whole else term


def _briefing_of(pack: BriefingPack | PrepPack) -> BriefingPack:
    return pack.briefing_pack if isinstance(pack, PrepPack) else pack
