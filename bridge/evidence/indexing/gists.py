"""The short text that stands for a chunk when it is embedded."""

import re
from pathlib import PurePath

from bridge.evidence.indexing import syntax
from bridge.evidence.indexing.chunks import Chunk
from bridge.evidence.indexing.sources import Form, form_of
from bridge.evidence.terms import STOP_WORDS, word_set, words

_CODE_NOISE = STOP_WORDS | word_set("self cls def var let const func fn pub return none null nil true false str int")
_DOC_MARKUP = re.compile(r"[@:]\w+:?|\{[^{}]*\}|[`*\"#/]+")


def gist(cite: str, chunk: Chunk) -> str:
    """Where the chunk is, what its comments say, then the words of its code."""
    place = " ".join(dict.fromkeys(words(" ".join((PurePath(cite).stem, *chunk.scope[-2:])))))
    if form_of(cite) is Form.PROSE:
        return f"{place}: {chunk.text[:600]}"
    lines = chunk.text.split("\n")
    marked = list(zip(lines, syntax.prose_lines(lines, chunk.in_docstring), strict=True))
    said = _DOC_MARKUP.sub(" ", " ".join(line for line, is_prose in marked if is_prose)[:600]).split()[:45]
    code = words(" ".join(line for line, is_prose in marked if not is_prose)[:1500])
    return " ".join((f"{place}:", *said, *(word for word in dict.fromkeys(code) if word not in _CODE_NOISE)))
