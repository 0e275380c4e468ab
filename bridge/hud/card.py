"""A card: what is said, how it may arrive, and what can be chosen on it."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from agents.model import Target
from bridge.sessions.authority import Action, Caller, Turn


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
    """Answers what the wearer just did, so it takes the screen at once."""
    PROMPT = "prompt"
    """Waits until the screen is free."""
    ALERT = "alert"
    """Also waits out quiet and meetings."""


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


@dataclass(frozen=True)
class Source:
    path: str
    line_start: int
    line_end: int


class Pending:
    """What a card's choices decide. The HUD only says when the card has gone undecided."""

    def dropped(self) -> str:
        """Another card took its place for good. Returns what that card's header should say of it, if anything."""
        return ""


class Card(BaseModel):
    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True)

    kind: Kind
    pages: tuple[str, ...]
    turn: str
    session: str | None = None
    """Its turn's session. None for what the bridge raises by itself, which goes under the session in force."""
    final: bool = True
    agent: str | None = None
    target: Target | None = None
    sender: str | None = None
    """Who the header names, where that is no agent."""
    choices: tuple[Choice, ...] = ()
    highlight: str | None = None
    decided_on_page_one: bool = False
    """Its further pages are optional reading, as an edit's are, so its choices stand on every page."""
    sources: tuple[Source, ...] = ()
    trace: str | None = None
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
    """Set where the choices need no answer: the card gives way like any other, and clears with these words."""
    proposal: dict[str, str] | None = None
    """A proposal's id, tool and risk."""
    pending: Pending | None = Field(None, exclude=True)

    def but(self, **changes: object) -> "Card":
        return self.model_copy(update=changes)

    @property
    def holds_session_text(self) -> bool:
        """Whether it may repeat what was said. An alert or notice that nobody asked for does not."""
        return self.session is not None or self.needs not in (Action.AGENTS, Action.NOTIFY, Action.SHOW)

    def turn_of(self, caller: Caller) -> Turn:
        """Its turn, for `caller` to go on with."""
        return Turn(caller, id=self.turn, session=self.session)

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


@dataclass(eq=False)
class Posted:
    """A card with its number, and where the wearer is in it."""

    seq: int
    card: Card
    at: float
    policy_digest: str
    page: int = 1
    highlight: str | None = None
    awaiting: str | None = None
    """The choice that has asked for words. Until they come, no choice that acts can be taken."""
    remark: str = ""
    """A few words for the header, which leave the card in place."""
    open: bool = False
    """Its choices can still be taken."""
    shown: bool = False
    owed: bool = False
    """It came by itself or answers the glasses, and no device has drawn it yet."""
    kept: bool = True
    """Its text may be written to disk."""
    late: bool = False
    """It answers a command that a later one has overtaken."""
    deferred: bool = False
    """The wearer chose `later`."""
    read_from: float = 0.0
    """When this page came on the lens, on the HUD's clock."""
    drawn: dict[tuple[str, int], float] = field(default_factory=dict)
    """When each device first had each page."""

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.card.choices if self.open else ()

    @property
    def undecided(self) -> bool:
        return self.open and self.card.lapses_to is None

    @property
    def shows_choices(self) -> bool:
        return self.card.decided_on_page_one or self.page == len(self.card.pages)

    @property
    def text(self) -> str:
        return self.card.pages[self.page - 1]

    def public(self) -> dict[str, Any]:
        card = self.card
        return {
            "seq": self.seq,
            "turn": card.turn,
            "kind": card.kind,
            "text": self.text.replace("\n", " "),
            "final": card.final,
            "agent": card.agent,
            "page": self.page,
            "pages": len(card.pages),
            "choices": [{"id": choice.id, "label": choice.label} for choice in card.choices],
            "sources": [vars(source) for source in card.sources],
            "all_pages": list(card.pages),
            "sender": card.sender,
            "trace": card.trace,
            "proposal": card.proposal,
            "policy_digest": self.policy_digest,
            "at": self.at,
        }
