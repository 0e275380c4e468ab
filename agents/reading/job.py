"""Reading a pane that runs no agent: a job, or a shell and what it last ran."""

import re
from dataclasses import replace

from agents.model import Dialog, DialogKind, Option, Reading, Screen, State
from agents.reading.failures import has_diverged, last_failure, totals_of_tests
from agents.reading.progress import is_progress, tidy_progress, without_log_prefix
from agents.reading.questions import job_asks, yes_no
from agents.reading.shell import SHELLS, Session

PLAIN = "plain"

_REPL_PROMPT = re.compile(r"(?:>>>|In \[\d+\]:|\w{0,12}(?:=#|=?>))(?: |$)")
_DEAD_PANE = re.compile(r"Pane is dead \((?:status (\d+)|(signal \w+))?")
_VIEWER = re.compile(r"(?:cat|bat|less|head|tail|e?grep|rg|echo|history|git (?:log|diff|show))\b")
_TRAINING = re.compile(r"(?i)\b(?:step|epoch|iter|loss)")
_LOSS = re.compile(r"(?i)\b(?:train_)?loss\W{1,4}(\d[\d.e-]*)")
_READABLE = re.compile(r"[^\W\d_]{2}")
# A shell cannot show an exit status. A failure this close to the prompt is taken to be how the job ended.
_CLOSING_LINES = 12
# A job that still runs has crashed if hardly anything follows the crash.
_LINES_AFTER_CRASH = 4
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
    if lines and (yes_no(lines[-1]) or (session.on_last_line and job_asks(lines[-1]))):
        return _asking(reading, session)
    if (not screen.command and not any(map(is_progress, lines[-3:]))) or (screen.command in SHELLS and not lines):
        return replace(reading, why=("nothing says what runs here",))
    return _running(replace(reading, state=State.WORKING, why=(f"{screen.command or 'a job'} is running",)), session)


def latest_progress(lines: list[str]) -> str:
    """The newest progress line near the end, or else the last line with words in it."""
    recent = lines[-6:]
    line = next(filter(is_progress, reversed(recent)), None) or next(filter(_READABLE.search, reversed(recent)), "")
    progress = tidy_progress(line)
    # Some trainers print the loss on a line of its own, above the bar.
    loss = next(filter(None, map(_LOSS.search, reversed(recent))), None)
    return f"{progress}, loss {loss[1]}" if loss and "loss" not in progress.lower() else progress


def _running(reading: Reading, session: Session) -> Reading:
    lines = session.output
    reading = replace(reading, activity=latest_progress(lines))
    if session.from_start and _TRAINING.search(reading.activity) and _is_headline(lines[0]) and len(lines) > 1:
        reading = replace(reading, activity=f"{tidy_progress(lines[0]).strip('=-# .:')}, {reading.activity}")
    crash = last_failure(lines, crashes_only=True)
    if crash is not None and len(lines) - crash <= _LINES_AFTER_CRASH and not _recovered(lines[crash + 1 :]):
        return _failed(reading, lines, crash, "its output ends in a crash")
    if (failure := last_failure(lines)) is not None:
        why = (*reading.why, "it went on after an error")
        return replace(reading, why=why, error=_failure_text(lines[failure]))
    return reading


def _is_headline(line: str) -> bool:
    return len(line) <= _HEADLINE_CHARS and not is_progress(line) and last_failure([line]) is None


def _ended(reading: Reading, lines: list[str]) -> Reading:
    result = tidy_progress(next(filter(_READABLE.search, reversed(lines)), ""))
    if _VIEWER.match(reading.request):
        return replace(reading, reply=result)
    if totals := totals_of_tests(lines):
        text, failed = totals
        if not failed:
            return replace(reading, reply=text)
        return replace(reading, state=State.ERROR, why=(*reading.why, "tests failed"), error=text)
    failure = last_failure(lines)
    if failure is not None and len(lines) - failure <= _CLOSING_LINES and not _recovered(lines[failure + 1 :]):
        return _failed(reading, lines, failure, "the last command ended in a failure")
    return replace(reading, reply=result.removesuffix("^C"), interrupted=bool(lines) and lines[-1].endswith("^C"))


def _failed(reading: Reading, lines: list[str], failure: int, why: str) -> Reading:
    reached = next((tidy_progress(line) for line in reversed(lines[:failure]) if _is_step(line)), "")
    error = _failure_text(lines[failure])
    return replace(reading, state=State.ERROR, why=(*reading.why, why), error=error, activity=reached)


def _recovered(since: list[str]) -> bool:
    return any(map(_is_step, since))


def _is_step(line: str) -> bool:
    return not line.startswith(" " * 4) and is_progress(line) and not has_diverged(line)


def _failure_text(line: str) -> str:
    return tidy_progress(line) if has_diverged(line) else without_log_prefix(line.strip().removeprefix("^C"))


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
