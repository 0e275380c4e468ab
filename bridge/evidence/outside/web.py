"""Web search through Brave's API or a SearXNG instance, and the short query that is sent to either."""

import html
import re
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from bridge.config import WebSettings
from bridge.evidence.detection.spoken import REQUEST, says_something, tidy, without_openers
from bridge.services import Reply, ServiceError, call, host_of
from sanitize import MASK, redact

MOST_RESULTS = 3
# A query, not a passage of what was said. Brave itself takes 50 words and 400 characters.
_MOST_WORDS = 12
_LONGEST_WORD = 30
_TIMEOUT_S = 10
_CHANGES_MEANING = frozenset({"not", "no", "without"})
_EMPHASIS = re.compile(r"</?(?:strong|b|em)>")


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str


def typed_query(text: str) -> str:
    """The wearer's own words, less any secret, and less the marks that SearXNG reads as its own commands."""
    cleaned = (word.lstrip("!:<").rstrip("?,.") for word in redact(text).split() if MASK not in word)
    return " ".join([word for word in cleaned if 0 < len(word) <= _LONGEST_WORD][:_MOST_WORDS])


def derived_query(question: str) -> str:
    """Only the words that say what a question is about."""
    spoken = REQUEST.sub(" ", without_openers(tidy(redact(question)))).split()
    bare = ((word, word.lower().strip("?!,.").partition("'")[0]) for word in spoken)
    return typed_query(" ".join(word for word, key in bare if says_something(key) or key in _CHANGES_MEANING))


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
    """Brave lists one figure for each of its windows, the second's and the month's."""
    left, resets = (re.findall(r"\d{1,9}", reply.headers.get(f"X-RateLimit-{n}", "")) for n in ("Remaining", "Reset"))
    wait_s = max((int(reset) for count, reset in zip(left, resets, strict=False) if count == "0"), default=None)
    if wait_s is None:
        return "later"
    return f"in {wait_s} s" if wait_s < 3600 else f"in {round(wait_s / 3600)} h"


def _text(markup: str | None) -> str:
    return " ".join(html.unescape(_EMPHASIS.sub("", markup or "")).split())
