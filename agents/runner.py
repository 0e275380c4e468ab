"""Runs programs on one host, here or over one shared SSH connection, always with a timeout."""

import os
import selectors
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from agents.events import FleetError

# tmux answers in milliseconds; this long a silence means that it, or the link, hangs.
TIMEOUT_S = 8.0
SSH_DEFAULTS = ("-oConnectTimeout=5", "-oServerAliveInterval=3", "-oServerAliveCountMax=2", "-oLogLevel=ERROR")
SSH_FAILED = 255
# A command over SSH gets a bare PATH, without the folders that Homebrew and users install to.
WIDER_PATH = 'PATH="$PATH:/opt/homebrew/bin:/usr/local/bin:$HOME/.local/bin"; exec "$@"'

Output = subprocess.CompletedProcess[str]


class UnreachableError(FleetError):
    """The host gave no answer, so nothing is known about its panes or about what a command did."""


@dataclass(frozen=True)
class HostSpec:
    name: str = ""
    """Empty for this machine."""
    ssh: str | None = None
    ssh_options: Sequence[str] = ()
    socket: str | Path | None = None
    """Default: the user's own tmux server."""
    sessions: Sequence[str] = ()
    """Default: all."""


class Runner:
    """Runs commands on one host, and owns its SSH connection if it is remote."""

    def __init__(self, spec: HostSpec) -> None:
        self._destination = spec.ssh
        if spec.ssh:
            # macOS's own temporary folder is too long a path for a socket.
            self._folder = tempfile.mkdtemp(prefix="g2hud-ssh-", dir="/tmp")
            sharing = ("-oControlMaster=auto", f"-oControlPath={self._folder}/link", "-oControlPersist=60")
            plain = ("-T", "-oBatchMode=yes", "-oClearAllForwardings=yes", "-oRemoteCommand=none")
            # ssh keeps the first value that it is given for an option.
            self._ssh = ("ssh", *plain, *sharing, *spec.ssh_options, *SSH_DEFAULTS)

    def run(self, command: Sequence[str], stdin: str | None = None) -> Output:
        output = _run(self._on_host(command), stdin)
        if self._destination and output.returncode == SSH_FAILED:
            raise UnreachableError(output.stderr.strip().rpartition("\n")[2] or "the SSH connection dropped")
        return output

    def stream(self, command: Sequence[str], stdin: str, separator: str) -> Iterator[bytes]:
        """Each piece of output as soon as `separator` ends it, until the command ends. `stdin` must fit in a pipe."""
        with _started(self._on_host(command), subprocess.PIPE) as process, selectors.DefaultSelector() as selector:
            assert process.stdin and process.stdout
            with process.stdin:
                process.stdin.write(stdin)
            selector.register(process.stdout, selectors.EVENT_READ)
            rest = b""
            while selector.select(TIMEOUT_S) and (chunk := os.read(process.stdout.fileno(), 1 << 16)):
                *pieces, rest = (rest + chunk).split(separator.encode())
                yield from pieces

    def close(self) -> None:
        if self._destination:
            with suppress(UnreachableError):
                _run([*self._ssh, "-O", "exit", "--", self._destination], None)
            shutil.rmtree(self._folder, ignore_errors=True)

    def _on_host(self, command: Sequence[str]) -> Sequence[str]:
        if not self._destination:
            return command
        return [*self._ssh, "--", self._destination, shlex.join(["sh", "-c", WIDER_PATH, "sh", *command])]


class _Process(subprocess.Popen[str]):
    """A `Popen` whose `wait` blocks instead of polling."""

    def wait(self, timeout: float | None = None) -> int:
        """Ignore the timeout: the pipes have closed by now, and polling would make a tmux call 50% slower."""
        return super().wait()


@contextmanager
def _started(command: Sequence[str], stdin: int) -> Iterator[_Process]:
    """Start the process, and kill it when the block ends."""
    pipe = subprocess.PIPE
    try:
        with _Process(command, stdin=stdin, stdout=pipe, stderr=pipe, encoding="utf-8", errors="replace") as process:
            try:
                yield process
            finally:
                process.kill()
    except subprocess.TimeoutExpired:
        raise UnreachableError(f"{command[0]} gave no answer in {TIMEOUT_S:.0f} s") from None
    except OSError as error:
        raise UnreachableError(f"cannot run {command[0]}: {error.strerror}") from None


def _run(command: Sequence[str], stdin: str | None) -> Output:
    with _started(command, subprocess.DEVNULL if stdin is None else subprocess.PIPE) as process:
        stdout, stderr = process.communicate(stdin, TIMEOUT_S)
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)
