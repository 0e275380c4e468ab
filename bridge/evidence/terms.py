"""Text and identifiers -> stemmed terms, so that spoken words match written ones."""

import re
from functools import lru_cache

import Stemmer


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set("""
    a about after again all also am an and any anybody anyone anything are aren as at be because been before being both
    but by can could couldn d did didn do does doesn doing don done each either else for from had has hasn have haven
    having he her here him his how i if in into is isn it its itself ll m may me might mine must my no nor not of off
    on once one ones onto or other our ours out over own re s same shall she should shouldn so some somebody someone
    something such t than that the their them then there these they this those though through to too up upon us ve
    very via was wasn we were weren what whats when where whether which while who whom whose why will with within
    without won would wouldn you your yours
""")
_KEYWORDS = word_set("self cls def var let const elif func fn pub mut void none nil null true false str int")

# People say the long form and write the short one.
_SHORT_FORMS = {
    "addr": "address",
    "app": "application",
    "arg": "argument",
    "attr": "attribute",
    "auth": "authentication",
    "buf": "buffer",
    "cert": "certificate",
    "cfg": "configuration",
    "cmd": "command",
    "conf": "configuration",
    "config": "configuration",
    "conn": "connection",
    "ctx": "context",
    "db": "database",
    "dep": "dependency",
    "dev": "development",
    "dict": "dictionary",
    "dir": "directory",
    "doc": "documentation",
    "env": "environment",
    "err": "error",
    "exc": "exception",
    "ext": "extension",
    "fmt": "format",
    "folder": "directory",
    "gen": "generate",
    "init": "initialize",
    "len": "length",
    "lib": "library",
    "lr": "learning rate",
    "max": "maximum",
    "min": "minimum",
    "msg": "message",
    "num": "number",
    "opt": "option",
    "param": "parameter",
    "pkg": "package",
    "postgresql": "postgres",
    "prod": "production",
    "repo": "repository",
    "req": "request",
    "res": "response",
    "resp": "response",
    "sec": "second",
    "temp": "temporary",
    "tmp": "temporary",
    "util": "utility",
    "var": "variable",
} | {word: str(number) for number, word in enumerate(("two", "three", "four", "five", "six", "seven", "eight"), 2)}
# Related words that the stemmer does not reduce to the same stem.
_SAME_ROOT = {
    "built": "build",
    "chosen": "choose",
    "composition": "compose",
    "creation": "create",
    "decision": "decide",
    "definition": "define",
    "deployment": "deploy",
    "expiration": "expire",
    "expiry": "expire",
    "failure": "fail",
    "found": "find",
    "handler": "handle",
    "kept": "keep",
    "loader": "load",
    "owner": "own",
    "parser": "parse",
    "registration": "register",
    "resolution": "resolve",
    "sent": "send",
    "storage": "store",
    "subscription": "subscribe",
    "verification": "verify",
    "written": "write",
}

_IDENTIFIER = re.compile(r"\w+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
# Longer runs are hashes and encoded data, which nobody says.
_LONGEST_IDENTIFIER = 64


def parts(identifier: str) -> list[str]:
    """`HTTPDigestAuth` -> http, digest, auth."""
    return [part.lower() for part in _PART.findall(identifier)]


def words(text: str) -> list[str]:
    return [part for identifier in _IDENTIFIER.findall(text) for part in parts(identifier)]


@lru_cache(maxsize=30_000)
def stem(word: str) -> str:
    singular = word.removesuffix("s")
    word = _SHORT_FORMS.get(word) or _SHORT_FORMS.get(singular) or _SAME_ROOT.get(singular, word)
    # A stemmer must not be shared between threads, and costs next to nothing to make.
    return " ".join(Stemmer.Stemmer("english", 0).stemWords(word.split()))


@lru_cache(maxsize=10_000)
def symbol_key(name: str) -> str:
    """One key for `create_store`, `createStore` and "create store"."""
    return "".join(words(name))


@lru_cache(maxsize=60_000)
def _identifier_terms(identifier: str) -> str:
    if len(identifier) > _LONGEST_IDENTIFIER:
        return ""
    pieces = parts(identifier)
    kept = [stem(piece) for piece in pieces if piece not in STOP_WORDS and piece not in _KEYWORDS]
    # `WebSocket` may be heard as one word or two.
    if len(pieces) == 2 and "_" not in identifier:
        kept.append(stem("".join(pieces)))
    return " ".join(kept)


def terms(text: str) -> str:
    return " ".join(filter(None, map(_identifier_terms, _IDENTIFIER.findall(text))))
