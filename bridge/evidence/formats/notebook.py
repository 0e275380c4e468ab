"""Reads Jupyter notebooks: prose, code and short outputs, by cell."""

import json
import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt

from bridge.evidence.formats.blocks import joined, one_line
from bridge.evidence.formats.document import Document, Part, Unit
from bridge.evidence.formats.text import decode
from bridge.evidence.formats.web_page import blocks_of
from bridge.evidence.indexing.sources import UnreadableError
from sanitize import strip_escapes

# A longer output is a log or a dump. It is left out whole, since cutting could part a secret from its label.
_OUTPUT_CHARS = 2000
_TABLE_MARKUP_CHARS = 20_000
_OBJECT = re.compile(r"\[?<.*>\]?")
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(content: bytes) -> Document:
    notebook = json.loads(decode(content))
    if "worksheets" in notebook:
        raise UnreadableError("it is in a notebook format from before 2015: save it again in Jupyter")
    parts = (part for number, cell in enumerate(notebook["cells"], 1) for part in _parts(cell, f"cell {number}"))
    return Document(tuple(part for part in parts if part.text.strip()))


def _parts(cell: dict[str, Any], label: str) -> Iterator[Part]:
    source = _text(cell.get("source", ""))
    if cell["cell_type"] == "code":
        yield Part(source, label, Unit.NONE, is_code=True)
        yield Part(joined(block for each in cell.get("outputs", ()) for block in _output(each)), label, Unit.NONE)
    else:
        yield Part(joined(blocks_of(_MARKDOWN.render(source))), label, Unit.NONE)


def _output(output: dict[str, Any]) -> list[str]:
    data = output.get("data", {})
    if "<table" in (markup := _text(data.get("text/html", ""))):
        blocks = blocks_of(markup) if len(markup) <= _TABLE_MARKUP_CHARS else []
    else:
        text = _text(output.get("text", "") if output.get("name") == "stdout" else data.get("text/plain", ""))
        lines = strip_escapes(text).split("\n") if len(text) <= _OUTPUT_CHARS else []
        blocks = ["\n".join(line for line in map(one_line, lines) if line and not _OBJECT.fullmatch(line))]
    return blocks if sum(map(len, blocks)) <= _OUTPUT_CHARS else []


def _text(lines: str | list[str]) -> str:
    return "".join(lines).replace("\r\n", "\n")
