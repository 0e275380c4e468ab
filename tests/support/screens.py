"""Labelled captures of panes, as `Screen`s."""

import json
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text

from agents.model import Screen

FIXTURES = Path(__file__).parents[2] / "fixtures" / "screens"


def labelled_screens(folder=FIXTURES):
    """Each capture in a folder, with its entry in `labels.jsonl`."""
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    return [(label, _screen(folder, label)) for label in labels]


def capture(name):
    """One of our own captures, by its file name without the suffix."""
    return next(screen for label, screen in labelled_screens() if label["file"] == f"{name}.ansi")


def _screen(folder, label):
    ansi = (folder / label["file"]).read_text()
    return Screen(
        ansi,
        width=label.get("width") or max(cell_len(row.rstrip()) for row in Text.from_ansi(ansi).plain.split("\n")),
        height=label.get("height") or ansi.count("\n"),
        command=label.get("pane_current_command", ""),
        title=label.get("pane_title", ""),
        cursor=tuple(label["cursor"]) if "cursor" in label else None,
        alternate=label.get("alternate_on", False),
    )


def drawn(text, command, *, width=100, **fields):
    """A screen from plain text, with the cursor where printing that text would leave it."""
    rows = text.split("\n")
    fields.setdefault("cursor", (len(rows[-1]), len(rows) - 1))
    return Screen(text + "\n", width, len(rows), command, **fields)
