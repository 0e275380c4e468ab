"""The plain Markdown that every converted format becomes: headings, paragraphs and list items, each one line."""

import re
from collections.abc import Iterable

# Word's bullets are private characters of the Symbol and Wingdings fonts.
BULLETS = "•◦▪■●○‣⁃·\uf0b7\uf0a7\uf0d8"
_BULLET = re.compile(rf"^(?:[{BULLETS}] ?|[*–] )")
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff]")


def one_line(text: str) -> str:
    return " ".join(_UNSEEN.sub("", text).split())


def paragraph(text: str) -> str:
    return _BULLET.sub("- ", one_line(text)).strip()


def heading(text: str, level: int = 1) -> str:
    return (text := one_line(text)) and f"{'#' * min(level, 6)} {text}"


def item(text: str) -> str:
    return (text := one_line(text)) and f"- {text}"


def joined(blocks: Iterable[str]) -> str:
    """The blocks with a blank line between them, except between the items of a list or the rows of a table."""
    pieces: list[str] = []
    for block in filter(None, blocks):
        is_next = pieces and block.startswith(("- ", "| ")) and pieces[-1].startswith(block[:2])
        pieces += ["\n" if is_next else "\n\n", block]
    return "".join(pieces[1:])
