"""Who said a thing, as far as the way that it arrived can tell."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

from rapidfuzz import fuzz, utils

from bridge.sessions import Role

WEARER = "wearer"
FAR_SIDE = "far_side"
ROOM = "room"
"""One microphone that hears everyone. It is never taken for the far side, nor for the wearer."""

ECHO_WITHIN_S = 4.0
ECHO_LIKENESS = 80
"""Out of 100. Sound that leaks from a loudspeaker is transcribed a little worse than its source."""
ECHO_LEAST_WORDS = 3
"""People do answer "yes" with "yes"."""


class Stability(StrEnum):
    INTERIM = "interim"
    STABILIZED = "stabilized"
    FINAL = "final"


@dataclass(frozen=True)
class Said:
    """One turn of a conversation. Its id stays the same from the first interim text to the final one."""

    id: str
    kind: Stability
    text: str
    slot: str
    at_s: float
    """Seconds into the session at which it ended."""

    def public(self) -> dict[str, object]:
        return {"id": self.id, "kind": self.kind, "at_s": self.at_s, "speaker_slot": self.slot, "text": self.text}


class Slots:
    """Gives each named speaker an anonymous slot, in order of first speaking."""

    def __init__(self, role: Role) -> None:
        own_role = Role.INTERVIEWER if role is Role.INTERVIEWER else Role.CANDIDATE
        self._slots = {
            **dict.fromkeys((WEARER, "me", "self", "you", own_role), WEARER),
            **dict.fromkeys((ROOM, "unknown", ""), ROOM),
            FAR_SIDE: FAR_SIDE,
        }
        self._numbers = count(1)

    def of(self, speaker: str) -> str:
        name = speaker.strip().casefold()
        if name not in self._slots:
            self._slots[name] = f"speaker_{next(self._numbers)}"
        return self._slots[name]

    def corrected(self, slot: str) -> str:
        """A correction names a slot as it was shown; any other name is a new speaker."""
        return slot if slot in self._slots.values() else self.of(slot)


def on_microphone(said: Said) -> bool:
    return said.slot in (WEARER, ROOM)


def twin_of(said: Said, recent: Iterable[Said]) -> Said | None:
    """The same words heard a moment ago by the other way: through the microphone, or straight from the call."""
    for other in recent:
        shorter, longer = sorted((said.text, other.text), key=len)
        if (
            on_microphone(other) != on_microphone(said)
            and abs(said.at_s - other.at_s) <= ECHO_WITHIN_S
            and len(shorter.split()) >= ECHO_LEAST_WORDS
            and len(shorter) >= len(longer) / 2
            and fuzz.partial_ratio(shorter[-300:], longer[-300:], processor=utils.default_process) >= ECHO_LIKENESS
        ):
            return other
    return None
