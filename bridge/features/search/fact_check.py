"""Checking a claim against the wearer's files."""

import re
from dataclasses import replace

from bridge.evidence.detection.claims import figures
from bridge.features.between import FactCheck, LastStatement
from bridge.features.search.questions import Questions
from bridge.hud import Kind, pages_of
from bridge.sessions import Action, Event, Refusal
from bridge.turns import Offer, Risk, Turn, slowly
from sanitize import clip, literal, plain

# Searching with the claim's figures would find whichever source agrees with it, however old.
_FIGURE = re.compile(r"(?<![\w/-])\d[\d,.:]*(?!\w)")


def fact_check(questions: Questions, turn: Turn, command: FactCheck) -> None:
    if not (claim := command.claim.strip() or turn.query(LastStatement())):
        raise Refusal('check what? Say "fact check" and the claim')
    inquiry = questions.begin(turn, claim, {"claim": True})

    def check(turn: Turn) -> None:
        finding = questions.find(replace(inquiry, question=_FIGURE.sub("", claim)))
        card = questions.conclude(inquiry, finding)
        if card.kind is Kind.EVIDENCE:
            verdict = _compare(claim, finding.passages[0].quote)
            card = card.but(pages=pages_of(f"{verdict}\n{card.pages[0]}") + card.pages[1:])
        turn.record(Event.TOOL_FINISHED, text=card.pages[0], tool="fact_check", outcome="done")
        turn.show(card)

    text, carry_out = f"Check against your files: {literal(claim)}", slowly("checking...", check)
    offer = Offer("fact_check", text, carry_out, Action.SEARCH, Risk.READS, trace=inquiry.trace_id)
    turn.propose(offer, unasked=command.unasked)


def _compare(claim: str, quote: str) -> str:
    """A search finds the topic, not the truth: say only what comparing the figures shows."""
    claimed = figures(claim)
    if missing := sorted(claimed - figures(quote)):
        return clip(plain(f"{', '.join(f'{figure:g}' for figure in missing)} is not in the closest source:"), 80)
    return "The same figures are in this source:" if claimed else "Closest source:"
