"""Remembered facts: one small Markdown file each, in a folder that the library searches like any other root."""

import secrets
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from bridge.evidence.library import Library
from bridge.home import write_atomically
from sanitize import redact


@dataclass(frozen=True)
class Fact:
    id: str
    text: str


class Facts:
    """Adds, lists and forgets facts, and keeps the index in step with them."""

    def __init__(self, folder: Path, library: Library) -> None:
        self._folder = folder
        self._library = library
        folder.mkdir(mode=0o700, exist_ok=True)

    def all(self) -> list[Fact]:
        """Newest first."""
        paths = sorted(self._folder.glob("*.md"), key=lambda path: -path.stat().st_mtime_ns)
        return [_read(path) for path in paths]

    def add(self, text: str) -> Fact:
        """Returns the fact as read back from its file."""
        path = self._folder / f"{date.today()}-{secrets.token_hex(2)}.md"
        if path.exists():
            return self.add(text)
        write_atomically(path, redact(text) + "\n")
        self._library.start()
        self._library.refresh(path)
        return _read(path)

    def forget(self, fact_id: str) -> bool:
        path = next((path for path in self._folder.glob("*.md") if path.stem == fact_id), None)
        if path:
            path.unlink()
            self._library.refresh(path)
        return path is not None


def _read(path: Path) -> Fact:
    return Fact(path.stem, path.read_text(encoding="utf-8-sig", errors="replace").strip())
