"""Finds a label's value on the label's own line: assigned, passed as an argument, or told in a sentence."""

import re
from collections.abc import Iterator

from sanitize.credentials.labels import ABOUT, Kind, Label, words_of
from sanitize.credentials.looks import FUNCTION_WORD, Look, look_of
from sanitize.credentials.programs import PROMPT_FOR_PASSWORD
from sanitize.credentials.values import REACH, Candidate, Tie, Value, line_after, line_before, value_at

_LINK = re.compile(
    r"""(?P<closed>(?:\\{0,3}["'`]|&quot;|\*\*)?[\])]?)
    (?: (?P<fallback>:[-=](?=[^\s}]{1,200}\}) | [ ]?(?:\|\||\?\?|\?:|or\b)[ ]?(?=["']) | [ ]?\|[ ]?default\()
      | (?P<tight>=|%3[Dd])(?![>\s]|=[\s"'])
      | (?P<compares>[ ]?[!=]==?[ ]?(?=["']))
      | (?P<element>(?:[ ][\w:]{1,20}="[^"\n]{0,120}"){0,6}>(?:<!\[CDATA\[)?(?=[^<\n]{1,300}(?:</|\]\]>)))
      | (?P<spaced>(?::[ ]?[\w&'\[\]|. ]{1,24}?|[ ](?i:string|text)|\[\d*\])?[ \t]{0,40}
          (?:=>|[:?]?=|->|<-|→)(?!=)[ \t]{0,40})
      | (?P<colon>(?:[ ]\([^()\n]{1,40}\))?[ .]{0,40}[:：](?!:)(?:\*\*(?=[ ]))?[ \t]{0,40})
      | (?P<argument>(?:,[ ]?|\()(?=b?\\?["']))
      | (?P<cell>[ ]{0,40}[|│┃][ ]{0,40} | \t+ | [ ]{2,40} | [,;](?=\S) | </t[dh]>\s{0,40}<td> | [ ][-–—][ ])
      | (?P<told>(?:[ ](?:for|of|on|to)(?:[ ][\w@./'"`-]{1,40}){1,5}?)?
          [ ](?:is|was|are|be)(?:[ ](?:now|still|just))?(?:[ ](?:set|reset|changed)[ ]to)?:?[ ]{1,4}
          | 's[ ] | [ ](?:for|of|on)(?:[ ][\w@./'"`-]{1,40}){1,5}?(?::|[ ]to|[ ]=)[ ]
          | (?:[ ](?:has[ ]been[ ])?(?:set|reset|changed|updated))?[ ](?:to|as):?[ ])
      | (?P<described>(?:[ ][\w'"`.@-]{1,24}){1,3}[ ]{0,40}[:=][ ]+)
      | (?P<space>[ ](?:<<<[ ]?)?) )""",
    re.X,
)
_CLAUSE_END = re.compile(r"""[.;]?["']?(?:[ \t\r|│]*$|,? +(?:and|but|so|for|#|//|\()|[.,] +(?!\w+ ?[=:]))""", re.M)
_STARTS_LINE = re.compile(r"[\s>#*+|│\d-]*(?:export |ENV |set )?[\w.]*")
_STARTS_CELL = re.compile(r"[|│>\t] *(?:\w+ )?$")
# A row that carries its headers: `| User: bo | Password: x |`.
_OPENS_CELL = re.compile(r"(?:^|\s)\| (?:[\w'.-]+ ){0,4}$")
_REST_OF_CELL = re.compile(r"[^|\n]{1,200}?(?= \|(?: [^\n]*\|)?\r?$)", re.M)
_WORDS = re.compile(r"[a-z]{2,20}(?: [a-z]{2,20}){2,23}(?=[ .\r]*$)", re.M)
# As speech is transcribed: "4 8 2 9", "4829-17", "four eight two nine", "Hunter 2 4 x".
_DIGITS = r"(?:\d{1,6}|zero|oh|one|two|three|four|five|six|seven|eight|nine)"
_SPELLED_OUT = re.compile(
    rf"(?i)(?:[a-z]{{3,20}} )?{_DIGITS}(?:,?[ -](?:{_DIGITS}|[a-z])\b){{2,24}}|\d{{2,6}}[ -]\d{{2,6}}\b(?![ -]?\w)"
)
_WRAPPER = re.compile(r"(?:new )?[\w.:\[\]]{1,40}\((?=b?[\"'])|[\[{(] ?(?=[\"'`])")
_PAIR = re.compile(r"""\(?["']?[\w.@-]{1,60}(?:["']?, ?(?=["'])| / |[:/](?!/))""")
_UNPACKS = re.compile(r"[\s+-]*[\w.]+, [\w.]*")
_IN_PROSE = re.compile(r"(?i)(?<![\w-])(?:the|and|or|an?) $")
_TAKES_PAIR = re.compile(r"(?i)(?:cred\w*|auth\w*|login)$")
_SQL = re.compile(r"(?i:\b(?:user|role|login|with|encrypted|grant)\b)")


def beside(text: str, label: Label) -> Iterator[Candidate]:
    """The ways to read what follows the label, the likeliest first."""
    link = _LINK.match(text, label.end)
    if not link:
        return
    how, at = str(link.lastgroup), link.end()
    before = line_before(text, label.start)
    if _TAKES_PAIR.search(label.name) and (second := _second_of_pair(text, label, link)):
        yield second
    if how == "spaced" and _UNPACKS.fullmatch(before) and (first := _PAIR.match(text, at)):
        at = first.end()
    if how in ("tight", "spaced", "colon") and (wrapper := _WRAPPER.match(text, at)):
        if wrapped := value_at(text, wrapper.end()):
            yield wrapped, Tie.NEARBY if "." in wrapper[0] else Tie.LOOSE
        return
    if how == "told" and label.kind in (Kind.PIN, Kind.PASSWORD) and (spelled := _SPELLED_OUT.match(text, at)):
        yield Value(at, spelled.end(), spelled[0].replace(" ", "")), Tie.SURE
    is_header = how == "colon" or (how == "described" and link[0].strip(" :").isdigit())
    if is_header and _OPENS_CELL.search(before) and (cell := _whole_cell(text, label, at)):
        yield cell, Tie.STATED
    if not (value := value_at(text, at)) or (how == "tight" and text[at] == "`"):
        return
    if label.kind is Kind.PASSWORD and (words := _passphrase(text, before, how, at)):
        yield words, Tie.STATED if how == "colon" else Tie.FIRM
    if how == "tight" and before.endswith(("/", "/^")) and "/" in value.text:
        yield value.part(0, value.text.index("/")), Tie.LINKED  # A folder's name, or one side of a substitution.
    elif (tie := _tie(text, label, before, link, value)) is not None:
        yield value, tie


def _tie(text: str, label: Label, before: str, link: re.Match[str], value: Value) -> Tie | None:
    ends = bool(_CLAUSE_END.match(text, value.end + value.quoted))
    starts = bool(_STARTS_LINE.fullmatch(before))
    is_flag = label.name.startswith("-")
    match link.lastgroup:
        case "tight" | "space" | "argument" if is_flag:
            if value.text.startswith("-") and value.look < Look.RANDOM:
                return None
            if link["space"] and any(program in before for program in PROMPT_FOR_PASSWORD):
                return None
            if link["space"] and value.look is Look.WORD and not value.quoted and _IN_PROSE.search(before):
                return None  # A sentence about the flag.
            if label.name in ("--secret", "--secrets", "--credentials"):
                return Tie.NEARBY  # These flags mostly take a secret's name, not its value.
            return Tie.FIRM if link["tight"] or value.quoted or value.look > Look.NAME else None
        case "tight" if label.name.isupper() or before.endswith(("?", "&", ";")):
            is_code = not value.quoted and value.look is Look.NAME and not value.text.isalpha()
            return Tie.LINKED if is_code and re.search(r"[.)\]]|[(\[]\w*$", value.text) else Tie.FIRM
        case "tight" | "spaced" | "colon" | "compares" if value.quoted:
            return Tie.LINKED if link["compares"] or text[link.end()] in "`*" else Tie.FIRM
        case "element" | "fallback":
            return Tie.FIRM
        case "tight":
            return Tie.LINKED if text.startswith((",", ")"), value.end) else Tie.STATED
        case "spaced" if link[0].startswith("= "):
            return None if "/" in value.text else Tie.LOOSE  # To a shell, what follows is a command.
        case "spaced":
            return Tie.STATED if ends and not before else Tie.LINKED
        case "colon" if not link[0][-1].isspace() and not link["closed"]:
            # With no space it may be a refspec, an image's tag, a host's folder or a task.
            if before.endswith(" /") or (label.name == "pass" and re.search(r"-pass\w*[ =][\"']?$", before)):
                return Tie.FIRM  # A flag of Windows, or of OpenSSL.
            if before.endswith("/"):
                return None
            is_field = label.name.startswith("X-") or not before.strip() or before.endswith(("{", "-H '", '-H "'))
            return Tie.LINKED if is_field else Tie.NEARBY
        case "colon" | "told":
            is_aim = link[0].endswith((" to ", " as "))
            return Tie.STATED if (ends or value.quoted) and not is_aim else Tie.LINKED
        case "described":
            is_about = any(ABOUT.fullmatch(word) for word in words_of(link[0])[-1:])
            return Tie.LOOSE if value.look >= Look.STRONG and not is_about else None
        case "argument":
            is_default = link["closed"] and label.name.isupper() and before[-2:-1] == "("
            return Tie.STATED if is_default and not value.text.isupper() else Tie.LINKED
        case "cell":
            return Tie.LINKED if starts or _STARTS_CELL.search(before) else Tie.LOOSE
        case _ if link["closed"] in ('"', "'") and not value.quoted:
            return Tie.NEARBY
        case _ if value.quoted and text[link.end()] == "'" and _SQL.search(before):
            return Tie.STATED
        case _ if label.name == "passwd":
            return Tie.NEARBY  # `passwd` takes a user's name.
        case _ if starts and (ends or value.quoted):
            return Tie.LINKED  # A directive, as in `requirepass x`.
    return Tie.LOOSE


def _whole_cell(text: str, label: Label, at: int) -> Value | None:
    """The rest of a table's cell, unless it reads as a remark, such as "12 characters" or "ask the owner"."""
    if not (cell := _REST_OF_CELL.match(text, at, at + 8 * REACH)):
        return None
    is_password, (first, *others) = label.kind is Kind.PASSWORD, cell[0].split(" ")
    if others:
        is_remark = FUNCTION_WORD.search(cell[0]) or not first[:1].isalpha()
        if not is_password or is_remark or (look_of(first) < Look.WORD and len(others) < 3):
            return None
    # A password's cell holds no code, so it is graded as if it stood in quotes.
    return Value(at, cell.end(), cell[0], quoted=is_password)


def _second_of_pair(text: str, label: Label, link: re.Match[str]) -> Candidate | None:
    """The password in `auth=("bo", "x")` or "login: bo / x"."""
    pair = _PAIR.match(text, link.end())
    value = pair and value_at(text, pair.end())
    if not pair or not value:
        return None
    is_call = pair[0].rstrip().endswith(",")
    if is_call and (link["closed"] or "(" not in text[label.end : pair.end()]):
        return None
    least = Look.STRONG if not is_call else Look.WORD if label.name.lower().endswith("auth") else Look.MIXED
    return (value, Tie.SURE) if value.look >= least else None


def _passphrase(text: str, before: str, how: str, at: int) -> Value | None:
    """Several plain words that fill the rest of the line."""
    if how not in ("tight", "colon", "spaced", "told") or (how != "told" and not _STARTS_LINE.fullmatch(before)):
        return None
    words = _WORDS.match(line_after(text, at))
    if not words or FUNCTION_WORD.search(words[0]):
        return None
    first = Value(at, at, words[0].partition(" ")[0])
    return Value(at, at + words.end(), words[0]) if first.look is Look.WORD else None
