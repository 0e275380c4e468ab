"""Printing what the bridge says, for people or as JSON."""

import json
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from bridge.cli.client import Client, Json
from bridge.home import Home, write_atomically
from sanitize import strip_escapes, wrap

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]


def print_reply(reply: Json, *lines: str, as_json: bool) -> None:
    """Print the reply as JSON, or else the lines, stripped of any escape codes quoted from a file or a pane."""
    typer.echo(json.dumps(reply) if as_json else strip_escapes("\n".join(lines)))


def print_card(card: Json, *, as_json: bool) -> None:
    """Print a card's current page, wrapped as on the glasses, with its choices."""
    print_reply(card, *wrap(card["all_pages"][card["page"] - 1]), as_json=as_json)
    if as_json:
        return
    if card["pages"] > 1:
        typer.secho(f"[page {card['page']}/{card['pages']}]", dim=True)
    if card["choices"]:
        names = (c["id"] if c["id"] == c["label"] else f"{c['id']} ({c['label']})" for c in card["choices"])
        typer.secho(f"[g2hud choose: {' | '.join(names)}]", dim=True)


def last_printed() -> Path:
    """The file with the `seq` of the last card printed with choices, so that `choose` never answers a newer one."""
    return Home.locate().root / "last-printed"


def print_turn(client: Client, turn: str, *, wait: bool = True, as_json: bool) -> Json:
    for card in client.cards_of(turn, follow=wait):
        print_card(card, as_json=as_json)
        if card["choices"]:
            write_atomically(last_printed(), str(card["seq"]))
    return card


def exit_by(*cards: Json) -> NoReturn:
    raise typer.Exit(any(card["kind"] == "error" for card in cards))


class CardPrinter:
    """Prints the cards that appear from now on."""

    def __init__(self, client: Client, *, as_json: bool) -> None:
        self._client = client
        self._as_json = as_json
        self._after = client.get("/api/voice/answer").get("seq", 0)

    def print_new(self) -> None:
        while cards := self._client.get("/api/cards", after=self._after)["cards"]:
            self._after = cards[-1]["seq"]
            for card in cards:
                print_card(card, as_json=self._as_json)
                if not self._as_json:
                    typer.echo()
