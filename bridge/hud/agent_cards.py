"""The cards that report on one agent."""

from agents.model import Agent, DialogKind, Option, State
from agents.reading.job import PLAIN
from bridge.hud import wording
from bridge.hud.card import LATER, Card, Choice, Kind, Rank
from bridge.hud.dialog_wording import dialog_pages
from bridge.hud.gist import reply_pages
from bridge.hud.layout import one_line
from bridge.hud.summary import describe
from bridge.sessions.authority import Turn

DENY_WITH_REASON = Choice("deny_why", "deny, say why", guarded=False, listens=True)
OWN_WORDS = Choice("say", "say another answer", guarded=False, listens=True)


def status(turn: Turn, agent: Agent, name: str | None = None) -> Card:
    text = describe(name or wording.name_of(agent), agent.reading)
    return wording.card(turn, Kind.STATUS, text, invites_reply=bool(agent.reading.question), **wording.about(agent))


def reply(turn: Turn, agent: Agent) -> Card:
    pages = reply_pages(wording.name_of(agent), agent.reading.reply, cut=agent.reading.reply_cut)
    return wording.card(turn, Kind.REPLY, pages, invites_reply=agent.reading.has_input_box, **wording.about(agent))


def alert(turn: Turn, agent: Agent) -> Card:
    rank = Rank.QUESTION if agent.reading.waiting else Rank.FAILURE
    return status(turn, agent).but(kind=Kind.ALERT, rank=rank)


def ending(turn: Turn, agent: Agent) -> Card:
    reading = agent.reading
    if reading.state in (State.ERROR, State.EXITED):
        return alert(turn, agent)
    rank = Rank.QUESTION if reading.question else Rank.FINISHED
    if reading.cli == PLAIN or reading.interrupted or not reading.reply:
        return alert(turn, agent).but(rank=rank)
    card = reply(turn, agent).but(rank=rank)
    if reading.background:
        return card.but(pages=status(turn, agent).pages + card.pages[1:])
    return card


def dialog(turn: Turn, agent: Agent, highlight: str = LATER.id) -> Card:
    open_dialog = agent.reading.dialog
    assert open_dialog is not None
    choices = [_choice(option, ticks=open_dialog.multi_select) for option in open_dialog.options]
    if takes_reason(agent):
        choices.append(DENY_WITH_REASON)
    if open_dialog.takes_words:
        choices.append(OWN_WORDS)
    choices.append(LATER)
    pages, on_page_one = dialog_pages(wording.name_of(agent), open_dialog, choices)
    card = wording.card(turn, Kind.DIALOG, pages, choices, rank=Rank.DIALOG, **wording.about(agent))
    return card.but(highlight=highlight if card.choice(highlight) else LATER.id, decided_on_page_one=on_page_one)


def takes_reason(agent: Agent) -> bool:
    """Whether a denial returns to an input box, where a reason can follow it."""
    asked = agent.reading.dialog
    if asked is None or asked.kind not in (DialogKind.COMMAND, DialogKind.EDIT, DialogKind.PLAN):
        return False
    return any(option.id == "deny" for option in asked.options)


def _choice(option: Option, *, ticks: bool) -> Choice:
    if option.id in ("approve", "deny"):
        return Choice(option.id, option.id, guarded=option.id == "approve")
    label = one_line(option.label)
    if option.id.isdigit():
        box = ("[x] " if option.checked else "[ ] ") if ticks else ""
        label = f"{option.id} {box}{label}"
    return Choice(option.id, label)
