"""Recognising a failure in a job's output."""

import re

_EXCEPTION = r"(?:\[\w+\]:\ )?(?:\w+\.)*(?:\w*(?:Error|Exception)|KeyboardInterrupt|SystemExit)(?:\ \[\w+\])?(?::|$)"
_CRASH = re.compile(
    rf"""^(?:\^C)?{_EXCEPTION} | ^panic: | panicked\ at
    | \b(?:Killed|Segmentation\ fault|Bus\ error|Aborted|Terminated)(?::\ \d+|\ \(core\ dumped\)|$|\ {{2}})
    | (?i:out\ of\ memory|no\ space\ left\ on\ device|oom-kill)
    """,
    re.VERBOSE,
)
# A server logs these and carries on.
_COMPLAINT = re.compile(
    r"""^(?:error(?:\[\w+\])?|fatal)[: ] | (?:^|[\s\[])(?:ERROR|FATAL|CRITICAL)[\]:\s] | ^npm\ (?:ERR!|error)\s
    | ^make(?:\[\d+\])?:\ \*\*\* | ^\S{1,200}:\ (?:fatal\ )?error\b | ^(?:---\ )?FAIL[:\s]
    | command\ not\ found | :\ (?:No\ such\ file\ or\ directory|Permission\ denied)$
    | ^\S+\.py\ [.sx]*[FE][.sxFE]*(?:\ |$) | \ FAILED\ +\[
    """,
    re.VERBOSE,
)
_NOT_A_NUMBER = re.compile(r"(?i)loss\W{1,4}(?:is |became )?(?:nan|inf)\b|\bnan (?:loss|detected)")
_TEST_TOTALS = re.compile(r"\b\d+ (?:passed|failed|passing|failing|errors? in)\b|^Ran \d+ tests?|^FAILED \(")
_TESTS_FAILED = re.compile(r"\b[1-9]\d* (?:failed|failing|errors?)\b|^FAILED \(")
_FAILED_TEST = re.compile(r"(?:FAILED|FAIL:|ERROR:?) (?:\S+::)?(\w.*)")
_TRACEBACK = "Traceback (most recent call last)"
# Enough of a line to recognise it by.
_LINE_CHARS = 400


def has_diverged(line: str) -> bool:
    return bool(_NOT_A_NUMBER.search(line))


def last_failure(lines: list[str], *, crashes_only: bool = False) -> int | None:
    """The index of the line that best names the newest failure."""
    for index in reversed(range(len(lines))):
        line = lines[index][:_LINE_CHARS]
        if _TRACEBACK in line:  # An exception may have any name; it is the first line that is not indented.
            return next((below for below in range(index + 1, len(lines)) if lines[below][0] != " "), index)
        if _CRASH.search(line) or has_diverged(line) or (not crashes_only and _COMPLAINT.search(line)):
            return index
    return None


def totals_of_tests(lines: list[str]) -> tuple[str, bool] | None:
    """The totals that a test run ended in, with its first failure, and whether any test failed."""
    totals = next((line for line in reversed(lines[-6:]) if _TEST_TOTALS.search(line)), None)
    if totals is None:
        return None
    totals = " ".join(totals.strip("= ").split())
    if not _TESTS_FAILED.search(totals):
        return totals, False
    first = next((found[1] for line in lines if (found := _FAILED_TEST.match(line))), None)
    return (f"{totals}. {first}" if first else totals), True
