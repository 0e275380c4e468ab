"""What runs inside a pane, below the one command that tmux names."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from agents.machines import Machine
from agents.model import Target
from agents.reading import Rulebook
from agents.reading.reader import RELAYS
from agents.reading.shell import SHELLS

# A terminal wrapper and a shell on either side of it, a launcher such as npx and its shell, then the agent.
GENERATIONS = 8
_FOLDER_VARIABLES = ("HOME", "PWD", "CODEX_HOME", "XDG_DATA_HOME")


@dataclass(frozen=True)
class Wrapped:
    """An agent that runs below the program that tmux names."""

    name: str
    pid: int
    gets_keys: bool
    """Keys typed in the pane reach the agent: it, or a wrapper of it, is in front on every terminal in between."""
    relayed: bool = False
    """It has a terminal of its own, to which a wrapper must pass each key."""


class Processes:
    """Finds the agents and jobs among the processes of one host."""

    def __init__(self, machine: Machine, rulebook: Rulebook) -> None:
        self._machine, self._rulebook = machine, rulebook
        self._table: tuple[float, dict[int, list[int]]] = (0, {})
        self._wrapped: dict[Target, tuple[str, Wrapped]] = {}
        self._variables: dict[Target, tuple[int, dict[str, str]]] = {}

    def forget(self, target: Target) -> None:
        self._wrapped.pop(target, None)
        self._variables.pop(target, None)

    def family(self, target: Target, seen_at: float) -> Iterator[tuple[int, int]]:
        """The pane's (pid, parent) pairs as of `seen_at` or later, nearest first, since an agent may run another."""
        if self._table[0] < seen_at:
            self._table = time.monotonic(), self._machine.children()
        children, generation = self._table[1], [(target.pid, 0)]
        for _ in range(GENERATIONS):
            yield from generation
            generation = [(child, pid) for pid, _ in generation for child in children.get(pid, ())]

    def variables(self, target: Target, seen_at: float) -> dict[str, str]:
        """The folder variables in the environment of the pane's agent, which may differ from its shell's."""
        if (known := self._variables.get(target)) and self._machine.all_alive([known[0]]):
            return known[1]
        for pid, _ in self.family(target, seen_at):
            if self.agent_of(pid):
                self._variables[target] = known = pid, self._machine.variables(pid, _FOLDER_VARIABLES)
                return known[1]
        return self._machine.variables(target.pid, _FOLDER_VARIABLES)

    def wrapped_agent(self, target: Target, command: str, seen_at: float, *, search: bool) -> Wrapped | None:
        """The agent below `command`, a script or a terminal wrapper. Without `search`, only one found before."""
        known_command, known = self._wrapped.get(target, ("", None))
        if known and known_command == command and self.is_in_front(known.pid):
            return known
        self._wrapped.pop(target, None)
        lines: dict[int, list[int]] = {0: []}
        for pid, parent in self.family(target, seen_at) if search else ():
            lines[pid] = [*lines[parent], pid]
            name = self.agent_of(pid) if parent else ""
            if name and self.is_in_front(pid) and (wrapped := self._reach(name, lines[pid])):
                self._wrapped[target] = command, wrapped
                return wrapped
        return None

    def _reach(self, name: str, line: list[int]) -> Wrapped | None:
        """Whether keys reach the agent at the end of the pid chain `line`. None if a wrapper is in the background."""
        # Each terminal has one foreground group, so these are the last processes on each terminal.
        last_on = {self._machine.foreground(pid): pid for pid in line}
        if 0 in last_on:
            # A multiplexer's server has no terminal, and may be showing any of its windows.
            return Wrapped(name, line[-1], gets_keys=False)
        wrappers = list(last_on.values())[:-1]
        if not all(map(self.is_in_front, wrappers)):
            return None
        # An editor can hold a terminal too, and keeps some keys for itself.
        return Wrapped(name, line[-1], gets_keys=all(map(self.only_wraps, wrappers)), relayed=bool(wrappers))

    def is_in_front(self, pid: int) -> bool:
        group, arguments = self._machine.group_and_arguments(pid)
        return bool(arguments) and group == self._machine.foreground(pid)

    def only_wraps(self, pid: int) -> bool:
        """Whether it is a shell or a terminal wrapper, which does nothing but run another program."""
        called = "".join(self._machine.group_and_arguments(pid)[1][:1])
        # Strip a login shell's leading dash, and any suffix that a wrapper adds, as in `zsh (figterm)`.
        program = PurePosixPath(called.partition(" ")[0]).name.removeprefix("-")
        return program in SHELLS or bool(RELAYS.fullmatch(program))

    def agent_of(self, pid: int) -> str:
        return self.agent_among(self._machine.group_and_arguments(pid)[1][:2])

    def agent_among(self, words: list[str]) -> str:
        """The agent CLI that a command line runs, as the program or as a script of Node.js or Bun; else empty."""
        names = [PurePosixPath(word).name for word in words]
        name = names[-1] if names[:1] in (["node"], ["bun"]) else "".join(names[:1])
        return name if any(rules.identity.commands.fullmatch(name) for rules in self._rulebook.values()) else ""
