"""Commands for the record: sessions and facts."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from bridge.cli.client import Client, fail, segment
from bridge.cli.printing import AsJson, print_reply

app = typer.Typer()
sessions = typer.Typer(help="List past sessions, export one or delete one.")
facts = typer.Typer(help="List the remembered facts, or forget one.")
app.add_typer(sessions, name="sessions")
app.add_typer(facts, name="facts")


class Format(StrEnum):
    MARKDOWN = "markdown"
    JSONL = "jsonl"
    MANIFEST = "manifest"


@sessions.callback(invoke_without_command=True)
def list_sessions(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="The standing sessions too.")] = False,
    as_json: AsJson = False,
) -> None:
    for each in [] if context.invoked_subcommand else Client().get("/api/sessions", all=everything)["sessions"]:
        started = datetime.fromtimestamp(each["started_at"])
        line = f"{each['session_id']}  {started:%Y-%m-%d %H:%M}  {each['purpose']}  {each['state']}"
        print_reply(each, line, as_json=as_json)


@sessions.command()
def export(
    session_id: Annotated[str, typer.Argument(help="Default: the newest.")] = "",
    wanted: Annotated[Format, typer.Option("--format")] = Format.MARKDOWN,
) -> None:
    """Print a session's review, journal or manifest."""
    client = Client()
    if not session_id:
        listed = client.get("/api/sessions")["sessions"]
        session_id = listed[0]["session_id"] if listed else fail("there are no sessions yet")
    path = f"/api/sessions/{segment(session_id)}/export"
    typer.echo(client.request("GET", path, params={"format": wanted.value}).content, nl=False)


@sessions.command()
def delete(session_id: str) -> None:
    """Delete a session, with its text, cards and events."""
    Client().request("DELETE", f"/api/sessions/{segment(session_id)}")
    typer.echo(f"Deleted {session_id}.")


@facts.callback(invoke_without_command=True)
def list_facts(context: typer.Context, as_json: AsJson = False) -> None:
    for fact in [] if context.invoked_subcommand else Client().get("/api/facts")["facts"]:
        print_reply(fact, f"{fact['id']}  {fact['text']}", as_json=as_json)


@facts.command()
def forget(fact_id: str) -> None:
    """Delete a fact from its file and from the index."""
    Client().request("DELETE", f"/api/facts/{segment(fact_id)}")
    typer.echo(f"Forgot {fact_id}.")
