"""`g2hud listen`: this machine's microphone, for one command or for a meeting."""

import signal
import threading
import uuid
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import Annotated

import typer

from bridge.cli.client import Client, Json, fail
from bridge.cli.meeting import Purpose, listening_session
from bridge.cli.printing import AsJson, exit_by, print_turn

app = typer.Typer()


@app.command()
def listen(
    device: Annotated[str | None, typer.Option(help="The microphone: a number or name from --list.")] = None,
    list_devices: Annotated[bool, typer.Option("--list", help="List what can be listened to.")] = False,
    meeting: Annotated[bool, typer.Option("--meeting", help="Listen to a conversation until Ctrl-C.")] = False,
    far: Annotated[str | None, typer.Option(help="The source or sink monitor with a call's far side.")] = None,
    mic: Annotated[bool, typer.Option(help="With --far, also take the microphone, as the wearer.")] = True,
    purpose: Purpose = "meeting",
    as_json: AsJson = False,
) -> None:
    """Speak one command into this machine's microphone, or listen to a meeting."""
    from bridge.speech.microphone import MicrophoneError
    from bridge.speech.microphone import list_devices as find_devices

    try:
        if list_devices:
            typer.echo("\n".join(map(str, find_devices())))
        elif far:
            _listen_to_meeting({"far": far, **({"mic": device} if mic else {})}, purpose, as_json)
        elif meeting:
            _listen_to_meeting({"room": device}, purpose, as_json)
        else:
            client = Client()
            exit_by(print_turn(client, _stream(client, "/api/voice/audio", device)["turn"], as_json=as_json))
    except MicrophoneError as error:
        fail(error)


def _listen_to_meeting(channels: dict[str, str | None], purpose: str, as_json: bool) -> None:
    client, done = Client(), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: done.set())
    with listening_session(client, purpose, as_json=as_json) as printer, ThreadPoolExecutor() as pool:
        streams = [
            pool.submit(_stream, Client(), "/api/session/audio", device, channel, done)
            for channel, device in channels.items()
        ]
        try:
            while not wait(streams, 0.25, FIRST_COMPLETED).done:
                printer.print_new()
        finally:
            done.set()
        for stream in streams:
            stream.result()


def _stream(
    client: Client, path: str, device: str | None, channel: str = "room", done: threading.Event | None = None
) -> Json:
    from bridge.speech.microphone import capture

    headers = {"X-Stream": uuid.uuid4().hex, "X-Channel": channel}
    with capture(device) as chunks:
        typer.secho(f"listening to {device or 'the microphone'}...", dim=True, err=True)
        for seq, pcm in enumerate(chunks):
            headers |= {"X-Seq": str(seq), "X-End": str(int(done is not None and done.is_set()))}
            reply = client.upload(path, pcm, headers)
            if not reply["listening"]:
                break
    return reply
