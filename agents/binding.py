"""What a proposal is about: the very processes in a pane and, for an interrupt, their turn or job."""

import time
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from agents.host import Host
from agents.model import Agent, Target
from agents.pane import Sight
from agents.reading.job import PLAIN
from agents.reading.shell import SHELLS
from agents.turns import Tally

# A loop's `sleep` is no job of its own: the loop must be stoppable in whichever round the tap falls.
LONGEST_PAUSE_S = 10


@dataclass(frozen=True)
class Binding:
    agent: Agent
    """As it was read when the binding was made."""
    pids: frozenset[int]
    tally: Tally

    @classmethod
    def to(cls, host: Host, sight: Sight) -> "Binding":
        return cls(sight.agent, _in_foreground(host, sight.agent), sight.tally)

    def breach(self, host: Host, sight: Sight, *, same_turn: bool) -> str:
        """Why keys meant for what was bound must not go to the pane as it is now; empty if they may."""
        is_job = self.agent.reading.cli == PLAIN
        if sight.tally.programs != self.tally.programs or _in_foreground(host, self.agent) != self.pids:
            return "that job has ended" if is_job else "the agent that you named has left that pane"
        if same_turn and sight.tally.turns != self.tally.turns:
            return f"that {'job' if is_job else 'turn'} has ended"
        return ""


def _in_foreground(host: Host, agent: Agent) -> frozenset[int]:
    """The process that has the pane's keyboard and, if that is a script or a wrapper, the agent or job below it."""
    leader = host.machine.foreground(agent.target.pid) or agent.target.pid
    _, arguments = host.machine.group_and_arguments(leader)
    if _is_pause(arguments) and leader != agent.target.pid:
        return frozenset()
    own = {leader} if leader != agent.target.pid or not _is_shell(arguments) else set()
    if agent.reading.cli != PLAIN:
        if host.interpreter.processes.agent_among(arguments[:2]):
            return frozenset(own)
        return frozenset(own | _agent_below(host, replace(agent.target, pid=leader)))
    return frozenset(own | _jobs_below(host, replace(agent.target, pid=leader)) if _is_shell(arguments) else own)


def _agent_below(host: Host, root: Target) -> set[int]:
    processes = host.interpreter.processes
    for pid, _ in processes.family(root, time.monotonic()):
        if processes.agent_among(host.machine.group_and_arguments(pid)[1][:2]):
            return {pid}
    return set()


def _jobs_below(host: Host, root: Target) -> set[int]:
    """What a script runs, but not that job's own workers, which come and go."""
    shells, jobs = {0}, set[int]()
    for pid, parent in host.interpreter.processes.family(root, time.monotonic()):
        if parent in shells:
            group, arguments = host.machine.group_and_arguments(pid)
            if group == root.pid and arguments and not _is_pause(arguments):
                (shells if _is_shell(arguments) else jobs).add(pid)
    return jobs


def _is_shell(arguments: list[str]) -> bool:
    return bool(arguments) and PurePosixPath(arguments[0]).name.removeprefix("-") in SHELLS


def _is_pause(arguments: list[str]) -> bool:
    match arguments:
        case [program, seconds] if PurePosixPath(program).name == "sleep":
            return seconds.replace(".", "", 1).isdecimal() and float(seconds) <= LONGEST_PAUSE_S
    return False
