"""Finds credentials whose own form gives them away: prefixed keys, addresses, headers and key blocks."""

import re
from collections.abc import Iterator

from sanitize.credentials.labels import kind_of
from sanitize.credentials.looks import Look, is_random, look_of
from sanitize.credentials.values import REACH, Span, Value, value_at

# The vendors' scanner checks lengths and checksums, so it misses these when they are cut short or made up.
_PREFIXED = (
    re.compile(r"g2(?<![A-Za-z0-9]g2)[odt]_[\w-]{16,}(?:\.[\w-]{8,})*"),
    re.compile(r"A(?<!\wA)[KS]IA[A-Z0-9]{16}\b"),
    re.compile(r"gh(?<!\wgh)[pousr]_[A-Za-z0-9]{20,}"),
    re.compile(r"xox(?<!\wxox)[a-z]-[A-Za-z0-9-]{10,}"),
    re.compile(r"hf_(?<!\whf_)[A-Za-z0-9]{30,}"),
    re.compile(r"eyJ(?<![\w-]eyJ)[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)?"),
    re.compile(r"\$(?:2[aby]\$\d\d|[156y]|apr1|argon2id?)\$[\w./$=,+]{20,}"),
)
# Branches are named like this too.
_SK = re.compile(r"sk-(?<![\w-]sk-)[\w-]{20,}")
_USER_INFO = re.compile(
    r"""://(?:[^\s/:@"']{0,100}(?:@[\w.-]{1,60})?:(?!\d{1,5}[/?#]|//)(?P<password>(?:(?!://)[^\s"'/]){1,200}|(?:(?!://)[^\s"'@]){1,200})
    |(?P<user>[\w-]{20,200}+))@(?!sha256:)(?=[\w\[$/{<(])""",
    re.X,
)
# Whoever knows the last part of such an address can post to it.
_WEBHOOK = re.compile(r"(?:://hooks\.[a-z.]{1,30}|/api/webhooks)(?:/\w{1,30}){1,3}/([\w-]{16,200}+)(?![/.]\w)")
# Database drivers take an address, a user and then the password.
_CONNECT_CALL = re.compile(r"""onnect(?:ion)?\((?:[^,()\n]{1,200}+,\s{0,40}+){2}["']([^\s"']{1,200}+)["']""")
_BARE_USER_INFO = re.compile(r"""(?<![\w.-])[A-Za-z][\w.-]{0,40}+[:/]([^\s"'@:/(\[]{6,80}+)$""")
_AUTHORIZATION = re.compile(
    r"""uthorization(?:\\?["']\]?)? ?[:=,] *\\?["']?[A-Za-z-]{3,20} +(?=[\w.~+/:-]{6,}=*(?![\w=]))""", re.I
)
_COOKIES = re.compile(r"""(?:ookies?\\?["']?(?::| ?=| ) ?| -b )\\?["']?(?=[\w.-]+=)""")
_PARAMETER = re.compile(r"""(?:; ?)?([\w.-]{1,80})=("?)([^\s;"'\\]{1,4000})\2""")
_PGPASS = re.compile(r":(?:\d{4,5}|\*):[\w*-]{1,63}:[A-Za-z*][\w.@-]{0,63}:([^\s'\"]{4,200})(?=['\"]|\r?$)", re.M)
_KEY_MARKER = re.compile(r"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
_BASE64 = re.compile(r"(?:\\n)?([A-Za-z0-9+/]+=*)(?P<line_end>(?= *(?:$|\r|\\n|-----END)))?", re.M)


def by_format(text: str) -> Iterator[Span]:
    yield from (key.span() for pattern in _PREFIXED for key in pattern.finditer(text))
    yield from (key.span() for key in _SK.finditer(text) if _has_generated_part(key[0]))
    yield from (value[:2] for value in (*_in_addresses(text), *_in_headers(text), *_in_password_file(text)))
    if "PRIVATE KEY" in text:
        yield from _key_bodies(text)


def _has_generated_part(key: str) -> bool:
    parts = key.split("-")
    return any(len(part) >= 16 and look_of(part) >= Look.MIXED for part in parts) or (
        is_random(key) and not key.islower()
    )


def _in_addresses(text: str) -> Iterator[Value]:
    for info in _USER_INFO.finditer(text):
        part = str(info.lastgroup)
        value = Value(*info.span(part), info[part], quoted=True)
        if (
            value.look >= Look.HASH
            if part == "user"
            else not re.match(r"\$[A-Z_a-z]+$|\$[{(]|[<{\[*]|%[s(]|%\w+%$", value.text)
        ):
            yield value
    for pattern, least in ((_WEBHOOK, Look.HASH), (_CONNECT_CALL, Look.STRONG)):
        values = (Value(*found.span(1), found[1], quoted=True) for found in pattern.finditer(text))
        yield from (value for value in values if value.look >= least)
    # With no scheme, as in `app:x@tcp(db)` and `scott/x@db`.
    for at in re.finditer(r"@(?<=\S{8}@)(?!sha256:|v?\d+(?:\.\d+){0,2}(?![\d.]))", text):
        if pair := _BARE_USER_INFO.search(text, max(at.start() - REACH // 2, 0), at.start()):
            value = Value(*pair.span(1), pair[1], quoted=True)
            # After a slash it could be a repository's name, as in `acme/Shop2024@main`.
            if value.look >= (Look.HASH if "/" in pair[0] else Look.STRONG):
                yield value


def _in_headers(text: str) -> Iterator[Value]:
    if "uthorization" in text or "UTHORIZATION" in text:
        values = (value_at(text, header.end()) for header in _AUTHORIZATION.finditer(text))
        yield from (value for value in values if value and value.look >= Look.MIXED)
    read_to = 0
    for header in _COOKIES.finditer(text) if "ookie" in text or " -b " in text else ():
        at = header.end()
        while at >= read_to and (cookie := _PARAMETER.match(text, at)):
            value, at = Value(*cookie.span(3), cookie[3], quoted=True), cookie.end()
            if value.look >= (Look.MIXED if kind_of(cookie[1]) else Look.HASH):
                yield value
        read_to = max(read_to, at)


def _in_password_file(text: str) -> Iterator[Value]:
    """PostgreSQL's `host:port:database:user:password`."""
    values = (Value(*line.span(1), line[1], quoted=True) for line in _PGPASS.finditer(text))
    return (value for value in values if value.look >= Look.WORD and not re.fullmatch(r"[\da-f:/]{1,11}", value.text))


def _key_bodies(text: str) -> Iterator[Span]:
    """Only the base64, so that nothing else can hide between two markers. Either marker may be off screen."""
    markers = list(_KEY_MARKER.finditer(text))
    bodies = [(0, markers[0].start())] if markers and markers[0][1] == "END" else []
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    bodies += [(marker.end(), end) for marker, end in zip(markers, ends, strict=False) if marker[1] == "BEGIN"]
    for start, end in bodies:
        follows_key = False
        for run in _BASE64.finditer(text, start, end):
            is_key = len(run[1]) >= 16 and (is_random(run[1]) or run[1].startswith("MI"))
            if is_key or (follows_key and run["line_end"] is not None and not run[1].islower()):
                yield run.span(1)
            follows_key = is_key
