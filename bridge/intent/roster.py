"""Who can be named: the agents, projects and CLIs of this moment."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from bridge.intent.lexicon import Lexicon


@dataclass(frozen=True)
class Entry:
    label: str
    """Unique in the roster: "yams", "yams 2", "yams on gpu-box"."""
    name: str
    host: str = ""
    """Empty for this machine."""
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Roster:
    agents: tuple[Entry, ...]
    projects: tuple[str, ...] = ()
    clis: tuple[str, ...] = ()

    @classmethod
    def of(cls, names: Iterable[str], projects: Iterable[str] = (), clis: Iterable[str] = ()) -> "Roster":
        """A roster whose labels are the given names."""
        return cls(tuple(Entry(name, name) for name in names), tuple(projects), tuple(clis))


class Directory:
    """Entries under everything that they can be called."""

    def __init__(self, entries: tuple[Entry, ...]) -> None:
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        local_labels = {entry.label.removesuffix(f" on {entry.host}") for entry in entries}
        for entry in entries:
            label = entry.label.removesuffix(f" on {entry.host}")
            # The first of two namesakes has no number in its label, yet needs a name of its own.
            first = [f"{label} 1"] if f"{label} 2" in local_labels and f"{label} 1" not in local_labels else []
            for name in dict.fromkeys((entry.name, label, *entry.aliases, *first)):
                self._entries[name].append(entry)
        self.names = Lexicon(self._entries)
        self.hosts = Lexicon(entry.host for entry in entries if entry.host)

    def called(self, names: Iterable[str]) -> list[Entry]:
        return list(dict.fromkeys(entry for name in names for entry in self._entries[name]))


@dataclass(frozen=True)
class Directories:
    agents: Directory
    projects: Directory
    clis: Directory


# The roster seldom changes between two commands, and indexing it costs more than a parse.
@lru_cache(maxsize=8)
def directories(roster: Roster) -> Directories:
    return Directories(
        *map(Directory, (roster.agents, Roster.of(roster.projects).agents, Roster.of(roster.clis).agents))
    )
