"""The official Even Hub simulator on a private display, with a private PulseAudio as its microphone."""

import io
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest
import requests
from PIL import Image

from tests.support.pulse import PrivatePulse
from tests.support.real_clis import CHECKS, PLATFORM
from tests.support.waiting import wait_for

needs_simulator = pytest.mark.skipif(
    sys.platform == "darwin", reason="the simulator is driven through Xvfb and PulseAudio, which macOS does not use"
)

LINE_HEIGHT, PADDING = 27, 4
ROW_TOPS = [PADDING, *(LINE_HEIGHT * (row + 1) + 3 * PADDING for row in range(9))]
"""The header, then the nine lines of the body."""


class Simulator:
    def __init__(self, url):
        self._url = url

    def __enter__(self):
        with ExitStack() as stack:
            self._stack = stack
            self.pulse = stack.enter_context(PrivatePulse())
            screen = self._spawn(["Xvfb", "-displayfd", "1", "-screen", "0", "900x700x24", "-nolisten", "tcp"])
            display = screen.stdout.readline().strip()
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            self._api = f"http://127.0.0.1:{port}/api"
            program = CHECKS / f"@evenrealities/sim-{PLATFORM}/bin/evenhub-simulator"
            # Software compositing of a window that nobody looks at only takes the CPU from the speech model.
            variables = {"DISPLAY": f":{display}", "NO_AT_BRIDGE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            self._spawn([program, self._url, "--automation-port", str(port)], subprocess.DEVNULL, **variables)
            wait_for(self._answers, 60, "the simulator to start")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def input(self, action):
        """click, double_click, up, down, long_press, long_press_release or context_menu."""
        requests.post(f"{self._api}/input", json={"action": action}, timeout=30).raise_for_status()

    def screenshot(self):
        """The lens, flattened on black."""
        lens = self._image("glasses").convert("RGBA")
        return Image.alpha_composite(Image.new("RGBA", lens.size, "black"), lens).convert("RGB")

    def line_widths(self):
        """How far the lit pixels reach in the header and in each line of the body."""
        lens = self.screenshot()
        # Clear of the neighbouring lines' descenders.
        boxes = (lens.crop((PADDING, top + 4, lens.width, top + LINE_HEIGHT - 2)).getbbox() for top in ROW_TOPS)
        return [box[2] if box else 0 for box in boxes]

    def console(self):
        return [entry["message"] for entry in requests.get(f"{self._api}/console", timeout=30).json()["entries"]]

    def _image(self, name):
        return Image.open(io.BytesIO(requests.get(f"{self._api}/screenshot/{name}", timeout=30).content))

    def _answers(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self._api}/screenshot/glasses", timeout=30).ok

    def _spawn(self, command, stdout=subprocess.PIPE, **variables):
        env = self.pulse.env | variables
        process = subprocess.Popen(
            command, env=env, stdout=stdout, stderr=subprocess.DEVNULL, text=True, start_new_session=True
        )
        self._stack.enter_context(process)
        # The whole group, since WebKit starts processes of its own.
        self._stack.callback(os.killpg, process.pid, signal.SIGTERM)
        return process
