"""Looking at processes that may end at any moment."""

from contextlib import suppress

import psutil


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def extractors(pid=None):
    """The helpers that read files for a process's index; by default, this one's."""
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.NoSuchProcess):
            if "bridge.evidence.indexing.extractors" in child.cmdline():
                found.append(child)
    return found
