"""Cards made from plain words, and the words for the fleet and for help."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from agents.model import Agent, Reading, State
from agents.reading.job import PLAIN
from bridge.hud.card import Card, Choice, Kind
from bridge.hud.gist import reports_failure
from bridge.hud.layout import one_line, pages_of
from bridge.hud.summary import brief
from bridge.sessions.authority import Action, Turn
from sanitize import fit_line, plain

NOT_CAUGHT = "didn't catch that"

HELP = (
    "Check on NAME. Who needs me?\nTell NAME to ... Tell it to ...\nRead NAME's reply. What was the error?\n"
    "Approve. Deny, because ...\nStop NAME. Start claude in PROJECT.\nMore. Back. Again. Cancel.",
    "Tell me when NAME is done.\nCheck on NAME every ten minutes.\nStop watching. Quiet. Alerts on.\n"
    "Start meeting. Stop meeting.\nRemember that ... Fact check that.\nOr ask a question about your code.",
    "Tap: talk, or take the marked choice.\nHold: talk.\nSwipe: pages, then choices or earlier cards.\n"
    "Double tap: dismiss, cancel or later.",
)

SILENT_AFTER_MINUTES = 2
"""Longer than most jobs take between two lines of progress."""


class Standing(StrEnum):
    """A pane's place on the fleet card, most pressing first."""

    AT_A_DIALOG = "at a dialog"
    ASKING = "asking"
    IN_TROUBLE = "in trouble"
    UNREAD_AGENT = "unreadable"
    WORKING = "working"
    FINISHED = "finished"
    UNREAD_PROGRAM = "unknown"
    EXITED = "exited"
    IDLE = "idle"


def card(turn: Turn, kind: Kind, text: str | Sequence[str], choices: Sequence[Choice] = (), **fields: Any) -> Card:
    """`text` is already drawable. Several texts each begin a page."""
    pages = tuple(page for part in ([text] if isinstance(text, str) else text) for page in pages_of(part, choices))
    return Card(kind=kind, pages=pages, turn=turn.id, session=turn.session, choices=tuple(choices), **fields)


def notice(turn: Turn, text: str, **fields: Any) -> Card:
    return card(turn, Kind.NOTICE, plain(text), **fields)


def error(turn: Turn, text: str, **fields: Any) -> Card:
    return card(turn, Kind.ERROR, plain(text), **fields)


def about(agent: Agent) -> dict[str, Any]:
    """The fields of every card on an agent."""
    return {"agent": name_of(agent), "target": agent.target, "needs": Action.AGENTS}


def name_of(agent: Agent) -> str:
    return one_line(agent.label) or agent.target.pane_id


def urgency(agent: Agent) -> int:
    """Lowest for the agent that most needs the wearer."""
    reading = agent.reading
    order = (
        reading.dialog is not None,
        reading.waiting,
        reading.state is State.ERROR,
        reading.busy or bool(reading.background),
        reading.cli != PLAIN and reading.state is not State.EXITED,
        True,
    )
    return order.index(True)


def noting_silence(agent: Agent) -> str:
    """Its name and, for a job that has long printed nothing, how long. A hung job looks just like a healthy one."""
    minutes = int(time.time() - agent.active_at) // 60
    if agent.reading.cli != PLAIN or not agent.reading.busy or minutes < SILENT_AFTER_MINUTES:
        return name_of(agent)
    return f"{name_of(agent)} (silent for {f'{minutes} min' if minutes < 120 else f'{minutes // 60} h'})"


def fleet_text(agents: Sequence[Agent], problems: Mapping[str, str]) -> str:
    """One line an agent: those who wait, those in trouble, those that cannot be read, and the rest.

    It never says that all is well, since a failure that was not recognized would make that a lie.
    """
    standings = {agent.target: _standing(agent.reading) for agent in agents}
    order = list(Standing)
    ranked = sorted(agents, key=lambda agent: order.index(standings[agent.target]))
    lines = [_headline(Counter(standings.values()))] if agents else []
    lines += [f"{host}: {problem}." if host else f"{problem}." for host, problem in problems.items()]
    idle = [agent for agent in ranked if standings[agent.target] is Standing.IDLE]
    told = ranked[: len(ranked) - len(idle)]
    lines += [fit_line(_sentence(f"{noting_silence(agent)}: {brief(agent.reading)}")) for agent in told]
    if idle:
        lines.append(f"Idle: {', '.join(map(name_of, idle))}.")
    return plain("\n".join(lines)) or "No panes in tmux."


def _standing(reading: Reading) -> Standing:
    is_agent = reading.cli != PLAIN
    has_replied = is_agent and reading.state is State.IDLE and bool(reading.reply) and not reading.interrupted
    if reading.waiting:
        return Standing.AT_A_DIALOG if reading.dialog else Standing.ASKING
    if (
        reading.state is State.ERROR
        or (reading.busy and reading.error)
        or (has_replied and reports_failure(reading.reply))
    ):
        return Standing.IN_TROUBLE
    if reading.state is State.UNKNOWN:
        return Standing.UNREAD_AGENT if is_agent else Standing.UNREAD_PROGRAM
    if reading.busy or reading.background:
        return Standing.WORKING
    if reading.state is State.EXITED:
        return Standing.EXITED
    return Standing.FINISHED if has_replied or reading.interrupted else Standing.IDLE


def _headline(counts: Counter[Standing]) -> str:
    pressing = [
        (counts[Standing.AT_A_DIALOG] + counts[Standing.ASKING], "needs you", "need you"),
        (counts[Standing.IN_TROUBLE], "has a problem", "have problems"),
        (counts[Standing.UNREAD_AGENT], "can't be read", "can't be read"),
    ]
    said = [f"{count} {one if count == 1 else several}." for count, one, several in pressing if count]
    return (
        " ".join(said) or f"No prompt seen: {', '.join(f'{counts[each]} {each}' for each in Standing if counts[each])}."
    )


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def duration(seconds: int) -> str:
    count, unit = next((seconds // size, unit) for size, unit in _UNITS if seconds % size == 0)
    return unit if count == 1 else f"{count} {unit}s"


_UNITS = ((3600, "hour"), (60, "minute"), (1, "second"))
