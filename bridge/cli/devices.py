"""Commands for credentials: token, pair and devices."""

import json
from datetime import datetime
from typing import Annotated
from urllib.parse import urlsplit

import typer

from bridge.cli.client import Client, segment
from bridge.cli.printing import AsJson, print_reply
from bridge.home import Home

app = typer.Typer()
devices = typer.Typer(help="List the paired devices, or revoke one.")
app.add_typer(devices, name="devices")


@app.command()
def token(
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Make a token that can show, ask and search, but never confirm.")
    ] = None,
) -> None:
    """Print the owner's token."""
    if agent is None:
        typer.echo(Home.locate().owner_token())
    else:
        typer.echo(Client().post("/api/devices", name=agent, kind="agent")["credential"])


@app.command()
def pair(
    add_agent: Annotated[bool, typer.Option("--add-agent", help="For the Even app's Add Agent setting.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print a one-time code that pairs the glasses app or a console."""
    client = Client()
    made = client.post("/api/devices", name="Even AI", kind="chat") if add_agent else client.post("/api/devices/code")
    if as_json:
        typer.echo(json.dumps(made))
    elif add_agent:
        typer.echo(f"URL:   {made['origin']}/v1/chat/completions\nToken: {made['credential']}")
        typer.echo(f"The token is shown this once. To end it: g2hud devices revoke {made['device_id']}")
    else:
        import segno

        segno.make(made["url"], error="l").terminal(compact=True, border=2)
        typer.echo(f"Code: {made['code']}  (works once, for {made['expires_in_s'] // 60} minutes)\nLink: {made['url']}")
    if not as_json and urlsplit(made["origin" if add_agent else "url"]).hostname in ("127.0.0.1", "localhost", "::1"):
        typer.echo("That address works on this machine only. For a phone, use `g2hud serve --lan` or `g2hud setup`.")


@devices.callback(invoke_without_command=True)
def list_devices(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    paired = Client().get("/api/devices")["devices"]
    for device in paired:
        paired_at = datetime.fromtimestamp(device["paired_at"])
        line = f"{device['id']}  {device['kind']:5}  {paired_at:%Y-%m-%d %H:%M}  {device['name']}"
        print_reply(device, line, as_json=as_json)
    if not (paired or as_json):
        typer.echo("No devices. `g2hud pair` adds one.")


@devices.command()
def revoke(device_id: str) -> None:
    """End a device's access at once."""
    Client().request("DELETE", f"/api/devices/{segment(device_id)}")
    typer.echo(f"Revoked {device_id}.")
