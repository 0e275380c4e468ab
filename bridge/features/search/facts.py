"""Remembering facts, listing them and forgetting them."""

from dataclasses import dataclass

from bridge.evidence.detection.claims import best_matches
from bridge.evidence.facts import Facts
from bridge.features.between import LastStatement, Remember
from bridge.features.search.commands import Forget, ListFacts
from bridge.features.search.erasure import FACT_LIST
from bridge.hud import Kind, wording
from bridge.intent import Amend
from bridge.sessions import Action, Event, Refusal
from bridge.turns import Offer, Risk, Turn, slowly
from sanitize import literal, plain


@dataclass
class FactCommands:
    """Proposes each change to the facts, and leaves a receipt for it."""

    _facts: Facts

    def remember(self, turn: Turn, command: Remember) -> None:
        fact = command.fact.strip() or turn.query(LastStatement())
        if not fact:
            raise Refusal('remember what? Say "remember that" and the fact')

        def store(turn: Turn) -> None:
            stored = self._facts.add(fact)
            self._receipt(turn, "remember", f"Remembered, as {stored.id}.md now reads: {stored.text}")

        def amend(turn: Turn, change: Amend) -> None:
            self.remember(turn, Remember(change.applied_to(fact)))

        text, carry_out = f"Remember: {literal(fact)}", slowly("saving...", store)
        offer = Offer("remember", text, carry_out, Action.REMEMBER, Risk.WRITES, None if command.unasked else amend)
        turn.propose(offer, unasked=command.unasked)

    def forget(self, turn: Turn, command: Forget) -> None:
        turn.authorize(Action.USE_TOOLS)
        facts = self._facts.all()
        found = best_matches(command.words, [fact.text for fact in facts], 1) if command.words else [0]
        if not (facts and found):
            raise Refusal("no remembered fact fits that")
        fact = facts[found[0]]

        def erase(turn: Turn) -> None:
            self._facts.forget(fact.id)
            self._receipt(turn, "forget", f"Forgotten. Facts left: {len(self._facts.all())}.")

        carry_out = slowly("forgetting...", erase)
        turn.propose(Offer("forget", f"Forget: {plain(fact.text)}", carry_out, Action.USE_TOOLS, Risk.WRITES))

    def list_all(self, turn: Turn, _: ListFacts) -> None:
        turn.authorize(Action.SEARCH)
        text = "\n".join(f"- {plain(fact.text)}" for fact in self._facts.all()) or "Nothing is remembered yet."
        turn.show(wording.card(Kind.STATUS, text, sender=FACT_LIST, needs=Action.SEARCH))

    def _receipt(self, turn: Turn, tool: str, text: str) -> None:
        turn.record(Event.TOOL_FINISHED, text=text, tool=tool, outcome="done")
        turn.show(wording.notice(text, needs=Action.USE_TOOLS))
