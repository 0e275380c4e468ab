"""Cards made from plain words, and the words for the fleet and for help."""

from collections.abc import Mapping, Sequence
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


def fleet_text(agents: Sequence[Agent], problems: Mapping[str, str]) -> str:
    """One line an agent, those who wait first and then those in trouble. Idle panes share a line."""
    troubled = {agent.target for agent in agents if _is_in_trouble(agent.reading)}
    ranked = sorted(agents, key=lambda a: (not a.reading.waiting, a.target not in troubled, urgency(a)))
    idle = [a for a in ranked if a.reading.state is State.IDLE and urgency(a) > 3 and a.target not in troubled]
    lines = [_headline(sum(agent.reading.waiting for agent in agents), len(troubled))] if agents else []
    lines += [f"{host}: {problem}." if host else f"{problem}." for host, problem in problems.items()]
    resting = {agent.target for agent in idle}
    lines += [fit_line(_sentence(f"{name_of(a)}: {brief(a.reading)}")) for a in ranked if a.target not in resting]
    if idle:
        lines.append(f"Idle: {', '.join(map(name_of, idle))}.")
    return plain("\n".join(lines)) or "No panes in tmux."


def _is_in_trouble(reading: Reading) -> bool:
    """It has failed, or its last reply says that the work has."""
    has_replied = reading.state is State.IDLE and reading.cli != PLAIN and not reading.interrupted
    return not reading.waiting and (reading.state is State.ERROR or (has_replied and reports_failure(reading.reply)))


def _headline(waiting: int, troubled: int) -> str:
    counts = [(waiting, "needs you", "need you"), (troubled, "has a problem", "have problems")]
    said = [f"{count} {one if count == 1 else several}." for count, one, several in counts if count]
    return " ".join(said) or "Nobody needs you."


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def duration(seconds: int) -> str:
    count, unit = next((seconds // size, unit) for size, unit in _UNITS if seconds % size == 0)
    return unit if count == 1 else f"{count} {unit}s"


_UNITS = ((3600, "hour"), (60, "minute"), (1, "second"))
