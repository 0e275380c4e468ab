"""The command line. Each command imports what only it needs, so that those which just talk to the bridge start fast."""

import typer

from bridge.cli import demo, devices, doctor, integrations, listen, meeting, replay, review, serving, setup, talk

app = typer.Typer(
    name="g2hud",
    help="A voice HUD for Even Realities G2 glasses.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
PANELS = {
    "Run": (serving, demo, setup, devices, doctor),
    "Talk": (talk, listen),
    "Meetings and evidence": (meeting, replay, review),
    "Other tools": (integrations,),
}
for panel, modules in PANELS.items():
    for module in modules:
        for entry in (*module.app.registered_commands, *module.app.registered_groups):
            entry.rich_help_panel = panel
        app.add_typer(module.app)


def main() -> None:
    app()
