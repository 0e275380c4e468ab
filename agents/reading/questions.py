"""Finding the question that an agent's reply, or a job's output, ends in."""

import re

CODE_BLOCK = re.compile(r"^ *```.*?(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)
SENTENCE_END = re.compile(r"(?<=[.!?。？])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!^\d\.)[*_]{0,3} +", re.MULTILINE)

_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\w{1,2}[.)])\s")
_QUESTION_END = re.compile(r"[^\s(?][?？]+[*_)]{0,3}$")
_AFTERTHOUGHT = re.compile(
    r"(?i)\W*(?:if|let me know|otherwise|either|just|once|say|tell me|it would|that would|my \w+ (?:is|would)"
    r"|i(?:'d|'ll| can| could| would| \w+ to|'m leaning| lean| recommend| suggest| prefer| think))\b"
)
_TO_THE_READER = re.compile(
    r"(?i)[ *_]*(?:(?:which|what|how|where)\b[\w ]{0,30} )?"
    r"(?:(?:shall|should|may|can) (?:I|we)|(?:do|would|can|could|are) you|want me)\b"
)
_YES_NO = re.compile(
    r"""[\[(] \[?(y(?:es)?)\]? (?:\ ?[/|]\ ?|\ or\ ) \[?(no?)\]? (?:/[^\s)\]]{1,16}\]?)* [\])]  # [y/N], (y or n)
    \ ?[?:]?\ ? (?:\[\w{1,3}\]:?\ ?)? (\w{0,3})$""",
    re.IGNORECASE | re.VERBOSE,
)
_WANTS_TEXT = re.compile(
    r"(?i)(?:password|passphrase)[^:]{0,80}:$|press (?:enter|return|any key)|^\(Pdb\)|^ipdb>|[\w#]\?$|^enter .{1,80}:$"
)
# No closing question starts further back than this.
_TAIL_CHARS = 3000
# A remark after a question may be two or three sentences long.
_REMARK_CHARS = 250


def closing_question(reply: str) -> str:
    """The last question, if only its options or an afterthought ("If so, I'll...") follow it."""
    tail = CODE_BLOCK.sub("code.", reply)[-_TAIL_CHARS:]
    lines = tail.strip().split("\n")
    while lines and _only_trails(lines[-1]):
        lines.pop()
    last_paragraphs = "\n".join(lines).split("\n\n")[-2:]
    sentences = SENTENCE_END.sub("\n", "\n\n".join(last_paragraphs)).split("\n")
    asked: list[str] = []
    for sentence in map(str.strip, reversed(sentences)):
        if _QUESTION_END.search(sentence):
            asked.insert(0, sentence)
        elif asked or (sentence and not _AFTERTHOUGHT.match(sentence)):
            break
    return " ".join(asked) or _put_to_the_reader(tail)


def _put_to_the_reader(tail: str) -> str:
    """A question that addresses the reader or is a list item. It counts even if a short remark follows it."""
    asked: list[str] = []
    following = 0
    for sentence in reversed(SENTENCE_END.sub("\n", tail).split("\n")):
        if following > _REMARK_CHARS:
            break
        item = _LIST_ITEM.match(sentence)
        if _QUESTION_END.search(sentence.strip()) and (item or _TO_THE_READER.match(sentence)):
            asked.insert(0, sentence[item.end() if item else 0 :].strip())
        elif asked:
            break
        else:
            following += len(sentence)
    return " ".join(asked)


def _only_trails(line: str) -> bool:
    """Whether a line could follow a question without moving on from it."""
    if not line.strip() or (_LIST_ITEM.match(line) and not _QUESTION_END.search(line)):
        return True
    return "?" not in line and all(map(_AFTERTHOUGHT.match, SENTENCE_END.split(line.strip())))


def yes_no(line: str) -> re.Match[str] | None:
    """Matches a job's y/N prompt. The groups are the word for yes, the word for no, and what is typed so far."""
    return _YES_NO.search(line[-200:])


def job_asks(line: str) -> bool:
    return bool(yes_no(line) or _WANTS_TEXT.search(line[-200:]))
