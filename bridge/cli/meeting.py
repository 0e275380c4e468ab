"""Commands for sessions and evidence: session, search, brief and replay."""

import itertools
import json
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.client import AsJson, Client, Json, fail, print_card

app = typer.Typer()
session = typer.Typer(help="Start, pause, resume or stop a session, or change its consent.")
app.add_typer(session, name="session")

File = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
Purpose = Annotated[
    str, typer.Option(help="meeting, rehearsal, formal_assessment, interviewer_assist or post_interview_review.")
]
CHUNK_BYTES = 16_000
RECORDINGS = {
    ".aac",
    ".aiff",
    ".caf",
    ".flac",
    ".m4a",
    ".mkv",
    ".mov",
    ".mp3",
    ".mp4",
    ".ogg",
    ".opus",
    ".wav",
    ".webm",
}
MOST_BACKLOG_S = 2.0


@session.callback(invoke_without_command=True)
def show_session(context: typer.Context, as_json: AsJson = False) -> None:
    if not context.invoked_subcommand:
        _print_session(Client().get("/api/session"), as_json)


@session.command()
def start(
    purpose: Annotated[str, typer.Argument(help="As `g2hud replay --help` lists them.")] = "meeting",
    role: Annotated[str | None, typer.Option(help="participant, candidate, interviewer or reviewer.")] = None,
    without: Annotated[list[str] | None, typer.Option(help="A capability to turn off.")] = None,
    consent: Annotated[bool, typer.Option(help="Whether everyone has agreed to be transcribed.")] = True,
    as_json: AsJson = False,
) -> None:
    """Begin a session, and freeze its policy."""
    policy = dict.fromkeys(without or (), False)
    fields = {"purpose": purpose, "actor_role": role, "policy": policy, "consent_confirmed": consent}
    _print_session(Client().post("/api/session/start", **fields), as_json)


@session.command("pause", help="Stop listening, and keep the session.")
@session.command("resume", help="Listen again in the same session.")
@session.command("stop", help="End the session.")
def change(context: typer.Context, as_json: AsJson = False) -> None:
    _print_session(Client().post(f"/api/session/{context.info_name}"), as_json)


@session.command("allow", help="Give consent: microphone, transcription, model_context or retention.")
@session.command("revoke", help="Take consent back, with effect at once.")
def change_consent(context: typer.Context, consents: list[str], as_json: AsJson = False) -> None:
    changes = dict.fromkeys(consents, context.info_name == "allow")
    _print_session(Client().request("POST", "/api/session/consent", json=changes).json(), as_json)


@app.command()
def search(words: list[str], as_json: AsJson = False) -> None:
    """Find a verified quote in your repositories and notes. Exits 1 if there is none."""
    card = Client().post("/api/search", query=" ".join(words))
    print_card(card, as_json=as_json)
    raise typer.Exit(card["kind"] != "evidence")


@app.command()
def brief(pack: File, as_json: AsJson = False) -> None:
    """Load a briefing pack or a prep pack for the running session, or the next."""
    loaded = Client().request("POST", "/api/briefing/load", data=pack.read_bytes()).json()
    if as_json:
        typer.echo(json.dumps(loaded))
        return
    typer.echo(f"Loaded {loaded['pack_id']}: {loaded['points']} points, {loaded['questions']} expected questions.")
    for key in loaded["unresolved_memory_keys"]:
        typer.echo(f"  this memory key does not resolve: {key}")


@app.command()
def replay(
    file: File,
    purpose: Purpose = "meeting",
    me: Annotated[str | None, typer.Option(help="The wearer's name in the transcript.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play a recording or a transcript (Name: text, VTT, SRT, JSONL) as a meeting, and print its cards."""
    client = Client()
    steps = _play_audio(client, file) if file.suffix.lower() in RECORDINGS else _play_text(client, file, me)
    # The file is read before the first step, so a bad one starts no session.
    next(steps)
    with listening_session(client, purpose), CardPrinter(client, as_json) as printer:
        for _ in steps:
            printer.print_new()


class CardPrinter:
    """Prints the cards that appear from now on."""

    def __init__(self, client: Client, as_json: bool) -> None:
        self._client = client
        self._as_json = as_json
        self._after = client.get("/api/voice/answer").get("seq", 0)

    def __enter__(self) -> "CardPrinter":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.print_new()

    def print_new(self) -> None:
        for card in self._client.get("/api/cards", after=self._after)["cards"]:
            self._after = card["seq"]
            print_card(card, as_json=self._as_json)
            typer.echo("" if self._as_json else "\n", nl=False)


@contextmanager
def listening_session(client: Client, purpose: str) -> Iterator[None]:
    """Join the running session, or else hold one for the length of the block."""
    if client.get("/api/session")["purpose"] != "standing":
        yield
        return
    started = client.post("/api/session/start", purpose=purpose)["session_id"]
    typer.secho(f"session {started}", dim=True, err=True)
    try:
        yield
    finally:
        if client.get("/api/session")["session_id"] == started:
            client.post("/api/session/stop")


def _play_text(client: Client, file: Path, me: str | None) -> Iterator[None]:
    from bridge.evidence.transcripts import TranscriptError, parse_transcript

    try:
        lines = parse_transcript(file.read_text(encoding="utf-8-sig"))
    except (TranscriptError, UnicodeError) as error:
        fail(f"{file}: {error}" + (". Save it as UTF-8." if isinstance(error, UnicodeError) else ""))
    end_ms = 0
    for line in lines:
        yield
        # Untimed lines are given the time that saying them would take.
        end_ms = line.end_ms or (line.start_ms or end_ms) + 400 * len(line.text.split())
        speaker = "wearer" if me and line.speaker.casefold() == me.casefold() else line.speaker
        client.post("/api/transcript?settle=1", speaker=speaker, kind="final", text=line.text, end_ms=end_ms)
    yield


def _play_audio(client: Client, file: Path) -> Iterator[None]:
    from bridge.speech.audio import AudioError, read_pcm

    stream, numbers, pcm = uuid.uuid4().hex, itertools.count(), b""

    def send(chunk: bytes, *, last: bool) -> None:
        headers = {"X-Stream": stream, "X-Seq": str(next(numbers)), "X-End": str(int(last))}
        # Sending a chunk again is harmless, and tells how far behind the bridge is.
        while True:
            sent = client.request("POST", "/api/session/audio?settle=1", data=chunk, headers=headers).json()
            if sent["backlog_s"] <= (0 if last else MOST_BACKLOG_S):
                return
            time.sleep(0.1)

    try:
        with file.open("rb") as recording:
            for part in read_pcm(recording):
                pcm += part
                if len(pcm) >= CHUNK_BYTES:
                    yield
                    send(pcm, last=False)
                    pcm = b""
    except AudioError as error:
        fail(f"{file}: {error}")
    yield
    send(pcm, last=True)


def _print_session(current: Json, as_json: bool) -> None:
    revoked = [name for name, given in current["consent"].items() if not given]
    line = f"{current['purpose']}: {current['state']} ({current['session_id']}, policy {current['policy_digest'][:12]})"
    typer.echo(json.dumps(current) if as_json else line + (f"; no consent to {', '.join(revoked)}" if revoked else ""))
