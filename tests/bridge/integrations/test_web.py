"""The clients for web search, against canned replies."""

import pytest

from bridge.config import WebSettings
from bridge.features.tools.web_queries import derived_query, typed_query
from bridge.integrations import web
from bridge.services import ServiceError

URL = "http://127.0.0.1:9"
BRAVE = WebSettings(brave_key="brave-key", brave_url=URL)
SEARXNG = WebSettings(searxng_url=URL)
SECRET = "password=hunter2hunter2"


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
    assert typed_query(f"!!g C++ on .NET {SECRET}") == "g C++ on .NET"
    assert (
        derived_query("Okay, so can you tell me why Node.js does not support HTTP/3?") == "Node.js not support HTTP/3"
    )
    assert len(typed_query("word " * 500).split()) == 12
