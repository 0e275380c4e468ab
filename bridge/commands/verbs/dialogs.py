"""Answering an agent's dialog. Every answer is bound to the appearance of it that the wearer was shown."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from agents.events import FleetError
from agents.fleet import Fleet
from agents.model import Agent, Dialog, DialogKind
from bridge.commands.attention import Attention, topic_of
from bridge.commands.decisions import Decision, Offer, Proposer
from bridge.commands.directory import Addressee, Directory
from bridge.commands.grammar.options import pick_options
from bridge.commands.grammar.words import FUNCTION_WORDS, split
from bridge.commands.model import Answer, Approve, Command, Deny, FreeWords, Simple
from bridge.commands.turns import Refusal, Turns
from bridge.commands.verbs.sending import Sending
from bridge.hud import agent_cards, wording
from bridge.hud.card import LATER, Card, Rank
from bridge.hud.display import Display
from bridge.hud.lenses import Lenses
from bridge.sessions.authority import Turn
from sanitize import literal, plain

DONE = {"approve": "approved once", "deny": "denied", "trust": "folder trusted", "submit": "answers submitted"}
OBJECTION = re.compile(r"\W*(?:no|nope|don't|do not|not|never|instead)\b", re.IGNORECASE)


@dataclass
class Asked(Decision):
    """The choices on a dialog's card."""

    _dialogs: "Dialogs"
    _display: Display
    _agent: Agent

    def chosen(self, turn: Turn, choice: str) -> None:
        if choice == LATER.id:
            text = f"{wording.name_of(self._agent)} waits. Swipe to bring it back."
            self._display.publish(wording.notice(turn, text, rank=Rank.FLEETING, **wording.about(self._agent)))
        else:
            self._dialogs.press(turn, self._agent, choice)

    def dictated(self, turn: Turn, choice: str, words: str) -> None:
        if choice == agent_cards.DENY_WITH_REASON.id:
            self._dialogs.deny_with_reason(turn, Addressee(self._agent), words)
        else:
            self._dialogs.answer_with(turn, Addressee(self._agent), words)

    def heard(self, turn: Turn, command: Command, text: str) -> bool:
        dialog = _dialog_of(self._agent)
        if dialog.kind is DialogKind.QUESTION:
            names_option = bool(pick_options(text, _labels(dialog)))
            if command is Simple.CONFIRM and dialog.multi_select:
                self._dialogs.point_at(turn, self._agent, "submit")
            elif names_option or isinstance(command, FreeWords) or command in (Simple.YES, Simple.NO):
                self._dialogs.answer_with(turn, Addressee(self._agent), text)
            else:
                return False
        elif command in (Simple.YES, Simple.CONFIRM, Simple.NO):
            self._dialogs.point_at(turn, self._agent, "deny" if command is Simple.NO else "approve")
        elif isinstance(command, FreeWords) and _gives_a_reason(text) and agent_cards.takes_reason(self._agent):
            self._dialogs.deny_with_reason(turn, Addressee(self._agent), text.strip())
        else:
            return False
        return True


@dataclass
class Dialogs:
    _fleet: Fleet
    _directory: Directory
    _proposer: Proposer
    _sending: Sending
    _attention: Attention
    _turns: Turns
    _display: Display
    _lenses: Lenses

    def card(self, turn: Turn, agent: Agent, highlight: str = LATER.id, heard: str = "") -> Card:
        card = agent_cards.dialog(turn, replace(agent, label=Addressee(agent, heard=heard).name), highlight)
        return card.but(topic=topic_of(agent), pending=Asked(self, self._display, agent), **wording.about(agent))

    def respond(self, turn: Turn, command: Approve | Deny | Answer) -> None:
        """Words alone never approve: they put the dialog up with that choice marked, for a tap."""
        waiting = [agent for agent in self._fleet.agents() if agent.reading.dialog]
        who, in_context = command.who, self._directory.in_context()
        if not who.heard and waiting and not (in_context and in_context.reading.dialog):
            who = replace(who, heard="agent" * (len(waiting) > 1), labels=tuple(agent.label for agent in waiting))

        def decide(turn: Turn, named: Addressee) -> None:
            agent = self._fleet.look(named.agent.target)
            if agent.reading.dialog is None and isinstance(command, Answer):
                to = Addressee(agent, named.confirmed and bool(agent.reading.question), named.heard)
                self._sending.propose(turn, to, command.words)
                return
            _dialog_of(agent)
            to = Addressee(
                agent, named.confirmed and self._lenses.has_had(turn.caller.id, topic_of(agent)), named.heard
            )
            match command:
                case Answer(words=words):
                    self.answer_with(turn, to, words)
                case Deny(reason=reason) if reason and agent_cards.takes_reason(agent):
                    self.deny_with_reason(turn, to, reason)
                case _:
                    option = "approve" if isinstance(command, Approve) else "deny"
                    if to.confirmed and any(each.id == option for each in _dialog_of(agent).options):
                        self.press(turn, agent, option)
                    else:
                        self.point_at(turn, agent, option, to.heard)

        self._directory.for_acting(turn, who, lambda turn, named: self._turns.aside(turn, lambda: decide(turn, named)))

    def point_at(self, turn: Turn, agent: Agent, option: str, heard: str = "") -> None:
        self._attention.tell(agent)
        self._display.publish(self.card(turn, agent, option, heard))

    def press(self, turn: Turn, agent: Agent, option: str) -> None:
        """Give an answer that the wearer has chosen on the dialog's own card."""
        label = next(each.label for each in _dialog_of(agent).options if each.id == option)
        done = DONE.get(option, f"answered {label}")

        def act(turn: Turn) -> None:
            self._report(turn, agent, self._fleet.answer(agent.target, agent.dialog_id, option), done, option)

        self._offer(turn, agent, f"answer:{option}", self.card(turn, agent).pages[0], act, confirmed=True)

    def deny_with_reason(self, turn: Turn, to: Addressee, reason: str) -> None:
        agent = to.agent

        def act(turn: Turn) -> None:
            binding = self._fleet.bind(agent.target)
            self._sending.deliver(turn, self._fleet.answer(agent.target, agent.dialog_id, "deny"), reason, binding)

        text = f"Deny, then tell {to.name}: {literal(reason)}"
        if held := self._sending.warning_of_held(agent.target):
            text += f"\n{held.strip()} This follows."
        self._offer(turn, agent, "answer:deny", text, act, confirmed=to.confirmed and not held)

    def answer_with(self, turn: Turn, to: Addressee, words: str) -> None:
        agent, dialog = to.agent, _dialog_of(to.agent)
        if dialog.kind is not DialogKind.QUESTION:
            self.point_at(turn, agent, LATER.id, to.heard)
            return
        labels = _labels(dialog)
        picked = pick_options(words, labels)
        if len(picked) > 1 and not dialog.multi_select:
            picked = ()
        if not (picked or dialog.takes_words):
            self._attention.tell(agent)
            self._display.remark(wording.notice(turn, "say an option's number or name", **wording.about(agent)))
            return
        answer = plain(", ".join(labels[index] for index in picked)) if picked else literal(words)

        def act(turn: Turn) -> None:
            if not picked:
                after = self._fleet.answer_in_words(agent.target, agent.dialog_id, words)
            for option in _presses(dialog, picked):
                after = self._fleet.answer(agent.target, agent.dialog_id, option)
            self._report(turn, agent, after, f"answered {answer}", LATER.id)

        self._offer(turn, agent, "answer", f"Answer {to.name}: {answer}", act, confirmed=to.confirmed)

    def _offer(
        self, turn: Turn, agent: Agent, tool: str, text: str, act: Callable[[Turn], None], *, confirmed: bool
    ) -> None:
        def attempt(turn: Turn) -> None:
            try:
                act(turn)
            except FleetError as error:
                self._display.publish(wording.error(turn, f"{wording.name_of(agent)}: {error}", **wording.about(agent)))
                # If it is still open, it is news again.
                self._attention.forget(agent.target)

        carry_out = self._proposer.slowly("answering...", attempt, **wording.about(agent))
        by_word = _dialog_of(agent).kind is DialogKind.QUESTION
        offer = Offer(tool, text, carry_out, by_word=by_word, fields=wording.about(agent))
        self._proposer.propose(turn, offer, confirmed=confirmed)

    def _report(self, turn: Turn, before: Agent, after: Agent, done: str, option: str) -> None:
        same = after.dialog_id == before.dialog_id
        if after.reading.dialog and (same or _dialog_of(before).kind is DialogKind.QUESTION):
            self.point_at(turn, after, option if same and option != LATER.id else _opening_choice(after))
        else:
            text = f"{wording.name_of(after)}: {done}."
            self._display.publish(wording.notice(turn, text, rank=Rank.FLEETING, **wording.about(after)))


def _gives_a_reason(text: str) -> bool:
    """As "no, use pnpm" does. "Not so fast" and "no, wait" are second thoughts, which only move the mark."""
    return bool(OBJECTION.match(text)) and sum(word.text not in FUNCTION_WORDS for word in split(text)) >= 2


def _opening_choice(agent: Agent) -> str:
    """A page that only reviews the wearer's own answers needs one tap, not a swipe and a tap."""
    return "submit" if not _labels(_dialog_of(agent)) else LATER.id


def _dialog_of(agent: Agent) -> Dialog:
    if agent.reading.dialog is None:
        raise Refusal(f"{agent.label} is not waiting at a dialog")
    return agent.reading.dialog


def _labels(dialog: Dialog) -> list[str]:
    return [option.label for option in dialog.options if option.id.isdigit()]


def _presses(dialog: Dialog, picked: tuple[int, ...]) -> list[str]:
    numbered = [option for option in dialog.options if option.id.isdigit()]
    if not (dialog.multi_select and picked):
        return [numbered[index].id for index in picked]
    return [*(option.id for index, option in enumerate(numbered) if option.checked != (index in picked)), "submit"]
