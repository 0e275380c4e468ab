"""Which root a file belongs to. The bridge's own files belong to none."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path


class Roots:
    """Maps files to their roots. Paths are strings, since pathlib is several times slower and this runs per file.

    Nothing in or at one of the `private` paths is evidence, apart from the folder of `facts`.
    """

    def __init__(self, roots: Sequence[Path], private: Sequence[Path] = (), facts: Path | None = None) -> None:
        self._given = tuple(roots)
        # Innermost first, so that a file under two roots belongs to the nearer.
        prefixes = sorted(set(map(_prefix, roots)), key=lambda prefix: (-prefix.count("/"), prefix))
        self.by_prefix = {prefix: Path(prefix) for prefix in prefixes}
        # Lower-cased, since macOS ignores case in paths.
        self._private = tuple(_prefix(path).lower() for path in private)
        self._facts = (_prefix(facts),) if facts else ()

    def is_private(self, path: str) -> bool:
        return f"{path.lower()}/".startswith(self._private) and not path.startswith(self._facts)

    def of(self, path: str) -> Path | None:
        if self.is_private(path):
            return None
        return next((root for prefix, root in self.by_prefix.items() if path.startswith(prefix)), None)

    def problems(self) -> Iterator[str]:
        for root in self._given:
            if not is_folder(root):
                yield f"the evidence root {root} is not a folder"
            elif self.is_private(_prefix(root)):
                yield f"the evidence root {root} is in a folder of g2hud's own, which is never searched"


def is_folder(path: Path) -> bool:
    """False also where `Path.is_dir` raises, as for a folder that the user may not enter."""
    return os.path.isdir(path)  # noqa: PTH112


def _prefix(path: Path) -> str:
    return f"{os.path.realpath(path).rstrip('/')}/"
