"""Recognising definitions, settings, comments and headings on one line, in any common language."""

import re
from dataclasses import dataclass
from enum import StrEnum

from bridge.evidence.terms import word_set

# Definitions start early on their line; looking no further bounds every pattern below.
_HEAD_CHARS = 200
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|async"
    r"|unsafe|extern|inline|override|open|sealed|data|suspend|readonly|virtual|partial|local|typedef)\s+)*"
)
_TYPE = re.compile(
    rf"\s*+{_MODIFIERS}(?:(?:class|struct|interface|enum|trait|protocol|record|object|module|type|message|service)\s+"
    r"|(?i:create (?:table|view) (?:if not exists )?))(\w+)"
    r"(?=\s*(?:$|[({<:=\[;]|(?:extends|implements|struct|interface|func|where|map|u?int\d*|string)\b))"
)
_FUNCTIONS = (
    re.compile(
        rf"\s*+{_MODIFIERS}(?:const\s+)?(?:defp?|function\*?|fn|fun|func|sub)\s+(?:\([^)]*\)\s*)?(?:\w+[.:])*([\w$]+)"
        r"(?=[?!]?\s*(?:$|[(<\[{]|do\b))"
    ),
    re.compile(
        rf"\s*+{_MODIFIERS}(?:(?:const|let|var)\s+)?(?:[\w$.]+ = )?(?:[\w$]+\.)*([\w$]+)\s*[=:]\s*(?:async\s*)?"
        r"(?:function\b|\([^()]*\)\s*(?::[^=]+)?=>|\w+\s*=>)"
    ),
    # C, Java and their kin: some types, a name, and parameters that open a block or run on.
    re.compile(
        r"\s{0,8}+(?:[\w:<>\[\],?]++[\s*&]++){1,6}(?:\w+::)*(\w+)\s*"
        r"\((?:[^;=]*\)[\w\s,]*\{|[\w*&\[\]<>]+ [\w\s*&,\[\]<>]+[,)])$"
    ),
    re.compile(r"\s{0,4}([\w$]+)\s*\([^;()'\"]*\)\s*(?::[^={]+)?\{$"),
)
_NOT_A_DEFINITION = word_set(
    "if else elif for while switch catch return with match case await throw raise yield new go defer assert not and or"
)
_VALUE = re.compile(
    rf"(?:{_MODIFIERS}(?:(?:const|let|var|val)\s+)?|\s++(?:[\w<>\[\]]+\s+){{0,5}}(?=[A-Z][A-Z\d_]+\b))"
    r"(\w+)\s*(?::[^=]+)?=(?![=>])(?!\s*require\()|#define\s+(\w+)\s"
)
SETTING = re.compile(
    r"""\s*(?:\#define\s+\w+\s+|(?:ENV|ARG|EXPOSE|FROM)\s+|(?:-\s+)?(?:[\w<>\[\]]+\s+){0,5}["']?[\w.$-]+["']?
    \s*(?::[^=:]{1,60}=|:=|[:=](?![=:>]))\s*)(?P<value>\S.*)""",
    re.VERBOSE,
)
GENERIC_KEYS = word_set("default value default_value defaultvalue")
"""These take their meaning from the class or section that they are in."""
COMMENT = re.compile(
    r"\s*+(?:\#(?![\[!]|define|include|if|endif|else)[#:]*|//[/!]?|/\*+|\*+/|\*(?=\s|$)|--(?=\s)|;;+)\s?"
)
DECORATOR = re.compile(r"\s*(?:@\w|#\[)")
UNDERLINE = re.compile(r"([=~^*-])\1{2,}\s*$")
FENCE = re.compile(r"\s*(?:```|~~~)")
LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?")
_HEADING = re.compile(r"(#{1,6})\s+(\S.*)")
_TABLE = re.compile(r"\[+([\w.\"' -]+)\]+\s*$|\s{0,2}\"?([\w.-]+)\"?:\s*[{\[]?\s*$")
_KEY = re.compile(r"""\s*(?:- )?["']?([\w.-]+)["']?\s*[:=]""")


class Kind(StrEnum):
    TYPE = "type"
    FUNCTION = "function"
    VALUE = "value"
    SECTION = "section"


@dataclass(frozen=True)
class Definition:
    name: str
    kind: Kind
    depth: int
    """Its indentation, or a heading's level."""


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def definition(line: str) -> Definition | None:
    head = line[:_HEAD_CHARS].rstrip()
    if found := _TYPE.match(head):
        return Definition(found[1], Kind.TYPE, indent_of(head))
    if not head or head.split(None, 1)[0] in _NOT_A_DEFINITION:
        return None
    opens_block = head.endswith(("{", ",", ")")) and "(" in head
    for pattern in _FUNCTIONS if opens_block or "=>" in head else _FUNCTIONS[:1]:
        if (found := pattern.match(head)) and found[1] not in _NOT_A_DEFINITION and found[1] != "function":
            return Definition(found[1], Kind.FUNCTION, indent_of(head))
    if ("=" in head or head[0] == "#") and (found := _VALUE.match(head)):
        return Definition(found[1] or found[2], Kind.VALUE, indent_of(head))
    return None


def heading(line: str, following: str) -> Definition | None:
    if found := _HEADING.match(line):
        return Definition(found[2].rstrip("# ")[:_HEAD_CHARS], Kind.SECTION, len(found[1]))
    if line[:1].isalnum() and UNDERLINE.match(following) and not SETTING.match(line[:_HEAD_CHARS]):
        return Definition(line.strip()[:_HEAD_CHARS], Kind.SECTION, 1 if following[0] == "=" else 2)
    return None


def config_entry(line: str) -> Definition | None:
    """A table or nested key, which opens a section, or a key with its value."""
    head = line[:_HEAD_CHARS]
    if found := _TABLE.match(head):
        return Definition(found[1] or found[2], Kind.SECTION, indent_of(line))
    found = _KEY.match(head)
    return Definition(found[1], Kind.VALUE, indent_of(line)) if found else None


def prose_lines(lines: list[str], in_docstring: bool = False) -> list[bool]:
    """For each line of code, whether it is a comment or part of a docstring."""
    marks = []
    for line in lines:
        quotes = line.count('"""') + line.count("'''")
        opens = quotes > 0 and line.lstrip(" \tr").startswith(('"""', "'''"))
        marks.append(in_docstring or opens or COMMENT.match(line) is not None)
        in_docstring ^= quotes % 2 == 1
    return marks


def preamble_start(lines: list[str], at: int) -> int:
    """Where the comments and decorators above a definition begin."""
    if at > 1 and not lines[at - 1].strip() and lines[at - 2].rstrip().endswith("*/"):
        at -= 1
    while at and (COMMENT.match(lines[at - 1]) or DECORATOR.match(lines[at - 1])):
        at -= 1
    return at
