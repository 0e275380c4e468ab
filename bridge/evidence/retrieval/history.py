"""Commits that may say who did something, or when. Git is asked each time, so none of its history is stored."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bridge.evidence import git
from bridge.evidence.cutting.chunks import Chunk, Kind
from bridge.evidence.indexing.rows import Entry, File
from bridge.evidence.indexing.sources import Form, form_of, repository_of
from bridge.evidence.model import Lane
from bridge.evidence.retrieval import signals
from bridge.evidence.retrieval.contenders import Contender, Signals
from bridge.evidence.retrieval.query import Asks, Query, fragments
from bridge.evidence.retrieval.signals import Focus
from bridge.evidence.terms import terms
from bridge.threads import Thread
from sanitize import clip

_MATCHING_COMMITS = 600
_BEST_COMMITS = 20
_SUBJECT_CHARS = 140
_PROJECTS = 2


def from_history(query: Query, best: Sequence[Contender], focus: Focus) -> list[Contender]:
    """Looks in the projects of the `best` chunks, which say where the subject is."""
    if query.asks not in (Asks.WHO, Asks.WHEN):
        return []
    files = list({each.entry.file.project: each.entry.file for each in reversed(best[:5])}.values())[-_PROJECTS:]
    history = _History(query, focus)
    jobs: list[Callable[[], Iterator[Contender]]] = [partial(history.by_subject, file) for file in files]
    if code := next((each.entry for each in best[:5] if form_of(each.entry.file.cite) is not Form.PROSE), None):
        lookups = (history.last_of_lines, history.last_of_file) if history.wants_last else (history.first_of_file,)
        jobs += [partial(each, code) for each in lookups]
    with Thread.RETRIEVAL.pool(len(jobs) or 1) as threads:
        return [each for found in threads.map(lambda job: list(job()), jobs) for each in found]


class _History:
    def __init__(self, query: Query, focus: Focus) -> None:
        self._query = query
        self._focus = focus
        self.wants_last = query.wants_last_change or query.says("last")

    def by_subject(self, file: File) -> Iterator[Contender]:
        """Commits whose subjects hold the question's rarer words."""
        rarest = sorted(self._query.terms, key=lambda term: (not term.spread, -term.weight))[:3]
        patterns = [f"--grep={fragment}" for fragment in fragments(" ".join(term.word for term in rarest))]
        if not (patterns and (folder := _folder_of(file))):
            return
        # A root inside a repository shares only its own part of the history.
        within = [] if folder == repository_of(folder) else ["--", "."]
        commits = git.log(folder, f"--max-count={_MATCHING_COMMITS}", "-i", "-F", *patterns, *within)
        covered = {each: self._query.coverage(set(terms(each.subject).split())) for each in commits}
        best = sorted(commits, key=lambda each: (-covered[each], each.day))[:_BEST_COMMITS]
        for commit in filter(covered.get, best):
            alike = [other.day for other in best if covered[other] >= 0.7 * covered[commit]]
            age = {"first such commit": commit.day == min(alike), "last such commit": commit.day == max(alike)}
            yield self._contender(file, folder, commit, "", dict(age))

    def last_of_lines(self, entry: Entry) -> Iterator[Contender]:
        """The commit that last changed these lines. An edited file's lines are not those that git knows."""
        path, chunk = Path(entry.file.path), entry.chunk
        if not (folder := _folder_of(entry.file)):
            return
        content = git.output(path.parent, "cat-file", "blob", f"HEAD:./{path.name}")
        if hashlib.sha256(content).hexdigest() != entry.file.digest:
            return
        first, last = chunk.line_start, chunk.line_end
        if chunk.kind is Kind.SETTING:
            # Whoever last reworded its comment did not change the value.
            lines = enumerate(content.decode(errors="replace").split("\n")[first - 1 : last], first)
            first = last = next((at for at, line in lines if line.split()[:2] == chunk.text.split()[:2]), first)
        for commit in git.log(path.parent, "-1", "--no-patch", f"-L{first},{last}:{path.name}"):
            what = f"Last changed {chunk.defines or ''.join(chunk.scope[-1:]) or 'these lines'} in {path.name}:"
            yield self._contender(entry.file, folder, commit, what, {"lines": 1}, entry)

    def last_of_file(self, entry: Entry) -> Iterator[Contender]:
        return self._of_file(entry.file, "Last changed", "--max-count=1")

    def first_of_file(self, entry: Entry) -> Iterator[Contender]:
        return self._of_file(entry.file, "Added", "--diff-filter=A", "--follow")

    def _of_file(self, file: File, did: str, *options: str) -> Iterator[Contender]:
        path = Path(file.path)
        if folder := _folder_of(file):
            name = "/".join(path.relative_to(folder).parts[-2:])
            for commit in git.log(path.parent, *options, "--", path.name)[-1:]:
                yield self._contender(file, folder, commit, f"{did} {name}:", {"file": 1})

    def _contender(
        self, file: File, folder: Path, commit: git.Commit, what: str, own: Signals, about: Entry | None = None
    ) -> Contender:
        text = "\n".join(filter(None, (f"{commit.author}, {commit.day}", what, clip(commit.subject, _SUBJECT_CHARS))))
        source = replace(file, path=str(folder), cite=f"commit {commit.hash[:7]}", digest=commit.hash)
        chunk = Chunk(Kind.COMMIT, 0, 0, text, dated=commit.day)
        entry = Entry(0, source, chunk, "", about.names if about else "", terms(f"{what} {commit.subject}"))
        wants = "last" if self.wants_last else "first"
        found = {f"{wants} > {name}": float(value) for name, value in own.items()}
        return Contender(entry, [Lane.HISTORY], signals.of_words(self._query, entry, self._focus) | found)


def _folder_of(file: File) -> Path | None:
    """The file's repository, or its root where that is only a part of one."""
    root, repository = Path(file.path.removesuffix(file.cite)), repository_of(Path(file.path).parent)
    return repository and (repository if repository.is_relative_to(root) else root)
