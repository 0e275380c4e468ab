"""The little that masking must know of a shell: a command's words, its operands, and what could run."""

import re
from collections.abc import Iterator

from sanitize.credentials.looks import Look, is_random
from sanitize.credentials.values import Value, line_before

# Words are parted by spaces and continued lines, or by the quotes and commas of an argument list.
_WORD = re.compile(
    r"""(?:["']?,\s{0,40}(?=["'])|(?:[ \t]|\\\r?\n[+>]?)+)
    (?P<word>(?:"(?:\\.|[^"\\\n]){0,600}+"|'[^'\n]{0,600}+'|\\"[^"\\\n]{0,600}+\\"|<<<|(?!,\s*["']|\]\W|\]$|\$\(|\\["\n])[^\s"'`;|&<>])++)""",
    re.X,
)
# Every operand of these is a path, a ref or a host.
_TAKES_ONLY_NAMES = re.compile(
    r"""(?:^[\s+>]*+|[;|&(`][ ]?|[$#%][ ]|run:[ ])(?:(?:sudo|xargs|time)[ ])*(?:/\w+/)?
    (?:rm|rmdir|mv|cp|ln|ls|cd|cat|mkdir|touch|shred|chmod|chown|tar|scp|rsync|git|truncate|unlink|passwd)[ ]
    (?:[^;|&"'\#`(>]|"[^"]*"|'[^']*')*(?:["'][\w./-]*)?$""",
    re.X,
)
_HAS_ARGUMENTS = re.compile(
    r"""(?:^|[\s;|&(])(?:-{1,2}[a-zA-Z]|\./\w|(?:sudo|kubectl|docker|podman|helm|gcloud|aws|az|gh|vault|npm|yarn|pnpm
    |rake|rails|make|just|python3?|terraform|fly|heroku|[a-z]{1,12}(?:ctl|-cli))[ ])""",
    re.X,
)
_REMOVES = re.compile(r"(?<!\S)(?:del|delete|rm|rmi|remove|destroy|drop|branch -[dD])(?:-\w+)* [^;|&]*$")
_NAMES_WHAT_GOES = re.compile(r"(?i)\b(?:delete|remove|revoke|destroy|drop|rotate|overwrite)(?: [a-z]+){0,3} $")
_RUNS_ITS_ARGUMENTS = re.compile(r"\b(?:eval|ssh|su|watch|xargs|parallel|env|exec)\s|\s-\w?c\s")
_MOVES_OR_REMOVES = re.compile(r"\b(?:rm|mv|cp|cd) [^;|&\n]*")
_RUN_OR_IN_A_PATH = re.compile(
    r"""(?:(?:^|[;|&(]|\b(?:eval|sudo|exec)[ ])[ ]{0,8}"?|(?<![/\w])[/~]|\./)\$\{?(\w+)""",
    re.M | re.X,
)
_OPERATOR = re.compile(r"(?:[;|&<>`\n\r]|\$[({])+")
_COULD_RUN = re.compile(r"\s|\.{0,2}/|~/|\$|\\|\(?[A-Za-z_][\w.+-]*(?:$|[\s/)])|.*\s")
_PLAINLY_A_COMMAND = re.compile(r"[a-z]{2,}(?:$|\))|[.~]?/[a-z]+|.*\s")


def words_after(text: str, at: int) -> Iterator[Value]:
    """The rest of a command, up to the next operator or the end of its line."""
    while word := _WORD.match(text, at):
        yield unquoted(Value(*word.span("word"), word["word"]))
        at = word.end()


def unquoted(word: Value) -> Value:
    for quote in ('"', "'", '\\"'):
        if len(word.text) >= 2 * len(quote) and word.text.startswith(quote) and word.text.endswith(quote):
            return word.part(len(quote), -len(quote))._replace(quoted=True)
    return word


def is_operand(text: str, at: int) -> bool:
    """Whether the word at `at` is given to a program that takes only names, such as `rm` or `git`."""
    return bool(_TAKES_ONLY_NAMES.search(line_before(text, at)))


def is_in_command(text: str, at: int) -> bool:
    """Whether what comes before `at` on its line reads as a command and not as a sentence."""
    return bool(_HAS_ARGUMENTS.search(line_before(text, at)))


def is_removed(text: str, at: int) -> bool:
    """Whether the command that holds `at` deletes what it names."""
    return bool(_REMOVES.search(line_before(text, at)))


def is_asked_to_go(text: str, at: int) -> bool:
    """Whether the words before `at` ask about a deletion, as in "Really delete Kubernetes"."""
    return bool(_NAMES_WHAT_GOES.search(line_before(text, at)))


def may_be_run(text: str, at: int) -> bool:
    """Whether a second shell may read the words at `at` again, without their quotes."""
    return bool(_RUNS_ITS_ARGUMENTS.search(line_before(text, at)))


def operand_variables(text: str) -> frozenset[str]:
    """The variables that are run, removed or made part of a path. To hide their values would hide the command."""
    moved = " ".join(_MOVES_OR_REMOVES.findall(text))
    return frozenset(_RUN_OR_IN_A_PATH.findall(text) + re.findall(r"\$\{?(\w+)", moved))


def inert_parts(text: str, start: int, end: int, *, exact: bool) -> Iterator[tuple[int, int]]:
    """The parts of a secret that are safe to mask: not its shell operators, or what they could run or overwrite.

    Quoting makes no difference, since `ssh` and `eval` run what is inside quotes. Unless `exact`, a value that
    is random throughout is masked whole.
    """
    secret = text[start : end + text.startswith(("$(", "${"), end - 1)]
    operators = list(_OPERATOR.finditer(secret))
    stops = [operator.start() for operator in operators] + [end - start]
    pieces = [secret[operator.end() : stop] for operator, stop in zip(operators, stops[1:], strict=True)]
    if not exact and (is_random(secret) or stops[0] == 0) and not any(map(_PLAINLY_A_COMMAND.match, pieces)):
        yield start, end
        return
    yield start, start + stops[0]
    for operator, piece in zip(operators, pieces, strict=True):
        if "$" in operator[0] or "`" in operator[0] or " " in piece:
            return
        if not _COULD_RUN.match(piece) or Value(0, 0, piece).look >= Look.HASH:
            yield start + operator.end(), start + operator.end() + len(piece)
