"""Turns a transcript into the command that it means."""

from dataclasses import dataclass
from functools import cache

from bridge.commands import card_phrases, phrases
from bridge.commands.gibberish import is_gibberish, is_hallucination
from bridge.commands.matching import Matcher, Step
from bridge.commands.mentions import Mention
from bridge.commands.model import Command, FreeWords, Simple
from bridge.commands.roster import Roster, directories
from bridge.commands.templates import Node, compile_rules
from bridge.commands.words import Utterance

_RULES = (*phrases.AGENT_RULES, *card_phrases.CARD_RULES, phrases.BARE_NAME)
# More than anyone says around a command; it bounds the work on a page of fillers.
_MAX_ASIDES = 8


@dataclass(frozen=True)
class Reading:
    """A command, and how the words came to mean it."""

    command: Command
    utterance: Utterance
    mention: Mention | None = None
    is_bare_name: bool = False
    unfinished: bool = False
    """The words are no command yet, but are the beginning of one."""


def parse(text: str, roster: Roster) -> Command:
    """What the wearer means by `text`.

    >>> parse("Um, tell Yam's to cd ..", Roster.of(["yams"]))
    Send(who=Named(heard="Yam's", labels=('yams',), exact=False), message='cd ..')
    """
    return read(text, roster).command


def read(text: str, roster: Roster) -> Reading:
    """As `parse`, with what `completeness` needs to know besides."""
    utterance = Utterance.of(text)
    matcher = Matcher(utterance, directories(roster))
    openers, commands, closers = _graphs()
    steps = [step for start in _past(openers, 0, matcher) for step in matcher.walk(commands, start)]
    endings = [
        (step, rule)
        for step in steps
        for rule in step.node.rules
        if step.at == len(utterance) or len(utterance) in _past(closers, step.at, matcher)
    ]
    if not is_hallucination(utterance):
        for step, rule in sorted(endings, key=lambda ending: _rank(*ending, len(utterance))):
            if (command := _RULES[rule].build(step.slots)) is not None:
                return Reading(command, utterance, step.slots.mention, _RULES[rule] is phrases.BARE_NAME)
        if not is_gibberish(utterance):
            unfinished = any(
                step.at == len(utterance) and not step.slots.text and _is_promising(step) for step in steps
            )
            return Reading(FreeWords(text.strip()), utterance, unfinished=unfinished)
    return Reading(Simple.GIBBERISH, utterance)


def _rank(step: Step, rule: int, length: int) -> tuple[float, int]:
    """Best first. Closers count as words explained."""
    return -round(step.score + length - step.at, 4), rule


def _is_promising(step: Step) -> bool:
    return step.slots.mention is None or bool(step.slots.who.labels)


def _past(asides: Node, start: int, matcher: Matcher) -> list[int]:
    """`start`, and every position reached from it by saying only openers, or only closers."""
    positions = [start]
    for position in positions:
        ends = {step.at for step in matcher.walk(asides, position) if step.node.rules}
        positions += sorted(ends.difference(positions))[: _MAX_ASIDES - len(positions)]
    return positions


@cache
def _graphs() -> tuple[Node, Node, Node]:
    commands = ("|".join(rule.phrases.strip().splitlines()) for rule in _RULES)
    return (
        compile_rules([phrases.OPENERS], {}),
        compile_rules(commands, phrases.PARTS | card_phrases.PARTS),
        compile_rules([phrases.CLOSERS], {}),
    )
