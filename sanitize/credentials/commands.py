"""Finds the passwords that a command passes with no label: after a short flag, as an operand, or through a pipe."""

import re
from collections.abc import Iterator
from itertools import takewhile, zip_longest

from sanitize.credentials.looks import Look
from sanitize.credentials.programs import PROGRAMS, Takes
from sanitize.credentials.shell import is_operand, unquoted, words_after
from sanitize.credentials.values import REACH, Value, value_at

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-:"
_ONLY_NAMES = bytes(byte if byte in _NAME_BYTES else 32 for byte in range(256))
_NAMES = frozenset(name.encode() for name in (*PROGRAMS, "echo", "printf", "-u", "-U"))
_PORTS = re.compile(r"\d{1,5}(?:/\w+)?|[\d.]+(?::\d+){1,2}(?:/\w+)?")
_ASSIGNED = re.compile(r"(--from-literal=[\"']?)?\w[\w.-]*=")
_USER = re.compile(r"[\w.@\\/-]{0,80}[:%,]")
_READER = r"""(?:chpasswd|kinit|cryptsetup|smbpasswd|(?<![/.])passwd|sudo[ ]-\w?S
    |secrets?[ ](?:create|set|put|add|versions)|(?:docker|podman|auth|vault)[ ]login
    |--with-token|--?pass\w*-(?:stdin|fd))(?![\w.-])"""
# A shell's trace prints each side of a pipe on a line of its own, after a plus.
_FEEDS_READER = re.compile(
    rf"""[ ]*(?:(?:\||\n\++[ ])(?![ ]*(?:e?grep|rg|tee|xargs|sed|awk)\b)[^|;&\n]*?\b{_READER}
    |(?:\||\n\++[ ])[^|;&\n]*[ ]--(?:with-token|pass\w*-(?:stdin|fd)))""",
    re.X,
)
_FILLS_FILE = re.compile(r"""[ ]*>>?[ ]*["']?[\w./~$-]*(?i:pass|token|secret|key)""")
_HERE_STRING = re.compile(rf"{_READER}[^|;&\n]*<<[^\n]{{0,20}}\n?$", re.X)


def in_commands(text: str) -> Iterator[Value]:
    # One pass tells which programs are named at all, and most text names none.
    for name in _NAMES.intersection(text.encode("ascii", "replace").translate(_ONLY_NAMES).split()):
        for words in _commands(text, program := name.decode()):
            if program in PROGRAMS:
                found = _arguments(words, PROGRAMS[program])
            else:
                found = _after_user(words) if program.startswith("-") else _piped(text, words)
            yield from (value for value in found if _could_be_password(value))
    if "<<" in text:
        yield from _here_strings(text)


def _commands(text: str, program: str) -> Iterator[list[Value]]:
    read_to = 0
    for name in re.finditer(rf"{program}(?<![\w-]{program})(?:\.exe)?(?=[ \t]|[\"'],)", text):
        if name.start() < read_to or is_operand(text, name.start()):
            continue
        if words := list(words_after(text, name.end())):
            read_to = words[-1].end
            yield words


def _arguments(words: list[Value], takes: Takes) -> Iterator[Value]:
    if takes.after and not any(_is_given(word.text, wanted) for word in words[:3] for wanted in takes.after.split()):
        return
    if takes.assigns:
        yield from _assigned(words)
    words = list(takewhile(lambda word: word.text not in takes.until.split(), words))
    yield from _flagged(words, takes.flags)
    yield from _flagged(words, takes.attached, least_apart=Look.RANDOM)
    for pair in _flagged(words, takes.pairs):
        if user := _USER.match(pair.text):
            password = unquoted(pair.part(user.end()))
            # Some services take the key as the user's name, with no password.
            yield password if password.text or pair.look < Look.HASH else pair.part(0, user.end() - 1)
    operands = [
        word for word in words if not re.match(r"-|/[a-z]+$", word.text) and word.text not in takes.after.split()
    ]
    if takes.last and len(operands) >= takes.last and "=" not in operands[-1].text.rstrip("="):
        yield from (last for last in operands[-1:] if not takes.optional or last.look >= Look.STRONG)


def _flagged(words: list[Value], flags: str, least_apart: Look = Look.NOTHING) -> Iterator[Value]:
    """The value of each of these flags, which may end a group of switches as in `curl -sSu`."""
    for flag in flags.split():
        for word, following in zip_longest(words, words[1:]):
            if word.text == flag or (flag == "-u" and re.fullmatch("-[sSfLkiv]+u", word.text)):
                if following and following.look >= least_apart:
                    yield following
            elif word.text.startswith(f"{flag}=" if flag.startswith("--") else flag):
                yield unquoted(word.part(len(flag) + word.text.startswith(f"{flag}=")))


def _is_given(word: str, wanted: str) -> bool:
    return word == wanted or (wanted[0] == "-" and bool(re.fullmatch(rf"-\w*{wanted[1]}\w*", word)))


def _assigned(words: list[Value]) -> Iterator[Value]:
    for word in words:
        if name := _ASSIGNED.match(word.text):
            value = unquoted(word.part(name.end()))
            if value.look >= (Look.MIXED if name[1] else Look.STRONG):
                yield value


def _after_user(words: list[Value]) -> Iterator[Value]:
    """Whatever the program, `-u bo -p x` gives a password if it looks like one."""
    for flag, value in zip(words[1:6:2], words[2:7:2], strict=False):
        if not flag.text.startswith("-"):
            return
        if flag.text in ("-p", "-P") and value.look >= Look.STRONG:
            yield value


def _piped(text: str, words: list[Value]) -> Iterator[Value]:
    """What `echo` hands to a program that reads a password, or writes to a file named for one."""
    value = words[-1]
    at = value.end + value.quoted
    value = value.part(0, -2) if value.text.endswith("\\n") else value
    reader = _FEEDS_READER.match(text, at, at + REACH)
    if reader and ("|" in reader[0] or value.look >= Look.STRONG):
        yield _without_user(value, reader[0])
    elif _FILLS_FILE.match(text, at, at + REACH) and value.look >= Look.STRONG and "=" not in value.text.rstrip("="):
        yield value


def _here_strings(text: str) -> Iterator[Value]:
    for mark in re.finditer(r"<<< ?(?=[^\s<])|<<-?['\"]?\w{1,16}['\"]?\n", text):
        reader = _HERE_STRING.search(text, max(mark.start() - REACH, 0), mark.end())
        if reader and (value := value_at(text, mark.end())) and _could_be_password(value):
            yield _without_user(value, reader[0])


def _without_user(value: Value, reader: str) -> Value:
    return value.part(value.text.find(":") + 1) if "chpasswd" in reader else value


def _could_be_password(value: Value) -> bool:
    if _PORTS.fullmatch(value.text) or (value.text.startswith("-") and value.look < Look.STRONG):
        return False
    return value.look > Look.NOTHING or value.text in ("password", "secret")
