"""Prose -> chunks of whole sentences, each with the headings and list items that say what it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from bridge.evidence.cutting.chunks import CHUNK_CHARS, Chunk, Kind
from bridge.evidence.cutting.markup import unmarked
from bridge.evidence.cutting.outline import Block, blocks

SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?][\"')]*(?=\s+[^a-z\s]|\s+[a-z]\w*[A-Z_])")
_STATES_DEFAULT = re.compile(r"\W*(?:(?:the|its) )?default(?:s|value)?\b.{0,70}$", re.IGNORECASE)
_SUPERSEDED = re.compile(
    r"(?:status\W+(?:superseded|deprecated|rejected|obsolete|withdrawn|replaced)|superseded (?:by|on))\b", re.IGNORECASE
)
# Text this short seldom stands alone, so what follows comes with it.
_TERSE_CHARS = 50
# Items this short are entries of one list. Longer ones each state a fact.
_LIST_ENTRY_CHARS = 32
_TITLE_CHARS = 70
_LABEL_WORDS = 6


@dataclass(frozen=True)
class _Sentence:
    text: str
    first: int
    last: int


@dataclass(eq=False)
class _Node:
    """A block, with the earlier blocks that it hangs under: an outer item, a term, a question or an introduction."""

    block: Block
    sentences: list[_Sentence]
    parents: list["_Node"] = field(default_factory=list)

    @property
    def introduces(self) -> bool:
        return self.sentences[-1].text.endswith(":")

    @property
    def is_label(self) -> bool:
        """Whether it serves as a heading without being marked as one."""
        text = self.sentences[0].text
        is_alone = self.block.kind is Kind.TEXT and len(self.sentences) == 1 and not self.block.is_item
        return is_alone and (text.endswith("?") or (text.count(" ") < _LABEL_WORDS and text[-1] not in ".:!"))

    @property
    def title(self) -> _Sentence:
        return self.sentences[-1 if self.introduces and not self.block.is_item else 0]

    def holds(self, other: "_Node") -> bool:
        if self.block.kind is not Kind.TEXT:
            return False
        if other.block.indent != self.block.indent:
            return other.block.indent > self.block.indent
        if self.is_label:
            return not other.is_label
        if self.block.is_item:
            return self.introduces and other.block.kind is Kind.EXAMPLE
        return self.introduces and (other.block.is_item or other.block.kind is not Kind.TEXT)


_Run = list[tuple[_Node, _Sentence]]


def cut_prose(lines: list[str], first: int = 0) -> Iterator[Chunk]:
    for headings, section in groupby(blocks(lines, first), key=lambda block: block.headings):
        nodes = _nested([_Node(block, found) for block in section if (found := list(_sentences(block)))])
        for run in _runs(nodes):
            yield _chunk(headings, run)


def without_superseded(chunks: list[Chunk]) -> list[Chunk]:
    """Of a note or section that says that it was superseded, only the line that says so is kept."""
    notices: dict[tuple[str, ...], Chunk] = {}
    for chunk in chunks:
        is_section = bool(chunk.scope) and chunk.scope[-1].lower() == "status"
        for line in chunk.text.split("\n"):
            if chunk.kind is Kind.TEXT and _SUPERSEDED.match(f"status {line}" if is_section else line):
                notices[chunk.scope[:-1] if is_section else chunk.scope] = replace(chunk, text=line)
    if not notices:
        return chunks
    kept = (each for each in chunks if not any(each.scope[:depth] in notices for depth in range(len(each.scope) + 1)))
    return [*notices.values(), *kept]


def _sentences(block: Block) -> Iterator[_Sentence]:
    text = "\n".join(block.lines)
    match block.kind:
        case Kind.EXAMPLE:
            ends = [each.start() for each in re.finditer("\n", text)]
        case Kind.ROW:
            text = unmarked(text)
            ends = [each.start() for each in re.finditer(r" \| ", text)] if len(text) > CHUNK_CHARS else []
        case _:
            text = unmarked(text)
            ends = [each.end() for each in SENTENCE_END.finditer(text)]
    line = block.first
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        for piece in pieces(text[start:end]):
            lead = len(piece) - len(piece.lstrip())
            if any(map(str.isalnum, piece)):
                said = " ".join(piece.split()).removeprefix("| ")
                yield _Sentence(said, line + piece.count("\n", 0, lead), line + piece.rstrip().count("\n"))
            line += piece.count("\n")


def pieces(text: str) -> Iterator[str]:
    """Split text that no card could hold: after a sentence or clause if there is one, or else after a word."""
    start = 0
    while len(text) - start > CHUNK_CHARS + _TERSE_CHARS // 2:
        places = (text.rfind(mark, start + CHUNK_CHARS // 2, start + CHUNK_CHARS) for mark in (". ", "; ", ", ", " "))
        end = next((place + 1 for place in places if place >= 0), start + CHUNK_CHARS)
        yield text[start:end]
        start = end
    yield text[start:]


def _nested(nodes: list[_Node]) -> list[_Node]:
    above: list[_Node] = []
    for node in nodes:
        while above and not above[-1].holds(node):
            above.pop()
        node.parents = above[-3:]
        above.append(node)
    return nodes


def _runs(nodes: list[_Node]) -> Iterator[_Run]:
    run: _Run = []
    openings: dict[_Node | None, tuple[_Node, _Sentence]] = {}
    for node in nodes:
        owner = node if node.block.is_item and len(node.sentences) > 1 else node.parents[-1] if node.parents else None
        for sentence in node.sentences:
            if run and not _joins(run, node, sentence):
                yield run
                run = []
            # A default often stands at the end of a long description, far from what it is the default of.
            if not _STATES_DEFAULT.match(sentence.text):
                if sentence.text.count(" ") >= _LABEL_WORDS:
                    openings.setdefault(owner, (node, sentence))
            elif (opening := openings.get(owner)) and opening not in run:
                yield [(node, sentence), opening]
                if not run or len(sentence.text) < _TERSE_CHARS:
                    continue
            run.append((node, sentence))
    if run:
        yield run


def _joins(run: _Run, node: _Node, sentence: _Sentence) -> bool:
    size, (last, _) = sum(len(each.text) + 1 for _, each in run), run[-1]
    if size + len(sentence.text) > CHUNK_CHARS:
        return False
    if sentence.text.endswith(":") and size > _TERSE_CHARS:
        # It belongs with what it introduces.
        return False
    if node is last:
        return True
    if Kind.ROW in (node.block.kind, last.block.kind) or node.is_label:
        return False
    if any(each in node.parents and (each is last or each.introduces) for each, _ in run):
        return True
    if node.parents != last.parents or node.block.kind is not last.block.kind:
        return False
    if node.block.is_item and last.block.is_item:
        return max(len(sentence.text), len(last.sentences[0].text)) < _LIST_ENTRY_CHARS
    return size < 2 * _TERSE_CHARS or len(sentence.text) < _TERSE_CHARS


def _chunk(headings: tuple[str, ...], run: _Run) -> Chunk:
    head, opening = run[0]
    is_continued = opening != head.sentences[0] and (head.block.is_item or head.block.kind is Kind.ROW)
    titles = [each.title for each in (*head.parents, *[head] * is_continued)]
    said = [each for _, each in run]
    example_chars = sum(len(each.text) for node, each in run if node.block.kind is Kind.EXAMPLE)
    separators = {Kind.EXAMPLE: "\n", Kind.ROW: " | "}
    paragraphs = (
        separators.get(node.block.kind, " ").join(each.text for _, each in own)
        for node, own in groupby(run, key=lambda each: each[0])
    )
    return Chunk(
        kind=Kind.EXAMPLE if 2 * example_chars > sum(len(each.text) for each in said) else head.block.kind,
        line_start=min(each.first for each in said) + 1,
        line_end=max(each.last for each in said) + 1,
        text="\n".join(paragraphs),
        scope=(*headings, *(_shortened(each.text) for each in titles if each not in said)),
    )


def _shortened(title: str) -> str:
    return title.rstrip(":") if len(title) <= _TITLE_CHARS else f"{title[:_TITLE_CHARS].rpartition(' ')[0]}..."
