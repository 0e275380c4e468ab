"""Finds the names that announce a credential, such as `DB_PASSWORD`, `apiKey` or "access token"."""

import re
import string
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Kind(Enum):
    PASSWORD = auto()
    """A person may have chosen it, so it can look like anything."""
    SECRET = auto()
    """`api_key`, `client_secret`: always a credential, and usually generated."""
    TOKEN = auto()
    """`token`, `secret`, `credentials`: also words of parsers, and names of resources."""
    SHORT = auto()
    """`pass`, `pwd`: also a test's result and a folder."""
    PIN = auto()
    KEY = auto()
    """`key`, `auth`, `salt`: mostly something else."""
    ID = auto()
    """`session`, `sid`, `sig`: a credential in a cookie or an address, and otherwise mostly an id."""


class Label(NamedTuple):
    start: int
    end: int
    kind: Kind
    name: str


_STEM = re.compile(
    r"(?:p(?:ass|w|sk|in|at(?![a-z])|epper)|s(?:e(?:cret|ss|nha|ed.ph)|alt|i[dg])|to(?:ken|tp)|ke(?:y|nnw)|auth|bearer"
    r"|c(?:red|ookie|ontrase.|ode(?<=[py].code))|login|jwt|otp|hmac|mnemonic|identified.by)\w{0,40}+(?:-\w{1,20}+){0,4}"
)
_NAME_CHARACTERS = string.ascii_lowercase + string.digits + "_-"
_WORD = re.compile(r"[A-Z]?[a-zñ]+|[A-Z]+(?![a-z])")
_KEY_USE = r"api|access|secret|private|signing|encryption|master|licen[sc]e|auth|app|account|shared|subscription|admin"
_KEY_USE += r"|unseal|recovery|client"
_PUBLIC_USE = r"public|pub|cache|sort|partition|foreign|idempotency|object|host|row|recv"
_LEAD = re.compile(rf"{_KEY_USE}|{_PUBLIC_USE}|refresh|bot|bearer|backup|security|de|jwt|webhook")
# Matched against a name's last words, joined by spaces. The first that fits decides.
_KINDS = {
    None: rf"(?:by|com|sur|tres|low|high|band|ask) ?pass|(?:{_PUBLIC_USE}|hot|mon|tur) ?keys?"
    r"|(?:max|num|n|page|next|continuation|eos|bos|pad|cancellation) tokens?|no (?:password|token)"
    r"|(?:existing|tls|pull) secrets?",
    Kind.PASSWORD: r"\w*(?:pass ?(?:word|wd|wort|phrase|code)|kennwort|contrase[nñ]a)|senha|de passe|psk|mnemonic"
    r"|seed phrase|\w+ ?(?:pass|pwd?)|masterauth|identified by",
    Kind.SECRET: rf"\w*(?:{_KEY_USE}) ?key|\w+ ?secret|(?:api|access|auth|refresh|bot|bearer) ?token",
    Kind.TOKEN: r"\w*(?:token|secret|password|passphrase)s?|cred(?:ential)?s?|bearer|jwt|api ?keys",
    Kind.SHORT: r"pass|pwd?",
    Kind.PIN: r"pin(?: code)?|t?otp(?: code)?|(?:recovery|backup|security) codes?",
    Kind.KEY: r"\w*keys?|auth|authorization|salt|pepper|hmac|cookies?|pat|\w*sess(?:ion)?id",
    Kind.ID: r"session(?: id)?|sess|sid|sig|signature|logins?|authenticate",
}
_ENDINGS = {kind: re.compile(rf"(?<!\w)(?:{words})$") for kind, words in _KINDS.items()}
# After the credential word, as in `TOKEN_PROD`, these only say which credential it is or how it is written.
_QUALIFIER = re.compile(
    r"prod\w*|dev\w*|test|stag\w*|live|old|new|value|data|base|b|hex|str|string|plain\w*|text|raw|confirm\w*|current"
    r"|primary|secondary|default|v"
)
# These say that the value is only about a credential, or is an id that happens to stand near one.
ABOUT = re.compile(
    r"(?:id|uu?id|name|file|path|dir|url|uri|ref|arn|sha|hash|digest|checksum|fingerprint|commit|rev|revision|version"
    r"|type|len|length|count|size|field|endpoint|accessor|branch|tag|image|user|username|request|trace|stdin|env|fd)s?"
)


def find_labels(text: str) -> Iterator[Label]:
    # Lowering as ASCII keeps every offset, which `str.lower` does not promise.
    lowered = text.encode("ascii", "replace").lower().decode()
    for stem in _STEM.finditer(lowered):
        at, end = stem.span()
        before = lowered[max(at - 60, 0) : at]
        rest = before.rstrip(_NAME_CHARACTERS)
        start = at - len(before) + len(rest)
        name = text[start:end]
        # In "API key" and "jwt.secret" the word before belongs to the label, unlike in "the secret".
        lead = _last_word(rest[-16:-1]) if rest.endswith((" ", ".")) else ""
        if kind := kind_of(f"{lead} {name}" if _LEAD.fullmatch(lead) else name):
            yield Label(start, end, kind, name)


def _last_word(text: str) -> str:
    return text[len(text.rstrip(string.ascii_lowercase)) :]


@lru_cache(maxsize=8192)
def kind_of(name: str) -> Kind | None:
    words = words_of(name)
    if len(words) > 8 and name.isalnum():
        return None  # A piece of encoded data that happens to spell one.
    while len(words) > 1 and _QUALIFIER.fullmatch(words[-1]):
        words.pop()
    if kind := _kind_at_end(words):
        return kind
    if not words or ABOUT.fullmatch(words[-1]):
        return None
    # `PASSWORD_ADMIN` holds a password and `PASSWORD_HASHER` does not, so the value has to show which.
    inner = {_kind_at_end(words[:count]) for count in range(1, len(words))}
    if Kind.PASSWORD in inner:
        return Kind.SHORT if name.isupper() else Kind.KEY
    return Kind.KEY if inner & {Kind.SECRET, Kind.TOKEN} else None


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _kind_at_end(words: list[str]) -> Kind | None:
    ending = " ".join(words[-2:])
    return next((kind for kind, pattern in _ENDINGS.items() if pattern.search(ending)), None)
