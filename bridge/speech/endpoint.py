"""Decides how much silence ends a spoken command."""

from enum import Enum, auto


class Completeness(Enum):
    COMPLETE = auto()
    """A complete command that only reads, such as "check on yams"."""
    OPEN = auto()
    DICTATING = auto()
    """Inside a message, or an unfinished sentence."""


# Also the wait while the words are not known yet.
LONGEST_WAIT_MS = 2_000

# No sentence ends on one of these: the speaker is looking for the next word.
_DANGLING = frozenset(
    {"a", "an", "and", "because", "but", "if", "my", "of", "or", "the", "to", "uh", "um", "when", "whether", "with"}
)
# Whisper tends to complete a cut-off sentence with a pronoun: it writes "check on the" as "Check on them."
_PRONOUNS = frozenset({"it", "that", "them", "there", "this", "us"})
# Pauses for breath and between clauses stay under a second.
_MID_SENTENCE_MS = 960


def closing_silence_ms(text: str, completeness: Completeness) -> int:
    last_word = text.lower().rstrip(".,?! ").rpartition(" ")[2]
    match completeness:
        case Completeness.DICTATING:
            return LONGEST_WAIT_MS if not text or last_word in _DANGLING else _MID_SENTENCE_MS
        case _ if last_word in _PRONOUNS:
            return _MID_SENTENCE_MS
        case Completeness.COMPLETE:
            # Longer than the gaps inside and between words. Ending too soon costs little, as the command only reads.
            return 256
        case Completeness.OPEN:
            return 700
