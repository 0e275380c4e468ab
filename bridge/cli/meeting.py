"""Commands for sessions and evidence: session, search, brief and rubric."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.client import Client, Json
from bridge.cli.printing import AsJson, CardPrinter, print_card, print_reply

app = typer.Typer()
session = typer.Typer(help="Start, pause, resume or stop a session, or change its consent.")
app.add_typer(session, name="session")

File = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
PURPOSES = "meeting, rehearsal, formal_assessment, interviewer_assist or post_interview_review."
Purpose = Annotated[str, typer.Option(help=PURPOSES)]


@session.callback(invoke_without_command=True)
def show_session(context: typer.Context, as_json: AsJson = False) -> None:
    if not context.invoked_subcommand:
        _print_session(Client().get("/api/session"), as_json)


@session.command()
def start(
    purpose: Annotated[str, typer.Argument(help=PURPOSES)] = "meeting",
    role: Annotated[str | None, typer.Option(help="participant, candidate, interviewer or reviewer.")] = None,
    without: Annotated[list[str] | None, typer.Option(help="A capability to turn off.")] = None,
    consent: Annotated[bool, typer.Option(help="Whether everyone has agreed to be transcribed.")] = True,
    as_json: AsJson = False,
) -> None:
    """Begin a session, and freeze its policy."""
    policy = dict.fromkeys(without or (), False)
    fields = {"purpose": purpose, "actor_role": role, "policy": policy, "consent_confirmed": consent}
    _print_session(Client().post("/api/session/start", **fields), as_json)


@session.command("pause", help="Stop listening, and keep the session.")
@session.command("resume", help="Listen again in the same session.")
@session.command("stop", help="End the session.")
def change(context: typer.Context, as_json: AsJson = False) -> None:
    _print_session(Client().post(f"/api/session/{context.info_name}"), as_json)


@session.command("allow", help="Give consent: microphone, transcription, model_context or retention.")
@session.command("revoke", help="Take consent back, with effect at once.")
def change_consent(context: typer.Context, consents: list[str], as_json: AsJson = False) -> None:
    changes = dict.fromkeys(consents, context.info_name == "allow")
    _print_session(Client().request("POST", "/api/session/consent", json=changes).json(), as_json)


@app.command()
def search(words: list[str], as_json: AsJson = False) -> None:
    """Find a verified quote in your repositories and notes. Exits 1 if there is none."""
    card = Client().post("/api/search", query=" ".join(words))
    print_card(card, as_json=as_json)
    raise typer.Exit(card["kind"] != "evidence")


@app.command()
def brief(pack: File, as_json: AsJson = False) -> None:
    """Load a briefing pack or a prep pack for the running session, or the next."""
    loaded = Client().upload("/api/briefing/load", pack.read_bytes())
    head = f"Loaded {loaded['pack_id']}: {loaded['points']} points, {loaded['questions']} expected questions."
    unresolved = (f"  this memory key does not resolve: {key}" for key in loaded["unresolved_memory_keys"])
    print_reply(loaded, head, *unresolved, as_json=as_json)


@app.command()
def rubric(file: File, as_json: AsJson = False) -> None:
    """Load a rubric."""
    loaded = Client().upload("/api/rubric/load", file.read_bytes())
    print_reply(loaded, f"Loaded {loaded['rubric_id']}: {loaded['criteria']} criteria.", as_json=as_json)


@contextmanager
def listening_session(client: Client, purpose: str, *, as_json: bool) -> Iterator[CardPrinter]:
    """Join the running session, or else hold one for the length of the block. Yields the printer of its cards."""
    started = None
    if client.get("/api/session")["purpose"] == "standing":
        started = client.post("/api/session/start", purpose=purpose)["session_id"]
        typer.secho(f"session {started}", dim=True, err=True)
    try:
        printer = CardPrinter(client, as_json=as_json)
        yield printer
        printer.print_new()
    finally:
        if started and client.get("/api/session")["session_id"] == started:
            client.post("/api/session/stop")


def _print_session(current: Json, as_json: bool) -> None:
    revoked = [name for name, given in current["consent"].items() if not given]
    line = f"{current['purpose']}: {current['state']} ({current['session_id']}, policy {current['policy_digest'][:12]})"
    print_reply(current, line + (f"; no consent to {', '.join(revoked)}" if revoked else ""), as_json=as_json)
