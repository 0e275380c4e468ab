"""Captures a desk microphone, or what a sink is playing, as 16 kHz s16le mono."""

import os
import queue
import subprocess
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from bridge.speech.audio import SAMPLE_RATE

CHUNK_FRAMES = SAMPLE_RATE // 10
# A working device delivers ten chunks a second, silent or not.
_DEAD_AFTER_S = 5
# A minute. If the reader falls further behind, audio is dropped.
_MAX_QUEUED_CHUNKS = 600
# PortAudio reaches PulseAudio and PipeWire through ALSA's plugin, which takes its source from the environment.
_SOURCE_VARIABLE = "PULSE_SOURCE"
_environment_lock = threading.Lock()


class MicrophoneError(Exception):
    """There is nothing to listen with. The message names the cause and the remedy."""


@dataclass(frozen=True)
class Device:
    name: str
    index: int | None = None
    """PortAudio's number for it. A PulseAudio or PipeWire source has none."""
    default: bool = False

    @property
    def monitor(self) -> bool:
        """Whether it hears what the machine plays, such as the far side of a call."""
        return self.name.endswith(".monitor")

    def __str__(self) -> str:
        note = " (default)" if self.default else " (what this machine plays)" if self.monitor else ""
        return f"{'' if self.index is None else self.index:>3}  {self.name}{note}"


def list_devices() -> list[Device]:
    portaudio = _portaudio()
    inputs = [
        Device(found["name"], found["index"], found["index"] == portaudio.default.device[0])
        for found in portaudio.query_devices()
        if found["max_input_channels"]
    ]
    return inputs + [Device(name) for name in _pulse_sources()]


@contextmanager
def capture(device: str | int | None = None) -> Iterator[Iterator[bytes]]:
    """Open a device by number, name or part of a name, or the default one, and yield its 100 ms chunks."""
    portaudio = _portaudio()
    devices = list_devices()
    chosen = _choose(devices, device)
    chunks: queue.Queue[bytes] = queue.Queue(_MAX_QUEUED_CHUNKS)

    def receive(data: Any, *_: object) -> None:
        if not chunks.full():
            chunks.put(bytes(data))

    source = chosen.name if chosen.index is None else None
    try:
        with _pulse_source(source):
            stream = portaudio.RawInputStream(
                SAMPLE_RATE,
                CHUNK_FRAMES,
                _pulse_door(devices) if source else chosen.index,
                1,
                "int16",
                callback=receive,
            )
            stream.start()
    except portaudio.PortAudioError as error:
        raise MicrophoneError(f"could not open {chosen.name}: {error}. Choose another device") from None
    with closing(stream):
        yield _drain(chunks, chosen)


def _drain(chunks: queue.Queue[bytes], device: Device) -> Iterator[bytes]:
    while True:
        try:
            yield chunks.get(timeout=_DEAD_AFTER_S)
        except queue.Empty:
            raise MicrophoneError(f"{device.name} stopped sending audio; check that it is plugged in") from None


def _choose(devices: list[Device], wanted: str | int | None) -> Device:
    if not devices:
        raise MicrophoneError("no microphone found; plug one in, and allow this terminal to use it")
    if wanted is None:
        return next((device for device in devices if device.default), devices[0])
    text = str(wanted)
    matches = [device for device in devices if text in (device.name, str(device.index))]
    if not matches and not text.isdigit():
        matches = [device for device in devices if text.casefold() in device.name.casefold()]
    if len(matches) == 1:
        return matches[0]
    choices = ", ".join(device.name for device in matches or devices)
    raise MicrophoneError(
        f"{'several devices match' if matches else 'no device matches'} {text}; choose from {choices}"
    )


def _pulse_door(devices: list[Device]) -> int | None:
    for device in devices:
        if device.name == "pulse":
            return device.index
    raise MicrophoneError("to open a source by name, install ALSA's PulseAudio plugin (libasound2-plugins)")


@contextmanager
def _pulse_source(name: str | None) -> Iterator[None]:
    with _environment_lock:
        before = os.environ.get(_SOURCE_VARIABLE)
        if name:
            os.environ[_SOURCE_VARIABLE] = name
        try:
            yield
        finally:
            if before is None:
                os.environ.pop(_SOURCE_VARIABLE, None)
            else:
                os.environ[_SOURCE_VARIABLE] = before


def _pulse_sources() -> list[str]:
    try:
        listing = subprocess.run(["pactl", "list", "short", "sources"], capture_output=True, text=True, timeout=5)
    except (FileNotFoundError, subprocess.TimeoutExpired):
        return []
    return [line.split("\t")[1] for line in listing.stdout.splitlines()]


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError:
        raise MicrophoneError("PortAudio is not installed; on Debian or Ubuntu, install libportaudio2") from None
    return sounddevice
