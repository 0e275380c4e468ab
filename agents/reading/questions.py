"""Finding the question that a reply ends in."""

import re

_CODE_BLOCK = re.compile(r"^ *```.*?(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?。？])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)[*_]* +|\n")
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\w{1,2}[.)])\s")
_ASKS = re.compile(r"\w.*(?<![\s(])[?？][*_)]*$")
_AFTERTHOUGHT = re.compile(
    r"(?i)\W*(?:if|let me know|otherwise|either|just|once|say|tell me|i(?:'d|'ll| can| would| \w+ to))\b"
)


def closing_question(reply: str) -> str:
    """The last question, if only its options or an afterthought ("If so, I'll...") follow it."""
    lines = _CODE_BLOCK.sub("code.", reply[-4000:]).strip().split("\n")
    while lines and (not lines[-1].strip() or (_LIST_ITEM.match(lines[-1]) and not _ASKS.search(lines[-1][-300:]))):
        lines.pop()
    paragraph = "\n".join(lines).rpartition("\n\n")[2]
    asked: list[str] = []
    for sentence in reversed([each.strip() for each in _SENTENCE_END.split(paragraph) if each.strip()]):
        if _ASKS.search(sentence[-300:]):
            asked.insert(0, sentence)
        elif asked or not _AFTERTHOUGHT.match(sentence):
            break
    return " ".join(asked)
