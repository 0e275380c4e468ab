"""Checking a passage against its file as it is now."""

import hashlib
import subprocess
from pathlib import Path

from bridge.evidence.indexing.sources import UnreadableError, opened, repository_of
from bridge.evidence.model import Passage


def is_unchanged(path: Path, digest: str) -> bool:
    try:
        with opened(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == digest
    except UnreadableError:
        return False


def still_holds(passage: Passage) -> bool:
    return is_unchanged(passage.path, passage.digest)


def commit_of(path: Path) -> str | None:
    repository = repository_of(path.parent)
    if repository is None:
        return None
    command = ["git", "--git-dir", str(repository / ".git"), "rev-parse", "--verify", "--quiet", "HEAD"]
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=1).stdout.strip() or None
    except (OSError, subprocess.TimeoutExpired):
        return None
