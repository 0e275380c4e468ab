"""A card: what is said, how it may arrive, and what can be chosen on it."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import TypedDict, Unpack

from pydantic import BaseModel, Field

from agents import Target
from bridge.sessions import Action, Refusal


class NoSuchChoice(Refusal):
    """The card stands, but has no choice with that id."""


class Kind(StrEnum):
    STATUS = "status"
    REPLY = "reply"
    PROPOSAL = "proposal"
    DIALOG = "dialog"
    ALERT = "alert"
    EVIDENCE = "evidence"
    INSUFFICIENT = "insufficient"
    OPENING = "opening"
    NOTICE = "notice"
    ERROR = "error"


class Arrival(StrEnum):
    DIRECT = "direct"
    """Answers what the wearer just did, so it takes the lens at once."""
    PROMPT = "prompt"
    """Waits until the lens is free."""
    ALERT = "alert"
    """Also waits until quiet mode or a meeting is over."""


class Rank(IntEnum):
    """Of the cards that wait, the highest goes first."""

    FLEETING = 0
    """An acknowledgement, which any card may replace."""
    ROUTINE = 1
    FINISHED = 2
    FAILURE = 3
    QUESTION = 4
    DIALOG = 5


@dataclass(frozen=True)
class Choice:
    id: str
    label: str
    guarded: bool = True
    """By gesture it counts only once the device has drawn the whole card."""
    listens: bool = False
    """Opens the microphone, and leaves the card standing."""


CONFIRM = Choice("confirm", "confirm")
CANCEL = Choice("cancel", "cancel", guarded=False)
LATER = Choice("later", "later", guarded=False)
ADD = Choice("add", "add", guarded=False, listens=True)
REDO = Choice("redo", "redo", guarded=False, listens=True)


@dataclass(frozen=True)
class Source:
    path: str
    line_start: int
    line_end: int


class Fields(TypedDict, total=False):
    """The fields of a `Card` as keyword arguments, so that mypy checks their names and types."""

    kind: Kind
    pages: tuple[str, ...]
    turn: str
    session: str | None
    final: bool
    agent: str | None
    target: Target | None
    sender: str | None
    choices: tuple[Choice, ...]
    highlight: str | None
    decided_on_page_one: bool
    sources: tuple[Source, ...]
    trace: str | None
    needs: Action
    arrival: Arrival
    rank: Rank
    topic: str | None
    repeats: int | None
    first_page: int
    invites_reply: bool
    lapses_to: str | None
    proposal: dict[str, str] | None
    amends: bool
    decision: object


class About(TypedDict):
    """The fields that every card about an agent has."""

    agent: str
    target: Target
    needs: Action


class Card(BaseModel, frozen=True):
    """Some pages of text for the lens, with the terms on which they are shown."""

    kind: Kind
    pages: tuple[str, ...]
    turn: str = ""
    """Set, with `session`, by the turn that shows it."""
    session: str | None = None
    """Its turn's session. None for what the bridge raises by itself, which goes under the session in force."""
    final: bool = True
    """False while another card will follow in its turn."""
    agent: str | None = None
    target: Target | None = None
    sender: str | None = None
    """The name in the header, for a card that is not about an agent."""
    choices: tuple[Choice, ...] = ()
    highlight: str | None = None
    """The id of the choice that the mark starts on."""
    decided_on_page_one: bool = False
    """Its later pages are optional reading, as for an edit, so its choices are offered on every page."""
    sources: tuple[Source, ...] = ()
    trace: str | None = None
    """The id of the search that it came from."""
    needs: Action = Action.NOTIFY
    """What the session must allow whenever this card is shown or read back."""
    arrival: Arrival = Arrival.DIRECT
    rank: Rank = Rank.ROUTINE
    topic: str | None = None
    """A newer card on the same topic makes this one obsolete, and a topic can be withdrawn."""
    repeats: int | None = None
    """The `seq` of the card that this one shows again."""
    first_page: int = 1
    invites_reply: bool = False
    """While it is on screen, words that are no command are a reply to its agent."""
    lapses_to: str | None = None
    """If set, the card times out even though its choices are unanswered, and this text replaces it."""
    proposal: dict[str, str] | None = None
    """A proposal's id, tool and risk."""
    amends: bool = Field(default=False, exclude=True)
    """It is a changed version of the proposal that it replaces."""
    decision: object = Field(default=None, exclude=True)
    """Whatever acts on its choices. The HUD carries it and never calls it."""

    def but(self, **changes: Unpack[Fields]) -> "Card":
        return self.model_copy(update=changes)

    @property
    def holds_session_text(self) -> bool:
        """Whether it may repeat what was said. An alert or notice that nobody asked for does not."""
        return self.session is not None or self.needs not in (Action.AGENTS, Action.NOTIFY, Action.SHOW)

    def without_text(self) -> "Card":
        page = "Not stored: this card's session keeps no text."
        return self.but(pages=(page,), sources=(), choices=(), highlight=None, first_page=1)

    def quotes(self, paths: set[str]) -> bool:
        return any(source.path in paths for source in self.sources)

    def invalidated(self) -> "Card":
        page = "Invalidated: the file that this card quoted has changed. Ask again."
        return self.but(kind=Kind.INSUFFICIENT, pages=(page,), sources=(), first_page=1)

    @property
    def way_out(self) -> str:
        """The id of the choice that does nothing."""
        return LATER.id if self.choice(LATER.id) else CANCEL.id

    def choice(self, choice_id: str | None) -> Choice | None:
        return next((choice for choice in self.choices if choice.id == choice_id), None)
