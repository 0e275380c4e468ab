"""Splitting a shell's screen into the last command, its output and the prompt."""

import re
from dataclasses import dataclass

from rich.cells import cell_len

from agents.model import Screen
from agents.reading.progress import is_progress
from agents.reading.rows import Row, last_filled

SHELLS = frozenset({"bash", "zsh", "fish", "sh", "dash", "ksh", "tcsh", "csh", "ash", "nu", "xonsh", "pwsh", "elvish"})

_PROMPT = re.compile(
    r"""(?:\([\w.-]+\)\ ?)?(?:
        \[?[\w.-]+@[\w.-]+[: ][^$#%>\n]{0,120}[$#%>]   # user@host:folder$
      | (?:ba|z|k)?sh-[\d.]+[$#]
      | [~/][^\s$]{0,120}\ ?[$❯]
      | ➜\ +\S+(?:\ git:\(\S+\))?(?:\ ✗)?
      | [$❯λ]
    )(?:\ |$)""",
    re.VERBOSE,
)
# The upper row of a two-row prompt, such as starship's or powerlevel10k's.
_PROMPT_HEAD = re.compile(r"[╭┌]─|[~/]\S*(?: |$)|\S+ (?:on|in|via) \S")


@dataclass(frozen=True)
class Session:
    command: str
    """The last command entered; empty if it has scrolled away."""
    output: list[str]
    """Its filled lines, rejoined where the terminal wrapped them."""
    at_prompt: bool
    draft: str = ""
    on_last_line: bool = False
    """The cursor waits at the end of the output."""


def split_session(screen: Screen, rows: list[Row]) -> Session:
    bottom = last_filled(rows)
    lines = _logical_lines(rows[: bottom + 1], screen.width)
    on_last_line = screen.cursor is None or screen.cursor[1] <= bottom
    in_shell = screen.command.removeprefix("-") in SHELLS and not screen.dead
    last = lines[-1] if lines else ""
    prompt = _PROMPT.match(last)
    # Any prompt can be configured, so in a shell the row that holds the cursor is one unless it reads as a job's.
    unfamiliar = in_shell and screen.cursor is not None and not is_progress(last) and not asks(last)
    at_prompt = bool(lines) and on_last_line and bool(prompt or unfamiliar)
    own_prompt = last.split(" ")[0] + " " if at_prompt and not prompt else None
    if at_prompt:
        _drop_prompt(lines, len(lines) - 1)
    command = ""
    for index in reversed(range(len(lines))):
        if index >= len(lines):
            continue
        earlier = _PROMPT.match(lines[index])
        if earlier or (own_prompt and f"{lines[index]} ".startswith(own_prompt)):
            if command := lines[index][earlier.end() if earlier else len(own_prompt or "") :].strip():
                del lines[: index + 1]
                break
            _drop_prompt(lines, index)
    draft = last[prompt.end() :].strip() if prompt and at_prompt else ""
    return Session(command, lines, at_prompt, draft, on_last_line and not at_prompt)


_YES_NO = re.compile(
    r"(?i)[\[(]\[?(y(?:es)?)\]?/\[?(no?)\]?(?:/[^\s)\]]{1,16}\]?)*[\])] ?[?:]? ?(?:\[\w{1,3}\]:? ?)?(\w{0,3})$"
)
_WANTS_TEXT = re.compile(
    r"(?i)(?:password|passphrase)[^:]{0,80}:$|press (?:enter|return|any key)|^\(Pdb\)|^ipdb>|\w\?$|^enter .{1,80}:$"
)


def yes_no(line: str) -> re.Match[str] | None:
    """Matches a y/N prompt. The groups are the word for yes, the word for no, and what is typed so far."""
    return _YES_NO.search(line[-200:])


def asks(line: str) -> bool:
    return bool(yes_no(line) or _WANTS_TEXT.search(line[-200:]))


def _drop_prompt(lines: list[str], index: int) -> None:
    two_rows = index > 0 and lines[index][:1] in "❯╰└" and _PROMPT_HEAD.match(lines[index - 1])
    del lines[index - bool(two_rows) : index + 1]


def _logical_lines(rows: list[Row], width: int) -> list[str]:
    lines: list[str] = []
    full = False
    for row in rows:
        if full and row.text and not _PROMPT.match(row.text):
            lines[-1] += row.text
        elif row.text:
            lines.append(row.text)
        # Banners and progress bars are sized to the pane; any other row that fills it was wrapped.
        full = cell_len(row.text) >= width > 0 and not row.text.endswith(("==", "--", "__", "──", "]"))
    return lines
