"""Recognising a failure in a job's output."""

import re

_EXCEPTION = r"(?:\[\w+\]: )?(?:\w+\.)*(?:\w*(?:Error|Exception)|KeyboardInterrupt|SystemExit)(?: \[\w+\])?(?::|$)"
_FAILURE = re.compile(
    rf"""^(?:\^C)?{_EXCEPTION}
    | ^(?:error(?:\[\w+\])?|fatal|panic|FATAL|ERROR|CRITICAL)[: ] | ^npm\ (?:ERR!|error)\ | ^make(?:\[\d+\])?:\ \*\*\*
    | ^\S{{1,200}}:\ (?:fatal\ )?error\b | [\s\[](?:ERROR|FATAL|CRITICAL)[\]:\s] | panicked\ at | ^FAIL\b
    | \b(?:Killed|Segmentation\ fault|Bus\ error|Aborted|Terminated)(?::\ \d+|\ \(core\ dumped\)|$|\ {{2}})
    | (?i:out\ of\ memory|no\ space\ left\ on\ device|command\ not\ found|oom-kill)
    | :\ (?:No\ such\ file\ or\ directory|Permission\ denied)$
    """,
    re.VERBOSE,
)
_NOT_A_NUMBER = re.compile(r"(?i)loss\W{1,4}(?:is |became )?(?:nan|inf)\b|\bnan (?:loss|detected)")
_TEST_TOTALS = re.compile(r"\b\d+ (?:passed|failed|passing|failing|errors? in)\b|^Ran \d+ tests?|^FAILED \(")
_TESTS_FAILED = re.compile(r"\b[1-9]\d* (?:failed|failing|errors?)\b|^FAILED \(")
_FAILED_TEST = re.compile(r"(?:FAILED|ERROR) (?:\S+::)?(\S.*)")
_TRACEBACK = "Traceback (most recent call last)"


def is_failure(line: str) -> bool:
    return bool(_FAILURE.search(line[:400]) or has_diverged(line))


def has_diverged(line: str) -> bool:
    return bool(_NOT_A_NUMBER.search(line))


def last_failure(lines: list[str]) -> int | None:
    """The index of the line that best names the newest failure."""
    for index in reversed(range(len(lines))):
        if _TRACEBACK in lines[index]:  # An exception may have any name; it is the first line that is not indented.
            return next((below for below in range(index + 1, len(lines)) if lines[below][0] != " "), index)
        if is_failure(lines[index]):
            return index
    return None


def totals_of_tests(lines: list[str]) -> tuple[str, bool] | None:
    """The totals that a test run ended in, with its first failure, and whether any test failed."""
    totals = next((line.strip("= ") for line in reversed(lines[-6:]) if _TEST_TOTALS.search(line)), None)
    if totals is None:
        return None
    totals = " ".join(totals.split())
    if not _TESTS_FAILED.search(totals):
        return totals, False
    first = next((found[1] for line in lines if (found := _FAILED_TEST.match(line)) and found[1][0] != "("), None)
    return (f"{totals}: {first}" if first else totals), True
