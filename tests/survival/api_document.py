"""Schemathesis calls every route as the OpenAPI document describes it, with speech on, in and out of a meeting.

It needs the `survival` extra.
"""

import json
import shutil
import subprocess
import sys

import schemathesis

from tests.support.bridge import ROOT, TOKEN, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux
from tests.survival.witness import TINY_SPEECH

EXAMPLES = 100
GIVE_UP_S = 900
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "missing_required_header",
    "unsupported_method",
)
# One never ends, and the other waits for a wearer.
WAITING = "^/api/(events|question)$"
# These would end the meeting that the other routes need, so they have a pass of their own.
LIFECYCLE = "^/api/session/(start|pause|resume|stop|consent)$"


def run(trial):
    with PrivateTmux() as tmux:
        FakeAgent(tmux, "yams")
        shop = shutil.copytree(ROOT / "fixtures/shop", tmux.root.resolve() / "shop")
        with RunningBridge(tmux, speech=True, config=TINY_SPEECH, roots=[shop]) as bridge:
            document = bridge.get("/api/openapi.json").json()
            (tmux.root / "openapi.json").write_text(json.dumps(document))
            (tmux.root / "schemathesis.toml").write_text('[parameters]\n"query.wait" = 0')
            all_but = ("--exclude-path-regex", f"{WAITING}|{LIFECYCLE}")
            generate(trial, bridge, tmux.root, "the standing session", *all_but)
            bridge.session("start")
            check_real_requests(trial, bridge, schemathesis.openapi.from_dict(document))
            generate(trial, bridge, tmux.root, "a meeting", *all_but)
            generate(trial, bridge, tmux.root, "changes of session", "--include-path-regex", LIFECYCLE)
        trial.expect_no_crash(bridge)


def generate(trial, bridge, folder, name, *selection):
    command = [sys.executable, "-m", "schemathesis.cli", "--no-color", "run", "openapi.json", *selection]
    command += [f"--url={bridge.url}", f"--header=Authorization: Bearer {TOKEN}", "--max-redirects=0"]
    command += [f"--seed={trial.seed}", f"--max-examples={trial.scaled(EXAMPLES)}", "--generation-database=none"]
    command += [f"--checks={','.join(CHECKS)}", "--phases=coverage,fuzzing", "--suppress-health-check=all"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=GIVE_UP_S)
    if trial.expect(result.returncode == 0, result.stdout + result.stderr):
        trial.note(f"{name}: {next(line for line in result.stdout.splitlines() if ' generated, ' in line).strip()}")


def check_real_requests(trial, bridge, schema):
    """Random data is never a clip, a pack or the id of a trace."""

    def holds(path, response):
        trial.expect(response.ok, f"{path}: {response.text}")
        schema[path][response.request.method].validate_response(response)
        return response.json()

    clip = {"audio": (ROOT / "fixtures/speech/check-on-yams.wav").read_bytes()}
    bridge.card_of(holds("/api/transcribe", bridge.post("/api/transcribe", files=clip, data={"ask": "true"}))["turn"])
    for path, body in {
        "/api/briefing/load": json.loads((ROOT / "fixtures/packs/prep.json").read_text()),
        "/api/question": {"text": "Well?", "options": ["a", "b"], "wait": 0.01},
    }.items():
        holds(path, bridge.post(path, body))
    card = holds("/api/search", bridge.post("/api/search", {"query": "how many times is a payment retried"}))
    holds("/api/traces/{trace_id}", bridge.get(f"/api/traces/{card['trace']}"))
    choice = {"seq": bridge.ask("remember that refunds take five days", spoken=True)["seq"], "choice": "confirm"}
    bridge.card_of(holds("/api/voice/choose", bridge.post("/api/voice/choose", choice))["turn"], after=choice["seq"])
