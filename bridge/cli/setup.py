"""Commands that get the glasses ready: pack, and the guided setup."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli import devices
from bridge.cli.client import fail
from bridge.cli.serving import read_settings
from bridge.home import Home, user_path, write_atomically

app = typer.Typer()

PACKAGE = Path("g2hud.ehpk")


@app.command()
def pack(
    origin: Annotated[str | None, typer.Option(help="Default: `origin` under [server] in the config.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o")] = PACKAGE,
) -> None:
    """Build the glasses app as an .ehpk for your bridge's address."""
    from bridge.cli.pack import PackError, pack_app, upload_commands

    origin = origin or read_settings(Home.locate()).server.origin
    if not origin:
        fail("the app is packed for one address: pass --origin, or run `g2hud setup`")
    try:
        package = pack_app(origin, user_path(output))
    except (PackError, ValueError) as error:
        fail(error)
    typer.echo(f"Built {package}. To upload it as a beta build:")
    for line in upload_commands(origin, package):
        typer.echo(f"  {line}")


@app.command()
def setup() -> None:
    """Choose an address, pack and install the app, pair it, and pick folders and a brain."""
    home = Home.locate()
    settings = read_settings(home)

    _step(
        "1. An address for the phone",
        "All-day use needs a stable HTTPS address. With Tailscale on this machine and the phone,\n"
        f"`tailscale serve --bg {settings.server.port}` prints one. Leave it empty for a trial at the desk.",
    )
    origin = settings.server.origin or ""
    while (origin := _prompt("Address", origin).rstrip("/")) and (fault := _save(home, "server", "origin", origin)):
        typer.echo(f"That is not an address such as https://desk.example.ts.net ({fault})")
        origin = ""

    _step(
        "2. Folders to quote from",
        "Repositories and notes that may answer questions, one a line. An empty line ends the list.",
    )
    roots = [str(root) for root in settings.evidence.roots]
    typer.echo("".join(f"  {root}\n" for root in roots), nl=False)
    while folder := _prompt("Folder"):
        try:
            root = user_path(folder).absolute()
            is_folder = root.is_dir()
        except (OSError, ValueError) as error:
            typer.echo(error)
            continue
        if not is_folder:
            typer.echo(f"There is no folder {root}")
        elif str(root) not in roots:
            roots.append(str(root))
            _save(home, "evidence", "roots", roots)

    _step(
        "3. A brain (optional)", "One tmux agent that gets whatever you say that is no command, with no tap to confirm."
    )
    if brain := _prompt("Its window's name", settings.agents.brain or ""):
        _save(home, "agents", "brain", brain)

    _step("4. The app", "A beta build keeps running when the phone locks. It needs an Even Hub developer account.")
    if not origin:
        typer.echo("With no address there is nothing to pack: scan the pairing QR code from the Even app instead.")
    elif typer.confirm("Pack it now? (needs Node.js)", default=True):
        # A failed pack has said why, and pairing is still worth doing.
        with suppress(typer.Exit):
            pack(origin, PACKAGE)
        typer.echo("Then add yourself as a beta tester in the developer portal, and install it from the Even app.")

    _step(
        "5. Pairing",
        f"Settings are in {home.config}.\n"
        f"Start or restart the bridge in another terminal: g2hud serve{'' if origin else ' --lan'}",
    )
    if typer.confirm("Is it running? Show a pairing code", default=True):
        devices.pair()
    else:
        typer.echo("When it is, run `g2hud pair`.")


def _step(title: str, explanation: str) -> None:
    typer.secho(f"\n{title}", bold=True)
    typer.echo(explanation)


def _prompt(question: str, default: str = "") -> str:
    answer: str = typer.prompt(question, default=default, show_default=bool(default))
    return answer.strip()


def _save(home: Home, section: str, key: str, value: object) -> str | None:
    """Change one key and keep the rest of the file as the user wrote it. Returns what is wrong with the value."""
    import tomlkit
    from pydantic import ValidationError

    from bridge.config import Settings

    document = tomlkit.parse(home.config.read_text(encoding="utf-8-sig") if home.config.exists() else "")
    document.setdefault(section, tomlkit.table())[key] = value
    try:
        Settings(**document.unwrap())
    except ValidationError as error:
        return error.errors()[0]["type"].replace("_", " ")
    write_atomically(home.config.resolve(), tomlkit.dumps(document))
    return None
