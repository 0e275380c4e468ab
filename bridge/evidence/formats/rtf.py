"""Reads RTF. striprtf gives the text, after one pass here has kept the structure that it would lose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from bridge.evidence.formats.blocks import heading, joined, paragraph
from bridge.evidence.formats.document import Document, Part, Unit
from bridge.evidence.formats.tables import lines_of
from bridge.evidence.formats.text import decode
from bridge.evidence.indexing.sources import UnreadableError

_TOKEN = re.compile(r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
# Struck-out, deleted and hidden text. Pictures and the addresses of links go here too, as striprtf is slow at them.
_UNSEEN = ("strike", "striked", "deleted", "v", "pict", "objdata", "fldinst", "datastore", "themedata")
# Private characters that pass through striprtf.
_CELL, _HEADING = "\ue000", "\ue001"


@dataclass(frozen=True)
class _Group:
    unseen: frozenset[str] = frozenset()
    in_table: bool = False
    level: int = 0


def read(content: bytes) -> Document:
    source = decode(content.rstrip(b"\0"))
    if not source.lstrip().startswith("{\\rtf"):
        raise UnreadableError("it is damaged, or is not RTF")
    blocks: list[str] = []
    lines = rtf_to_text("".join(_marked(source)), errors="replace").split("\n")  # type: ignore[no-untyped-call]
    for is_table, group in groupby(filter(str.strip, lines), key=lambda line: _CELL in line):
        if is_table:
            blocks += lines_of([line.replace(_HEADING, "").split(_CELL) for line in group])
        else:
            blocks += map(_block, group)
    if not (text := joined(blocks)):
        raise UnreadableError("it has no text")
    return Document((Part(text, unit=Unit.NONE),))


def _block(line: str) -> str:
    return heading(line.replace(_HEADING, ""), line.count(_HEADING)) if _HEADING in line else paragraph(line)


def _marked(source: str) -> Iterator[str]:
    """The source without unseen text, with each cell's end marked, and with a heading's level marked at its end."""
    groups = [_Group()]
    for token in _TOKEN.finditer(source):
        text, word, number, group = token[0], token["word"], token["number"], groups[-1]
        if text == "{":
            groups.append(group)
        elif text == "}":
            del groups[max(1, len(groups) - 1) :]
        elif word in _UNSEEN:
            groups[-1] = replace(group, unseen=group.unseen - {word} if number == "0" else group.unseen | {word})
        elif word == "plain":
            groups[-1] = replace(group, unseen=frozenset())
        elif word == "pard":
            groups[-1] = replace(group, in_table=False, level=0)
        elif word == "intbl":
            groups[-1] = replace(group, in_table=True)
        elif word == "outlinelevel":
            groups[-1] = replace(group, level=(int(number or 0) + 1) % 10)
        elif word in ("cell", "nestcell"):
            text = _CELL if word == "cell" else "{ }"
        elif word in ("par", "line") or text == "\\\n":
            text = "{ }" if group.in_table else _HEADING * group.level + "\\par "
        elif group.unseen and word != "row" and text != "\\*":
            continue
        yield text
