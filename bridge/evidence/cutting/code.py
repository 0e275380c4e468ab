"""Code and configuration -> chunks: each value with its name and comment, each signature with its description."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from bridge.evidence.cutting import syntax
from bridge.evidence.cutting.chunks import CHUNK_CHARS, Chunk, Kind
from bridge.evidence.cutting.prose import cut_prose, pieces

_SIGNATURE_CHARS = 80
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
_IMPORT = re.compile(r"(?:import|from|use|using|package|#include)\b(?!\s*[:=(])|.*\brequire[ (]['\"]")
# The name before a version, as in `go 1.25`, `httpx>=0.27` or `gem "rack", "~> 3.0"`.
_REQUIREMENT = re.compile(r"(?<![\w./-])([A-Za-z][\w./-]*+)(?:\[[\w,]*\])?[\s\"',:<>=~^!]+v?\d")
_COMMENTED_OUT = re.compile(r"\s*(?:(?:[\w<>\[\]]+ ){0,2}[\w.$-]+ ?:?= ?\S+(?: [^a-z\s]\S*)*|.*(?:\);|\{)|\}\S*)\s*$")
# A statement that runs on for longer is a table of data, whose lines are read one by one.
_STATEMENT_LINES = 12
_DEEPEST_SCOPE = 4


@dataclass
class _Statement:
    kind: Kind
    first: int
    last: int
    text: str
    scope: tuple[str, ...]
    name: str = ""
    notes: list[Chunk] = field(default_factory=list)
    """Its comment or docstring."""


def cut_code(lines: list[str], *, is_config: bool, is_minor: bool) -> Iterator[Chunk]:
    """In configuration every line counts as a setting. A minor file's values are made up, and count as plain code."""
    plain = (Kind.CODE, Kind.SETTING) if is_minor else (Kind.CODE,)
    statements = _Walk(lines, is_config).statements()
    for is_plain, run in groupby(statements, key=lambda each: each.kind in plain and not each.notes):
        if is_plain:
            yield from _packed(run)
        else:
            yield from (chunk for statement in run for chunk in _described(statement))


class _Walk:
    """Steps through a file, keeping track of the definitions that enclose each line."""

    def __init__(self, lines: list[str], is_config: bool) -> None:
        self._lines = lines
        self._is_config = is_config
        self._said = syntax.comments(lines)
        self._scope: list[tuple[int, str]] = []

    def statements(self) -> list[_Statement]:
        found: list[_Statement] = []
        notes: list[Chunk] = []
        at = 0
        while at < len(self._lines):
            line = self._lines[at]
            if self._said[at] is not None:
                found += self._loose(notes)
                notes, end = self._comment(at)
                is_docstring = line.lstrip(" \tr").startswith(('"""', "'''")) or '"""' in self._lines[at - 1]
                if is_docstring and found and found[-1].last == at - 1:
                    found[-1].notes, notes = [*notes, *found[-1].notes], []
                at = end
            elif not line.strip() or syntax.DECORATOR.match(line):
                if not (line.strip() or self._lines[at - 1].rstrip().endswith("*/")):
                    found += self._loose(notes)
                    notes = []
                at += 1
            else:
                found.append(statement := self._statement(at))
                statement.notes, notes, at = notes, [], statement.last + 1
        return found + self._loose(notes)

    def _loose(self, notes: list[Chunk]) -> list[_Statement]:
        """A comment that belongs to no statement."""
        if not notes:
            return []
        indent = syntax.indent_of(self._lines[notes[0].line_start - 1])
        scope = tuple(name for depth, name in self._scope if depth < indent)
        return [_Statement(Kind.COMMENT, -2, -2, "", scope, notes=notes)]

    def _comment(self, first: int) -> tuple[list[Chunk], int]:
        said: list[str] = []
        while (at := first + len(said)) < len(self._lines) and (words := self._said[at]) is not None:
            is_dead = self._lines[at].lstrip()[:1] in "#/;" and _COMMENTED_OUT.match(words[: syntax.HEAD_CHARS])
            said.append("" if is_dead else words)
        lines = [said[0].lstrip(), *textwrap.dedent("\n".join(said[1:])).split("\n")[: len(said) - 1]]
        return list(cut_prose(lines, first)), first + len(said)

    def _statement(self, at: int) -> _Statement:
        line = self._lines[at]
        indent = syntax.indent_of(line)
        if self._is_config and (table := syntax.table_of(line)):
            self._scope = [(-1, table)]
            return _Statement(Kind.CODE, at, at, "", (table,))
        while self._scope and self._scope[-1][0] >= indent and any(map(str.isalnum, line)) and line.lstrip()[0] != ")":
            self._scope.pop()
        scope = tuple(name for _, name in self._scope[-_DEEPEST_SCOPE:])
        if name := not self._is_config and syntax.defined_by(line):
            self._scope.append((indent, name))
            last = self._end(at, "()")
            # This "default" has nothing to do with the defaults that people ask about.
            signature = self._joined(at, last).rstrip(" {:").removeprefix("export default ")
            return _Statement(Kind.DEFINITION, at, last, signature, scope, name)
        binding = syntax.bound_by(line)
        is_list = binding is not None and binding.value.endswith(("[", "("))
        last = self._end(at, "()[]") if is_list else at
        text = self._joined(at, last).rstrip(",;")
        if binding and binding.opens_block and last == at:
            self._scope.append((indent, binding.name))
        elif binding and (binding.is_literal or binding.name.isupper() or self._is_config or last > at):
            return _Statement(Kind.SETTING, at, last, text, scope, binding.name)
        elif self._is_config and any(map(str.isdigit, text)):
            required = _REQUIREMENT.search(text[: syntax.HEAD_CHARS])
            return _Statement(Kind.SETTING, at, last, text, scope, required[1] if required else "")
        is_noise = _IMPORT.match(text[: syntax.HEAD_CHARS]) or not any(map(str.isalnum, text))
        return _Statement(Kind.CODE, at, last, "" if is_noise else text, scope, binding.name if binding else "")

    def _end(self, first: int, brackets: str) -> int:
        """The line on which a statement's brackets close, if that is near and the whole would fit a card."""
        depth = size = 0
        for at in range(first, min(first + _STATEMENT_LINES, len(self._lines))):
            if (size := size + len(self._lines[at].strip())) > CHUNK_CHARS or self._said[at] is not None:
                break
            code = _STRING.sub("", self._lines[at])
            depth += sum(map(code.count, brackets[::2])) - sum(map(code.count, brackets[1::2]))
            if depth <= 0:
                return at
        return first

    def _joined(self, first: int, last: int) -> str:
        return " ".join(" ".join(self._lines[first : last + 1]).split())


def _packed(statements: Iterator[_Statement]) -> Iterator[Chunk]:
    chunk = None
    for each in statements:
        for piece in filter(None, pieces(each.text)):
            if chunk and chunk.scope == each.scope and len(chunk.text) + len(piece) < CHUNK_CHARS:
                chunk = replace(chunk, line_end=each.last + 1, text=f"{chunk.text}\n{piece}")
                continue
            if chunk:
                yield chunk
            chunk = Chunk(Kind.CODE, each.first + 1, each.last + 1, piece, each.scope)
    if chunk:
        yield chunk


def _described(statement: _Statement) -> Iterator[Chunk]:
    """The statement with the start of its comment, then the rest of the comment under the statement's name."""
    notes, (code, *overflow) = statement.notes, pieces(statement.text)
    kind = Kind.COMMENT if statement.kind is Kind.CODE else statement.kind
    own = Chunk(kind, statement.first + 1, statement.last + 1, code, statement.scope, statement.name)
    if kind is Kind.DEFINITION and notes and len(code) > _SIGNATURE_CHARS and "(" in code:
        yield own
        code = f"{code[: code.find('(', code.find(statement.name))]}(...)"
    if code and notes and notes[0].kind is Kind.TEXT:
        note = notes[0]
        if len(code) + len(note.text) <= CHUNK_CHARS:
            notes = notes[1:]
        text = (
            note.text if '"""' in code else f"{note.text}\n{code}" if kind is Kind.COMMENT else f"{code}\n{note.text}"
        )
        first, last = min(own.line_start, note.line_start), max(own.line_end, note.line_end)
        own = replace(own, text=next(pieces(text)), line_start=first, line_end=last)
    if code:
        yield own
    yield from (replace(own, kind=Kind.CODE, text=piece, defines="") for piece in overflow)
    under = (*statement.scope, statement.name) if statement.name else statement.scope
    for note in notes:
        kind = Kind.EXAMPLE if note.kind is Kind.EXAMPLE else Kind.COMMENT
        yield replace(note, kind=kind, scope=(*under, *note.scope))
