"""Reading a pane that runs no agent: a job, or a shell and what it last ran."""

import re
from dataclasses import replace

from agents.model import Dialog, DialogKind, Option, Reading, Screen, State
from agents.reading.failures import has_diverged, last_failure, totals_of_tests
from agents.reading.progress import is_progress, tidy_progress
from agents.reading.shell import Session, asks, yes_no

PLAIN = "plain"

_REPL_PROMPT = re.compile(r"(?:>>>|In \[\d+\]:|\w{0,12}(?:=#|=?>))(?: |$)")
_DEAD_PANE = re.compile(r"Pane is dead \((?:status (\d+)|(signal \w+))?")
_READABLE = re.compile(r"[^\W\d_]{2}")
# A shell cannot show an exit status. A failure this close to the prompt is taken to be how the job ended.
_CLOSING_LINES = 12
_HEADLINE_CHARS = 60


def read_job(screen: Screen, session: Session) -> Reading:
    reading = Reading(PLAIN, State.UNKNOWN, request=session.command, draft=session.draft)
    lines = session.output
    if screen.dead:
        return _dead(reading, lines)
    if session.at_prompt:
        return _ended(replace(reading, state=State.IDLE, why=("a shell prompt ends the screen",)), lines)
    if screen.alternate:
        return replace(reading, why=(f"{screen.command or 'a program'} fills the screen",))
    if lines and session.on_last_line and _REPL_PROMPT.match(lines[-1]):
        return replace(reading, state=State.IDLE, why=("an interpreter waits at its prompt",))
    if lines and (yes_no(lines[-1]) or (session.on_last_line and asks(lines[-1]))):
        return _asking(reading, session)
    if not screen.command and not any(map(is_progress, lines[-3:])):
        return replace(reading, why=("nothing says what runs here",))
    return _running(replace(reading, request=session.command or screen.command), lines, screen.command)


def latest_progress(lines: list[str]) -> str:
    """The newest progress line near the end, or else the last line with words in it."""
    recent = lines[-6:]
    line = next(filter(is_progress, reversed(recent)), None) or next(filter(_READABLE.search, reversed(recent)), "")
    return tidy_progress(line)


def _running(reading: Reading, lines: list[str], command: str) -> Reading:
    activity = latest_progress(lines)
    headline = lines[0].strip() if len(lines) > 1 and reading.request != command else ""
    if is_progress(activity) and 0 < len(headline) <= _HEADLINE_CHARS and not is_progress(headline):
        activity = f"{headline.strip('=-# .:')}, {activity}"
    reading = replace(reading, state=State.WORKING, why=(f"{command or 'a job'} is running",), activity=activity)
    if (failure := last_failure(lines)) is None:
        return reading
    reading = replace(reading, error=_failure_text(lines[failure]))
    since = lines[failure + 1 :]
    if any(map(is_progress, since)) or len(since) > 3:
        return replace(reading, why=(*reading.why, "its output went on after an error"))
    return replace(reading, state=State.ERROR, why=(*reading.why, "its output ends in a failure"), activity="")


def _ended(reading: Reading, lines: list[str]) -> Reading:
    failure = last_failure(lines[-_CLOSING_LINES * 5 :])
    lines = lines[-_CLOSING_LINES * 5 :]
    if totals := totals_of_tests(lines):
        text, failed = totals
        if not failed:
            return replace(reading, reply=text)
        return replace(reading, state=State.ERROR, why=(*reading.why, "tests failed"), error=text)
    if failure is not None and len(lines) - failure <= _CLOSING_LINES and not _recovered(lines[failure + 1 :]):
        reached = next((tidy_progress(line) for line in reversed(lines[:failure]) if _is_step(line)), "")
        why = (*reading.why, "the last command ended in a failure")
        return replace(reading, state=State.ERROR, why=why, error=_failure_text(lines[failure]), activity=reached)
    return replace(reading, reply=tidy_progress(next(filter(_READABLE.search, reversed(lines)), "")))


def _recovered(since: list[str]) -> bool:
    return any(map(_is_step, since))


def _is_step(line: str) -> bool:
    return not line.startswith(" " * 4) and is_progress(line) and not has_diverged(line)


def _failure_text(line: str) -> str:
    return tidy_progress(line) if has_diverged(line) else line.strip().removeprefix("^C")


def _dead(reading: Reading, lines: list[str]) -> Reading:
    notice = _DEAD_PANE.match(lines[-1]) if lines else None
    ended = replace(reading, state=State.EXITED, why=("the pane's process has ended",))
    reading = _ended(ended, lines[:-1] if notice else lines)
    if notice and reading.state is not State.ERROR and (notice[2] or notice[1] not in (None, "0")):
        return replace(reading, state=State.ERROR, error=f"exited with {notice[2] or f'status {notice[1]}'}")
    return reading


def _asking(reading: Reading, session: Session) -> Reading:
    *earlier, line = session.output
    if not (found := yes_no(line)):
        dialog = Dialog(DialogKind.QUESTION, line.strip())
        return replace(reading, state=State.NEEDS_ANSWER, why=("the cursor waits after a prompt",), dialog=dialog)
    yes, no, typed = found.groups()
    if typed and not session.on_last_line:
        return replace(reading, state=State.WORKING, why=("its question has been answered",))
    options = (Option("approve", "Yes", _spell(yes, typed)), Option("deny", "No", _spell(no, typed)))
    dialog = Dialog(
        DialogKind.YES_NO,
        prompt=line.removesuffix(typed).strip(),
        subject="\n".join(each.strip() for each in earlier[-2:]),
        options=options if session.on_last_line else (),
    )
    return replace(reading, state=State.NEEDS_APPROVAL, why=("the output ends in a yes or no question",), dialog=dialog)


def _spell(word: str, typed: str) -> tuple[str, ...]:
    """The keys that finish an answer, of which some may already be typed."""
    word = word.lower()
    if word.startswith(typed):
        return (*word[len(typed) :], "Enter")
    return (*["BSpace"] * len(typed), *word, "Enter")
