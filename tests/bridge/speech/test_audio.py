import io

import av
import numpy as np
import pytest

from bridge.speech import audio
from bridge.speech.audio import AudioError, AudioTooLong, decode_audio, to_pcm
from tests.bridge.speech.scripted import FIXTURES


def tone(container, codec, rate, layout="mono", seconds=1, **options):
    wave = (8000 * np.sin(2 * np.pi * 440 * np.arange(rate * seconds) / rate)).astype("<i2")
    frame = av.AudioFrame.from_ndarray(wave[None], "s16", "mono")
    frame.sample_rate = rate
    file = io.BytesIO()
    with av.open(file, "w", format=container, options=options) as output:
        stream = output.add_stream(codec, rate, layout=layout)
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return file.getvalue()


@pytest.mark.parametrize(
    "recipe",
    [
        ("wav", "pcm_s16le", 44_100, "stereo"),
        ("wav", "pcm_u8", 8_000),
        ("wav", "pcm_f32le", 48_000, "5.1"),
        ("wav", "pcm_s24le", 96_000),
        ("flac", "flac", 22_050),
        ("webm", "libopus", 48_000, "stereo"),
        ("ogg", "libopus", 48_000),
        ("mp4", "aac", 44_100),
        ("adts", "aac", 44_100),
        ("mp3", "libmp3lame", 44_100, "stereo"),
    ],
)
def test_each_format_keeps_its_length_and_pitch_whatever_type_is_declared(recipe):
    samples = decode_audio(tone(*recipe), "application/octet-stream")
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(16_000, rel=0.06)
    assert np.abs(np.fft.rfft(samples, 16_000)).argmax() == 440


@pytest.mark.parametrize("declared", ["audio/pcm", "audio/L16; rate=16000; channels=1", "Audio/X-Raw"])
def test_declared_raw_pcm_is_taken_as_it_is(declared):
    pcm = np.array([0, 1, -32768, 32767], "<i2").tobytes()
    assert to_pcm(decode_audio(pcm, declared)) == pcm


@pytest.mark.parametrize(
    ("data", "declared", "cause"),
    [
        (b"", "audio/wav", "empty"),
        ((FIXTURES / "tell-yams.wav").read_bytes()[:44], "audio/wav", "empty"),
        (b"not audio at all" * 50, "audio/webm", "unknown format"),
        (bytes(3200), "", "audio/pcm"),
        (bytes(3), "audio/pcm", "odd"),
        (bytes(4), "audio/L16;rate=44100", "16 kHz"),
    ],
    ids=["nothing", "header only", "text", "undeclared raw", "half a sample", "other rate"],
)
def test_bad_audio_is_refused_with_its_cause(data, declared, cause):
    with pytest.raises(AudioError, match=cause):
        decode_audio(data, declared)


def test_audio_past_the_limit_is_refused_even_if_its_header_gives_no_length(monkeypatch):
    monkeypatch.setattr(audio, "MAX_DURATION_S", 1)
    uploads = [
        (tone("flac", "flac", 16_000, seconds=3), "audio/flac"),
        (tone("webm", "libopus", 48_000, seconds=3, live="1"), "audio/webm"),
        (bytes(32_002), "audio/pcm"),
    ]
    for data, declared in uploads:
        with pytest.raises(AudioTooLong):
            decode_audio(data, declared)


def test_a_long_recording_with_no_length_in_its_header_is_refused_undecoded(monkeypatch):
    upload = tone("webm", "libopus", 48_000, seconds=3, live="1")
    assert len(decode_audio(upload, "audio/webm")) == pytest.approx(48_000, rel=0.02)
    monkeypatch.setattr(audio, "MAX_DURATION_S", 2)
    monkeypatch.setattr(av, "AudioResampler", lambda *_: None)  # The first decoded frame would fail on this.
    with pytest.raises(AudioTooLong):
        decode_audio(upload, "audio/webm")


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile tell-yams.wav\n", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\ntell-yams.wav\n"],
)
def test_a_file_named_inside_an_upload_is_not_opened(playlist, monkeypatch):
    monkeypatch.chdir(FIXTURES)
    with pytest.raises(AudioError, match="unknown format"):
        decode_audio(playlist.encode(), "audio/mpegurl")
