"""Lines of prose -> paragraphs, list items, table rows and examples, each under its headings."""

import re
from dataclasses import dataclass

from bridge.evidence.cutting.chunks import Kind
from bridge.evidence.cutting.markup import unmarked
from bridge.evidence.cutting.syntax import indent_of

_HEADING = re.compile(r"(#{1,6}|={2,6})\s+(\S.*)")
_UNDERLINE = re.compile(r"([=~^*+\"'`#-])\1{2,}$")
_FENCE = re.compile(r"(?:```|~~~)[^`]*$|</?pre\b")
_RULE = re.compile(r"[\s|:+=*_~^#-]+$")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|:(?= ))\s+")
_FIELD = re.compile(r"@\w|:\w[\w *]*:(?:\s|$)|[*_`]{0,2}[A-Za-z][\w ()/`\[\],.-]{0,40}[*_`]{0,2}:[*_]{0,2}\s")
_DIRECTIVE = re.compile(r"\.\. ([\w:-]+)::\s*(.*)")
_LINK_TARGET = re.compile(r"\[[^\]]+\]:\s")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# A line that wraps is longer than this, so a shorter one ends where its writer meant it to.
_WRAPPED_CHARS = 48
_HEADING_CHARS = 120


@dataclass
class Block:
    kind: Kind
    headings: tuple[str, ...]
    indent: int
    first: int
    """The index of its first line."""
    lines: list[str]
    is_item: bool = False


def blocks(lines: list[str], first: int = 0) -> list[Block]:
    outline = _Outline()
    for at, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), first):
        outline.read(at, line, following.strip())
    return outline.blocks


class _Outline:
    """Reads one line at a time."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._open: Block | None = None
        self._headings: list[tuple[int, str]] = []
        self._underlines: list[str] = []
        self._columns: list[str] = []
        self._is_fenced = self._is_underline = False
        # reStructuredText marks examples and comments by indenting them under a line.
        self._indented: tuple[int, Kind | None] | None = None

    def read(self, at: int, line: str, following: str) -> None:
        said, indent = line.strip(), indent_of(line)
        if self._indented and said and indent <= self._indented[0]:
            self._indented = None
        if self._is_underline or not said:
            self._open, self._is_underline, self._columns = None, False, []
        elif _FENCE.match(said) and not (len(said) > 5 and _RULE.match(said)):
            self._open, self._is_fenced = None, not self._is_fenced
        elif self._is_fenced or self._indented or said.startswith(">>> "):
            if not self._indented or self._indented[1]:
                self._add(Kind.EXAMPLE, at, indent, said)
        elif not self._read_heading(said, following):
            self._read_text(at, indent, said.lstrip("> "), following)

    def _read_heading(self, said: str, following: str) -> bool:
        if found := _HEADING.match(said):
            level, title = len(found[1]), found[2].rstrip("# ")
        elif not self._open and _UNDERLINE.match(following) and not (_RULE.match(said) or _BULLET.match(said)):
            if following == "---" and _FIELD.match(said):
                return False
            if following[0] not in self._underlines:
                self._underlines.append(following[0])
            level, title, self._is_underline = self._underlines.index(following[0]) + 1, said, True
        else:
            return False
        title = " ".join(unmarked(title[: 4 * _HEADING_CHARS]).split())[:_HEADING_CHARS]
        self._headings = [*(each for each in self._headings if each[0] < level), (level, title)]
        self._open = None
        return True

    def _read_text(self, at: int, indent: int, said: str, following: str) -> None:
        if not said or _RULE.match(said) or _LINK_TARGET.match(said):
            self._open = None
        elif said.startswith(".. "):
            self._open, directive = None, _DIRECTIVE.match(said)
            if directive is None or "code" in directive[1]:
                self._indented = indent, directive and Kind.EXAMPLE
            elif directive[2]:
                self._add(Kind.TEXT, at, indent, f"{directive[1]}: {directive[2]}")
                self._open = None
        elif "|" in said and "|" in following and _RULE.match(following) and not self._columns:
            self._open, self._columns = None, _cells(said)
        elif said[0] == "|" or (self._columns and "|" in said):
            named = zip([*self._columns, *[""] * said.count("|")], _cells(said), strict=False)
            self._open = None
            self._add(
                Kind.ROW, at, indent, " | ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
            )
        else:
            bullet = _BULLET.match(said)
            is_item = bool(bullet) or self._starts_field(said, indent)
            if is_item or self._breaks_before(said, indent):
                self._open = None
            self._add(Kind.TEXT, at, indent, said[bullet.end() if bullet else 0 :].removesuffix("::"), is_item)
            if said.endswith("::"):
                self.blocks[-1].lines[-1] += ":"
                self._indented = indent, Kind.EXAMPLE

    def _starts_field(self, said: str, indent: int) -> bool:
        """Whether the line is "name: value", and not the rest of a sentence that happens to hold a colon."""
        above = self._open
        is_fresh = not above or above.lines[-1].endswith((".", ":")) or (above.is_item and indent <= above.indent)
        return (is_fresh or said[0] in "@:") and _FIELD.match(said) is not None

    def _breaks_before(self, said: str, indent: int) -> bool:
        above = self._open
        if above is None or above.kind is not Kind.TEXT:
            return True
        is_defined_below = indent > above.indent and not above.is_item and len(above.lines) == 1
        is_fresh = said[0].isupper() or (above.is_item and indent <= above.indent)
        return is_defined_below or (is_fresh and len(above.lines[-1]) < _WRAPPED_CHARS)

    def _add(self, kind: Kind, at: int, indent: int, said: str, is_item: bool = False) -> None:
        if self._open is None or self._open.kind is not kind:
            self._open = Block(kind, tuple(title for _, title in self._headings), indent, at, [], is_item)
            self.blocks.append(self._open)
        self._open.lines.append(said)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BORDER.split(row.strip("|"))]
