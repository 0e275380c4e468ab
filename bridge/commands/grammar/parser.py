"""Turns a transcript into the command that it means."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from bridge.commands.grammar import card_phrases, keywords, phrases, slicing
from bridge.commands.grammar.gibberish import is_gibberish, is_hallucination
from bridge.commands.grammar.matching import Matcher, Step
from bridge.commands.grammar.mentions import Latitude, Mention
from bridge.commands.grammar.respacing import respaced
from bridge.commands.grammar.roster import Roster, directories
from bridge.commands.grammar.templates import Node, compile_rules
from bridge.commands.grammar.words import AUXILIARIES, NEGATIONS, QUESTION_WORDS, Utterance
from bridge.commands.model import Check, Command, FreeWords, Interrupt, Send, Simple, Watch

_RULES = (*phrases.AGENT_RULES, *card_phrases.CARD_RULES, phrases.BARE_NAME)
# More than anyone says around a command; it bounds the work on a page of fillers.
_MAX_ASIDES = 8
# The skipped word, two of the phrase, and a name that fits at all.
_GARBLED_START_SCORE = 3.5
_MAX_RESPACINGS = 8
# Whisper's usual failure on a short clip is to say the sentence again.
_REPEATED_SENTENCE = re.compile(r"([^.?!:]{3,100}[.?!])(?: \1)+", re.I)


@dataclass(frozen=True)
class Reading:
    """A command, and how the words came to mean it."""

    command: Command
    utterance: Utterance
    mention: Mention | None = None
    is_bare_name: bool = False
    unfinished: bool = False
    """The words are no command yet, but are the beginning of one."""
    repaired: bool = False
    """The words were changed, or a verb supplied, to make it one."""


def parse(text: str, roster: Roster) -> Command:
    """What the wearer means by `text`.

    >>> parse("Um, tell Yam's to cd ..", Roster.of(["yams"]))
    Send(who=Named(heard="Yam's", labels=('yams',), exact=False), message='cd ..')
    """
    reading = read(text, roster)
    if not isinstance(reading.command, FreeWords):
        return reading.command
    known = directories(roster)
    starts = _past(_graphs().openers, 0, Matcher(reading.utterance, known))
    return keywords.guess(reading.command, reading.utterance, starts, known.agents)


def read(text: str, roster: Roster) -> Reading:
    """As `parse`, with how the words matched. It makes no guess from keywords, which half a sentence could fool."""
    repeated = _REPEATED_SENTENCE.fullmatch(text.strip())
    utterance = Utterance.of(repeated[1] if repeated else text)
    if is_hallucination(utterance):
        return Reading(Simple.GIBBERISH, utterance)
    matcher = Matcher(utterance, directories(roster))
    reading, steps = _match(matcher)
    if reading := reading or _without_verb(matcher) or _run_together(utterance, steps, roster):
        return reading
    if is_gibberish(Utterance.of(text) if repeated else utterance):
        return Reading(Simple.GIBBERISH, utterance)
    unfinished = any(step.at == len(utterance) and _is_promising(step) for step in steps)
    return Reading(FreeWords(text.strip()), utterance, unfinished=unfinished)


def _match(matcher: Matcher) -> tuple[Reading | None, list[Step]]:
    """The best reading, if there is one, and every place in the phrases that the words lead to."""
    starts = _past(_graphs().openers, 0, matcher)
    steps = [step for start in starts for step in matcher.walk(_graphs().commands, start)]
    return next(_readings(steps, matcher), None) or _misheard(starts, matcher), steps


def _readings(steps: Iterable[Step], matcher: Matcher) -> Iterator[Reading]:
    """The commands that the walks end in, best first. Closers count as words explained."""
    length = len(matcher.utterance)
    endings = [
        (round(step.at - step.score, 4), rule, step.slots)
        for step in steps
        if step.node.rules and (step.at == length or length in _past(_graphs().closers, step.at, matcher))
        for rule in step.node.rules
    ]
    for _, rule, slots in sorted(endings, key=lambda ending: ending[:2]):
        command = _RULES[rule].build(slots)
        if command in (Simple.CONFIRM, Simple.YES) and _wonders(matcher.utterance):
            return
        if command is not None:
            yield Reading(command, matcher.utterance, slots.mention, _RULES[rule] is phrases.BARE_NAME)


def _wonders(utterance: Utterance) -> bool:
    """A question, as in "hang on, send it?", gives no consent. After a word or two, Whisper's "?" means nothing."""
    words = utterance.span(0, len(utterance))
    asks_self = any(verb in AUXILIARIES and who in ("i", "we") for verb, who in pairwise(words))
    return asks_self or (utterance.text.rstrip().endswith("?") and len(words) > 2 and "you" not in words)


def _misheard(starts: list[int], matcher: Matcher) -> Reading | None:
    """A command about a known agent with one word misheard. It is never exact, so it never acts unconfirmed."""
    commands = _graphs().commands
    steps = (step for start in starts for step in matcher.walk(commands, start, forgiving=True))
    for reading in _readings(steps, matcher):
        if guess := _as_guess(reading):
            return guess
    # A garbled first word, as in "Any check on yams", before at least two words of a phrase and a name.
    if len(matcher.utterance) >= 4 and matcher.utterance.word(0) not in NEGATIONS | QUESTION_WORDS:
        steps = (step for step in matcher.walk(commands, 1) if step.score > _GARBLED_START_SCORE)
        for reading in _readings(steps, matcher):
            if isinstance(reading.command, Check) and reading.command.who.labels:
                return reading
    return None


def _without_verb(matcher: Matcher) -> Reading | None:
    """A clear name after a first word that cannot be right, where what follows shows which verb it was."""
    utterance = matcher.utterance
    if utterance.word(0) in NEGATIONS:
        return None
    for step in matcher.walk(_graphs().verbless, 1):
        if not step.node.rules or not (mention := step.slots.mention):
            continue
        who = replace(mention.named, exact=False)
        if not step.slots.text and step.at == len(utterance):
            return Reading(Check(who), utterance, mention, repaired=True)
        # After a real verb the sense may be the opposite: "forbid yams to push".
        if step.slots.text and utterance.word(0) in QUESTION_WORDS:
            return Reading(Send(who, step.slots.text), utterance, mention, repaired=True)
    return None


def _run_together(utterance: Utterance, steps: list[Step], roster: Roster) -> Reading | None:
    """A command about a known agent, once a space is put between its name and the next word."""
    for text in islice(respaced(utterance, steps), _MAX_RESPACINGS):
        reading, _ = _match(Matcher(Utterance.of(text), directories(roster)))
        is_clear = reading and reading.mention and reading.mention.latitude is Latitude.NAME
        if reading and is_clear and (guess := _as_guess(reading)) and not is_loose_message(guess):
            return replace(guess, repaired=True)
    return None


def is_loose_message(reading: Reading) -> bool:
    """Whether it is a message with nothing to mark its start. Any words at all can pass for one of those."""
    if not isinstance(reading.command, Send) or not reading.mention:
        return False
    at = reading.mention.end
    return not (slicing.is_joined(reading.utterance, at) or slicing.is_order(reading.utterance, at))


def _as_guess(reading: Reading) -> Reading | None:
    """The reading, no longer exact, if it is one that may be guessed. None of those approves or answers."""
    match reading.command:
        case Check(who) | Send(who) | Interrupt(who) | Watch(who) if who.labels:
            return replace(reading, command=replace(reading.command, who=replace(who, exact=False)))
    return None


def _is_promising(step: Step) -> bool:
    return not step.slots.text and (step.slots.mention is None or bool(step.slots.who.labels))


def _past(asides: Node, start: int, matcher: Matcher) -> list[int]:
    """`start`, and every position reached from it by saying only openers, or only closers."""
    positions = [start]
    for position in positions:
        ends = {step.at for step in matcher.walk(asides, position) if step.node.rules}
        ends = {end for end in ends if _ends_aside(matcher.utterance, end)}
        positions += sorted(ends.difference(positions))[: _MAX_ASIDES - len(positions)]
    return positions


def _ends_aside(utterance: Utterance, at: int) -> bool:
    """The "hi" of "hi-res" is no greeting, and "never mind stopping yams" asks for the opposite of a stop."""
    if utterance.span(max(at - 2, 0), at) == ("never", "mind"):
        return utterance.follows_pause(at)
    return utterance.gap(at) not in ("-", "_")


class _Graphs(NamedTuple):
    openers: Node
    commands: Node
    closers: Node
    verbless: Node


@cache
def _graphs() -> _Graphs:
    commands = ("|".join(rule.phrases.strip().splitlines()) for rule in _RULES)
    return _Graphs(
        compile_rules([phrases.OPENERS], {}),
        compile_rules(commands, phrases.PARTS | card_phrases.PARTS),
        compile_rules([phrases.CLOSERS], {}),
        compile_rules([phrases.VERBLESS], {}),
    )
