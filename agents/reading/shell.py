"""Splitting a shell's screen into the last command, its output and the prompt."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rich.cells import cell_len

from agents.model import Screen
from agents.reading.progress import is_progress
from agents.reading.questions import job_asks
from agents.reading.rows import Row, last_filled

SHELLS = frozenset({"bash", "zsh", "fish", "sh", "dash", "ksh", "tcsh", "csh", "ash", "nu", "xonsh", "pwsh", "elvish"})
PAGER = re.compile(r":|\(END\)|--More--.*|lines \d+-\d+.*")

_LOGIN_PROMPT = r"\[?[\w.-]{1,40}@[\w.-]{1,60}[: ][^$#%>\n]{0,120}[$#%>]"
_PROMPT = re.compile(
    rf"""(?:\([\w.-]+\)\ ?)?                      # a virtual environment
    (?: {_LOGIN_PROMPT}
      | (?:ba|z|k)?sh-[\d.]+[$#]
      | [~/][^\s$]{{0,120}}\ ?[$❯]
      | ➜\ +\S+(?:\ git:\(\S+\))?(?:\ ✗)?
      | [\w-]{{1,60}}:\S{{1,120}}\ [\w.-]{{1,40}}[$]   # bash on macOS
      | [╰└]─[$#❯>]?
      | [^\ue0b0]{{0,80}}(?:\ue0b0[^\ue0b0]{{0,80}}){{0,4}}\ue0b0   # powerline
      | [$❯λ]
    )(?:\ |$)""",
    re.VERBOSE,
)
_DIGIT = re.compile(r"\d")
_PROMPT_SIGN = re.compile(r"(?:[$#❯>»λ]|(?<!\d)%)(?: |$)")
# Banners, frames and progress bars are sized to the pane; any other row that fills it was wrapped.
_SIZED_TO_FIT = re.compile(r"(?:([^\w\s]|_)\1\1|==|[\]─-╿])$")
# The upper row of a two-row prompt, such as starship's or powerlevel10k's.
_PROMPT_HEAD = re.compile(r"[╭┌]─|[~/]\S*(?: |$)|\S+ (?:on|in|via) ")


@dataclass(frozen=True)
class Session:
    command: str
    """The last command entered; empty if it has scrolled away."""
    output: list[str]
    """Its non-empty lines, rejoined where the terminal wrapped them."""
    from_start: bool
    """The output's first line is still on screen."""
    at_prompt: bool
    draft: str
    on_last_line: bool
    """The cursor waits at the end of the output."""


def split_session(screen: Screen, rows: list[Row]) -> Session:
    bottom = last_filled(rows)
    lines = _logical_lines(rows[: bottom + 1], screen.width)
    on_last_line = bool(lines) and (screen.cursor is None or _ends_at(screen.cursor, rows, bottom, screen.width))
    prompt = _current_prompt(screen, lines) if on_last_line else ""
    draft = lines[-1].removeprefix(prompt).strip() if prompt else ""
    if prompt:
        lines = _without_prompt(lines, len(lines) - 1)
    command, output = _last_command(lines, prompt.strip())
    from_start = bool(command) or bottom + 2 < screen.height
    return Session(command, output, from_start, bool(prompt), draft, on_last_line and not prompt)


def login_prompt_at_cursor(screen: Screen, rows: list[Row]) -> bool:
    """Whether a remote shell has the keyboard. It prints its prompt wherever a killed program left the cursor."""
    return bool(screen.cursor and re.search(_LOGIN_PROMPT, "".join(row.text for row in rows[screen.cursor[1] :][:1])))


def _ends_at(cursor: tuple[int, int], rows: list[Row], bottom: int, width: int) -> bool:
    """Whether the cursor is not past the output. After a prompt that fills its row, it may be on the next row."""
    return cursor[1] <= bottom or (cursor == (1, bottom + 1) and cell_len(rows[bottom].text) == width)


def _current_prompt(screen: Screen, lines: list[str]) -> str:
    """The prompt on the last line. As prompts vary, in a shell any line counts unless it looks like output."""
    *earlier, line = lines
    if familiar := _PROMPT.match(line):
        return familiar[0]
    if screen.command.removeprefix("-") not in SHELLS or screen.dead or PAGER.fullmatch(line):
        return ""
    if sign := _PROMPT_SIGN.search(line):
        return line[: sign.end()]
    is_output = is_progress(line) or job_asks(line) or line.endswith("...") or any(map(_PROMPT.match, earlier))
    return "" if screen.cursor is None or is_output else line


def _last_command(lines: list[str], prompt: str) -> tuple[str, list[str]]:
    index = len(lines)
    while (index := min(index, len(lines)) - 1) >= 0:
        line = lines[index]
        familiar = _PROMPT.match(line)
        # A prompt may show the time.
        if familiar or (prompt and _DIGIT.sub("0", f"{line} ").startswith(_DIGIT.sub("0", f"{prompt} "))):
            if command := line[familiar.end() if familiar else len(prompt) :].strip():
                return command, lines[index + 1 :]
            lines = _without_prompt(lines, index)
    return "", lines


def _without_prompt(lines: list[str], index: int) -> list[str]:
    two_rows = index > 0 and lines[index][0] in "❯╰└" and _PROMPT_HEAD.match(lines[index - 1])
    return lines[: index - bool(two_rows)] + lines[index + 1 :]


def _logical_lines(rows: list[Row], width: int) -> list[str]:
    lines: list[str] = []
    joint: str | None = None
    for row, below in pairwise([*rows, *rows[-1:]]):
        continues = joint is not None and bool(row.text) and not _PROMPT.match(row.text)
        if continues:
            lines[-1] += f"{joint}{row.text}"
        elif row.text:
            lines.append(row.text)
        # A capture drops a space in the last column, so a row of a wrapped line can be one short.
        short_by = width - cell_len(row.text)
        among_full_rows = continues or cell_len(below.text) >= width - 1
        wraps = (
            width > 0
            and (short_by <= 0 or (short_by == 1 and among_full_rows))
            and not _SIZED_TO_FIT.search(row.text[-3:])
        )
        joint = " " * short_by if wraps else None
    return lines
