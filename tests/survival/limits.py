"""Each stated limit is passed, and must be refused quickly, by name, and within a cap on the bridge's memory."""

import io
import json
import threading
from contextlib import suppress
from http.client import HTTPConnection

import av
import numpy as np

from bridge.api.schemas import LONGEST_TEXT
from bridge.api.uploads import LARGEST_BODY_BYTES
from bridge.sessions.devices import GUESSES_PER_MINUTE
from bridge.speech.audio import MAX_DURATION_S, MAX_UPLOAD_BYTES, SAMPLE_RATE
from tests.support.bridge import TOKEN, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux
from tests.survival.witness import TINY_SPEECH, cpu_s, resident_mb

# In the bridge's CPU time, which a busy machine does not stretch.
QUICK_S = 2
# Room for the longest allowed audio, which must be read to be measured, and far below the upload limit.
MOST_EXTRA_MB = 128
MEGABYTE = bytes(2**20)
OWNER = {"Authorization": f"Bearer {TOKEN}"}
FORM = {**OWNER, "Content-Type": "multipart/form-data; boundary=cut"}


def run(trial):
    with PrivateTmux() as tmux:
        yams = FakeAgent(tmux, "yams")
        with RunningBridge(tmux, speech=True, config=TINY_SPEECH) as bridge:
            bridge.session("start")
            for _ in range(GUESSES_PER_MINUTE):
                bridge.post("/api/pair", {"code": "WRONG"})
            trial.note(f"{resident_mb(bridge):.0f} MB resident at rest")
            for name, status, path, body, headers in cases():
                (got, text), took_s, extra_mb = measured(bridge, path, body, headers)
                trial.note(f"{name:<42}{got} {took_s:5.2f} CPU s {extra_mb:+5.0f} MB  {text.strip()[:70]!r}")
                trial.expect(got in status, f"{name}: expected {status}")
                trial.expect(took_s < QUICK_S, f"{name}: too slow")
                # An upload of unknown size has to be kept until it is seen to pass the limit.
                kept_mb = 0 if isinstance(body, bytes) or "Content-Length" in headers else MAX_UPLOAD_BYTES / 2**20
                trial.expect(extra_mb < kept_mb + MOST_EXTRA_MB, f"{name}: too much memory")
            trial.expect(bridge.ask("check on yams")["kind"] == "status", "the bridge no longer serves")
        trial.expect(not yams.keys, f"the agent got {yams.keys}")
        trial.expect_no_crash(bridge)


def cases():
    megabytes, too_long = MAX_UPLOAD_BYTES // 2**20, "a " * (LONGEST_TEXT // 2) + "a"
    yield "pairing guesses", {429}, "/api/pair", b'{"code": "WRONG"}', {}
    for path, field in (
        ("/api/voice/ask", "text"),
        ("/api/agents/yams/send", "text"),
        ("/api/show", "text"),
        ("/api/transcript", "text"),
        ("/api/search", "query"),
    ):
        yield f"text length, {path}", {400}, path, json.dumps({field: too_long}).encode(), OWNER
    chat = json.dumps({"messages": [{"role": "user", "content": too_long}]}).encode()
    yield "text length, /v1/chat/completions", {400}, "/v1/chat/completions", chat, OWNER
    for path in ("/api/voice/ask", "/api/briefing/load", "/api/rubric/load", "/v1/chat/completions"):
        yield f"nesting, {path}", {400}, path, b'{"a":' + b"[" * 400_000 + b"]" * 400_000 + b"}", OWNER
    faults = b'{"points": [' + b"{}," * 300_000 + b"{}]}"
    yield "300,000 faulty points in a pack", {400}, "/api/briefing/load", faults, OWNER
    faults = b'{"messages": [' + b"{}," * 300_000 + b"{}]}"
    yield "300,000 faulty chat messages", {400}, "/v1/chat/completions", faults, OWNER
    yield "JSON size", {413}, "/api/voice/ask", bytes(LARGEST_BODY_BYTES + 1), OWNER
    yield "chunk size", {413}, "/api/session/audio", MEGABYTE * 2, {**OWNER, "X-Stream": "a"}
    yield "header size", {431}, "/api/voice/ask", b"{}", {**OWNER, "X-Long": "a" * 300_000}
    yield "audio length, by its header", {413}, "/api/transcribe", form(silence("flac", "flac")), FORM
    yield "audio length, with none declared", {413}, "/api/transcribe", form(silence("webm", "libopus")), FORM
    raw = form(bytes(2 * SAMPLE_RATE * (MAX_DURATION_S + 1)), "audio/pcm")
    yield "audio length, raw", {413}, "/api/transcribe", raw, FORM
    yield "upload size, just over", {413}, "/api/transcribe", *zeros(megabytes + 1, FORM)
    yield "upload size, 4 GB", {413}, "/api/transcribe", *zeros(4096, FORM)
    yield "upload size, with none declared", {411, 413}, "/api/transcribe", zeros(4096, {})[0], FORM
    yield "a large upload with no token", {401, 413}, "/api/transcribe", *zeros(megabytes - 1, {})
    yield "an upload's size of JSON", {413}, "/api/voice/ask", *zeros(megabytes - 1, OWNER)


def zeros(megabytes, headers):
    return (MEGABYTE for _ in range(megabytes)), {**headers, "Content-Length": str(megabytes * 2**20)}


def form(audio, kind="application/octet-stream"):
    part = f'--cut\r\nContent-Disposition: form-data; name="audio"; filename="a"\r\nContent-Type: {kind}\r\n\r\n'
    return part.encode() + audio + b"\r\n--cut--\r\n"


def silence(container, codec):
    """A small file that holds a minute more than the limit. A live WebM, as browsers record it, gives no length."""
    file = io.BytesIO()
    with av.open(file, "w", container, container_options={"live": "1"} if container == "webm" else {}) as output:
        stream = output.add_stream(codec, SAMPLE_RATE, layout="mono", options={"compression_level": "0"})
        for second in range(MAX_DURATION_S + 60):
            frame = av.AudioFrame.from_ndarray(np.zeros((1, SAMPLE_RATE), "<i2"), "s16", "mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, second * SAMPLE_RATE
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return file.getvalue()


def measured(bridge, path, body, headers):
    """The reply, the CPU time that it took, and the most memory that the bridge took on meanwhile."""
    samples, answered = [resident_mb(bridge)], threading.Event()

    def sample():
        while not answered.wait(0.002):
            samples.append(resident_mb(bridge))

    threading.Thread(target=sample, daemon=True).start()
    link, started = HTTPConnection("127.0.0.1", bridge.port, timeout=60), cpu_s(bridge)
    try:
        # A refusal can come before the body has gone out.
        with suppress(ConnectionError):
            link.request("POST", path, body, headers)
        response = link.getresponse()
        reply = response.status, response.read().decode()
    finally:
        answered.set()
        link.close()
    return reply, cpu_s(bridge) - started, max(samples) - samples[0]
