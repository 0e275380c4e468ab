"""A private PulseAudio server whose null sinks stand in for microphones."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.waiting import wait_for


class PrivatePulse:
    """A process run with `.env` hears, on its default microphone, whatever `.play` is given.

    There are two sinks, `mic` and `call`; their sources are `mic.monitor` and `call.monitor`.
    """

    def __enter__(self):
        # A socket's path must be short, and pytest's folders are not.
        self.folder = Path(tempfile.mkdtemp(prefix="g2pulse"))
        alsa = self.folder / "alsa.conf"
        alsa.write_text('pcm.default { type pulse device "mic.monitor" }\npcm.pulse { type pulse }\n')
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "PULSE_SERVER": f"unix:{self.folder}/socket",
            "ALSA_CONFIG_PATH": str(alsa),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        }
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        for sink in ("mic", "call"):
            command += ["-L", f"module-null-sink sink_name={sink} rate=16000 channels=1 format=s16le norewinds=1"]
        command += ["-L", f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1"]
        self.server = subprocess.Popen(command, env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            wait_for(lambda: "call.monitor" in self._list("sources"), what="PulseAudio to start")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.server.kill()
        self.server.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def play(self, wav, sink="mic"):
        """Play a file in real time, and return when it has ended."""
        subprocess.run(["paplay", "--device", sink, str(wav)], env=self.env, check=True, timeout=120)

    def recorders(self):
        """How many captures are open. Wait for one before playing."""
        return len(self._list("source-outputs").splitlines())

    def _list(self, kind):
        return subprocess.run(["pactl", "list", "short", kind], env=self.env, capture_output=True, text=True).stdout
