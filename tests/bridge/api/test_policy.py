"""The whole matrix of purposes, consents and credentials, over HTTP."""

import hashlib
import json

import pytest

from tests.support.bridge import ROOT, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.tmux import PrivateTmux

PACK = json.loads((ROOT / "fixtures/packs/briefing.json").read_text())
QUESTION = "how long do we keep the database backups"
DOORS = {
    "search": ("POST", "/api/search", {"query": QUESTION}),
    "brief": ("POST", "/api/briefing/load", PACK),
    "agents": ("GET", "/api/agents", None),
    "send": ("POST", "/api/agents/yams/send", {"text": "lint instantly"}),
    "show": ("POST", "/api/show", {"text": "a hint"}),
    "hear": ("POST", "/api/transcript", {"text": "Good morning."}),
    "review": ("GET", "/api/sessions", None),
}
EVERYTHING = set(DOORS)


@pytest.fixture(scope="module")
def shared():
    with PrivateTmux() as tmux, RunningBridge(tmux, roots=[ROOT / "fixtures/shop"]) as bridge:
        FakeAgent(tmux, "yams")
        yield bridge


def open_doors(bridge, headers=None):
    statuses = {
        name: bridge.http.request(method, bridge.url + path, json=body, headers=headers, timeout=60).status_code
        for name, (method, path, body) in DOORS.items()
    }
    assert set(statuses.values()) <= {200, 202, 403}
    return {name for name, status in statuses.items() if status != 403}


@pytest.mark.parametrize(
    ("purpose", "doors", "answers"),
    [
        ("meeting", EVERYTHING, True),
        ("rehearsal", EVERYTHING, True),
        ("formal_assessment", {"hear"}, False),
        ("interviewer_assist", EVERYTHING - {"search"}, False),
        ("post_interview_review", EVERYTHING - {"hear"}, False),
    ],
)
def test_each_purpose_opens_only_its_doors(shared, purpose, doors, answers):
    shared.session("start", purpose=purpose)
    heard = shared.hear(QUESTION) if "hear" in doors else []
    assert any(card["kind"] == "evidence" for card in heard) == answers
    assert (shared.ask(f"{QUESTION}?", spoken=True)["kind"] == "evidence") == ("search" in doors)
    assert (shared.ask("check on yams")["kind"] == "status") == ("agents" in doors)
    assert open_doors(shared) == doors


@pytest.mark.parametrize(
    ("purpose", "capability"),
    [
        ("formal_assessment", "candidate_answer_generation"),
        ("formal_assessment", "external_search"),
        ("formal_assessment", "voice_output"),
        ("interviewer_assist", "candidate_answer_generation"),
        ("post_interview_review", "capture_audio"),
    ],
)
def test_a_purpose_cannot_be_widened_past_its_limits(shared, purpose, capability):
    before = shared.get("/api/session").json()["session_id"]
    response = shared.post("/api/session/start", {"purpose": purpose, "policy": {capability: True}})
    assert (response.status_code, capability in response.json()["error"]) == (403, True)
    assert shared.get("/api/session").json()["session_id"] == before


def test_the_digest_covers_the_frozen_policy_and_is_on_every_card_and_event(shared):
    usual = shared.session("start", purpose="meeting")
    narrow = shared.session("start", purpose="meeting", policy={"candidate_answer_generation": False})
    frozen = {key: narrow[key] for key in ("purpose", "actor_role", "policy_version", "capabilities")}
    digest = hashlib.sha256(json.dumps(frozen, sort_keys=True).encode()).hexdigest()
    assert narrow["policy_digest"] == digest != usual["policy_digest"]
    assert shared.hear(QUESTION) == []
    assert shared.card()["policy_digest"] == digest
    lines = shared.get(f"/api/sessions/{narrow['session_id']}/export", format="jsonl").text.splitlines()
    assert {json.loads(line)["policy_digest"] for line in lines[1:]} == {digest}


@pytest.mark.parametrize("consent", ["microphone", "transcription"])
def test_listening_needs_consent_and_stops_when_it_is_revoked(shared, consent):
    assert shared.session("start", consent_confirmed=False)["state"] == "armed"
    assert shared.post("/api/session/resume").status_code == 403
    shared.session("start")
    proposal = shared.ask("tell yams to lint", spoken=True)
    shared.session("consent", **{consent: False})
    assert shared.post("/api/voice/choose", {"seq": proposal["seq"], "choice": "confirm"}).status_code == 409
    for path in ("session/resume", "session/audio", "voice/audio", "transcribe", "transcript"):
        assert shared.post(f"/api/{path}", headers={"X-Stream": "s"}).status_code == 403
    shared.session("consent", **{consent: True})
    assert shared.session("resume")["state"] == "listening"


def test_an_agents_credential_shows_and_searches_but_never_sends_or_confirms(shared):
    shared.session("start")
    agent, chat = shared.bearer("agent"), shared.bearer("chat")
    assert open_doors(shared, agent) == {"search", "show"}
    assert shared.http.get(f"{shared.url}/api/evidence/skipped", headers=agent).status_code == 403
    assert open_doors(shared, chat) == {"search"}
    proposal = shared.ask("tell yams to lint", spoken=True)
    request = {"seq": proposal["seq"], "choice": "confirm", "gesture": "tap", "text": "confirm"}
    for path in ("voice/choose", "voice/gesture", "voice/ask", "session/stop", "devices/code"):
        assert [shared.post(f"/api/{path}", request, headers=each).status_code for each in (agent, chat)] == [403] * 2
