"""Finds the passwords that a command passes with no label: after a short flag, as an operand, or through a pipe."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sanitize.credentials.looks import Look
from sanitize.credentials.programs import PROGRAMS, Takes
from sanitize.credentials.shell import is_operand, unquoted, words_after
from sanitize.credentials.values import REACH, Value, value_at

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-:"
_ONLY_NAMES = bytes(byte if byte in _NAME_BYTES else 32 for byte in range(256))
_NAMES = frozenset(name.encode() for name in (*PROGRAMS, "echo", "printf", "-u", "-U"))
_PORTS = re.compile(r"\d{1,5}(?:/\w+)?|[\d.]+(?::\d+){1,2}(?:/\w+)?")
_USER = re.compile(r"[\w.@\\/-]{0,80}[:%,]")
_READER = r"""(?:chpasswd|kinit|cryptsetup|smbpasswd|(?<![/.])passwd|sudo[ ]-\w?S
    |secrets?[ ](?:create|set|put|add|versions)|(?:docker|podman|auth|vault)[ ]login
    |--with-token|--?pass\w*-(?:stdin|fd))(?![\w.-])"""
_FEEDS_READER = re.compile(
    rf"""[ ]*(?:\|(?![ ]*(?:e?grep|rg|tee|xargs|sed|awk)\b)[^|;&\n]*?\b{_READER}
    |\|[^|;&\n]*[ ]--(?:with-token|pass\w*-(?:stdin|fd)))""",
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
    if takes.after and not any(_is_word_or_flag(word.text, takes.after) for word in words):
        return
    for word, following in pairwise([*words, None]):
        for flag in f"{takes.flags} {takes.attached} {takes.pairs}".split():
            if not word or not word.text.startswith(flag):
                continue
            if word.text != flag:
                value = unquoted(word.part(len(flag) + word.text.startswith(f"{flag}=")))
            elif following and (flag != takes.attached or following.look is Look.RANDOM):
                value = following
            else:
                continue
            if not takes.pairs:
                yield value
            elif user := _USER.match(value.text):
                password = unquoted(value.part(user.end()))
                # Some services take the key as the user's name, with no password.
                yield password if password.text or value.look < Look.HASH else value.part(0, user.end() - 1)
            break
        if word and takes.flags == "-p" and word.text in ("ssh", "scp", "rsync", "sftp"):
            return  # `sshpass` runs these, and they have a -p of their own.
    operands = [word for word in words if not word.text.startswith("-") and word.text != takes.after]
    if not takes.last or len(operands) < takes.last or "=" in operands[-1].text.rstrip("="):
        return
    if takes.last > 1 or operands[-1].look >= Look.STRONG:
        yield operands[-1]


def _is_word_or_flag(word: str, wanted: str) -> bool:
    return word == wanted or (wanted[0] == "-" and bool(re.fullmatch(rf"-\w*{wanted[1]}\w*", word)))


def _after_user(words: list[Value]) -> Iterator[Value]:
    """Whatever the program, `-u bo -p x` gives a password if it looks like one."""
    for flag, value in zip(words[1:6:2], words[2:7:2], strict=False):
        if not flag.text.startswith("-"):
            return
        if flag.text in ("-p", "-P") and value.look in (Look.STRONG, Look.RANDOM):
            yield value


def _piped(text: str, words: list[Value]) -> Iterator[Value]:
    """What `echo` hands to a program that reads a password, or writes to a file named for one."""
    value = words[-1]
    at = value.end + value.quoted
    value = value.part(0, -2) if value.text.endswith("\\n") else value
    if reader := _FEEDS_READER.match(text, at, at + REACH):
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
