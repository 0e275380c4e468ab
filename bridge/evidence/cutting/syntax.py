"""Recognising definitions, settings and comments on one line, in any common language."""

import re
from dataclasses import dataclass

from bridge.evidence.terms import word_set

# Definitions start early on their line; looking no further bounds every pattern below.
HEAD_CHARS = 200
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|async"
    r"|unsafe|extern|inline|override|open|sealed|data|suspend|readonly|virtual|partial|local|typedef)\s+)*"
)
_TYPE = re.compile(
    rf"\s*+{_MODIFIERS}(?:(?:class|struct|interface|enum|trait|protocol|record|object|module|mod|type|message|service)\s+"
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
_KEYWORDS = word_set(
    "if else elif for while switch catch return with match case await throw raise yield new go defer assert not and or"
)
_BINDING = re.compile(
    r"""\s*+(?:\#\s*define\s+(?P<macro>\w+)\s+|(?P<verb>ENV|ARG|EXPOSE|FROM)\s+
    |(?:-\s+)?(?:[\w<>\[\]()]+\s+){0,5}?["':@$]?(?P<name>[\w.$/@-]+)["'?]?
    \s*(?::[^=:]{1,60}=(?![=>])|[:?|]=|=>|[:=](?![=:>]))\s*)(?P<value>\S.*|$)""",
    re.VERBOSE,
)
_LITERAL = re.compile(
    r"""[-\[({\s]*(?:[\d"'`]|(?:true|false)\b)|[\w.:]+\([^()]*\b\d|.*(?:\|\||\?\?|\bor) [\d"']""", re.I
)
_COMMENT = re.compile(r"\s*+(?:\#(?![\[!]|\s?(?:define|include|ifn?def|endif)|if|else)[#:]*|//[/!]?|--(?=\s)|;+) ?")
_BLOCK_MARKS = re.compile(r"^\s*+(?:/\*+!?|\*+(?!/)(?=\s|$)) ?|\*+/\s*$")
_QUOTES = re.compile(r"r?(?:\"\"\"|''')\\?")
_TABLE = re.compile(r"\[+([\w.\"' -]+)\]+\s*$")
DECORATOR = re.compile(r"\s*(?:@\w[\w.]*\s*(?:\(|$)|#\[)")


@dataclass(frozen=True)
class Binding:
    name: str
    value: str

    @property
    def is_literal(self) -> bool:
        return _LITERAL.match(self.value) is not None

    @property
    def opens_block(self) -> bool:
        return self.value in ("", "|", ">") or self.value.endswith(("{", "[", "("))


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def defined_by(line: str) -> str | None:
    """The name of the type or function that this line defines."""
    head = line[:HEAD_CHARS].rstrip()
    if found := _TYPE.match(head):
        return found[1]
    if not head or head.split(None, 1)[0] in _KEYWORDS:
        return None
    opens_block = head.endswith(("{", ",", ")")) and "(" in head
    for pattern in _FUNCTIONS if opens_block or "=>" in head else _FUNCTIONS[:1]:
        if (found := pattern.match(head)) and found[1] not in _KEYWORDS and found[1] != "function":
            return found[1]
    return None


def bound_by(line: str) -> Binding | None:
    found = _BINDING.match(line[:HEAD_CHARS].rstrip())
    if found is None or line.split(None, 1)[0].rstrip(":") in _KEYWORDS:
        return None
    return Binding(found["macro"] or found["verb"] or found["name"], found["value"])


def table_of(line: str) -> str | None:
    """The name of the TOML or INI table that this line opens."""
    found = _TABLE.match(line[:HEAD_CHARS])
    return found[1] if found else None


def comments(lines: list[str]) -> list[str | None]:
    """For each line of code, its words if it is a comment or a part of a docstring, and otherwise None."""
    said: list[str | None] = []
    in_docstring = in_block = False
    for line in lines:
        start = line.lstrip()
        quotes = line.count('"""') + line.count("'''")
        if in_block or (start.startswith("/*") and not in_docstring):
            said.append(_BLOCK_MARKS.sub("", line) if in_block or start.endswith("*/") or "*/" not in line else None)
            in_block = "*/" not in line
            continue
        if in_docstring or _QUOTES.match(start):
            said.append(_QUOTES.sub("", line))
        else:
            mark = _COMMENT.match(line)
            said.append(line[mark.end() :] if mark else None)
        in_docstring ^= quotes % 2 == 1
    return said
