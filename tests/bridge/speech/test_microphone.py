import shutil
import subprocess
import sys

import pytest

from tests.bridge.speech.scripted import FIXTURES
from tests.support.pulse import PrivatePulse
from tests.support.waiting import wait_for

pytestmark = pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")

# PortAudio reads its environment once, so each case is a process of its own.
PRELUDE = """
import sys, numpy
from bridge.speech.microphone import *
sys.excepthook = lambda kind, error, trace: print(kind.__name__, error)
"""
UNTIL_ONE_HEARS = """
with capture(None) as mic, capture("call") as call:
    for pair in zip(mic, call):
        assert len(pair[0]) == len(pair[1]) == 3200
        loud = [bool(numpy.frombuffer(chunk, "<i2").max() > 2000) for chunk in pair]
        if any(loud):
            break
print(loud)
"""


@pytest.fixture(scope="module")
def pulse():
    with PrivatePulse() as server:
        yield server


def start(script, env):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + script], env=env, stdout=subprocess.PIPE, text=True)


def printed(process):
    try:
        return process.communicate(timeout=60)[0].strip()
    finally:
        process.kill()


@pytest.mark.parametrize(("sink", "loud"), [("mic", "[True, False]"), ("call", "[False, True]")])
def test_two_captures_at_once_each_hear_their_own_source(pulse, sink, loud):
    process = start(UNTIL_ONE_HEARS, pulse.env)
    # Played until heard, since opening a device takes an unknown time.
    wait_for(lambda: pulse.play(FIXTURES / "check-on-yams.wav", sink) or process.poll() is not None, 60)
    assert printed(process) == loud


def test_the_list_marks_the_default_and_the_monitors(pulse):
    listing = printed(start("print(*list_devices(), sep='\\n')", pulse.env))
    assert "default (default)" in listing
    assert "call.monitor (what this machine plays)" in listing


def test_an_unknown_device_is_answered_with_the_choices(pulse):
    message = printed(start("capture('headset').__enter__()", pulse.env))
    assert message.startswith("MicrophoneError no device matches headset")
    assert "call.monitor" in message


def test_no_device_at_all_is_said_plainly(pulse, tmp_path):
    env = {**pulse.env, "PULSE_SERVER": f"unix:{tmp_path}/none"}
    assert printed(start("capture(None).__enter__()", env)).startswith("MicrophoneError no microphone found")
