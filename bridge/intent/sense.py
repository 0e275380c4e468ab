"""Tells the speech model what the grammar makes of a text, so that it can choose among its own readings."""

from bridge.intent.commands import FreeWords, Guessable
from bridge.intent.grammar import Reading
from bridge.speech.vocabulary import Sense


def sense(reading: Reading) -> Sense:
    """Approvals, denials and answers are given no agents, so that none is ever picked from the runners-up."""
    match reading.command:
        case Guessable(who) if who.heard:
            # Any sound can pass for a name alone, and any words for a message that nothing introduces.
            is_telling = not (reading.is_bare_name or reading.is_loose_message)
            return Sense(agents=who.labels if is_telling else (), stranger=not who.labels)
        case FreeWords():
            return Sense(free=not reading.unfinished)
        case _:
            return Sense()
