"""Remembering facts, listing them and forgetting them; and recalling what was said."""

from dataclasses import dataclass

from bridge.commands.decisions import Offer, Proposer
from bridge.commands.erasure import FACT_LIST
from bridge.commands.meeting.conversation import Conversation
from bridge.commands.meeting.speakers import ROOM, Stability
from bridge.commands.meeting.transcript import clock, transcript_of
from bridge.commands.model import Amend, Forget, Recall
from bridge.commands.turns import Refusal
from bridge.evidence.detection.claims import best_matches
from bridge.evidence.detection.spoken import sentences
from bridge.evidence.facts import Facts
from bridge.hud import wording
from bridge.hud.card import Kind
from bridge.hud.display import Display
from bridge.sessions.authority import Action, Turn
from bridge.sessions.journal import Event, Journal
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.proposals import Risk
from sanitize import CARD_CHARS, clip, literal, plain

MOST_RECALLED = 4


@dataclass
class Remembering:
    _facts: Facts
    _conversation: Conversation
    _proposer: Proposer
    _sessions: Sessions
    _journal: Journal
    _display: Display

    def remember(self, turn: Turn, fact: str, *, unasked: bool = False) -> None:
        fact = fact.strip() or self._conversation.last_statement() or ""
        if not fact:
            raise Refusal('remember what? Say "remember that" and the fact')

        def store(turn: Turn) -> None:
            stored = self._facts.add(fact)
            self._receipt(turn, "remember", f"Remembered, as {stored.id}.md now reads: {stored.text}")

        def amend(turn: Turn, change: Amend) -> None:
            self.remember(turn, change.applied_to(fact))

        offer = Offer(
            "remember",
            f"Remember: {literal(fact)}",
            self._proposer.slowly("saving...", store),
            Action.REMEMBER,
            Risk.WRITES,
            None if unasked else amend,
        )
        self._proposer.propose(turn, offer, unasked=unasked)

    def forget(self, turn: Turn, command: Forget) -> None:
        self._sessions.authorize(turn.caller, Action.USE_TOOLS)
        facts = self._facts.all()
        found = best_matches(command.words, [fact.text for fact in facts], 1) if command.words else [0]
        if not (facts and found):
            raise Refusal("no remembered fact fits that")
        fact = facts[found[0]]

        def erase(turn: Turn) -> None:
            self._facts.forget(fact.id)
            self._receipt(turn, "forget", f"Forgotten. Facts left: {len(self._facts.all())}.")

        carry_out = self._proposer.slowly("forgetting...", erase)
        self._proposer.propose(
            turn, Offer("forget", f"Forget: {plain(fact.text)}", carry_out, Action.USE_TOOLS, Risk.WRITES)
        )

    def list_facts(self, turn: Turn) -> None:
        self._sessions.authorize(turn.caller, Action.SEARCH)
        text = "\n".join(f"- {plain(fact.text)}" for fact in self._facts.all()) or "Nothing is remembered yet."
        self._display.publish(wording.card(turn, Kind.STATUS, text, sender=FACT_LIST, needs=Action.SEARCH))

    def recall(self, turn: Turn, command: Recall) -> None:
        """Only ever quotes the running session's own turns: never notes, facts or packs."""
        self._sessions.authorize(turn.caller, Action.REVIEW)
        session = self._sessions.current
        if session.standing:
            raise Refusal("no meeting is running, so there is no transcript to search")
        said = transcript_of(self._journal, session.id) if session.retains else self._conversation.recent()
        said = [each for each in said if each.kind is Stability.FINAL]
        pages = [
            clip(plain(f'{_who(each.slot)} at {clock(each.at_s)}: "{_around(command.topic, each.text)}"'), CARD_CHARS)
            for each in (said[index] for index in best_matches(command.topic, [s.text for s in said], MOST_RECALLED))
        ]
        nothing = f"Nothing was heard about {clip(plain(command.topic), 120)} in this session."
        kind = Kind.EVIDENCE if pages else Kind.INSUFFICIENT
        self._display.publish(wording.card(turn, kind, pages or nothing, sender="transcript", needs=Action.REVIEW))

    def _receipt(self, turn: Turn, tool: str, text: str) -> None:
        self._sessions.record(Event.TOOL_FINISHED, turn, text=text, tool=tool, outcome="done")
        self._display.publish(wording.notice(turn, text, needs=Action.USE_TOOLS))


def _who(slot: str) -> str:
    return "Said" if slot == ROOM else f"Said by {slot.replace('_', ' ')}"


def _around(topic: str, text: str) -> str:
    """A long turn, from the sentence that is on the topic."""
    parts = sentences(text)
    return " ".join(parts[next(iter(best_matches(topic, parts, 1)), 0) :]) if len(text) > 240 else text
