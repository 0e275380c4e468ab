"""Web search through Brave's API or a SearXNG instance."""

import html
import re
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from bridge.config import WebSettings
from bridge.services import Reply, ServiceError, call, host_of

MOST_RESULTS = 3
_TIMEOUT_S = 10
_EMPHASIS = re.compile(r"</?(?:strong|b|em)>")


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str


def destination(settings: WebSettings) -> str | None:
    """The host that a query would go to, or None while web search is off."""
    url = settings.searxng_url or (settings.brave_key and settings.brave_url)
    return host_of(url) if url else None


def search(settings: WebSettings, query: str) -> list[Hit]:
    results = _searxng(settings, query) if settings.searxng_url else _brave(settings, query)
    hits = (Hit(_text(each.title), each.url, _text(each.description or each.content)) for each in results if each.url)
    return list(hits)[:MOST_RESULTS]


class _Result(BaseModel):
    title: str | None = None
    url: str | None = None
    description: str | None = None
    content: str | None = None


class _Results(BaseModel):
    results: list[_Result]
    unresponsive_engines: list[list[str]] = []


class _BraveReply(BaseModel):
    type: Literal["search"]
    web: _Results | None = None
    """Left out when nothing was found."""


def _brave(settings: WebSettings, query: str) -> list[_Result]:
    assert settings.brave_key
    headers = {"X-Subscription-Token": settings.brave_key.get_secret_value(), "Accept": "application/json"}
    parameters = {"q": query, "count": MOST_RESULTS, "result_filter": "web", "text_decorations": "false"}
    reply = call("GET", f"{settings.brave_url}/web/search", _TIMEOUT_S, params=parameters, headers=headers)
    if reply.status == 429:
        raise ServiceError(f"Brave's rate limit is reached: try again {_when_again(reply)}")
    if reply.status in (401, 403) or (reply.status == 422 and b"SUBSCRIPTION_TOKEN_INVALID" in reply.content):
        raise ServiceError("Brave refused the key: check brave_key under [web]")
    web = reply.parsed(_BraveReply).web
    return web.results if web else []


def _searxng(settings: WebSettings, query: str) -> list[_Result]:
    reply = call("GET", f"{settings.searxng_url}/search", _TIMEOUT_S, params={"q": query, "format": "json"})
    if reply.status == 429:
        raise ServiceError("SearXNG's limiter refused the search: try later, or add this machine to its pass list")
    if reply.status == 403:
        raise ServiceError("SearXNG refused JSON: add json to search.formats in its settings.yml")
    found = reply.parsed(_Results)
    if found.unresponsive_engines and not found.results:
        raise ServiceError(f"no results, and an engine of SearXNG failed ({': '.join(found.unresponsive_engines[0])})")
    return found.results


def _when_again(reply: Reply) -> str:
    """When to retry, in words. Brave's headers list one figure per rate window: the second's and the month's."""
    left, resets = (re.findall(r"\d{1,9}", reply.headers.get(f"X-RateLimit-{n}", "")) for n in ("Remaining", "Reset"))
    wait_s = max((int(reset) for count, reset in zip(left, resets, strict=False) if count == "0"), default=None)
    if wait_s is None:
        return "later"
    return f"in {wait_s} s" if wait_s < 3600 else f"in {round(wait_s / 3600)} h"


def _text(markup: str | None) -> str:
    return " ".join(html.unescape(_EMPHASIS.sub("", markup or "")).split())
