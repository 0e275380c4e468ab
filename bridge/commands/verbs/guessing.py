"""Words that nothing understood: what could have been said, and the optional model's guess, as a proposal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pydantic import BaseModel, ValidationError

from agents.fleet import Fleet
from agents.model import Agent
from bridge.commands.decisions import Offer, Proposer
from bridge.commands.model import Check, Named
from bridge.commands.verbs.checking import Checking
from bridge.commands.verbs.phrasing import Phrasing
from bridge.commands.verbs.sending import Sending
from bridge.config import ModelUse
from bridge.evidence.detection.questions import is_question
from bridge.hud import wording
from bridge.hud.display import Display
from bridge.integrations.language_model import command_prompt
from bridge.sessions.authority import Action, Turn
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.proposals import Risk
from sanitize import literal, plain

LONGEST_WORDS_CHARS = 600
"""More than this is a paste or overheard talk, and no command."""


class Guess(BaseModel):
    verb: Literal["check", "fleet", "send"]
    agent: str = ""
    message: str = ""


@dataclass
class Guessing:
    _phrasing: Phrasing
    _fleet: Fleet
    _checking: Checking
    _sending: Sending
    _proposer: Proposer
    _sessions: Sessions
    _display: Display

    def not_caught(self, turn: Turn, words: str, about: Named | None) -> None:
        on_lens = self._display.on_lens
        is_deciding = on_lens is not None and on_lens.undecided
        may_see_agents = self._sessions.allows(Action.AGENTS, turn.caller)
        about = about if may_see_agents and not is_deciding else None
        if about and is_question(words):
            # Whatever was asked, the agent's screen is all that is known of it.
            self._checking.check(turn, Check(about))
            return
        card = wording.notice(turn, f"{wording.NOT_CAUGHT}{_ways_to_address(about.labels[0]) if about else ''}")
        agents = {agent.label: agent for agent in self._fleet.agents()}
        allowed = self._phrasing.offers(ModelUse.COMMANDS, turn) and may_see_agents
        if not (allowed and agents) or len(words) > LONGEST_WORDS_CHARS or is_deciding:
            self._display.remark(card)
            return

        def judge(text: str) -> Callable[[], object] | None:
            offer = self._offer(text, words, agents)
            return partial(self._proposer.propose, turn, offer) if offer else None

        self._phrasing.consult(turn, card, ModelUse.COMMANDS, command_prompt(words, list(agents)), judge)

    def _offer(self, text: str, words: str, agents: Mapping[str, Agent]) -> Offer | None:
        try:
            guess = Guess.model_validate_json(text)
        except ValidationError:
            return None
        if guess.verb == "fleet":
            return _guessed("fleet", "Show who needs you?", self._checking.fleet, Risk.READS)
        if (agent := agents.get(guess.agent)) is None:
            return None
        name = wording.name_of(agent)
        if guess.verb == "check":
            check = partial(self._checking.check, command=Check(Named(agent.label, (agent.label,))))
            return _guessed("check", f"Check on {name}?", check, Risk.READS)
        # The model picks out the message, but every word of it is the wearer's.
        message = guess.message.strip()
        if not message or message not in words or self._fleet.refusal(agent.target, message):
            return None
        send = partial(self._sending.deliver, agent=agent, message=message, binding=self._fleet.bind(agent.target))
        return _guessed("send", f"Send to {name}: {literal(message)}", send, Risk.ACTS)


def _ways_to_address(label: str) -> str:
    name = plain(label)
    return f'. Say "check on {name}", "tell {name} to ..." or "stop {name}".'


def _guessed(tool: str, text: str, carry_out: Callable[[Turn], None], risk: Risk) -> Offer:
    return Offer(tool, f"Model's guess. {text}", carry_out, risk=risk, by_word=False)
