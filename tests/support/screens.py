"""Labelled captures of panes, as `Screen`s."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text

from agents.model import Screen
from agents.reading import load_rules, read_screen

FIXTURES = Path(__file__).parents[2] / "fixtures" / "screens"


def labelled_screens(folder=FIXTURES):
    """Each capture in a folder, with its entry in `labels.jsonl`."""
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    return [(label, _screen(folder, label)) for label in labels]


@cache
def own_screens():
    """All our own captures, by file name without the suffix."""
    cases = labelled_screens() + labelled_screens(FIXTURES / "awkward")
    return {label["file"].removesuffix(".ansi"): (label, screen) for label, screen in cases}


def capture(name):
    return own_screens()[name][1]


@cache
def built_in_rules():
    return load_rules()


def read(screen, **changes):
    """The reading of a screen, or of the capture of that name, after any changes to its fields."""
    screen = capture(screen) if isinstance(screen, str) else screen
    return read_screen(replace(screen, **changes), built_in_rules())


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
    return Screen(text + "\n", width, max(len(rows), 36), command, **fields)
