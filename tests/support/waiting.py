"""Waiting on a condition instead of sleeping."""

import time


def wait_for(condition, timeout_s=15, what=None):
    """Return the first truthy value of `condition()`, or fail."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what() if callable(what) else what or condition}")
        time.sleep(0.02)
    return value
