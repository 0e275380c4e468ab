"""A host's processes and files, as far as the fleet needs them."""

import inspect
import os
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

import psutil

from agents import keyboard
from agents.runner import HostSpec, Output, Runner


class ThisMachine:
    """The processes and files of this host, read through psutil and the file system."""

    def children(self) -> dict[int, list[int]]:
        """Each process's children, except those that are suspended."""
        processes = (process.info for process in psutil.process_iter(["pid", "ppid", "status"]))
        return _by_parent((one["pid"], one["ppid"]) for one in processes if one["status"] != psutil.STATUS_STOPPED)

    def all_alive(self, pids: Sequence[int]) -> bool:
        return all(map(psutil.pid_exists, pids))

    def foreground(self, pid: int) -> int:
        """The process group that has the keyboard of that process's terminal; 0 if none is known."""
        # psutil does not report the foreground group, and a minimal Linux may have no `ps`.
        if sys.platform != "linux":
            return _foreground_by_ps(Runner(HostSpec()).run, pid)
        fields = self.head(f"/proc/{pid}/stat", 1000).rpartition(")")[2].split()
        return max(int(fields[5]), 0) if fields else 0

    def group_and_arguments(self, pid: int) -> tuple[int, list[str]]:
        """A process's group and command line; 0 and nothing if it has ended."""
        with suppress(OSError, psutil.Error):
            return os.getpgid(pid), psutil.Process(pid).cmdline()
        return 0, []

    def variables(self, pid: int, names: Sequence[str]) -> dict[str, str]:
        """The named variables of a process's environment; this user's own where that cannot be read."""
        try:
            environment = psutil.Process(pid).environ()
        except psutil.Error:
            environment = dict(os.environ)
        return {name: environment[name] for name in names if name in environment}

    def tail(self, path: str, size: int) -> str:
        """The last `size` bytes of a file; empty if there is none."""
        with suppress(OSError), Path(path).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return file.read(size).decode(errors="replace")
        return ""

    def head(self, path: str, size: int) -> str:
        """The first `size` bytes of a regular file. A pipe or a device, which could block, reads as empty."""
        with suppress(OSError, ValueError):
            if Path(path).is_file():
                with Path(path).open("rb") as file:
                    return file.read(size).decode(errors="replace")
        return ""

    def newest(self, folder: str, pattern: str, count: int) -> list[str]:
        """The paths of the matching files that were written last."""
        with suppress(OSError):
            return sorted(map(str, Path(folder).glob(pattern)), key=os.path.getmtime, reverse=True)[:count]
        return []

    def select(self, database: str, query: str, argument: str) -> list[str]:
        """One column of text from an SQLite file; nothing if it cannot be read."""
        address = f"{Path(database).absolute().as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True, timeout=0.2)) as connection:
            return [text for (text,) in connection.execute(query, (argument,)) if isinstance(text, str)]
        return []

    def keyboard(self, action: Literal["listener", "discard"], terminal: str) -> str:
        """What that function of `agents.keyboard` returns; empty if it could not be run."""
        return keyboard.run(action, terminal)


class RemoteMachine:
    """Answers as `ThisMachine` does, for another host, by running commands over SSH."""

    def __init__(self, runner: Runner) -> None:
        self._run = runner.run

    def children(self) -> dict[int, list[int]]:
        table = self._run(["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="]).stdout
        rows = (row for row in map(str.split, table.splitlines()) if len(row) == 3 and (row[0] + row[1]).isdigit())
        return _by_parent((int(pid), int(parent)) for pid, parent, status in rows if not status.startswith("T"))

    def all_alive(self, pids: Sequence[int]) -> bool:
        return not self._run(["sh", "-c", 'for pid; do kill -0 "$pid" || exit; done', "sh", *map(str, pids)]).returncode

    def foreground(self, pid: int) -> int:
        return _foreground_by_ps(self._run, pid)

    def group_and_arguments(self, pid: int) -> tuple[int, list[str]]:
        words = self._run(["ps", "-ww", "-o", "pgid=", "-o", "args=", "-p", str(pid)]).stdout.split()
        return (int(words[0]), words[1:]) if words and words[0].isdigit() else (0, [])

    def variables(self, pid: int, names: Sequence[str]) -> dict[str, str]:
        # Filtered on the host, so that the process's secrets stay there.
        script = '{ tr "\\0" "\\n" < "/proc/$1/environ" || env; } | grep -E "^($2)="'
        rows = self._run(["sh", "-c", script, "sh", str(pid), "|".join(names)]).stdout.splitlines()
        return {name: value for name, _, value in (row.partition("=") for row in rows)}

    def tail(self, path: str, size: int) -> str:
        return self._run(["tail", "-c", str(size), "--", path]).stdout

    def head(self, path: str, size: int) -> str:
        return self._run(["sh", "-c", '[ -f "$2" ] && head -c "$1" -- "$2"', "sh", str(size), path]).stdout

    def newest(self, folder: str, pattern: str, count: int) -> list[str]:
        script = 'ls -td -- "$1"/$2 | head -n "$3"'
        return self._run(["sh", "-c", script, "sh", folder, pattern, str(count)]).stdout.splitlines()

    def select(self, database: str, query: str, argument: str) -> list[str]:
        return []  # A database in use cannot be read over SSH.

    def keyboard(self, action: str, terminal: str) -> str:
        # A login script may print a greeting first.
        printed = self._run(["python3", "-IS", "-", action, terminal], inspect.getsource(keyboard)).stdout
        return printed.rpartition("\n")[2]


Machine = ThisMachine | RemoteMachine


def _foreground_by_ps(run: Callable[[Sequence[str]], Output], pid: int) -> int:
    group = run(["ps", "-o", "tpgid=", "-p", str(pid)]).stdout.strip().rpartition("\n")[2].strip()
    return int(group) if group.isdigit() else 0


def _by_parent(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    children = defaultdict(list)
    for pid, parent in pairs:
        children[parent].append(pid)
    return dict(children)
