"""Choosing the few lines of a chunk that answer, and wording them for a glance."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from bridge.evidence.indexing import syntax
from bridge.evidence.indexing.chunks import Chunk
from bridge.evidence.indexing.sources import Form
from bridge.evidence.indexing.syntax import Kind
from bridge.evidence.retrieval.query import Query
from bridge.evidence.terms import symbol_key, terms

# With a citation under it, this is about five lines of the lens.
_LEAD_CHARS = 220
_SIGNATURE_CHARS = 80
# A sentence shorter than this seldom stands alone, so the next one comes with it.
_TERSE_CHARS = 70

_SENTENCE = re.compile(r"\S.*?(?:(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?][\"')*]*(?=\s+[^a-z\s]|\s*$)|$)")
_MARKUP = re.compile(
    r"(?::\w+){1,2}:(?=`)|(?<=\w) <[\w./:]+>(?=`)|`+~?|(?<=\w:):$"  # Sphinx roles and code spans
    r"|(?<![\w*])\*{1,2}(?=\w[^*]{0,200}[\w.:]\*(?:\W|$))|(?<=[\w.:])\*{1,2}(?=[\s,.]|$)"  # emphasis
    r"|!?\[(?=[^\]]{1,200}\]\()|\]\([^()]*\)"  # links
)
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
_COMMENT_MARKS = re.compile(r"^r?(?:\"\"\"|''')\\?|(?:\"\"\"|'''|\*/)$")
_DOC_TAG = re.compile(r"[@:]\w|\.\. |>>>|\w+:$|(?:eslint|type:|noqa|pylint|copyright|spdx)", re.IGNORECASE)
_LITERAL = re.compile(r"""[-\[({\s]*(?:[\d"'`]|(?:true|false)\b)|[\w.]+\([^()]*[\d"']""", re.IGNORECASE)
_CODE_LINE = re.compile(r"(?:^|\s)// |(?:\{|\);)$")
_TABLE_RULE = re.compile(r"[\s|:+=-]+$")


@dataclass(frozen=True)
class Excerpt:
    first: int
    last: int
    """Offsets of lines within the chunk."""
    text: str
    merit: float = 0
    """How well this kind of line reads as an answer, before looking at its words."""
    context: str = ""
    """The name or heading to show above it."""
    is_sentence: bool = False
    is_declared: bool = False
    """It is a constant, a setting or a stated default, and not an assignment inside a function."""

    @property
    def lead(self) -> str:
        return f"{self.context}:\n{self.text}" if self.context else self.text


def excerpts(query: Query, chunk: Chunk, form: Form) -> Iterator[Excerpt]:
    lines = chunk.text.split("\n")
    return _prose(query, chunk, lines) if form is Form.PROSE else _code(query, chunk, lines, form)


def best_excerpt(query: Query, chunk: Chunk, form: Form) -> tuple[float, Excerpt]:

    def worth(excerpt: Excerpt) -> float:
        coverage = query.coverage(set(terms(excerpt.text.partition("\n")[0]).split()))
        in_context = query.coverage(set(terms(excerpt.lead).split()))
        return (coverage + in_context) / 2 + excerpt.merit

    first_line = Excerpt(0, 0, chunk.text.partition("\n")[0].strip(), merit=-1)
    best = max(excerpts(query, chunk, form), key=worth, default=first_line)
    return worth(best), best


def _prose(query: Query, chunk: Chunk, lines: list[str]) -> Iterator[Excerpt]:
    heading = _MARKUP.sub("", chunk.scope[-1]) if chunk.scope else ""
    following = [*lines[1:], ""]
    columns = next(
        (line.strip("| ") for line, after in zip(lines, following, strict=True) if _is_header(line, after)), ""
    )
    is_markup = [
        bool(syntax.heading(line, after) or _TABLE_RULE.match(line) or syntax.FENCE.match(line))
        or _is_header(line, after)
        or line.startswith(".. ")
        for line, after in zip(lines, following, strict=True)
    ]
    said = {at: "" if is_markup[at] else line.strip().removeprefix("> ") for at, line in enumerate(lines)}
    for order, sentence in enumerate(_sentences(said)):
        # Show the heading only if it covers a part of the question that the sentence does not.
        own = set(terms(sentence.text).split())
        adds = query.coverage(own | set(terms(heading).split())) > query.coverage(own)
        context = columns if columns and "|" in sentence.text else heading if adds else ""
        yield Excerpt(sentence.first, sentence.last, sentence.text, 0.1 / (order + 1), context, is_sentence=True)


def _is_header(line: str, following: str) -> bool:
    return "|" in line and "|" in following and _TABLE_RULE.match(following) is not None


def _code(query: Query, chunk: Chunk, lines: list[str], form: Form) -> Iterator[Excerpt]:
    is_prose = syntax.prose_lines(lines, chunk.in_docstring)
    said = {at: _comment_text(line) for at, line in enumerate(lines) if is_prose[at]}
    fences = [at for at, text in said.items() if syntax.FENCE.match(text)]
    examples = {
        at
        for first, last in zip(fences[::2], [*fences[1::2], len(lines)], strict=False)
        for at in range(first, last + 1)
    }
    sentences = list(_sentences({at: text for at, text in said.items() if at not in examples}))
    context = chunk.scope[-1] if chunk.scope else ""
    for sentence in sentences:
        merit = -0.3 if _DOC_TAG.match(sentence.text) or sentence.text.count(" ") < 3 else 0.05
        yield Excerpt(sentence.first, sentence.last, sentence.text, merit, context, is_sentence=True)
    for at, line in enumerate(lines):
        code = " ".join(line.split()).rstrip(",;")
        if is_prose[at] or not any(map(str.isalnum, code)):
            continue
        defined = syntax.definition(line) if form is Form.CODE else None
        is_named = defined is not None and query.symbols.get(symbol_key(defined.name)) == 1
        setting = syntax.SETTING.match(line[:200])
        if defined and defined.kind is not Kind.VALUE:
            yield _definition(
                query, lines, at, is_prose, sentences, merit=0.3 + is_named * (1.2 if defined.kind is Kind.TYPE else 1)
            )
        elif setting and (defined or form is Form.CONFIG or _LITERAL.match(setting["value"])):
            is_value = form is Form.CONFIG or _LITERAL.match(setting["value"]) is not None
            is_default = line[: setting.start("value")].strip("\t\"' :=").lower() in syntax.GENERIC_KEYS
            is_declared = bool(defined) or form is Form.CONFIG or is_default
            if is_default and query.wants_value:
                # "What is the backlog?" is answered better by `Backlog`'s default than by its signature.
                is_named = query.symbols.get(symbol_key(context), 0) >= 0.5
            merit = is_named * (1 + is_default) + _setting_merit(query, is_literal=is_value, is_declared=is_declared)
            last = _statement_end(lines, at)
            text = _joined(lines[at : last + 1]).rstrip(",;")
            value = Excerpt(at, last, text, merit, context, is_declared=is_declared)
            yield _with(value, _comment_above(lines, at, sentences))
        elif not code.startswith(("import ", "from ", "use ", "#include")):
            yield Excerpt(at, at, code, -0.35, context)


def _setting_merit(query: Query, *, is_literal: bool, is_declared: bool) -> float:
    """A declared constant beats a function when a value is wanted. An assignment inside a function rarely does."""
    if is_literal and query.wants_value:
        return 0.5 if is_declared else 0.1
    return 0.1 if is_declared else -0.2


def _definition(
    query: Query, lines: list[str], at: int, is_prose: list[bool], sentences: list[Excerpt], merit: float
) -> Excerpt:
    """A signature with its doc line, or else with the line of its body that says most."""
    last = _statement_end(lines, at, brackets="()")
    signature = _joined(lines[at : last + 1]).rstrip(" {:<")
    if len(signature) > _SIGNATURE_CHARS and "(" in signature:
        name_end = signature.find("(", signature.find(")") if signature.startswith("func (") else 0)
        signature = f"{signature[:name_end]}(...)"
    below = next((each for each in sentences if last < each.first <= last + 2 and is_prose[last + 1]), None)
    doc = _comment_above(lines, at, sentences) or below
    if doc and not _DOC_TAG.match(doc.text):
        return _with(Excerpt(at, last, signature, merit), doc)
    body = [
        Excerpt(line, end, _joined(lines[line : end + 1]).rstrip(" {;"))
        for line in range(last + 1, len(lines))
        if not is_prose[line] and any(map(str.isalpha, lines[line])) and (end := _statement_end(lines, line, "()"))
    ]
    telling = max(
        body,
        key=lambda each: query.coverage(set(terms(each.text).split())) + 0.1 * each.text.startswith("return "),
        default=None,
    )
    return _with(Excerpt(at, last, signature, merit - (0.3 if telling else 0.6)), telling)


def _with(excerpt: Excerpt, note: Excerpt | None) -> Excerpt:
    if note is None:
        return excerpt
    first, last = min(excerpt.first, note.first), max(excerpt.last, note.last)
    return replace(excerpt, first=first, last=last, text=f"{excerpt.text}\n{note.text}")


def _comment_above(lines: list[str], at: int, sentences: list[Excerpt]) -> Excerpt | None:
    top = syntax.preamble_start(lines, at)
    return next((each for each in sentences if top <= each.first < at and not _DOC_TAG.match(each.text)), None)


def _statement_end(lines: list[str], at: int, brackets: str = "()[]{}") -> int:
    depth = 0
    for end in range(at, len(lines)):
        code = _STRING.sub("", lines[end])
        depth += sum(map(code.count, brackets[::2])) - sum(map(code.count, brackets[1::2]))
        if depth <= 0 or (lines[end].rstrip().endswith("{") and brackets == "()"):
            return end
    return len(lines) - 1


def _joined(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split())


def _comment_text(line: str) -> str:
    mark = syntax.COMMENT.match(line)
    return _COMMENT_MARKS.sub("", line[mark.end() if mark else 0 :].strip()).strip()


def _sentences(said: dict[int, str]) -> Iterator[Excerpt]:
    """The sentences of these lines. A short one is extended with the next."""
    for paragraph in _paragraphs(said):
        text = " ".join(paragraph.values())
        line_of = [at for at, line in paragraph.items() for _ in range(len(line) + 1)]
        spans = [sentence.span() for sentence in _SENTENCE.finditer(text)]
        for (start, end), (_, next_end) in zip(spans, [*spans[1:], *spans[-1:]], strict=True):
            if end - start < _TERSE_CHARS and next_end - start <= _LEAD_CHARS:
                end = next_end
            if shown := _joined([_MARKUP.sub("", text[start:end])]).strip("| "):
                yield Excerpt(line_of[start], line_of[end - 1], shown)


def _paragraphs(said: dict[int, str]) -> Iterator[dict[int, str]]:
    """Runs of lines that read on from one another. A list item, table row or doc tag starts a new one."""
    starts: dict[int, int] = {}
    for at, line in said.items():
        if line:
            stands_alone = syntax.LIST_ITEM.match(line) or line[0] in "|@" or re.match(r":\w[\w ]*:\s", line)
            above = said.get(at - 1, "")
            # A PDF's headings have no markup, so a line under half as long as the next is taken for one.
            is_under_title = line[0].isupper() and above[-1:].isalnum() and 2 * len(above) < len(line)
            is_code = _CODE_LINE.search(line) or _CODE_LINE.search(above)
            starts[at] = at if stands_alone or is_under_title or is_code else starts.get(at - 1, at)
    for _, run in groupby(starts, key=starts.__getitem__):
        yield {at: said[at][item.end() :] if (item := syntax.LIST_ITEM.match(said[at])) else said[at] for at in run}
