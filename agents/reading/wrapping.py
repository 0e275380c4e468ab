"""Undoing the line breaks that a CLI added to fit its pane."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rich.cells import cell_len

_LIST_ITEM = re.compile(r"\s*(?:[-*•·│┌├└]|\d{1,3}[.)]\s)")


def unwrap(lines: Sequence[str], width: int, *, prose: bool = False, breaks_after: str = "") -> str:
    """Join the lines that were wrapped at `width` columns, and keep every other break.

    A break is the CLI's if the next word would not have fitted. It fell inside a word if that word is wider than
    a whole line, or follows one of the characters `breaks_after`. In prose, a list item always starts a line.
    """
    pieces = list(lines[:1])
    for above, line in pairwise(lines):
        joint = "\n" if prose and _LIST_ITEM.match(line) else _joint(above, line, width, breaks_after, prose)
        pieces += [joint, line if joint == "\n" else line.lstrip()]
    return "".join(pieces).strip("\n")


def _joint(above: str, line: str, width: int, breaks_after: str, prose: bool) -> str:
    if not above.strip() or not line.strip():
        return "\n"
    last, first = above.split()[-1], line.split()[0]
    room = width - cell_len(above)
    if room <= 0 and cell_len(last + first) > width - (len(line) - len(line.lstrip())):
        return ""
    # Prose is wrapped a few columns short of the edge, by a margin that varies with the CLI.
    if cell_len(first) + 1 <= room - (4 if prose else 0):
        return "\n"
    return "" if len(last) > 1 and last[-1] in breaks_after and last.strip("-") else " "
