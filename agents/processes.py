"""What runs inside a pane, below the one command that tmux names."""

import time
from collections.abc import Iterator
from pathlib import PurePosixPath

from agents.machines import Machine
from agents.model import Target
from agents.reading import Rulebook

# A shell, a wrapper such as npx, its own shell, then the agent.
GENERATIONS = 4


class Processes:
    """The processes of one host."""

    def __init__(self, machine: Machine, rulebook: Rulebook) -> None:
        self._machine, self._rulebook = machine, rulebook
        self._table: tuple[float, dict[int, list[int]]] = (0, {})
        self._wrapped: dict[Target, tuple[int, str]] = {}

    def forget(self, target: Target) -> None:
        self._wrapped.pop(target, None)

    def family(self, target: Target, seen_at: float) -> Iterator[tuple[int, int]]:
        """Each pid with its parent's, nearest first, since an agent may itself run another. No older than `seen_at`."""
        if self._table[0] < seen_at:
            self._table = time.monotonic(), self._machine.children()
        children, generation = self._table[1], [(target.pid, 0)]
        for _ in range(GENERATIONS):
            yield from generation
            generation = [(child, pid) for pid, _ in generation for child in children.get(pid, ())]

    def wrapped_agent(self, target: Target, seen_at: float) -> str:
        """The agent that a script runs, as in `claude; bash`, where tmux names only the shell. Empty if none."""
        if (known := self._wrapped.get(target)) and self._machine.all_alive([known[0]]):
            return known[1]
        self.forget(target)
        groups = {}
        for pid, parent in self.family(target, seen_at):
            groups[pid], arguments = self._machine.group_and_arguments(pid)
            # An interactive shell gives each of its jobs a group of its own; a script does not.
            if groups[pid] == groups.get(parent) and (name := self.agent_among(arguments[:2])):
                self._wrapped[target] = pid, name
                return name
        return ""

    def agent_among(self, words: list[str]) -> str:
        """The program, or the script that Node.js runs."""
        names = [PurePosixPath(word).name for word in words]
        name = names[-1] if names[:1] in (["node"], ["bun"]) else "".join(names[:1])
        return name if any(rules.identity.commands.fullmatch(name) for rules in self._rulebook) else ""
