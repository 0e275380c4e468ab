"""Talking to the running bridge, and printing what it says."""

import json
import os
from collections.abc import Iterator
from typing import Annotated, Any, NoReturn

import requests
import typer

from bridge.home import Home
from sanitize import wrap

Json = dict[str, Any]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]

DEFAULT_ADDRESS = "http://127.0.0.1:8799"
POLL_S = 25


def fail(message: object) -> NoReturn:
    typer.echo(f"g2hud: {message}", err=True)
    raise typer.Exit(1)


class Client:
    def __init__(self, token: str | None = None) -> None:
        home = Home.locate()
        self.url = os.environ.get("G2HUD_URL") or (
            home.address.read_text() if home.address.exists() else DEFAULT_ADDRESS
        )
        self.last_printed = home.root / "last-printed"
        """Holds the `seq` that `choose` answers, so that it can never take a choice on a card that came since."""
        self._http = requests.Session()
        # A proxy from the environment must never see the token.
        self._http.trust_env = False
        self._http.headers["Authorization"] = f"Bearer {token or home.owner_token()}"

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        try:
            response = self._http.request(method, self.url + path, timeout=(5, 900), **options)
        except requests.RequestException:
            fail(f"no bridge answers at {self.url}: start one with `g2hud serve`")
        if not response.ok:
            is_ours = response.headers.get("Content-Type") == "application/json"
            fail(
                response.json().get("error")
                if is_ours
                else f"{self.url} answered {response.status_code} {response.reason}"
            )
        return response

    def get(self, path: str, **parameters: Any) -> Json:
        response = self.request("GET", path, params=parameters)
        return response.json() if response.content else {}

    def post(self, path: str, **fields: Any) -> Json:
        reply: Json = self.request("POST", path, json=fields).json()
        return reply

    def cards_of(self, turn: str, *, follow: bool = True) -> Iterator[Json]:
        """A turn's cards, until it ends or needs a decision."""
        after = 0
        while True:
            if card := self.get("/api/voice/answer", turn=turn, after=after, wait=POLL_S):
                yield card
                after = card["seq"]
                asks = card["choices"] and card["kind"] != "notice"
                if card["final"] or asks or not follow:
                    return


def print_card(card: Json, *, as_json: bool = False) -> None:
    """As the glasses would wrap it."""
    if as_json:
        typer.echo(json.dumps(card))
        return
    typer.echo("\n".join(wrap(card["all_pages"][card["page"] - 1])))
    if card["pages"] > 1:
        typer.secho(f"[page {card['page']}/{card['pages']}]", dim=True)
    if card["choices"]:
        names = (c["id"] if c["id"] == c["label"] else f"{c['id']} ({c['label']})" for c in card["choices"])
        typer.secho(f"[g2hud choose: {' | '.join(names)}]", dim=True)
