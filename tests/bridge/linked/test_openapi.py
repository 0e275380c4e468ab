"""The OpenAPI document covers every route, and real replies fit it."""

import jsonschema
import requests
from flask import Flask

from bridge.api import openapi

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


def test_a_route_is_listed_even_if_nobody_described_it():
    app = Flask(__name__)
    app.get("/api/new/<int:number>")(lambda number: "")
    operation = openapi.document(app)["paths"]["/api/new/{number}"]["get"]
    assert operation["parameters"][0]["name"] == "number" and "operationId" not in operation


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
        replies = document["paths"][path][response.request.method.lower()]["responses"]
        if "application/json" in (content := replies[str(response.status_code)]["content"]):
            schema = content["application/json"]["schema"] | {"components": document["components"]}
            jsonschema.Draft202012Validator(schema).validate(response.json())
