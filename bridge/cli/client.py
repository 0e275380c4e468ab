"""Finding the running bridge, and talking to it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NoReturn
from urllib.parse import quote

import requests
import typer

from bridge.home import Home

Json = dict[str, Any]

POLL_S = 25


def fail(message: object) -> NoReturn:
    typer.echo(f"g2hud: {message}", err=True)
    raise typer.Exit(1)


def find_bridge() -> str | None:
    """`G2HUD_URL`, or the address of the bridge that holds the home's lock. A stale one could leak the token."""
    if url := os.environ.get("G2HUD_URL"):
        return url.rstrip("/")
    home = Home.locate()
    with suppress(FileNotFoundError):
        address = home.address.read_text()
        with home.lock.open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return address
    return None


def segment(name: str) -> str:
    return quote(name, safe="")


class Client:
    """Calls the running bridge with the owner's token, and ends the command on any error."""

    def __init__(self) -> None:
        self.url = find_bridge() or fail("no bridge answers: start one with `g2hud serve`, or set G2HUD_URL")
        self._http = requests.Session()
        # A proxy from the environment must never see the token.
        self._http.trust_env = False
        self._http.headers["Authorization"] = f"Bearer {Home.locate().owner_token()}"

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        try:
            response = self._http.request(method, self.url + path, timeout=(5, 900), **options)
        except requests.RequestException:
            fail(f"no bridge answers at {self.url}: start one with `g2hud serve`")
        if response.ok:
            return response
        if response.headers.get("Content-Type") == "application/json":
            fail(response.json().get("error"))
        fail(f"{self.url} answered {response.status_code} {response.reason}")

    def get(self, path: str, **parameters: Any) -> Json:
        return _json_of(self.request("GET", path, params=parameters))

    def post(self, path: str, **fields: Any) -> Json:
        return _json_of(self.request("POST", path, json=fields))

    def upload(self, path: str, data: bytes, headers: dict[str, str] | None = None) -> Json:
        return _json_of(self.request("POST", path, data=data, headers=headers))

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


def _json_of(response: requests.Response) -> Json:
    return response.json() if response.content else {}
