"""Passing the last question, with its evidence, to an agent for a deeper answer."""

from dataclasses import dataclass, replace

from agents.events import Progress, Stage
from bridge.commands.attention import Attention
from bridge.commands.directory import Addressee, Directory
from bridge.commands.model import HandOver
from bridge.commands.turns import Refusal
from bridge.commands.verbs.searching import Searching
from bridge.commands.verbs.sending import Sending
from bridge.hud.card import Arrival
from bridge.hud.display import Display
from bridge.sessions.authority import Action, Turn
from bridge.sessions.lifecycle import Sessions


@dataclass
class HandingOver:
    _searching: Searching
    _directory: Directory
    _sending: Sending
    _attention: Attention
    _sessions: Sessions
    _display: Display

    def hand_over(self, turn: Turn, command: HandOver) -> None:
        """The message is made of overheard words and file names, so it always waits for a tap."""
        self._sessions.authorize(turn.caller, Action.SEARCH)
        on_lens = self._display.on_lens
        if (trace_id := (on_lens and on_lens.card.trace) or self._searching.last_trace) is None:
            raise Refusal("there is no question to hand over")
        if on_lens and on_lens.card.trace:
            # The message repeats that card's question, so it is deleted with that card's session.
            turn = replace(turn, session=on_lens.card.session)
        trace = self._searching.trace(trace_id)
        places = ", ".join(f"{each.path}:{each.line_start}-{each.line_end}" for each in trace.passages)
        evidence = f"Evidence so far: {places}." if places else "A search of my files found nothing."
        message = f'Answer this question in a few sentences, changing nothing: "{trace.question}" {evidence}'

        def propose(turn: Turn, to: Addressee) -> None:
            self._sending.propose(turn, replace(to, confirmed=False), message, self._show_reply, trace_id)

        self._directory.for_acting(turn, command.who, propose)

    def _show_reply(self, turn: Turn, progress: Progress) -> bool:
        """It was asked for in the meeting, so the meeting does not hold it back."""
        if progress.stage is Stage.FINISHED:
            self._attention.report_ending(turn, progress.agent, Arrival.PROMPT)
        return progress.stage is Stage.FINISHED
