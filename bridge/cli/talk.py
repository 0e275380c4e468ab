"""Commands that stand in for the wearer: ask, choose, show and explain."""

import mimetypes
import sys
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.client import Client, Json, fail, segment
from bridge.cli.printing import AsJson, exit_by, last_printed, print_reply, print_turn

app = typer.Typer()

Follow = Annotated[bool, typer.Option("--wait/--no-wait", help="Follow the turn to its last card.")]


@app.command()
def ask(
    words: Annotated[list[str] | None, typer.Argument(help="With none, each line of standard input.")] = None,
    audio: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="Speak this clip instead.")] = None,
    spoken: Annotated[bool, typer.Option(help="Treat the words as speech, so that a send needs confirming.")] = False,
    wait: Follow = True,
    as_json: AsJson = False,
) -> None:
    """Run words as a command, and print the card as the glasses would wrap it."""
    client = Client()
    if audio:
        content_type = "audio/pcm" if audio.suffix in (".pcm", ".raw") else mimetypes.guess_type(audio)[0] or ""
        upload = {"audio": (audio.name, audio.read_bytes(), content_type)}
        heard = client.request("POST", "/api/transcribe", files=upload, data={"ask": "true"}).json()
        typer.secho(f"heard: {heard['text']}", dim=True, err=True)
        exit_by(print_turn(client, heard["turn"], wait=wait, as_json=as_json))
    piped = (line.decode("utf-8-sig", "replace").strip() for line in sys.stdin.buffer)
    cards: list[Json] = []
    for line in [" ".join(words)] if words else filter(None, piped):
        last = cards[-1] if cards else {"choices": []}
        # A line that is just the id of a choice on the card above takes it, as a tap would.
        if line.lower() in [choice["id"] for choice in last["choices"]]:
            turn = client.post("/api/voice/choose", seq=last["seq"], choice=line.lower())["turn"]
        else:
            turn = client.post("/api/voice/ask", text=line, spoken=spoken)["turn"]
        cards.append(print_turn(client, turn, wait=wait, as_json=as_json))
    exit_by(*cards)


@app.command()
def choose(choice: str, wait: Follow = True, as_json: AsJson = False) -> None:
    """Take a choice on the card that `ask` printed last, such as confirm or cancel."""
    client = Client()
    if not last_printed().exists():
        fail("no card with choices was printed: run `g2hud ask` first")
    turn = client.post("/api/voice/choose", seq=int(last_printed().read_text()), choice=choice)["turn"]
    exit_by(print_turn(client, turn, wait=wait, as_json=as_json))


@app.command()
def show(text: Annotated[list[str] | None, typer.Argument(help="With none, standard input.")] = None) -> None:
    """Put a card on the glasses."""
    Client().post("/api/show", text=" ".join(text) if text else sys.stdin.buffer.read().decode("utf-8-sig", "replace"))


@app.command()
def explain(name: str, as_json: AsJson = False) -> None:
    """Show why an agent's state was chosen."""
    agent = Client().get(f"/api/agents/{segment(name)}/explain")
    head = f"{agent['label']} (pane {agent['pane']}, {agent['cli']}): {agent['state']}"
    print_reply(agent, head, *(f"  - {reason}" for reason in agent["why"]), agent["card"], as_json=as_json)
