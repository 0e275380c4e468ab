"""Finding the question that an agent's reply, or a job's output, ends in."""

import re

CODE_BLOCK = re.compile(r"^ *```.*?(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)
SENTENCE_END = re.compile(r"(?<=[.!?。？])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!^\d\.)[*_]{0,3} +", re.MULTILINE)

_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\w{1,2}[.)])\s")
_QUESTION_END = re.compile(r"[^\s(?][?？]+[*_)]{0,3}$")
_AFTERTHOUGHT = re.compile(
    r"(?i)\W*(?:if|let me know|otherwise|either|just|once|say|tell me|it would|that would|my \w+ (?:is|would)"
    r"|i(?:'d|'ll| can| could| would| \w+ to))\b"
)
_YES_NO = re.compile(
    r"""[\[(] \[?(y(?:es)?)\]? / \[?(no?)\]? (?:/[^\s)\]]{1,16}\]?)* [\])]   # [y/N], (yes/no), ([y]/n)
    \ ?[?:]?\ ? (?:\[\w{1,3}\]:?\ ?)? (\w{0,3})$""",
    re.IGNORECASE | re.VERBOSE,
)
_WANTS_TEXT = re.compile(
    r"(?i)(?:password|passphrase)[^:]{0,80}:$|press (?:enter|return|any key)|^\(Pdb\)|^ipdb>|\w\?$|^enter .{1,80}:$"
)
# No closing question starts further back than this.
_TAIL_CHARS = 3000


def closing_question(reply: str) -> str:
    """The last question, if only its options or an afterthought ("If so, I'll...") follow it."""
    lines = CODE_BLOCK.sub("code.", reply)[-_TAIL_CHARS:].strip().split("\n")
    while lines and (not lines[-1].strip() or (_LIST_ITEM.match(lines[-1]) and not _QUESTION_END.search(lines[-1]))):
        lines.pop()
    last_paragraphs = "\n".join(lines).split("\n\n")[-2:]
    sentences = SENTENCE_END.sub("\n", "\n\n".join(last_paragraphs)).split("\n")
    asked: list[str] = []
    for sentence in map(str.strip, reversed(sentences)):
        if _QUESTION_END.search(sentence):
            asked.insert(0, sentence)
        elif asked or (sentence and not _AFTERTHOUGHT.match(sentence)):
            break
    return " ".join(asked)


def yes_no(line: str) -> re.Match[str] | None:
    """Matches a job's y/N prompt. The groups are the word for yes, the word for no, and what is typed so far."""
    return _YES_NO.search(line[-200:])


def job_asks(line: str) -> bool:
    return bool(yes_no(line) or _WANTS_TEXT.search(line[-200:]))
