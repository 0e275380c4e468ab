"""Cards made from plain words."""

from collections.abc import Sequence
from typing import Unpack

from bridge.hud.card import Card, Fields, Kind, Rank
from bridge.hud.layout import pages_of
from sanitize import plain

NOT_CAUGHT = "didn't catch that"


def card(kind: Kind, text: str | Sequence[str], /, **fields: Unpack[Fields]) -> Card:
    """`text` is already drawable. Several texts each begin a page."""
    parts = [text] if isinstance(text, str) else text
    pages = tuple(page for part in parts for page in pages_of(part, fields.get("choices", ())))
    return Card(kind=kind, pages=pages).but(**fields)


def notice(text: str, **fields: Unpack[Fields]) -> Card:
    return card(Kind.NOTICE, plain(text), **fields)


def ack(text: str, **fields: Unpack[Fields]) -> Card:
    """A notice that any other card may replace at once."""
    return notice(text, **fields).but(rank=Rank.FLEETING)


def error(text: str, **fields: Unpack[Fields]) -> Card:
    return card(Kind.ERROR, plain(text), **fields)
