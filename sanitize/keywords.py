"""Finds secrets that only the words around them give away: passwords, headers, URLs and key blocks."""

import re
from collections.abc import Iterator

from sanitize.scanner import Span, looks_random

_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<=[_-])(?:pass|pwd?)|\bpwd"
_KEY = r"(?:api|access|secret|private|signing|encryption|master|license|auth|app|account)[_ -]?key|secret_key_base"
_NAME = re.compile(rf"(?:(?P<password>{_PASSWORD})|(?P<key>{_KEY}|secret)|token|credentials?)(?![a-z0-9_\]])")
_NAME_HINTS = ("pass", "pw", "key", "secret", "token", "credential")

_ASSIGNS = re.compile(
    r"""(?:\\?["']\]?|\*\*)?"""
    r"(?:(?P<tight>=)(?![=>])|(?:: ?\w{1,12})?[ \t]{1,20}(?::?=|=>)[ \t]{0,20}|(?P<colon>:)(?:\*\*)?[ \t]{0,20})"
)
_SAYS = re.compile(
    r"(?: (?:for|of|on|to)(?: [\w@.'-]{1,40}){1,4}?(?= is | was |:))?"
    r"(?: (?P<is>is|was)(?: now| still| set to)?| to| as)?:? {1,4}",
    re.I,
)
_VALUE = re.compile(
    r"""[\\b]?(?P<quote>["'`])(?P<quoted>[^\s"'`](?:(?!\\?(?P=quote)).){0,500})\\?(?P=quote)(?!\w)"""
    r"""|["']?(?P<bare>[^\s"'`,(){}\[\]\\]++)"""
)
# In an environment file a password runs to the next space, brackets and all.
_ENV_PASSWORD = re.compile(r"""(?<=[A-Z]=)[^\s"'`(\[]++(?:[(\[]\w[^\s"'`]*+)?(?<![,;)}\]])""")
_NOT_A_VALUE = re.compile(
    r"""[-<{\[(%=;|&>]|\$[({A-Za-z_]|\.{0,2}/[a-z_.]|~/|\W+$|[xX]+$|\w+://|.*\[secret\]|(?i:your[_ -])"""
    r"""|(?i:none|null|nil|true|false|undefined|yes|no|on|off|[01]|password|secret|token|utf-?8|base64|sha-?\d+)$"""
    r"""|[A-Z]+(?:_[A-Z]+)*_(?:TOKEN|KEY|SECRET|PASSWORD)$|Secret[A-Z]"""
)
_CODE = re.compile(r"[A-Za-z_]\w*(?:[?!]?\.[A-Za-z_]\w*)+;?|[a-z]+(?:_[a-z]+\d?)+;?|(?:[uif]|u?int|float)\d+;?")
_ORDINARY_WORD = re.compile(
    r"""\w+(?:ed|ing|ly|ble|ive|al|ent|ect|ion|ory|ary|less|ure|id)|\w{1,4}|\w*password\w*|string|bytes|wrong|empty
    |blank|short|strong|right|there|reset|known|unknown|hidden|given|shown|taken|stolen|written|unset|stale|again|field
    |below|above|public|private|plain|plaintext|bcrypt|input|ready|broken|chosen|forgotten|simple|unique|random
    |mismatch|error|value|default|boolean|number|object|await|first|today|later|change|login|manager|policy|prompt""",
    re.I | re.X,
)
_PHRASE = re.compile(r"(?!.*(?i:password|secret|token|key))[\w!?.,]+(?: [\w!?.,]+)+")
_RUNS_ARGUMENTS = re.compile(r"\b(?:eval|ssh|su|watch|xargs|parallel|env|exec)\s|\s-\w?c\s")
_CLAUSE_END = re.compile(r"[.,]?(?: *$| +(?:and|but|so|for|#) )", re.M)

_ARGUMENT = r"""["']?(?![$<{\[])([^\s"']+)"""
# A later command's -p or -a is no password, and a mask there would hide what is being approved.
_SAME_COMMAND = r"(?:(?!&&| & |\$\()[^\n|;`]){0,200}?(?<= )"
# (Text that must be present in lower case, pattern whose first group is the secret.)
_SHAPES = (
    ("g2", re.compile(r"(?<![A-Za-z0-9])(g2[odt]_[\w-]{16,}(?:\.[\w-]{8,})*)")),
    ("ia", re.compile(r"\b(A[KS]IA[A-Z0-9]{16})\b")),
    ("sk-", re.compile(r"\b(sk-(?=[\w-]{0,60}[A-Z0-9])[\w-]{20,})")),
    ("gh", re.compile(r"\b(gh[pousr]_[A-Za-z0-9]{20,})")),
    ("xox", re.compile(r"\b(xox[a-z]-[A-Za-z0-9-]{10,})")),
    ("eyj", re.compile(r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)?)")),
    ("://", re.compile(r"""://[^\s/:@"']{0,100}:(?![$<{\[%*])([^\s/"']{1,200})@(?=[\w\[])""")),
    ("bearer", re.compile(r"(?i:bearer) +(?=[\w.~+/-]{0,60}\d|[\w.~+/-]{20})([\w.~+/-]{6,}=*)")),
    ("authorization", re.compile(r"""(?i:authorization)["']?[:=] *["']?(?i:bearer|basic|token) +([\w.~+/-]{6,}=*)""")),
    ("curl", re.compile(r"""\bcurl\b[^\n|;]{0,300}? (?:-u|--user)[ =]?["']?[\w.@-]{1,80}:(?![$<{\[])([^\s"']+)""")),
    ("mysql", re.compile(rf"\bmysql\w{{0,8}} {_SAME_COMMAND}-p{_ARGUMENT}")),
    ("sshpass", re.compile(rf"\bsshpass -p ?{_ARGUMENT}")),
    ("hf_", re.compile(r"\b(hf_[A-Za-z0-9]{30,})")),
    ("wandb login", re.compile(r"\bwandb login (?:--\w{1,20} )?([\w-]{40,})")),
    ("login", re.compile(rf"\b(?:docker|podman|registry) login {_SAME_COMMAND}-p ?{_ARGUMENT}")),
    ("redis-cli", re.compile(rf"\bredis-cli {_SAME_COMMAND}-a {_ARGUMENT}")),
    ("</password>", re.compile(r"(?i)<password>(?![$\[{])([^\s<]{1,200})</password>")),
    ("password", re.compile(rf"PASSWORD(?:S|\d\d?|_(?:PROD|DEV|TEST|STAG|OLD|NEW)[A-Z]{{0,8}})={_ARGUMENT}")),
    ("value: ", re.compile(rf"name: \w{{0,60}}(?:PASSWORD|SECRET|TOKEN|API_KEY)\n {{1,40}}value: {_ARGUMENT}")),
    ("auth", re.compile(r"""(?:\bauth ?= ?|(?:Basic|Digest)Auth)\([^,()\n]{1,80}, ?["'](?![$<{\[])([^\s"']+)["']""")),
    ("pass: ", re.compile(r"""(?m)^[ -]{0,40}pass: ["']?(?=[A-Za-z][^\s"']{0,60}\d)([^\s"']{6,200})["']?$""")),
    ("identified by", re.compile(r"(?i:identified by) '(?![$<{\[%])([^\s']+)'")),
)
# These places hold much else besides, so only a long value that looks random counts.
_WEAK_LEAD = re.compile(
    r"""(?:(?:_KEY|_PAT|SECRET|TOKEN)(?:_(?!ID|SHA|HASH|PATH|FILE|DIR)[A-Z\d_]{1,20})?|["']auth|\bsessionid|[?&]sig
    |-Signature)["']?(?:=|\ =\ |:\ ?)["']?\Z""",
    re.X,
)
_WEAKLY_NAMED = re.compile(r"""[=:](?://(?P<user>[\w-]{20,}+)@| ?["']?(?P<value>\w[\w+/-]{19,}+=*))""")

_KEY_MARKER = re.compile(r"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
_BASE64 = re.compile(r"(?:\\n)?([A-Za-z0-9+/]+=*)(?P<line_end>(?= *(?:$|\r|\\n|-----END)))?", re.M)


def find(text: str) -> Iterator[Span]:
    """Where the secrets are. Spans may overlap."""
    # Lowering as ASCII keeps every offset, which `str.lower` does not promise.
    lowered = text.encode("ascii", "replace").lower().decode()
    for hint, shape in _SHAPES:
        if hint in lowered:
            yield from (match.span(1) for match in shape.finditer(text))
    if any(hint in lowered for hint in _NAME_HINTS):
        yield from filter(None, (_value_after(name, text) for name in _NAME.finditer(lowered)))
    yield from _random_values(text)
    if "PRIVATE KEY" in text:
        yield from _key_bodies(text)


def _random_values(text: str) -> Iterator[Span]:
    for found in _WEAKLY_NAMED.finditer(text):
        start, end = found.span("user" if found["user"] else "value")
        if (found["user"] or _WEAK_LEAD.search(text, max(start - 40, 0), start)) and looks_random(text[start:end]):
            yield start, end


def _value_after(name: re.Match[str], text: str) -> Span | None:
    link = _ASSIGNS.match(text, name.end()) or _SAYS.match(text, name.end())
    value = _VALUE.match(text, link.end(), link.end() + 4000) if link else None
    if not link or not value:
        return None
    assigned = link.re is _ASSIGNS
    env_password = name["password"] and _ENV_PASSWORD.match(text, link.end(), link.end() + 200)
    if env_password and not text.startswith(("(", "["), env_password.end()):
        start, words, secret = link.end(), env_password[0], True
    elif value["quoted"] and not (assigned and value["quote"] == "`" and link["tight"]):
        words = value["quoted"]
        # After `eval` or `ssh`, the second word of password="a b" is a command.
        may_run = assigned and link["tight"] and _RUNS_ARGUMENTS.search(text, max(name.start() - 300, 0), name.start())
        if " " in words and (may_run or not _PHRASE.fullmatch(words)):
            words = words.split()[0] if _is_generated(words.split()[0]) else ""
        start, secret = value.start("quoted"), _is_secret_string(name, words)
    else:
        words = (value["bare"] or "").rstrip(".:;" if assigned else ".:;?")
        start = value.start("bare")
        is_call = text.startswith(("(", "["), value.end()) and words.replace(".", "").isidentifier()
        secret = not is_call and _is_secret_word(name, link, words, text)
    return (start, start + len(words)) if words and secret and not _NOT_A_VALUE.match(words) else None


def _is_secret_string(name: re.Match[str], words: str) -> bool:
    if name["password"]:
        return True
    return len(words) >= 6 if name["key"] else _is_generated(words)


def _is_secret_word(name: re.Match[str], link: re.Match[str], word: str, text: str) -> bool:
    """Unquoted, a word may as well be a variable, a type or the rest of a sentence."""
    assigned = link.re is _ASSIGNS
    is_flag = re.search(r"(?<!\S)--[\w-]*$", text[max(name.start() - 30, 0) : name.start()]) is not None
    is_variable = assigned and link["tight"] and text[name.start() : name.end()].isupper()
    if is_variable or (is_flag and (assigned or not _ORDINARY_WORD.fullmatch(word))):
        return bool(name["password"]) or (len(word) >= 6 and not word.isdigit()) or _is_generated(word)
    if _CODE.fullmatch(word) and not looks_random(word):
        return False
    if not name["password"]:
        return _is_generated(word) and (assigned or looks_random(word))
    if not word.isalpha():
        stated = assigned or link["is"]
        return len(word) >= 4 and bool(re.search(r"[\d!@#$%^*]" if stated else r"[A-Za-z][!@#$%^*]?\d", word))
    stated = (link["tight"] or link["colon"]) if assigned else link["is"]
    after = link.end() + len(word)
    is_argument = assigned and text.startswith((",", ")"), after)
    ends = (assigned and link["tight"]) or _CLAUSE_END.match(text, after)
    return bool(stated and ends and not is_argument and not _ORDINARY_WORD.fullmatch(word))


def _is_generated(word: str) -> bool:
    has_digit = any(map(str.isdigit, word))
    return (len(word) >= 6 and has_digit and any(map(str.isalpha, word))) or (len(word) >= 16 and looks_random(word))


def _key_bodies(text: str) -> Iterator[Span]:
    """Only the base64, so that nothing else can hide between two markers. Either marker may be off screen."""
    markers = list(_KEY_MARKER.finditer(text))
    bodies = [(0, markers[0].start())] if markers and markers[0][1] == "END" else []
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    bodies += [(marker.end(), end) for marker, end in zip(markers, ends, strict=False) if marker[1] == "BEGIN"]
    for start, end in bodies:
        follows_key = False
        for run in _BASE64.finditer(text, start, end):
            is_key = len(run[1]) >= 16 and (looks_random(run[1]) or run[1].startswith("MI"))
            if is_key or (follows_key and run["line_end"] is not None and not run[1].islower()):
                yield run.span(1)
            follows_key = is_key
