"""Turns uploaded audio into the samples that the models take: 16 kHz, mono, float32."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from av.container import InputContainer

Samples = NDArray[np.float32]

SAMPLE_RATE = 16_000
MAX_DURATION_S = 15 * 60
# Holds 15 minutes of 48 kHz 16-bit stereo WAV.
MAX_UPLOAD_BYTES = 200 * 2**20

_RAW_TYPES = frozenset({"audio/pcm", "audio/l16", "audio/x-raw"})
# Only containers that hold their own audio: playlists and concat lists name other files and URLs.
_CONTAINERS = "wav,w64,flac,matroska,webm,ogg,mov,mp4,aac,mp3,aiff,caf"


class AudioError(Exception):
    """The audio cannot be used. The message says why."""


class AudioTooLong(AudioError):  # noqa: N818
    def __init__(self) -> None:
        super().__init__(f"the audio is longer than {MAX_DURATION_S // 60} minutes; send it in parts")


def decode_audio(data: bytes, content_type: str) -> Samples:
    """Decode a whole upload. Raw PCM must be declared as such; any other format is known by its content."""
    if not data:
        raise AudioError("the audio is empty; record something and send it again")
    media_type, *parameters = content_type.lower().replace(" ", "").replace('"', "").split(";")
    if media_type not in _RAW_TYPES:
        return _decode_container(data)
    declared = dict(parameter.partition("=")[::2] for parameter in parameters)
    if declared.get("rate", str(SAMPLE_RATE)) != str(SAMPLE_RATE) or declared.get("channels", "1") != "1":
        raise AudioError("raw PCM must be 16 kHz mono; send other rates as WAV")
    if len(data) > MAX_DURATION_S * SAMPLE_RATE * 2:
        raise AudioTooLong
    return from_pcm(data)


def from_pcm(pcm: bytes) -> Samples:
    if len(pcm) % 2:
        raise AudioError("raw PCM must be whole 16-bit little-endian samples, but the byte count is odd")
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768)


def to_pcm(samples: Samples) -> bytes:
    return np.clip(samples * 32768, -32768, 32767).astype("<i2").tobytes()


def read_pcm(file: IO[bytes]) -> Iterator[bytes]:
    """A recording of any length as 16 kHz s16le mono, a little at a time."""
    import av

    resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
    with _opened(file) as container:
        for frame in chain(container.decode(audio=0), [None]):
            yield from (part.to_ndarray().tobytes() for part in resampler.resample(frame))


def _decode_container(data: bytes) -> Samples:
    with _opened(io.BytesIO(data)) as container:
        _check_length(container)
    pcm = io.BytesIO()
    for part in read_pcm(io.BytesIO(data)):
        pcm.write(part)
        # Check the decoded length too, since a header or a timestamp may be false.
        if pcm.tell() > (MAX_DURATION_S + 0.5) * SAMPLE_RATE * 2:
            raise AudioTooLong
    if not pcm.tell():
        raise AudioError("the audio is empty; record something and send it again")
    return from_pcm(pcm.getvalue())


@contextmanager
def _opened(file: IO[bytes]) -> Iterator["InputContainer"]:
    import av

    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    try:
        with av.open(file, "r", options=options, metadata_errors="replace") as container:
            if not container.streams.audio:
                raise AudioError("the file has no audio track")
            yield container
    except (av.FFmpegError, ValueError):
        raise AudioError(
            "the audio is corrupt or in an unknown format; send WAV, FLAC, WebM, Ogg, MP4 or MP3, "
            "or declare raw 16 kHz PCM as audio/pcm"
        ) from None


def _check_length(container: "InputContainer") -> None:
    """Refuse what is too long without decoding it. A browser's recording has no length in its header."""
    import av

    if container.duration is not None:
        if container.duration > MAX_DURATION_S * av.time_base:
            raise AudioTooLong
        return
    times_s = (packet.pts * packet.time_base for packet in container.demux(audio=0) if packet.pts is not None)
    first_s = next(times_s, 0)
    if any(time_s - first_s > MAX_DURATION_S for time_s in times_s):
        raise AudioTooLong
