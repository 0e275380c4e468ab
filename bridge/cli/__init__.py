"""The command line. Each command imports what only it needs, so that those which just talk to the bridge start fast."""

import typer

from bridge.cli import demo, devices, doctor, integrations, listen, meeting, review, serving, setup, talk

app = typer.Typer(
    name="g2hud",
    help="A voice HUD for Even Realities G2 glasses.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for commands in (serving, demo, talk, listen, meeting, review, integrations, devices, setup, doctor):
    app.add_typer(commands.app)


def main() -> None:
    app()
