"""Finds a label's value on the lines under it, or in a `value` field beside the field that names it."""

import re
from collections.abc import Iterator

from sanitize.credentials.labels import ABOUT, Kind, Label, words_of
from sanitize.credentials.looks import Look
from sanitize.credentials.values import REACH, Candidate, Tie, line_after, line_before, value_at

# What may stand before a line's content: indentation, a diff's sign, a bullet, a quotation mark, a line number.
_MARGIN = r"(?:[ \t│⎿]|[-+>*#•](?=[ \t])|(?<=\n)\+|(?<=[+-] )\d{1,5}(?= )|\d{1,5}(?:[.→]|(?=\t|  ))){0,80}+"
_NEXT_LINE = re.compile(rf"\r?\n(?:{_MARGIN}(?:```\w*|[-=~─*+>]*)[ \t\r]*\n){{0,3}}(?P<margin>{_MARGIN})")
_LINE_END = re.compile(r"""["'`*]{0,3}[ \t]*(?:[,;.)\]\\│]{1,3}[ \t]*|</\w+>)?(?:(?:#|//|\().*)?(?:\r|$)""", re.M)
_OPEN_END = re.compile(
    r"""(?P<block>["']?:[ ]*(?:![a-z]+[ ])?[|>][+-]?)
    |(?P<assigns>["'*\]]{0,2}[ ]*(?::[ ]?\w+[ ]?)?(?:[:=>]|=>|:=|[ ]is:?)[ *]*(?:[\\(\[]|"{3}|<<-?['"]?\w+['"]?)?)
    |(?P<argument>["']?[ ]*[,\\]?)""",
    re.X,
)
_FIELD = re.compile(rf"""\n(?P<margin>{_MARGIN})(?:["']?(?P<name>[\w.@-]{{1,60}})["']?(?: ?[:=] +|=))?""")
_VALUE_FIELD = re.compile(
    r"""(?:(?i:value|default(?:_?value)?|(?<=--)body|(?<=--secret-)string)\\?["']?(?:[ ]?[:=]|[ ](?=\S))
    |<(?:value|string)>)[ ]*""",
    re.X,
)
_OTHER_ENTRY = re.compile(r"""[}\])]|/>|\n\s*\n|(?<![/\w])(?:name|key)["']?[:=>]|&&|[;|]""")
_NAMED_BY = re.compile(r"""(?i)(?:name|key|variable|id|type|set|argument\(|option\()\\?["']?[ :=>]*\\?["']?[\w/.-]*$""")
_VALUE_THEN_NAME = re.compile(r"""(?i)\bvalue["']? ?[:=] ?(?=[^\s{}]+,?\s+["']?(?:name|key)["']? ?[:=] ?["']?$)""")
_SECRET_DATA = re.compile(r"\n[-+ ]{0,40}(?:data|stringData):(?=\r?\n)")
# A block longer than this is a document of its own, not one label's value.
_MOST_LINES = 40


def below(text: str, label: Label) -> Iterator[Candidate]:
    """A value that stands alone on the next line that has any content."""
    rest = line_after(text, label.end)
    line = _NEXT_LINE.match(text, label.end + len(rest))
    value = line and value_at(text, line.end())
    if not line or not value or not _LINE_END.match(text, value.end) or text.startswith(":", value.end):
        return
    ending = _OPEN_END.fullmatch(rest.rstrip())
    is_set_off = value.quoted or bool(line["margin"])
    if ending and ending["block"]:
        yield value, Tie.FIRM
    elif ending and ending["assigns"]:
        yield value, Tie.STATED if value.quoted or "\\" in rest else Tie.LINKED if is_set_off else Tie.LOOSE
    elif ending and label.name.startswith("--"):
        yield value, Tie.LINKED
    elif ending and label.name.isupper() and rest.startswith(('",', "',")) and value.quoted:
        yield value, Tie.LOOSE
    else:
        yield value, Tie.LOOSE if rest.rstrip(" *").endswith(":") or not rest.strip(" *") else Tie.NEARBY


def block(text: str, label: Label) -> Iterator[Candidate]:
    """The entries indented under a label, as under `passwords:`, and the data of a Kubernetes Secret."""
    rest, before = line_after(text, label.end), line_before(text, label.start)
    if label.name == "Secret" and before.endswith("kind: "):
        if data := _SECRET_DATA.search(text, label.end, label.end + 4 * REACH):
            yield from _entries(text, data.end(), len(data[0]) - len(data[0].lstrip("\n+- ")) - 1, Tie.LINKED)
    elif label.kind in (Kind.PASSWORD, Kind.SECRET, Kind.TOKEN) and re.fullmatch(r"""["']? ?[:=] ?[|>\[{(]?-?""", rest):
        yield from _entries(text, label.end + len(rest), len(before) - len(before.lstrip("+- \t")), Tie.LOOSE)


def _entries(text: str, at: int, indent: int, tie: Tie) -> Iterator[Candidate]:
    for _ in range(_MOST_LINES):
        entry = _FIELD.match(text, at)
        if not entry or len(entry["margin"]) <= indent:
            return
        value, name = value_at(text, entry.end()), words_of(entry["name"] or "")
        is_about = name and ABOUT.fullmatch(name[-1])
        if value and not is_about and _LINE_END.match(text, value.end):
            yield value, tie
        at = entry.end() + len(line_after(text, entry.end()))


def sibling(text: str, label: Label) -> Iterator[Candidate]:
    """The value of a record that the label names: `{"name": "DB_PASSWORD", "value": "x"}`."""
    before = line_before(text, label.start)
    is_named = _NAMED_BY.search(before[-60:]) or text.startswith((" set ", " create ", " put "), label.end)
    if not is_named and not line_after(text, label.end).strip().endswith((":", "{")):
        return
    field = _VALUE_FIELD.search(text, label.end, label.end + REACH)
    if field and not _OTHER_ENTRY.search(between := text[label.end : field.start()]):
        is_adjacent = is_named and len(re.findall(r"(?<![/\w])\w+", between)) <= 1
        if (field[0].strip()[-1] in ":=>" or between.endswith("-")) and (value := value_at(text, field.end())):
            yield value, Tie.STATED if is_adjacent or (value.quoted and value.look is Look.WORD) else Tie.LINKED
    earlier = _VALUE_THEN_NAME.search(text, max(label.start - REACH, 0), label.start)
    if earlier and (value := value_at(text, earlier.end())):
        yield value, Tie.LINKED
