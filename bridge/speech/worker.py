"""The one speech worker: loads the models in the background and decides whose audio is decoded next."""

import importlib
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import AbstractContextManager
from enum import IntEnum
from pathlib import Path
from typing import Protocol

import numpy as np

from bridge.config import SpeechSettings
from bridge.speech.audio import SAMPLE_RATE, Samples
from bridge.speech.lane import Lane
from bridge.speech.models import ModelError, fetch_model, quick_model, uses_drafts
from bridge.speech.recognizer import Care, Recognizer
from bridge.speech.remote import RemoteRecognizer
from bridge.speech.transcript import Transcript, join_texts
from bridge.speech.vocabulary import Vocabulary
from bridge.speech.voice import FRAME, FRAME_MS, VoiceDetector, speech_spans
from bridge.status import Status
from bridge.threads import Thread

log = logging.getLogger(__name__)

# Long enough to load a model from disk on a busy machine, too short to sit out a download.
LOADING_PATIENCE_S = 25
# A recording up to this long may be a command, and is heard whole.
_COMMAND_FRAMES = 20_000 // FRAME_MS
# Longer recordings are cut to this, as a command may wait for one piece. Short pieces also encode faster per second.
_PIECE_FRAMES = 12_000 // FRAME_MS
# Whisper invents words in long silences, so they are left out.
_PIECE_PAUSE_FRAMES = 2_000 // FRAME_MS


class Job(IntEnum):
    """What a decode is for, most urgent first."""

    DRAFT = 0
    """The quick model's try at a command."""
    COMMAND = 1
    MEETING = 2
    RECORDING = 3
    """One piece of a long upload."""
    CAPTION = 4


class SpeechUnavailable(Exception):  # noqa: N818
    """Nothing can be transcribed now. The message names the cause and the remedy."""


class Transcriber(Protocol):
    """Anything that turns one stretch of speech into text."""

    def recognize(
        self, samples: Samples, vocabulary: Vocabulary, care: Care, wanted: Callable[[], bool]
    ) -> Transcript: ...


class Speech:
    """Loads the speech models, and queues audio for them by urgency."""

    def __init__(self, settings: SpeechSettings, transcriber: Transcriber | None = None) -> None:
        """With a `transcriber`, no model is loaded."""
        self.status = Status.LOADING if settings.enabled else Status.OFF
        self.problem = "" if settings.enabled else "speech is turned off; set speech.enabled = true, or type instead"
        self._settings = settings
        self._threads = settings.threads or default_threads()
        self._lane: Lane[Transcript] = Lane(Thread.SPEECH)
        self._caption_lane: Lane[Transcript] = Lane(Thread.CAPTIONS)
        self._main = transcriber or (RemoteRecognizer(settings) if settings.url else None)
        self._quick: dict[Job, Recognizer] = {}
        self._lock = threading.Lock()
        self._loading = False

    @property
    def busy(self) -> bool:
        """Whether other heavy work should wait."""
        return self._lane.busy

    def start(self) -> None:
        """Load the models in the background, unless that is done or under way."""
        with self._lock:
            if self._loading or self.status in (Status.OFF, Status.READY):
                return
            self._loading, self.status = True, Status.LOADING
        Thread.LOADING.start(self._load)

    def close(self) -> None:
        with self._lock:
            self.status, self.problem = Status.OFF, "the bridge is shutting down"
        self._lane.close()
        self._caption_lane.close()

    def wait_until_ready(self, wanted: Callable[[], bool] = lambda: True) -> None:
        """Wait a bounded time for the model, trying again if loading it has failed."""
        self.start()
        deadline = time.monotonic() + LOADING_PATIENCE_S
        while self.status is Status.LOADING and wanted() and time.monotonic() < deadline:
            time.sleep(0.02)
        if self.status is not Status.READY:
            raise SpeechUnavailable(self.problem or "the speech model is still loading; try again soon, or type")

    def transcribe(self, samples: Samples, vocabulary: Vocabulary) -> str:
        """The words in a whole recording of any length, or "" if it holds no speech."""
        self.wait_until_ready()
        flags = VoiceDetector().feed(np.pad(samples, (0, FRAME)))
        job, spans = Job.COMMAND, speech_spans(flags, longest=_COMMAND_FRAMES, longest_pause=_PIECE_PAUSE_FRAMES)
        if len(spans) > 1:
            job, spans = Job.RECORDING, speech_spans(flags, longest=_PIECE_FRAMES, longest_pause=_PIECE_PAUSE_FRAMES)
        pieces = (self.decode(job, samples[start * FRAME : end * FRAME], vocabulary) for start, end in spans)
        return join_texts(*(outcome(piece).text for piece in pieces))

    def offers(self, job: Job) -> bool:
        """Whether a draft or a caption can run. They need the quick model, which may be missing."""
        return job in self._quick

    def decode(
        self, job: Job, samples: Samples, vocabulary: Vocabulary, wanted: Callable[[], bool] = lambda: True
    ) -> Future[Transcript]:
        """Queue one stretch of speech. Once `wanted()` is false, work stops at the next chance and yields no text."""
        lane = self._caption_lane if job is Job.CAPTION else self._lane

        def run() -> Transcript:
            if not wanted():
                return Transcript("")
            if job in self._quick:
                return self._quick[job].recognize(samples, vocabulary, Care.GLANCE, wanted)
            return self._recognize(samples, vocabulary, Care.THOROUGH if job is Job.COMMAND else Care.STEADY, wanted)

        return lane.submit(job, run)

    def reserved(self) -> AbstractContextManager[None]:
        """Keep the worker free for a command that is being spoken, since a decode cannot be interrupted."""
        return self._lane.reserved(Job.COMMAND)

    def _recognize(
        self, samples: Samples, vocabulary: Vocabulary, care: Care, wanted: Callable[[], bool]
    ) -> Transcript:
        assert self._main, "decode() was called before wait_until_ready()"
        try:
            return self._main.recognize(samples, vocabulary, care, wanted)
        except RuntimeError as error:
            self._main = self._fall_back_to_cpu(error)
            return self._main.recognize(samples, vocabulary, care, wanted)

    def _load(self) -> None:
        problem = ""
        try:
            if self._main is None:
                self._load_local()
        except ModelError as error:
            problem = str(error)
        except Exception as error:
            problem = (
                f"could not load the speech model {self._settings.model}: {error}. Check speech.model and "
                "speech.device; if the model's folder is damaged, delete it"
            )
        if problem:
            log.error("%s", problem)
        with self._lock:
            self._loading = False
            if self.status is Status.LOADING:
                self.problem, self.status = problem, Status.ERROR if problem else Status.READY

    def _load_local(self) -> None:
        folder = fetch_model(self._settings.model)
        # Imported before the second thread starts: two threads entering the package by different modules deadlock.
        importlib.import_module("faster_whisper")
        extras = Thread.LOADING.start(self._load_quick)
        try:
            self._main = self._open(folder, self._settings.device)
        except RuntimeError as error:
            self._main = self._fall_back_to_cpu(error)
        # Long enough to load the quick models from disk. If they must be downloaded, commands do not wait.
        extras.join(timeout=3)

    def _load_quick(self) -> None:
        if not (name := quick_model(self._settings)):
            return
        try:
            folder = fetch_model(name)
            if uses_drafts(self._settings):
                self._quick[Job.DRAFT] = self._open(folder, "cpu")
            if self._settings.captions:
                # On Linux this lowers only the calling thread and those it starts. The kernel then does what
                # CTranslate2 cannot: it interrupts a caption whenever a command needs the core.
                if sys.platform == "linux":
                    os.nice(15)
                self._quick[Job.CAPTION] = Recognizer(folder, language=self._settings.language, device="cpu", threads=1)
        except Exception as error:
            log.warning("going on without captions: %s", error)

    def _open(self, folder: Path, device: str) -> Recognizer:
        recognizer = Recognizer(folder, language=self._settings.language, device=device, threads=self._threads)
        # Warm up now: each model's first run is slow, and should not delay a command.
        silence = np.zeros(SAMPLE_RATE // 2, np.float32)
        VoiceDetector().feed(silence)
        recognizer.decode(silence, Vocabulary(), window_s=3)
        return recognizer

    def _fall_back_to_cpu(self, error: RuntimeError) -> Recognizer:
        out_of_memory = "out of memory" in str(error) or "ALLOC_FAILED" in str(error)
        if self._settings.device != "cuda" or not out_of_memory:
            raise error
        log.warning("the GPU is out of memory; speech runs on the CPU until the bridge restarts")
        return self._open(fetch_model(self._settings.model), "cpu")


def outcome(decoding: Future[Transcript]) -> Transcript:
    """Wait for a decode, and put its failure in words for the user."""
    try:
        return decoding.result()
    except CancelledError:
        raise SpeechUnavailable("the bridge is shutting down") from None
    except (RuntimeError, MemoryError) as error:
        raise SpeechUnavailable(f"the speech model failed: {error}. Try again") from error


def default_threads() -> int:
    # Matrices this small gain nothing from more than four, and the user's own jobs need the rest.
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(4, allowed)
