"""The speech benchmarks' clips: the recorded sets, and commands synthesised once in other voices and names."""

import io
import json
import random
import wave
import zlib
from dataclasses import dataclass

import numpy as np
import platformdirs

from bridge.speech.audio import SAMPLE_RATE, decode_audio, to_pcm

CACHE = platformdirs.user_cache_path("g2hud") / "benchmarks" / "speech"
VOICES = ("en_US-kristin-medium", "en_US-norman-medium")
MARGIN_S = 0.2
"""The silence at each end of a synthesised clip."""

RECORDED_NAMES = ("yams", "our_wandb", "website_builder", "voice_interface", "glasses", "api-v2", "k8s-ops")
# Each agent's name, and how it is said.
FLEET = {
    "payments": "payments",
    "walrus": "walrus",
    "android_app": "android app",
    "sql-tuning": "S Q L tuning",
    "batch7": "batch seven",
    "crawler": "crawler",
    "bert_pretrain": "bert pre train",
    "juniper": "juniper",
    "backend": "back end",
    "comet": "comet",
}
# No setting or rule was chosen on this voice or these names. Replace them once one is.
HELD_OUT_VOICE = "en_US-bryce-medium"
HELD_OUT_FLEET = {
    "invoices": "invoices",
    "falcon": "falcon",
    "ios_client": "I O S client",
    "etl-nightly": "E T L nightly",
    "shard4": "shard four",
    "notes": "notes",
    "llama_eval": "llama eval",
    "maple": "maple",
    "webhooks": "web hooks",
    "tango": "tango",
}
# A bar marks where a speaker might stop to think.
READINGS = (
    "Check on | {}.",
    "What's | {} up to?",
    "How is | {} getting on?",
    "Check on the | {} agent.",
    "What is {} | doing?",
    "Status of | {}.",
    "Can you | check on {}?",
)
OPENINGS = ("Tell {} to", "Ask {} to", "Tell the {} agent to", "Send to {}:")
MESSAGES = (
    "add a retry to the upload client | and log each failure",
    "revert the last commit | because it broke the staging build",
    "lower the learning rate | and restart from the last checkpoint",
    "write a unit test | for the date parser",
    "use the existing helper | instead of adding a new dependency",
    "open a pull request | when the tests are green",
    "leave the database schema alone | and only change the query",
    "rename the config file | and update the imports",
    "find out why | the nightly job ran out of memory",
    "skip the flaky test for now | and keep going",
    "remove the debug logging | before you push",
    "make the timeout configurable | with a default of thirty seconds",
    "split that function into smaller pieces | but keep the public interface the same",
    "check whether the cache is cleared | after a user logs out",
    "update the changelog | and bump the minor version",
    "stop working on the layout | and fix the crash on startup first",
    "handle the empty list | and return a clear error message",
    "run the linter | and fix whatever it reports",
    "profile the slow endpoint | and tell me where the time goes",
    "move the secrets out of the repository | and read them from the environment",
    "try again with a smaller batch size | and compare the validation loss",
    "merge the main branch | and resolve the conflicts in the lock file",
    "add an index on the orders table | then measure the query again",
    "explain the difference between the two approaches | before you change anything",
)


@dataclass(frozen=True)
class Clip:
    id: str
    kind: str
    samples: np.ndarray
    text: str
    agent: str | None = None
    names: tuple[str, ...] = RECORDED_NAMES
    message: str = ""

    @property
    def wav(self):
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            writer.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            writer.writeframes(to_pcm(self.samples))
        return file.getvalue()


def recorded(data, *sets):
    """The clips of these sets in the data folder's manifest."""
    rows = map(json.loads, (data / "speech" / "manifest.jsonl").read_text().splitlines())
    return [
        Clip(
            row["file"],
            row["set"],
            decode_audio((data / "speech" / row["file"]).read_bytes(), "audio/flac"),
            row.get("text", ""),
            row.get("agent"),
        )
        for row in rows
        if row["set"] in sets
    ]


def synthesised(kind, count, *, pauses=False, held_out=False):
    """`count` clips of kind `reading` or `dictated`. Half have noise 15 dB below the speech."""
    fleet, voices = (HELD_OUT_FLEET, [HELD_OUT_VOICE]) if held_out else (FLEET, VOICES)
    names = tuple(fleet)
    speaker = Speaker()
    clips = []
    for index in range(count):
        clip_id = f"{kind}-{'paused-' * pauses}{'held-out-' * held_out}{index}"
        chance = random.Random(clip_id)
        agent = names[index // 2 % len(names)]
        message = MESSAGES[index % len(MESSAGES)] if kind == "dictated" else ""
        script = f"{chance.choice(OPENINGS)} {message}." if message else chance.choice(READINGS)
        script = script.format(fleet[agent])
        text = script.replace("| ", "")
        file = CACHE / f"{clip_id}-{zlib.crc32(script.encode()):x}.npy"
        if not file.exists():
            pause_s = chance.uniform(0.2, 0.9)
            samples = speaker.say(script if pauses else text, voices[index % len(voices)], pause_s)
            CACHE.mkdir(parents=True, exist_ok=True)
            np.save(file, _with_noise(samples, index) if index // 2 % 2 != index // 20 % 2 else samples)
        clips.append(Clip(clip_id, kind, np.load(file), text, agent, names, message.replace("| ", "")))
    return clips


def with_room_after(clip, seconds):
    """The clip, and then its own background noise, as an open microphone would go on."""
    level = np.quantile(np.resize(clip.samples, (len(clip.samples) // 800, 800)).std(axis=1), 0.05)
    return np.concatenate([clip.samples, _pink(seconds * SAMPLE_RATE, 0) * np.float32(level)])


class Speaker:
    def __init__(self):
        self._voices = {}

    def say(self, script, voice, pause_s):
        """The script with a margin at each end and `pause_s` at its bar."""
        first, _, second = script.partition(" | ")
        parts = [self._phrase(f"{first}," if second else first, voice)]
        if second:
            parts += [np.zeros(int(pause_s * SAMPLE_RATE), np.float32), self._phrase(second, voice)]
        return np.pad(np.concatenate(parts), int(MARGIN_S * SAMPLE_RATE))

    def _phrase(self, text, voice):
        from huggingface_hub import hf_hub_download
        from piper import PiperVoice, SynthesisConfig

        if voice not in self._voices:
            locale, name, quality = voice.split("-")
            path = f"en/{locale}/{name}/{quality}/{voice}.onnx"
            files = [hf_hub_download("rhasspy/piper-voices", file) for file in (path, f"{path}.json")]
            self._voices[voice] = PiperVoice.load(*files)
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            self._voices[voice].synthesize_wav(text, writer, SynthesisConfig(volume=0.5))
        samples = decode_audio(file.getvalue(), "audio/wav")
        audible = np.flatnonzero(np.abs(samples) > 0.01)
        return samples[audible[0] : audible[-1]]


def _with_noise(samples, seed):
    return samples + _pink(len(samples), seed) * samples.std() * 10 ** (-15 / 20)


def _pink(length, seed):
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=length))
    noise = np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)) + 20), length)
    return (noise / noise.std()).astype(np.float32)
