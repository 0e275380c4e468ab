"""The clients for a language model and for web search, against canned replies."""

import json

import pytest
import requests
import responses
from pydantic import ValidationError

from bridge.config import ModelSettings, Settings, WebSettings
from bridge.evidence.outside import web
from bridge.evidence.outside.language_model import answer_prompt, complete
from bridge.services import LARGEST_REPLY_BYTES, ServiceError

URL = "http://127.0.0.1:9"
MODEL = ModelSettings(url=f"{URL}/v1/", name="small", key="model-key")
BRAVE = WebSettings(brave_key="brave-key", brave_url=URL)
SEARXNG = WebSettings(searxng_url=URL)
SECRET = "password=hunter2hunter2"


@pytest.fixture
def canned():
    with responses.RequestsMock() as mock:
        yield mock


def test_nothing_is_configured_by_default():
    settings = Settings()
    assert (settings.model.url, web.destination(settings.web), settings.speech.url, settings.tools) == (
        None,
        None,
        None,
        {},
    )


@pytest.mark.parametrize(
    ("section", "fault"),
    [
        ({"model": {"url": "localhost:8080"}}, "model.url"),
        ({"web": {"searxng_url": "http://[::1"}}, "web.searxng_url"),
        ({"model": {"key": "two\nlines"}}, "printable ASCII"),
        ({"web": {"brave_key": "k", "searxng_url": URL}}, "not both"),
        ({"mcp": {"tracker": {}}}, "either command or url"),
        ({"tools": {"ticket": {"server": "tracker", "tool": "create"}}}, "mcp.tracker"),
    ],
)
def test_a_bad_section_names_its_fault(section, fault):
    with pytest.raises(ValidationError, match=fault):
        Settings(**section)


def test_the_model_gets_masked_text_and_its_key(canned):
    canned.post(f"{URL}/v1/chat/completions", json={"choices": [{"message": {"content": "<think>hm</think> Three."}}]})
    assert complete(MODEL, answer_prompt(f"why {SECRET}", [f"db {SECRET}"])) == "Three."
    sent = canned.calls[0].request
    assert b"hunter2" not in sent.body and json.loads(sent.body)["model"] == "small"
    assert sent.headers["Authorization"] == "Bearer model-key"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"status": 429}, "answered 429"),
        ({"status": 307, "headers": {"Location": f"{URL}/elsewhere"}}, "answered 307"),
        ({"body": "<html>"}, "unexpected"),
        ({"json": {"choices": []}}, "unexpected"),
        ({"json": {"choices": [{"message": {"content": "It is 3"}, "finish_reason": "length"}]}}, "cut off"),
        ({"body": " " * (LARGEST_REPLY_BYTES + 1)}, "more than"),
        ({"body": requests.ReadTimeout()}, "did not answer"),
        ({"body": requests.ConnectionError()}, "cannot reach"),
    ],
)
def test_a_failing_model_names_the_cause(canned, reply, cause):
    canned.post(f"{URL}/v1/chat/completions", **reply)
    with pytest.raises(ServiceError, match=cause):
        complete(MODEL, answer_prompt("why", ["because"]))


def test_brave_gets_the_query_and_the_key(canned):
    result = {"title": "Q&amp;A", "url": "https://example.org", "description": "Use <strong>Vec</strong>&lt;T&gt;"}
    canned.get(f"{URL}/web/search", json={"type": "search", "web": {"results": [result]}})
    assert web.search(BRAVE, "a&b c") == [web.Hit("Q&A", "https://example.org", "Use Vec<T>")]
    sent = canned.calls[0].request
    assert (sent.params["q"], sent.headers["X-Subscription-Token"]) == ("a&b c", "brave-key")


def test_an_empty_reply_is_no_error(canned):
    canned.get(f"{URL}/web/search", json={"type": "search", "query": {"original": "x"}})
    canned.get(f"{URL}/search?q=x&format=json", json={"results": [], "unresponsive_engines": []})
    assert web.search(BRAVE, "x") == web.search(SEARXNG, "x") == []


@pytest.mark.parametrize(
    ("service", "reply", "cause"),
    [
        (
            BRAVE,
            {"status": 429, "headers": {"X-RateLimit-Remaining": "0, 9", "X-RateLimit-Reset": "1, 7200"}},
            "in 1 s",
        ),
        (
            BRAVE,
            {"status": 429, "headers": {"X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 7200"}},
            "in 2 h",
        ),
        (BRAVE, {"status": 422, "json": {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}}, "check brave_key"),
        (BRAVE, {"json": {"type": "ErrorResponse"}}, "unexpected"),
        (SEARXNG, {"status": 403}, "search.formats"),
        (SEARXNG, {"status": 429}, "limiter"),
        (SEARXNG, {"json": {"results": [], "unresponsive_engines": [["qwant", "timeout"]]}}, "qwant: timeout"),
    ],
)
def test_a_refused_search_names_the_remedy(canned, service, reply, cause):
    canned.get(f"{URL}/web/search" if service is BRAVE else f"{URL}/search", **reply)
    with pytest.raises(ServiceError, match=cause):
        web.search(service, "x")


def test_a_query_is_short_and_holds_no_secret_or_engine_command():
    assert web.typed_query(f"!!g C++ on .NET {SECRET}") == "g C++ on .NET"
    assert (
        web.derived_query("Okay, so can you tell me why Node.js does not support HTTP/3?")
        == "Node.js not support HTTP/3"
    )
    assert len(web.typed_query("word " * 500).split()) == 12
