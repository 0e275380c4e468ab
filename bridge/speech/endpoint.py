"""Decides how much silence ends a spoken command."""

from enum import Enum, auto


class Completeness(Enum):
    COMPLETE = auto()
    """A reading command that is whole."""
    OPEN = auto()
    DICTATING = auto()
    """Inside a message, or an unfinished sentence."""


# Also the wait while the words are not known yet.
LONGEST_WAIT_MS = 2_000

# No sentence ends on one of these: the speaker is looking for the next word.
_DANGLING = frozenset(
    {"a", "an", "and", "because", "but", "if", "my", "of", "or", "the", "to", "uh", "um", "when", "whether", "with"}
)


def closing_silence_ms(text: str, completeness: Completeness) -> int:
    match completeness:
        case Completeness.COMPLETE:
            # Longer than the gaps inside and between words. Ending too soon costs little: nothing is changed.
            return 256
        case Completeness.OPEN:
            return 700
        case Completeness.DICTATING:
            last_word = text.lower().rstrip(".,?! ").rpartition(" ")[2]
            # Pauses for breath and between clauses stay under a second.
            return LONGEST_WAIT_MS if not text or last_word in _DANGLING else 960
