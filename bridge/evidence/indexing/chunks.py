"""Cutting a file into pieces that each hold one definition, section or group of settings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bridge.evidence.indexing import syntax
from bridge.evidence.indexing.sources import Form
from bridge.evidence.indexing.syntax import Definition, Kind

# Past this size a chunk ends at the next blank line, and past twice this size at any line.
_FULL_CHARS = {Form.CODE: 900, Form.CONFIG: 400, Form.PROSE: 350}
# Only a very long line makes a chunk this large, and every search that met it would be slow.
_LONGEST_CHARS = 4000
# Deeper functions are closures and callbacks, which belong with the code around them.
_DEEPEST_DEFINITION = 8
_TOO_DEEP = " " * (_DEEPEST_DEFINITION + 1)


@dataclass(frozen=True)
class Chunk:
    line_start: int
    text: str
    scope: tuple[str, ...]
    """The names of the definitions or headings that it lies under, outermost first."""
    defines: tuple[Definition, ...]
    in_docstring: bool = False
    page: int | None = None

    @property
    def line_end(self) -> int:
        return self.line_start + self.text.count("\n")


def cut(text: str, form: Form, page: int | None = None) -> Iterator[Chunk]:
    lines = text.split("\n")
    is_prose = syntax.prose_lines(lines) if form is not Form.PROSE else [False] * len(lines)
    found = _definitions(lines, is_prose, form)
    openings = {
        at if form is Form.PROSE else syntax.preamble_start(lines, at): each
        for at, each in found.items()
        if each.kind is not Kind.VALUE
    }
    scope: list[Definition] = []
    start = size = 0
    opened_at = -1
    in_table = False

    def chunk(end: int) -> Iterator[Chunk]:
        filled = [at for at in range(start, end) if lines[at].strip()]
        if filled:
            first, last = filled[0], filled[-1]
            above = "\n".join(lines[max(opened_at, 0) : first]) if is_prose[first] else ""
            whole = Chunk(
                line_start=first + 1,
                text="\n".join(lines[first : last + 1]),
                scope=tuple(each.name for each in scope),
                defines=tuple(found[at] for at in filled if at in found),
                in_docstring=(above.count('"""') + above.count("'''")) % 2 == 1,
                page=page,
            )
            yield from _pieces(whole)

    for at, line in enumerate(lines):
        opening = openings.get(at)
        # In code, an unindented assignment ends the definition above it. In a TOML table it does not.
        is_outer_value = at in found and found[at].kind is Kind.VALUE and found[at].depth == 0
        leaves_scope = is_outer_value and bool(scope) and not in_table
        is_full = size > _FULL_CHARS[form] * (2 if line.strip() else 1)
        if opening or leaves_scope or is_full:
            end = max(start, syntax.preamble_start(lines, at)) if leaves_scope else at
            yield from chunk(end)
            start, size = end, 0
        if leaves_scope:
            scope = []
        if opening:
            scope = [*(each for each in scope if each.depth < opening.depth), opening]
            opened_at = at
        in_table |= form is Form.CONFIG and line.startswith("[")
        size += len(line.strip())
    yield from chunk(len(lines))


def _pieces(chunk: Chunk) -> Iterator[Chunk]:
    """Split an overlong chunk: at a line's end if there is one, else at a sentence's or a word's."""
    text, start, line = chunk.text, 0, chunk.line_start
    while start < len(text):
        end = start + _LONGEST_CHARS
        if end < len(text):
            places = {mark: text.rfind(mark, start + _LONGEST_CHARS // 2, end) for mark in ("\n", ". ", " ")}
            end = next((place + len(mark) for mark, place in places.items() if place >= 0), end)
        if (piece := text[start:end].removesuffix("\n")).strip():
            yield replace(chunk, line_start=line, text=piece, defines=() if start else chunk.defines)
        start, line = end, line + text.count("\n", start, end)


def _definitions(lines: list[str], is_prose: list[bool], form: Form) -> dict[int, Definition]:
    found = {}
    fenced = False
    for at, line in enumerate(lines):
        if is_prose[at] or not line or (form is Form.CODE and line.startswith(_TOO_DEEP)):
            continue
        match form:
            case Form.CODE:
                each = syntax.definition(line)
            case Form.CONFIG:
                each = syntax.config_entry(line)
            case Form.PROSE:
                fenced ^= syntax.FENCE.match(line) is not None
                each = None if fenced else syntax.heading(line, lines[at + 1] if at + 1 < len(lines) else "")
        if each and each.depth <= _DEEPEST_DEFINITION:
            found[at] = each
    return found
