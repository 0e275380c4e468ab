"""Acting on what was just heard or shown: check a claim, or open the source."""

import shlex
from dataclasses import dataclass

from agents.fleet import Fleet
from agents.model import State
from bridge.commands.decisions import Offer, Proposer
from bridge.commands.meeting.conversation import Conversation
from bridge.commands.turns import Refusal
from bridge.commands.verbs.searching import Searching
from bridge.evidence.detection.claims import figures
from bridge.evidence.verify import still_holds
from bridge.hud import wording
from bridge.hud.card import Kind, Posted
from bridge.hud.display import Display
from bridge.hud.layout import pages_of
from bridge.hud.summary import brief
from bridge.sessions.authority import Action, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.proposals import Risk
from sanitize import clip, literal, plain


@dataclass
class FollowingUp:
    _editor: str
    _fleet: Fleet
    _searching: Searching
    _conversation: Conversation
    _proposer: Proposer
    _sessions: Sessions
    _display: Display

    def fact_check(self, turn: Turn, claim: str, *, unasked: bool = False) -> None:
        claim = claim.strip() or self._conversation.last_statement() or ""
        if not claim:
            raise Refusal('check what? Say "fact check" and the claim')
        inquiry = self._searching.begin(turn, claim, claim=True)

        def check(turn: Turn) -> None:
            finding = self._searching.find(inquiry)
            card = self._searching.conclude(inquiry, finding)
            if card.kind is Kind.EVIDENCE:
                verdict = _compare(claim, finding.passages[0].quote)
                card = card.but(pages=pages_of(f"{verdict}\n{card.pages[0]}") + card.pages[1:])
            self._sessions.record(Event.TOOL_FINISHED, turn, text=card.pages[0], tool="fact_check", outcome="done")
            self._display.publish(card)

        text, fields = f"Check against your files: {literal(claim)}", {"trace": inquiry.trace_id}
        carry_out = self._proposer.slowly("checking...", check)
        offer = Offer("fact_check", text, carry_out, Action.SEARCH, Risk.READS, fields=fields)
        self._proposer.propose(turn, offer, unasked=unasked)

    def open_source(self, turn: Turn) -> None:
        self._sessions.authorize(turn.caller, Action.SEARCH)
        posted = self._last_traced()
        passages = self._searching.trace(posted.card.trace).passages if posted and posted.card.trace else []
        if not (posted and posted.card.sources and passages):
            raise Refusal("there is no quoted file to open")
        # Each quote has a page, and a model's phrasing may stand before them.
        pages_before = len(posted.card.pages) - len(passages)
        passage = passages[max(posted.page - 1 - pages_before, 0)]
        path = shlex.quote(str(passage.path))
        command = self._editor.replace("{line}", str(passage.line_start)).replace("{path}", path)

        def launch(turn: Turn) -> None:
            if not passage.path.is_file():
                raise Refusal(f"{passage.cite} is gone")
            pane = self._fleet.launch(command, passage.path.parent, passage.path.name)
            reading = self._fleet.look(pane.target).reading
            changed = "" if still_holds(passage) else " The file has changed since it was quoted."
            verdict = (
                "The editor failed" if reading.state is State.ERROR else f"Opened {passage.cite}:{passage.line_start}"
            )
            text = f"{verdict} in tmux window {pane.label}, which reads as: {brief(reading)}.{changed}"
            self._sessions.record(Event.TOOL_FINISHED, turn, text=text, tool="open_file", outcome=reading.state)
            self._display.publish(wording.notice(turn, text, needs=Action.USE_TOOLS))

        text = f"Open in a new tmux window: {literal(command)}"
        carry_out = self._proposer.slowly("opening...", launch)
        self._proposer.propose(
            turn, Offer("open_file", text, carry_out, Action.USE_TOOLS, fields={"trace": posted.card.trace})
        )

    def _last_traced(self) -> Posted | None:
        return next(
            (each for each in (self._display.on_lens, *self._display.recent()) if each and each.card.trace), None
        )


def _compare(claim: str, quote: str) -> str:
    """A search finds the topic, not the truth: say only what comparing the figures shows."""
    claimed = figures(claim)
    if missing := sorted(claimed - figures(quote)):
        return clip(plain(f"{', '.join(f'{figure:g}' for figure in missing)} is not in the closest source:"), 80)
    return "The same figures are in this source:" if claimed else "Closest source:"
