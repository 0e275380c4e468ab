"""Recognising a failure in a job's output."""

import re

_EXCEPTION = r"(?:\[\w+\]:\ )?(?:\w+\.)*(?:\w*(?:Error|Exception)|KeyboardInterrupt|SystemExit)(?:\ \[\w+\])?(?::|$)"
_CRASH = re.compile(
    rf"""^(?:\^C|\ +\|\ )?{_EXCEPTION} | ^panic: | panicked\ at
    | \b(?:Killed|Segmentation\ fault|Bus\ error|Aborted|Terminated)(?::\ \d+|\ \(core\ dumped\)|$|\ {{2}})
    | ^\[rank\d+\]:\ ?\[[EF]\d
    | (?i:out\ of\ memory|no\ space\ left\ on\ device|oom-kill)
    """,
    re.VERBOSE,
)
# Errors that need not be fatal: a server logs these and carries on.
_COMPLAINT = re.compile(
    r"""^(?:error(?:\[\w+\])?|fatal)[: ] | (?:^|[\s\[])(?:ERROR|FATAL|CRITICAL)[\]:\s] | ^npm\ (?:ERR!|error)\s
    | ^make(?:\[\d+\])?:\ \*\*\* | ^\S{1,200}:\ (?:fatal\ )?error\b | ^(?:---\ |\ )?FAIL[:\s]
    | ^\S{1,200}\.\w{1,4}:\d+:\d+:?\ (?!warning|note) | ^\w{1,20}\ error: | :\ Connection\ (?:refused|timed\ out)$
    | command\ not\ found | :\ (?:No\ such\ file\ or\ directory|Permission\ denied)$
    | ^\S+\.py\ [.sx]*[FE][.sxFE]*(?:\ |$) | \ FAILED\ +\[
    """,
    re.VERBOSE,
)
# A verdict is a launcher's or build tool's line that only says that something failed. The cause is further up.
_VERDICT = re.compile(
    r"""^make(?:\[\d+\])?:\ \*\*\* | ^npm\ (?:ERR!|error)\s | ^error:\ (?:could\ not\ compile|aborting\ due)
    | ^FAIL(?:\s+\S+\s+[\d.]+s)?$ | ^BUILD\ FAIL | ^ninja:\ build\ stopped | ELIFECYCLE | ^Found\ [1-9]\d*\ errors?\b
    | ^[\w.]{0,80}(?:ChildFailedError|CalledProcessError) | ^\S+\ FAILED$ | ^rsync\ error:
    | ^Root\ Cause\ \(first | ^Node\.js\ v[\d.]+$ | (?i:exit(?:ed\ with)?\ (?:code|status):?\ [1-9]\d*\W*$)
    """,
    re.VERBOSE,
)
_HANDLED = re.compile(r"\bWARN(?:ING)?\b|Warning:|(?i:^warning\b|\b(?:retrying|skipping|falling back)\b)")
_SUCCESS = re.compile(
    r"""(?i)\b(?:succeeded|successful(?:ly)?|found\ (?:0|no)\ errors)\b
    | ^\W*(?:all\ |\w+\ )?(?:done|complete|completed|finished)(?:\W*$|\ in\ \d)""",
    re.VERBOSE,
)
# Mixed precision can give a NaN gradient now and then. With a loss of zero too, the run is lost.
_NOT_A_NUMBER = re.compile(
    r"(?i)loss\W{1,4}(?:is |became )?(?:nan|inf)\b|\bnan (?:loss|detected)|loss\W{1,4}0\.0\W+grad_norm\W+nan"
)
_TEST_TOTALS = re.compile(r"\b\d+ (?:passed|failed|passing|failing|errors? in)\b|^Ran \d+ tests?|^FAILED \(")
_CARGO_TOTALS = re.compile(r"test result: \w+\. (\d+) passed; (\d+) failed")
_TESTS_FAILED = re.compile(r"\b[1-9]\d* (?:failed|failing|errors?)\b|^FAILED \(")
_FAILED_TEST = re.compile(r"(?:FAILED|FAIL:|ERROR:?) (?:\S+::)?(\w.*)")
_TRACEBACK = "Traceback (most recent call last)"
# Patterns are matched only this far into a line, which is enough to recognise it.
_LINE_CHARS = 400


def unframed(line: str) -> str:
    """Strip the vertical bar that some tools draw beside a message. Indented code beside one stays as it is."""
    return line[2:] if line.startswith("│ ") and line[2:3].isalpha() else line


def has_diverged(line: str) -> bool:
    return bool(_NOT_A_NUMBER.search(line))


def is_verdict(line: str) -> bool:
    return bool(_VERDICT.search(line[:_LINE_CHARS]))


def is_success(line: str) -> bool:
    return bool(_SUCCESS.search(line[:_LINE_CHARS])) and not re.search(r"(?i)\bnot\b|fail|clean|shut", line)


def cause_of(lines: list[str], failure: int) -> int:
    """If the line at `failure` is only a verdict, the index of the error above that caused it; else `failure`."""
    cause: int | None = failure
    while cause is not None and is_verdict(lines[cause]):
        failure = cause
        cause = last_failure(lines[:cause], whole_tracebacks=True)
    return failure if cause is None else cause


def last_failure(lines: list[str], *, crashes_only: bool = False, whole_tracebacks: bool = False) -> int | None:
    """The index of the line that best names the newest failure."""
    for index in reversed(range(len(lines))):
        line = unframed(lines[index][:_LINE_CHARS])
        if _TRACEBACK in line:  # An exception may have any name; it is the first line that is not indented.
            named = next((below for below in range(index + 1, len(lines)) if lines[below][0] not in " │╰"), None)
            if named or not whole_tracebacks:
                return named or index
        elif _CRASH.search(line) or has_diverged(line):
            if not (crashes_only and _HANDLED.search(line)):
                return index
        elif not crashes_only and (_COMPLAINT.search(line) or is_verdict(line)):
            return index
    return None


def totals_of_tests(lines: list[str], within: int = 6) -> tuple[str, bool] | None:
    """The totals that a test run ended in, with its first failure, and whether any test failed."""
    found = [index for index in range(max(len(lines) - within, 0), len(lines)) if _TEST_TOTALS.search(lines[index])]
    if not found:
        return None
    # Suites and tests are counted on neighbouring lines, and a suite that cannot load fails no test.
    last = found[-1]
    above = last - 1 in found and ":" in lines[last - 1] and _TESTS_FAILED.search(lines[last - 1])
    totals = lines[last - 1 if above and not _TESTS_FAILED.search(lines[last]) else last]
    totals = " ".join(totals.strip("= ").split())
    if suites := [suite for line in lines if (suite := _CARGO_TOTALS.match(line))]:
        totals = f"{sum(int(suite[1]) for suite in suites)} passed, {sum(int(suite[2]) for suite in suites)} failed"
    elif totals.startswith("Ran ") and lines[-1].startswith("OK"):
        totals += f", {lines[-1]}"
    if not _TESTS_FAILED.search(totals):
        return totals, False
    first = next((named[1] for line in lines if (named := _FAILED_TEST.match(line))), None)
    return (f"{totals}. {first}" if first else totals), True
