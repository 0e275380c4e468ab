"""What a patch in the `apply_patch` format will do to each file, given the files as they are now."""

import posixpath
import re
from collections.abc import Callable

from agents.model import Call, DiffLine, Fate, FileChange

ReadFile = Callable[[str], str | None]
"""Returns an empty string for a missing file, and None for one that is too large to compare."""

_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?", re.MULTILINE)
_MOVE = re.compile(r"\*\*\* Move to: (.+)")


def read_patch(patch: str, read_file: ReadFile, folder: str) -> Call:
    """Relative paths start at `folder`. Lines of deleted or overwritten files come last, as there can be many."""

    def located(path: str) -> str:
        return posixpath.normpath(posixpath.join(folder, path.strip()))

    files: list[FileChange] = []
    written: list[tuple[str, list[DiffLine]]] = []
    lost: dict[str, str | None] = {}
    pieces = _FILE.split(patch)[1:]
    for verb, path, body in zip(pieces[::3], map(located, pieces[1::3]), pieces[2::3], strict=True):
        written.append((path, [DiffLine(row[0], row[1:]) for row in body.split("\n") if row[:1] in ("+", "-", " ")]))
        if verb != "Update":
            lost[path] = read_file(path)
            added = Fate.CREATE if lost[path] == "" else Fate.OVERWRITE
            files.append(FileChange(path, added if verb == "Add" else Fate.DELETE))
        elif (move := _MOVE.match(body)) and (to := located(move[1])) != path:
            lost[to] = read_file(to)
            files.append(FileChange(path, Fate.RENAME if lost[to] == "" else Fate.RENAME_OVER, to))
        else:
            files.append(FileChange(path, Fate.EDIT))
    paths = tuple(dict.fromkeys(path for file in files for path in (file.path, file.to) if path))
    diff: list[DiffLine] = []
    for path, lines in [*written, *((path, _removed(text)) for path, text in lost.items() if text)]:
        diff += [DiffLine("", path), *lines] if lines and len(paths) > 1 else lines
    return Call(paths=paths, diff=tuple(diff), files=tuple(files), partial=None in lost.values())


def _removed(text: str) -> list[DiffLine]:
    return [DiffLine("-", line) for line in text.removesuffix("\n").split("\n")]
