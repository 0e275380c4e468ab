"""Tells the speech model what the grammar makes of a text, so that it can choose among its own readings."""

from collections.abc import Iterable
from functools import partial

from bridge.commands.grammar.parser import is_loose_message, read
from bridge.commands.grammar.roster import Roster
from bridge.commands.model import Check, FreeWords, Interrupt, Send, Watch
from bridge.speech.vocabulary import Sense, Vocabulary


def vocabulary_for(names: Iterable[str], roster: Roster) -> Vocabulary:
    """For a spoken command. `names` go in the prompt, the likeliest first."""
    return Vocabulary(tuple(names), sense=partial(sense, roster=roster))


def sense(text: str, roster: Roster) -> Sense:
    """Approvals, denials and answers are given no agents, so that none is ever picked from the runners-up."""
    reading = read(text, roster)
    match reading.command:
        case Check(who) | Send(who) | Interrupt(who) | Watch(who) if who.heard:
            # Any sound can pass for a name alone, and any words for a message that nothing introduces.
            is_telling = not (reading.is_bare_name or is_loose_message(reading))
            return Sense(agents=who.labels if is_telling else (), stranger=not who.labels)
        case FreeWords():
            return Sense(free=not reading.unfinished)
        case _:
            return Sense()
