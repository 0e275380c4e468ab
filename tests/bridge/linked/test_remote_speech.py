"""A transcription server in place of the local model."""

import io
import wave

import pytest

from tests.support.bridge import ROOT, RunningBridge
from tests.support.services import Services
from tests.support.tmux import PrivateTmux

CLIP = ROOT / "fixtures/speech/check-on-yams.wav"
SECOND_OF_SILENCE = bytes(32_000)


@pytest.fixture(scope="module")
def remote():
    with PrivateTmux() as tmux, Services() as services:
        config = f'[speech]\nurl = "{services.url}/v1"\nkey = "speech-key"\nmodel = "large-v3"'
        models = {"G2HUD_MODELS": str(tmux.root / "models"), "HF_HUB_OFFLINE": "1"}
        with RunningBridge(tmux, speech=True, config=config, env=models) as bridge:
            bridge.services = services
            yield bridge
        assert not any((tmux.root / "models").glob("*"))


@pytest.fixture
def bridge(remote):
    remote.services.reset()
    remote.services.says = " Help."
    return remote


def pcm():
    with wave.open(str(CLIP)) as clip:
        return clip.readframes(clip.getnframes())


def transcribe(bridge, samples):
    return bridge.post("/api/transcribe", files={"audio": ("clip", samples, "audio/pcm")})


def test_only_the_speech_in_a_clip_goes_to_the_server(bridge):
    assert transcribe(bridge, SECOND_OF_SILENCE).json() == {"text": ""}
    assert transcribe(bridge, 5 * SECOND_OF_SILENCE + pcm()).json() == {"text": "Help."}
    [upload] = bridge.services.uploads
    assert (upload["model"], upload["language"], upload["key"].token) == ("large-v3", "en", "speech-key")
    with wave.open(io.BytesIO(upload["wav"])) as sent:
        assert sent.getframerate() == 16_000 and sent.getnframes() < len(pcm() + SECOND_OF_SILENCE) / 2


def test_a_streamed_command_runs(bridge):
    turn = bridge.post("/api/voice/audio", data=pcm(), headers={"X-Stream": "one", "X-End": "1"}).json()["turn"]
    assert bridge.card_of(turn)["sender"] == "help"


def test_a_meeting_is_transcribed(bridge):
    bridge.services.says = "Good morning, everyone."
    bridge.post("/api/session/start")
    bridge.post("/api/session/audio?settle=1", data=pcm(), headers={"X-Stream": "room", "X-End": "1"})
    assert [turn["text"] for turn in bridge.get("/api/session/turns").json()["turns"]] == ["Good morning, everyone."]
    bridge.post("/api/session/stop")


def test_a_failing_server_is_named_and_the_next_clip_works(bridge):
    bridge.services.says = None
    failed = transcribe(bridge, pcm())
    assert failed.status_code == 503 and "speech.url" in failed.json()["error"]
    bridge.services.says = "Help."
    assert transcribe(bridge, pcm()).json() == {"text": "Help."}
