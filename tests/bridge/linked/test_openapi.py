"""The OpenAPI document covers every route, and real replies fit it."""

import jsonschema
import requests
from flask import Flask

from bridge.api import replies
from bridge.api.routing import Api
from bridge.api.server import open_door
from bridge.api.web import create_app

BODIES = {
    "/api/session/start": {},
    "/api/devices": {"name": "beets", "kind": "agent"},
    "/api/question": {"text": "Well?", "options": ["a", "b"], "wait": 0.01},
    "/api/search": {"query": "how many times is a payment retried"},
    "/api/transcript": {"text": "Good morning."},
    "/api/voice/ask": {"text": "help"},
    "/api/voice/gesture": {"gesture": "swipe_up"},
    "/api/devices/code": {},
    "/v1/chat/completions": {"messages": [{"role": "user", "content": "help"}]},
}


def test_no_route_bypasses_the_declaration_that_admits_its_caller(in_process):
    bridge = in_process()
    app = create_app(bridge.parts, open_door(bridge.parts, bridge.url))
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith(("/api/", "/v1/"))]
    assert len(rules) == sum(map(len, bridge.get("/api/openapi.json").json()["paths"].values()))


def test_a_reply_that_does_not_fit_its_model_is_logged_and_still_sent(caplog):
    app = Flask(__name__)
    Api(app, None).get("/api/new", replies.Begun, public=True)(lambda: {"turn": 7})
    assert app.test_client().get("/api/new").json == {"turn": 7}
    assert "does not fit its model: [('turn',)]" in caplog.text


def test_every_route_is_described_and_needs_a_token_unless_it_says_so(bridge):
    paths = bridge.get("/api/openapi.json").json()["paths"]
    operations = [(path, method, each) for path, methods in paths.items() for method, each in methods.items()]
    assert [path for path, _, each in operations if not (each.get("operationId") and each["summary"])] == []
    assert len({each["operationId"] for _, _, each in operations}) == len(operations)
    with requests.Session() as stranger:
        stranger.trust_env = False
        for path, method, each in operations:
            status = stranger.request(method, bridge.url + path, stream=True).status_code
            assert (status == 401) is ("security" not in each), path


def test_real_replies_fit_the_document(bridge):
    document = bridge.get("/api/openapi.json").json()
    posted = {path: bridge.post(path, body) for path, body in BODIES.items()}
    session = posted["/api/session/start"].json()["session_id"]
    fixed = [path for path, methods in document["paths"].items() if "get" in methods and "{" not in path]
    filled = {
        "/api/agents/{name}/explain": "/api/agents/yams/explain",
        "/api/traces/{trace_id}": f"/api/traces/{posted['/api/search'].json()['trace']}",
        "/api/sessions/{session_id}": f"/api/sessions/{session}",
        "/api/sessions/{session_id}/export": f"/api/sessions/{session}/export?format=manifest",
    }
    urls = {path: path for path in fixed if path != "/api/events"} | filled
    for path, response in (*posted.items(), *((path, bridge.get(url)) for path, url in urls.items())):
        described = document["paths"][path][response.request.method.lower()]["responses"]
        if "application/json" in (content := described[str(response.status_code)]["content"]):
            schema = content["application/json"]["schema"] | {"components": document["components"]}
            jsonschema.Draft202012Validator(schema).validate(response.json())
