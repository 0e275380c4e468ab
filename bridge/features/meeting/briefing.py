"""The loaded pack: the openings that it raises, and the prior that it gives to a search."""

import re
from collections.abc import Mapping
from typing import Any

from bridge.evidence.library import Library
from bridge.evidence.packs import BriefingPack, Opening, Openings, PrepPack, load_pack
from bridge.features.between import PriorFor
from bridge.features.meeting.speakers import Said
from bridge.hud import Arrival, Kind, wording
from bridge.sessions import Action, Database, Event, Purpose, Session, Shelf
from bridge.turns import Turn
from sanitize import clip, plain, redact_json


class Briefing:
    """Holds the loaded pack. One that is loaded beforehand serves the next session, and ends with it."""

    def __init__(self, library: Library, database: Database) -> None:
        self._library = library
        self._stored = Shelf(database, "pack", dict[str, Any])
        self.pack: BriefingPack | PrepPack | None = None
        self._openings: Openings | None = None
        if document := self._stored.get("loaded"):
            self._use(load_pack(document))

    def prep(self, turn: Turn) -> PrepPack | None:
        """The prep pack, if the session allows one, whoever is asking."""
        return self.pack if isinstance(self.pack, PrepPack) and turn.unasked().allows(Action.BRIEF) else None

    def load(self, turn: Turn, document: Mapping[str, Any]) -> dict[str, Any]:
        turn.authorize(Action.BRIEF)
        # Checked first, so that masking only ever walks a pack of a sane size and depth.
        masked = redact_json(load_pack(document).model_dump(mode="json"))
        pack = load_pack(masked)
        self._stored.put("loaded", masked)
        self._use(pack)
        _record(turn, pack)
        prep = self.prep(turn)
        return {
            "pack_id": pack.pack_id,
            "pack_digest": pack.digest,
            "points": len(_briefing_of(pack).points),
            "questions": len(prep.question_oracles) if prep else 0,
            "unresolved_memory_keys": self._library.unresolved(prep.memory_keys) if prep else [],
        }

    def prior_for(self, turn: Turn, asked: PriorFor) -> tuple[str, ...]:
        return prep.prior_for(asked.question) if (prep := self.prep(turn)) else ()

    def hear(self, turn: Turn, said: Said) -> None:
        # A hook is something for the wearer to say, so it counts as an answer.
        allowed = turn.allows(Action.BRIEF) and turn.allows(Action.PROMPT)
        # A rehearsal shows the points after the answer, not before it.
        if self._openings and allowed and not (self.prep(turn) and turn.in_force.purpose is Purpose.REHEARSAL):
            for opening in self._openings.hear(said.id, said.text, said.at_s):
                self._show(turn.unasked(), opening, said.text)

    def _show(self, turn: Turn, opening: Opening, said: str) -> None:
        point = opening.point
        terms = ", ".join(_as_said(term, said) for term in opening.matched_terms)
        heard = f"Heard: {clip(plain(terms), 80)}."
        hook, *rest = (plain(text) for text in (point.hook, point.story, point.ask) if text.strip())
        first = f"{hook}\n{heard}" if len(hook) + len(heard) < 280 else f"{heard}\n{hook}"
        turn.record(Event.OPENING, text=first, point=point.point_id, heard_in=list(opening.trigger_ids))
        card = wording.card(Kind.OPENING, [first, *rest], needs=Action.PROMPT, arrival=Arrival.PROMPT)
        turn.show(card)

    def _use(self, pack: BriefingPack | PrepPack) -> None:
        self.pack, self._openings = pack, Openings(_briefing_of(pack))

    def session_changed(self, turn: Turn, before: Session, after: Session) -> None:
        if self.pack is None or before.id == after.id:
            return
        if not before.standing:
            self._stored.take("loaded")
            self.pack = self._openings = None
        elif turn.allows(Action.BRIEF):
            _record(turn, self.pack)


def _record(turn: Turn, pack: BriefingPack | PrepPack) -> None:
    turn.record_for_session(Event.PACK_LOADED, document=pack.model_dump(mode="json"), pack_digest=pack.digest)


def _as_said(term: str, said: str) -> str:
    """A trigger is often a stem, such as "retr", which is no word to read on the lens."""
    whole = re.search(rf"(?<!\w){re.escape(term)}\w*", said, re.IGNORECASE)
    return whole[0] if whole else term


def _briefing_of(pack: BriefingPack | PrepPack) -> BriefingPack:
    return pack.briefing_pack if isinstance(pack, PrepPack) else pack
