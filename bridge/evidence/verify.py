"""Checking a passage against its source as it is now."""

import hashlib
from pathlib import Path

from bridge.evidence import git
from bridge.evidence.indexing.sources import UnreadableError, opened
from bridge.evidence.model import Passage


def is_unchanged(path: Path, digest: str) -> bool:
    try:
        with opened(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == digest
    except UnreadableError:
        return False


def still_holds(passage: Passage) -> bool:
    check = git.is_in_history if passage.is_commit else is_unchanged
    return check(passage.path, passage.digest)
