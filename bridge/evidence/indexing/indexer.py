"""Keeping the index equal to the files under the roots."""

import logging
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from bridge.evidence.indexing import sources
from bridge.evidence.indexing.extraction import Extract, extract, stamp_of
from bridge.evidence.indexing.extractors import Batch, extract_in_parallel, extract_within_limits
from bridge.evidence.indexing.index import Index
from bridge.evidence.indexing.removals import Removals
from bridge.evidence.indexing.roles import MINOR, role_of
from bridge.evidence.indexing.roots import Roots, is_folder
from bridge.evidence.indexing.vectors import Sieve

log = logging.getLogger(__name__)

# The files in one transaction, which takes some 40 ms. Speech or a question may have to wait that long.
_BATCH_FILES = 24
# A shorter queue is finished here before helper processes would have started.
_PARALLEL_FILES = 500
# While files wait to be indexed, a question may spend this long finding the ones that it needs, and index this many.
_GREP_S = 0.5
# If a direct question finds nothing, search the unindexed files for this long, enough for about 100,000.
_PATIENT_GREP_S = 5
_GREPPED_FILES = 12
_HURRIED_READING_S = 1
_VECTOR_PAGE = 5000


class Indexer:
    """Finds the files that have changed, queues them, and writes them to the index."""

    def __init__(self, roots: Roots, index: Index, on_removed: Callable[[list[Path]], None]) -> None:
        self._roots = roots
        self._index = index
        self._removals = Removals(index, roots, on_removed)
        self._waiting: dict[str, None] = {}
        self._stamps: dict[str, int] = {}
        self.sieve = Sieve()
        self.changes = 0
        """Grows whenever the indexed text changes."""

    def load(self) -> None:
        """Load the index that an earlier run left, and drop the files that are no longer under a root."""
        self._stamps = self._index.stamps()
        self._store([Extract(path) for path in self._stamps if not self._roots.of(path)])
        self.sieve = Sieve()
        after = 0
        while page := self._index.vectors(after, _VECTOR_PAGE):
            self.sieve.add(page)
            after = page[-1][0]

    def sweep(self) -> None:
        """Forget files that are gone or now ignored, and queue those that are new or changed."""
        gone = set(self._stamps)
        changed = {}
        for prefix, root in self._roots.by_prefix.items():
            for cite in sources.list_files(root) if is_folder(root) else ():
                path = prefix + cite
                if self._roots.is_private(path):
                    continue
                gone.discard(path)
                known = self._stamps.get(path)
                if sources.may_read(cite) if known is None else known != stamp_of(path):
                    changed[path] = role_of(cite) in MINOR, cite.count("/")
        self._store(map(Extract, gone))
        self._waiting = dict.fromkeys(sorted(changed, key=changed.__getitem__))
        self._removals.review(self._stamps.keys() | changed.keys())

    def catch_up(self, pause: Callable[[], bool]) -> None:
        """Index the queue, calling `pause` between batches until it returns false."""
        with closing(self._extract_queue(pause)) as extracted:
            while pause() and (batch := next(extracted, None)) is not None:
                # A file that has left the queue meanwhile was indexed again or removed, so this extract is stale.
                self._store(each for each in batch if each.path in self._waiting)

    def hurry(self, fragments: Sequence[str], *, patient: bool = False) -> bool:
        """Index at once the queued files that ripgrep finds these word fragments in, and say if there were any."""
        waiting = list(self._waiting)
        if len(waiting) > _GREPPED_FILES:
            within_s = _PATIENT_GREP_S if patient else _GREP_S
            waiting = sources.files_mentioning(fragments, waiting, within_s)[:_GREPPED_FILES] if fragments else []
        deadline = time.monotonic() + _HURRIED_READING_S
        if waiting := [path for path in waiting if not sources.is_heavy(path)]:
            self.update(path for path in waiting if time.monotonic() < deadline)
        return bool(waiting)

    def update(self, paths: Iterable[str]) -> None:
        """Read these files again now. A heavy one is only forgotten, and the next sweep queues it."""
        self._store(
            extract(path, root) if (root := self._roots.of(path)) and not sources.is_heavy(path) else Extract(path)
            for path in paths
        )

    def refresh(self, path: Path) -> None:
        """Bring one file up to date now, and erase what it used to say."""
        path = path.parent.resolve() / path.name
        root = self._roots.of(str(path))
        if root is None:
            raise ValueError(f"{path} is not under an evidence root")
        cite = path.relative_to(root).as_posix()
        is_wanted = sources.may_read(cite) and cite in sources.list_files(root) if is_folder(root) else False
        is_new = is_wanted and str(path) not in self._stamps
        if is_wanted:
            self.update([str(path)])
        else:
            self._store([Extract(str(path))])
        if stamp_of(str(path)) is None:
            self._removals.announce([str(path)])
        if not is_new:
            self._index.scrub(_let_others_write)

    def store_vectors(self, vectors: Sequence[tuple[int, bytes]]) -> None:
        with self._index.writing():
            self.sieve.add([each for each in vectors if self._index.put_vector(*each)])

    def _extract_queue(self, pause: Callable[[], bool]) -> Generator[list[Extract], None, None]:
        """Extract the queued files, the light ones first, so that no heavy one holds them up."""
        queue = list(self._waiting)
        heavy: Batch = []

        def light_part(paths: list[str]) -> Batch:
            light: Batch = []
            for path in paths:
                if root := self._roots.of(path):
                    (heavy if sources.is_heavy(path) else light).append((path, root))
            return light

        batches = (light_part(queue[at : at + _BATCH_FILES]) for at in range(0, len(queue), _BATCH_FILES))
        here = ([extract(*file) for file in batch] for batch in batches)
        yield from here if len(queue) < _PARALLEL_FILES else extract_in_parallel(batches)
        yield from extract_within_limits(heavy, pause)

    def _store(self, extracts: Iterable[Extract]) -> None:
        removed: list[int] = []
        with self._index.writing():
            for each in extracts:
                if not (each.file and self._index.restamp(each.file)):
                    removed += (
                        self._index.put(each.file, each.rows, each.zipped_parts)
                        if each.file
                        else self._index.remove(each.path)
                    )
                    self.changes += 1
                    if each.file and each.file.omission and sources.is_document(each.path):
                        log.warning("%s is not searched in full: %s", each.path, each.file.omission)
                self._waiting.pop(each.path, None)
                self._stamps.pop(each.path, None)
                if each.stamp is not None:
                    self._stamps[each.path] = each.stamp
            self.sieve.drop(removed)


def _let_others_write() -> bool:
    """Sleep briefly between steps, or this thread would retake the lock before any waiting thread got it."""
    time.sleep(0.001)
    return True
