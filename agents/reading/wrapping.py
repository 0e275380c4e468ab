"""Undoing the line breaks that a CLI added to fit its pane."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from rich.cells import cell_len

Space = Literal["dropped", "leads", "trails", "kept"]
"""What becomes of the space at which a line is wrapped: gone, first on the next row, or last on this one.

With `kept`, a line is cut at the edge wherever that falls.
"""

_LIST_ITEM = re.compile(r"\s*(?:[-*•·│┌├└]|\d{1,3}[.)]\s)")
# Prose is wrapped a few columns short of the edge, by a margin that varies with the CLI.
_PROSE_SLACK = 4
# A row that ends further than this from the edge was drawn for a narrower pane.
_MOST_SPACES = 8


@dataclass(frozen=True)
class Wrapping:
    """How some text was fitted into `width` columns."""

    width: int
    space: Space = "dropped"
    breaks_after: str = ""
    """Characters after which a word may be split, although it would fit on a row of its own."""
    prose: bool = False

    def undo(self, lines: Sequence[str]) -> str:
        """Join each row to the one above if it could not have started there, and keep every other break."""
        pieces = list(lines[:1])
        for above, line in pairwise(lines):
            joint = self._joint(above, line)
            # Where no space is ever dropped, one that starts a row is part of the text: `build/ *` is not `build/*`.
            pieces += [joint, line if joint == "\n" or self.space == "trails" else line.lstrip()]
        return "".join(pieces).strip("\n")

    def rejoin(self, lines: Sequence[str]) -> str:
        """Join rows that are known to be one wrapped line."""
        return "".join(above + self._lost_at_wrap(above, line) for above, line in pairwise(lines)) + lines[-1]

    def _lost_at_wrap(self, above: str, line: str) -> str:
        room = self.width - cell_len(above)
        if self.space == "kept":
            # A wide character that did not fit leaves a column free.
            spaces = room - (room == 1 and cell_len(line[:1]) > 1)
            return " " * (spaces if spaces <= _MOST_SPACES else 1)
        if above.endswith(" ") or not above.strip() or not line.strip():
            return ""
        last, first = above.split()[-1], line.split()[0]
        split_word = last[-1] in self.breaks_after or (room <= 0 and cell_len(last + first) > self.width)
        return "" if split_word else " "

    def _joint(self, above: str, line: str) -> str:
        if not above.strip() or not line.strip() or (self.prose and _LIST_ITEM.match(line)):
            return "\n"
        last, first = above.split()[-1], line.split()[0]
        indent = len(line) - len(line.lstrip())
        room = self.width - cell_len(above)
        if above.endswith(" "):
            return "" if cell_len(first) >= room else "\n"
        leads = self.space == "leads"
        if room <= 0 and cell_len(last + first) + leads > self.width - indent and not (leads and indent):
            return ""
        if cell_len(first) + leads < room - _PROSE_SLACK * self.prose:
            return "\n"
        split_word = last[-1] in self.breaks_after
        match self.space:
            case "leads":
                return " " if indent == 1 else "\n"
            case "trails":
                return "" if split_word else "\n"
            case "dropped" | "kept":
                return "" if split_word and last.strip(self.breaks_after) else " "
