"""A private tmux server with a fresh HOME."""

import os
import pty
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.waiting import wait_for


class PrivateTmux:
    def __init__(self):
        # pytest's own folders are too long for a socket path on macOS.
        self.root = Path(tempfile.mkdtemp(prefix="g2hud-"))
        self.socket = self.root / "tmux"
        self.home = self.root / "home"
        self.home.mkdir()
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "SHELL": "/bin/bash"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("kill-server", check=False)
        shutil.rmtree(self.root, ignore_errors=True)

    def run(self, *arguments, check=True):
        command = ["tmux", "-S", str(self.socket), "-f", "/dev/null", *arguments]
        return subprocess.run(command, env=self.env, check=check, capture_output=True, text=True, timeout=20).stdout

    def window(self, name, command="bash --norc", *, session="agents", size=(100, 36), folder=None):
        """Open a window and return its pane id."""
        common = ["-d", "-P", "-F", "#{pane_id}", "-n", name, "-c", str(folder or self.home)]
        if session in self.run("list-sessions", "-F", "#{session_name}", check=False).splitlines():
            return self.run("new-window", "-t", f"={session}:", *common, command).strip()
        width, height = map(str, size)
        return self.run("new-session", "-s", session, "-x", width, "-y", height, *common, command).strip()

    def capture(self, pane):
        return self.run("capture-pane", "-p", "-t", pane)

    @contextmanager
    def person(self):
        """Attach a real client, and yield a function that types at it."""
        keyboard, terminal = pty.openpty()
        command, env = ["tmux", "-S", str(self.socket), "attach"], self.env | {"TERM": "xterm"}
        client = subprocess.Popen(command, stdin=terminal, stdout=terminal, env=env)
        try:
            wait_for(lambda: self.run("list-clients"))
            yield lambda text: os.write(keyboard, text.encode())
        finally:
            client.kill()
            client.wait()
            os.close(keyboard)
            os.close(terminal)
