"""Keeping the index equal to the files under the roots."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from bridge.evidence import sources
from bridge.evidence.chunks import cut
from bridge.evidence.index import File, Index
from bridge.evidence.sources import Role
from bridge.evidence.vectors import Sieve
from sanitize import redact

# How long one transaction runs, and so how long speech or a question can wait for a pause.
_BATCH_S = 0.04
# While files wait to be indexed, a question may spend this long finding the ones that it needs, and index this many.
_GREP_S = 0.5
# Rather than be told that there is nothing, the wearer waits this long. It reads about 100,000 files.
_PATIENT_GREP_S = 5
_GREPPED_FILES = 12
_VECTOR_PAGE = 5000


class Indexer:
    def __init__(self, roots: Sequence[Path], index: Index) -> None:
        # Innermost first, so that a file under two roots belongs to the nearer.
        self._roots = sorted({root.resolve() for root in roots}, key=lambda root: (-len(root.parts), root))
        self._index = index
        self._waiting: dict[str, None] = {}
        self._stamps: dict[str, int] = {}
        self._project_of = lru_cache(maxsize=256)(_project_of)
        self.sieve = Sieve()
        self.changes = 0
        """Grows whenever the indexed text changes."""

    def load(self) -> None:
        """Take up what an earlier run left in the index."""
        self._stamps = self._index.stamps()
        self.sieve = Sieve()
        after = 0
        while page := self._index.vectors(after, _VECTOR_PAGE):
            self.sieve.add(page)
            after = page[-1][0]

    def sweep(self) -> None:
        """Forget files that are gone or now ignored, and queue those that are new or changed."""
        gone = set(self._stamps)
        changed = {}
        for root in self._roots:
            prefix = os.path.join(root, "")  # noqa: PTH118 (pathlib is several times slower, for every file)
            for cite in sources.list_files(root) if root.is_dir() else ():
                path = prefix + cite
                gone.discard(path)
                known = self._stamps.get(path)
                if sources.may_read(cite) if known is None else known != _stamp(path):
                    changed[path] = sources.role_of(cite) is not Role.MAIN, cite.count("/")
        with self._index.writing():
            self._forget(gone)
            self._waiting = dict.fromkeys(sorted(changed, key=changed.__getitem__))

    def catch_up(self, pause: Callable[[], bool]) -> None:
        """Index the queue, calling `pause` between batches until it returns false."""
        queue = list(self._waiting)[::-1]
        while queue and pause():
            batch_end = time.monotonic() + _BATCH_S
            with self._index.writing():
                while queue and time.monotonic() < batch_end:
                    if (path := queue.pop()) in self._waiting:
                        self._update(path)

    def hurry(self, fragments: Sequence[str], *, patient: bool = False) -> bool:
        """Index at once the queued files that ripgrep finds these word fragments in, and say if there were any."""
        waiting = list(self._waiting)
        if len(waiting) > _GREPPED_FILES:
            within_s = _PATIENT_GREP_S if patient else _GREP_S
            waiting = sources.files_mentioning(fragments, waiting, within_s)[:_GREPPED_FILES] if fragments else []
        if waiting:
            self.update(waiting)
        return bool(waiting)

    def update(self, paths: Iterable[str]) -> None:
        with self._index.writing():
            for path in paths:
                self._update(path)

    def refresh(self, path: Path) -> None:
        """Bring one file up to date now, and erase what it used to say."""
        path = path.parent.resolve() / path.name
        root = self._root_of(path)
        if root is None:
            raise ValueError(f"{path} is not under an evidence root")
        cite = path.relative_to(root).as_posix()
        is_wanted = sources.may_read(cite) and cite in sources.list_files(root) if root.is_dir() else False
        is_new = is_wanted and str(path) not in self._stamps
        with self._index.writing():
            if is_wanted:
                self._update(str(path))
            else:
                self._forget([str(path)])
        if not is_new:
            self._index.scrub()

    def store_vectors(self, vectors: Sequence[tuple[int, bytes]]) -> None:
        with self._index.writing():
            self.sieve.add([each for each in vectors if self._index.put_vector(*each)])

    def _root_of(self, path: Path) -> Path | None:
        return next((root for root in self._roots if path.is_relative_to(root)), None)

    def _forget(self, paths: Iterable[str]) -> None:
        removed = []
        for path in paths:
            removed += self._index.remove(path)
            self._stamps.pop(path, None)
            self._waiting.pop(path, None)
            self.changes += 1
        self.sieve.drop(removed)

    def _update(self, name: str) -> None:
        path = Path(name)
        root = self._root_of(path)
        # Taken before reading, so that an edit made meanwhile shows in the next sweep.
        stamp = _stamp(name)
        if root is None or stamp is None:
            self._forget([name])
            return
        cite = path.relative_to(root).as_posix()
        if sources.may_cite(cite):
            self._store(path, root, cite, stamp)
        self._stamps[name] = stamp
        self._waiting.pop(name, None)

    def _store(self, path: Path, root: Path, cite: str, stamp: int) -> None:
        content = sources.read_bytes(path) or b""
        file = File(str(path), cite, self._project_of(path.parent, root), stamp, sources.digest_of(content))
        if not self._index.restamp(file):
            form = sources.form_of(cite)
            pages = sources.pages_of(cite, content).items()
            chunks = [chunk for page, text in pages for chunk in cut(redact(text), form, page)]
            self.sieve.drop(self._index.put(file, chunks))
            self.changes += 1


def _stamp(path: str) -> int | None:
    try:
        facts = os.lstat(path)
    except OSError:
        return None
    # The change time catches an edit that keeps the size and restores the modification time.
    return hash((facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))


def _project_of(folder: Path, root: Path) -> str:
    """The repository's name where a root holds several; else the root's."""
    repository = sources.repository_of(folder)
    if repository and repository.is_relative_to(root):
        return repository.name
    return root.parent.name if root.name in ("src", "lib") else root.name
