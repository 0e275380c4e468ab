"""A real sshd on a free loopback port, with its own keys and configuration."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.waiting import wait_for


class PrivateSshd:
    def __init__(self, folder, home):
        self._folder, self._process = Path(folder), None
        self.destination = f"{getpass.getuser()}@127.0.0.1"
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.port = free.getsockname()[1]
        for key in ("host_key", "user_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self._folder / key], check=True)
        host_key = (self._folder / "host_key.pub").read_text()
        (self._folder / "known_hosts").write_text(f"[127.0.0.1]:{self.port} {host_key}")
        (self._folder / "sshd_config").write_text(f"""
            ListenAddress 127.0.0.1:{self.port}
            HostKey {self._folder}/host_key
            AuthorizedKeysFile {self._folder}/user_key.pub
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            PermitUserRC no
            StrictModes no
            PidFile none
            SetEnv HOME={home}
        """)
        self.ssh_options = ("-F", "/dev/null", "-p", str(self.port), "-i", str(self._folder / "user_key"))
        self.ssh_options += ("-oIdentitiesOnly=yes", "-oIdentityAgent=none")
        self.ssh_options += (f"-oUserKnownHostsFile={self._folder}/known_hosts",)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        program = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "sshd is not installed"
        if os.geteuid() == 0:
            # Run as root, sshd needs this empty folder, which only its service would otherwise make.
            Path("/run/sshd").mkdir(exist_ok=True)
        starts = self._log().count("Server listening")
        options = ["-D", "-f", self._folder / "sshd_config", "-E", self._folder / "sshd.log"]
        self._process = psutil.Popen([program, *options])
        wait_for(lambda: self._log().count("Server listening") > starts, what=self._log)

    def stop(self):
        """Drops the open connections too."""
        if self._process:
            self._signal(signal.SIGKILL)
            self._process.wait()
            self._process = None

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers on them."""
        self._signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(signal.SIGCONT)

    def _signal(self, number):
        for process in [self._process, *self._process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    @property
    def logins(self):
        return self._log().count("Accepted publickey")

    def _log(self):
        log = self._folder / "sshd.log"
        return log.read_text() if log.exists() else ""
