"""Reads markdown out as lines of plain sentences."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# HTML stays text, as in `List<T>`. Indented text is usually a terminal's margin, not code. A backslash is usually
# part of a path or a pattern. Blocks nested deeper than the limit would be dropped, so it is generous.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 30})
    .enable(["table", "strikethrough"])
    .disable(["code", "escape", "reference", "emphasis"])
)

# CommonMark would take `__init__` and `*.py or *.md` for emphasis. Here it must hug words and stand apart.
_EMPHASIS = re.compile(
    r"""(?<![\w*/\\.])(\*{1,3})(?=[^\s*.,/)])((?:[^*\n]|(?<= )\*(?!\*)|\*(?=[ .,])){1,400}?)
        (?<=[^\s/(])\1(?![\w*/]|\.\w)
    |(?<![\w/.])(_{1,2})(?=[^\s_])(?![a-z]+__)([^_\n]{1,400})(?<=\S)\3(?![\w(]|\.\w)""",
    re.X,
)
# Stand-ins that keep code spans out of the emphasis pattern's sight. Noncharacters never occur in text.
_HIDE_MARKS = str.maketrans("*_", "\ufdd0\ufdd1")
_SHOW_MARKS = str.maketrans("\ufdd0\ufdd1", "*_")

_TERMINAL_BULLET = re.compile(r"^( *)[•◦‣] ", re.M)
_CHECKBOX = re.compile(r"\[([ xX])\] ")

# Parsing costs up to 70 microseconds a mark. A reply of ten pages has about a thousand.
_MOST_MARKS = 5_000


def to_lines(markdown: str) -> list[str]:
    """One line for each paragraph, heading, list item, table row and line of code. Huge markup is left unparsed."""
    if sum(map(markdown.count, "[*~|\n")) > _MOST_MARKS:
        return [line for line in markdown.split("\n") if line.strip()]
    tree = SyntaxTreeNode(_PARSER.parse(_TERMINAL_BULLET.sub(r"\1- ", markdown)))
    return [line for line in _lines(tree) if line.strip()]


def _lines(node: SyntaxTreeNode) -> Iterator[str]:
    match node.type:
        case "paragraph":
            yield _words(node)
        case "heading":
            yield _ended(_words(node), ":")
        case "fence":
            yield from node.content.splitlines()
        case "table":
            yield from _table_rows(node)
        case "list_item":
            yield from _list_item(node)
        case _:
            for child in node.children:
                yield from _lines(child)


def _list_item(item: SyntaxTreeNode) -> Iterator[str]:
    lines = [line for child in item.children for line in _lines(child)] or [""]
    first = lines[0]
    if checkbox := _CHECKBOX.match(first):
        first = ("To do: " if checkbox[1] == " " else "Done: ") + first[checkbox.end() :]
    if item.children and item.children[0].type == "paragraph":
        first = _ended(first, ".")
    # Numbers stay: a reply may go on to ask "1 or 2?".
    yield f"{item.info}. {first}" if item.info else first
    yield from lines[1:]


def _table_rows(table: SyntaxTreeNode) -> Iterator[str]:
    """Each row as "first cell: heading value, heading value."."""
    headings, *rows = ([_words(cell) for cell in row.children] for part in table.children for row in part.children)
    if not rows:
        yield ", ".join(headings)
    for subject, *cells in rows:
        labels = headings[1:] if len(cells) > 1 else [""] * len(cells)
        facts = ", ".join(f"{label} {cell}".strip() for label, cell in zip(labels, cells, strict=True) if cell)
        yield _ended(": ".join(filter(None, (subject, facts))), ".")


def _words(block: SyntaxTreeNode) -> str:
    words = "".join(map(_inline, block.children))
    for _ in range(2):  # Italics inside bold.
        words = _EMPHASIS.sub(lambda match: match[2] or match[4], words)
    return words.translate(_SHOW_MARKS).strip()


def _inline(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return node.content
        case "code_inline":
            return node.content.translate(_HIDE_MARKS)
        case "softbreak" | "hardbreak":
            return " "
        case "link" if str(node.attrs["href"]).isidentifier():  # A call, as in handlers[name](event).
            return f"[{''.join(map(_inline, node.children))}]({node.attrs['href']})"
        case "s":
            return f"(struck out: {''.join(map(_inline, node.children))})"
        case _:
            return "".join(map(_inline, node.children))


def _ended(words: str, mark: str) -> str:
    return words + mark if words and words[-1] not in ".!?:;," else words
