"""`g2hud replay`: a recording or a transcript, played as a meeting."""

import itertools
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.client import Client, Json, fail
from bridge.cli.meeting import File, Purpose, listening_session
from bridge.cli.printing import AsJson

app = typer.Typer()

RECORDINGS = {"aac", "aiff", "caf", "flac", "m4a", "mkv", "mov", "mp3", "mp4", "ogg", "opus", "wav", "webm"}
CHUNK_BYTES = 16_000
MOST_BACKLOG_S = 2.0
BATCH_TURNS = 100
BATCH_CHARS = 50_000
"""A batch this size plus one turn of the greatest length still fits in a request, however JSON escapes it."""
SPOKEN_WORD_MS = 400


@app.command()
def replay(
    file: File,
    purpose: Purpose = "meeting",
    me: Annotated[str | None, typer.Option(help="The wearer's name in the transcript.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play a recording or a transcript (Name: text, VTT, SRT, JSONL) as a meeting, and print its cards."""
    client = Client()
    # The file is opened first, so that a bad one starts no session.
    if file.suffix[1:].lower() in RECORDINGS:
        chunks = _read_chunks(file)
        steps = _play_audio(client, itertools.chain([next(chunks)], chunks))
    else:
        steps = (client.post("/api/transcript/replay", turns=batch) for batch in _batches(_read_turns(file, me)))
    with listening_session(client, purpose, as_json=as_json) as printer:
        for _ in steps:
            printer.print_new()


def _read_turns(file: Path, me: str | None) -> list[Json]:
    from bridge.evidence.detection.transcripts import TranscriptError, parse_transcript

    try:
        lines = parse_transcript(file.read_text(encoding="utf-8-sig"))
    except (TranscriptError, UnicodeError) as error:
        fail(f"{file}: {error}" + (". Save it as UTF-8." if isinstance(error, UnicodeError) else ""))
    turns, end_ms = [], 0
    for line in lines:
        # Untimed lines are given the time that saying them would take.
        end_ms = line.end_ms or (line.start_ms or end_ms) + SPOKEN_WORD_MS * len(line.text.split())
        speaker = "wearer" if me and line.speaker.casefold() == me.casefold() else line.speaker
        turns.append({"speaker": speaker, "text": line.text, "end_ms": end_ms})
    return turns


def _batches(turns: list[Json]) -> Iterator[list[Json]]:
    batch, chars = [], 0
    for number, turn in enumerate(turns, 1):
        batch.append(turn)
        chars += len(turn["speaker"] + turn["text"])
        if len(batch) == BATCH_TURNS or chars >= BATCH_CHARS or number == len(turns):
            yield batch
            batch, chars = [], 0


def _read_chunks(file: Path) -> Iterator[bytes]:
    """The recording as PCM chunks. Only the last is shorter than `CHUNK_BYTES`."""
    from bridge.speech.audio import AudioError, read_pcm

    pcm = b""
    try:
        with file.open("rb") as recording:
            for part in read_pcm(recording):
                pcm += part
                if len(pcm) >= CHUNK_BYTES:
                    yield pcm
                    pcm = b""
    except AudioError as error:
        fail(f"{file}: {error}")
    yield pcm


def _play_audio(client: Client, chunks: Iterator[bytes]) -> Iterator[Json]:
    stream = uuid.uuid4().hex
    for seq, pcm in enumerate(chunks):
        last = len(pcm) < CHUNK_BYTES
        headers = {"X-Stream": stream, "X-Seq": str(seq), "X-End": str(int(last))}
        most_backlog_s = 0 if last else MOST_BACKLOG_S
        # Sending a chunk again is harmless, and tells how far behind the bridge is.
        while (sent := client.upload("/api/session/audio?settle=1", pcm, headers))["backlog_s"] > most_backlog_s:
            time.sleep(0.1)
        yield sent
