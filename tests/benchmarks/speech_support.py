"""What the speech benchmarks share: options, scoring, the stock recipes and the printed table."""

import argparse
import io
import re
import time
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from bridge.config import SpeechSettings
from bridge.intent.roster import Roster
from bridge.speech.models import fetch_model
from bridge.speech.worker import Speech, default_threads
from tests.benchmarks.voices import FLEET
from tests.support.grammar import parse, vocabulary_for

BEST_FLAGS = {"language": "en", "beam_size": 1, "temperature": 0, "without_timestamps": True}

_SAID = {
    **{name: said.lower() for name, said in FLEET.items()},
    "our_wandb": "our wand b|our w and b",
    "api-v2": "a p i v two",
    "k8s-ops": "kates ops|k eight s ops",
}
_SPELLINGS = {"30": "thirty", "ok": "okay", "mr": "mister", "change log": "changelog", "log in": "login"}


def options(description, **counts):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds speech/manifest.jsonl")
    parser.add_argument("--threads", type=int, help="for in-process models; default: as the bridge")
    for name, default in counts.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"how many clips (default {default})")
    return parser.parse_args()


def ready_speech(threads, **settings):
    speech = Speech(SpeechSettings(threads=threads, **settings))
    speech.start()
    while speech.status == "loading":
        time.sleep(0.1)
    speech.wait_until_ready()
    return speech


class Stock:
    """faster-whisper's own `transcribe`, on the same weights and threads as the bridge."""

    def __init__(self):
        from faster_whisper import WhisperModel

        folder = str(fetch_model("small"))
        self.model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=default_threads())

    def seconds(self, clip, **flags):
        began = time.perf_counter()
        list(self.model.transcribe(io.BytesIO(clip.wav), **flags)[0])
        return time.perf_counter() - began


def words(text, agent=None):
    """Without case or punctuation. The agent's name, as it is written or as it is said, is one word."""
    text = " ".join(re.sub(r"[\W_]", " ", text.lower().replace("'", "")).split())
    for variant, usual in _SPELLINGS.items():
        text = re.sub(rf"\b{variant}\b", usual, text)
    if agent:
        written = " ?".join(re.sub(r"[_-]", "", agent))
        text = re.sub(rf"\b({written}|{_SAID.get(agent, written)})\b", "NAME", text)
    return text.split()


def word_error_percent(clips, texts):
    pairs = [(words(clip.text, clip.agent), words(text, clip.agent)) for clip, text in zip(clips, texts, strict=True)]
    return 100 * sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(said) for said, _ in pairs)


def agents_meant(text, names):
    """The agents that the grammar takes this transcript to be about."""
    who = getattr(parse(text, Roster.of(names)), "who", None)
    return who.labels if who else ()


def command_vocabulary(names):
    return vocabulary_for(names)


def report(what, measured, target="", met=None):
    print(f"{what:<58} {measured:<30} {target:<14} {'' if met is None else 'ok' if met else 'MISSED'}", flush=True)


def report_speedup(what, ours_s, theirs_s, target):
    ratio = theirs_s / ours_s
    report(what, f"{ours_s:.2f} s to {theirs_s:.2f} s: {ratio:.1f}x", f"{target}x", ratio >= target)
