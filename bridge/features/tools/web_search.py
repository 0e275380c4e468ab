"""Searching the web: the query is proposed first, and the results are marked as external."""

from dataclasses import asdict, dataclass

from bridge.config import WebSettings
from bridge.evidence.traces import Traces
from bridge.features.tools.web_queries import derived_query, typed_query
from bridge.hud import Arrival, Card, Kind, Rank, pages_of, wording
from bridge.integrations import web
from bridge.intent import Amend, Command, Phrasebook, Rule, query_of
from bridge.services import ServiceError
from bridge.sessions import Action, Event, Refusal
from bridge.turns import Offer, Risk, Turn, slowly
from sanitize import clip, fit_line, literal, plain

SNIPPET_CHARS = 150
"""What a page has left after a line of title and a line of address."""


class WebSearch(Command):
    query: str
    """Empty for "search the web for that"."""

    @property
    def is_dictation(self) -> bool:
        return bool(self.query)


_WAYS = """
    (search [on] <web> | [do a] web search | google) [for] (<that> | {text})
    (look <that> up | (look up | search [for]) (<that> | {body})) (on <web> | online)
"""
PHRASES = Phrasebook(
    [Rule(lambda slots: WebSearch(query_of(slots)), _WAYS)], {"web": "[the] (web | internet) | online"}
)


@dataclass
class Web:
    """Sends a confirmed query to the configured search service."""

    _settings: WebSettings
    _traces: Traces

    def propose(self, turn: Turn, command: WebSearch) -> None:
        """Typed or spoken, nothing leaves until the wearer has seen the exact query."""
        turn.authorize(Action.SEARCH_WEB)
        if (host := web.destination(self._settings)) is None:
            raise Refusal("web search is off: set brave_key or searxng_url under [web]")
        given = command.query.strip()
        query = typed_query(given) if given else derived_query(self._traces.just_asked())
        if not query:
            raise Refusal('nothing to search for: say "search the web for ..."')

        def amend(turn: Turn, change: Amend) -> None:
            self.propose(turn, WebSearch(change.applied_to(query)))

        carry_out = slowly("searching the web...", lambda turn: self._search(turn, query))
        text = f"Search the web? Only this goes to {literal(host)}:\n{literal(query)}"
        turn.propose(Offer("web_search", text, carry_out, Action.SEARCH_WEB, Risk.LEAVES_MACHINE, amend))

    def _search(self, turn: Turn, query: str) -> None:
        turn.authorize(Action.SEARCH_WEB)
        turn.record(Event.TOOL_STARTED, text=query, tool="web_search")
        hits: list[web.Hit] = []
        try:
            hits = web.search(self._settings, query)
            card, outcome = _results(query, hits), "done"
        except ServiceError as error:
            card, outcome = wording.error(f"web search failed: {error}"), "failed"
        turn.record(
            Event.TOOL_FINISHED,
            text=card.pages[0],
            document=[asdict(hit) for hit in hits],
            tool="web_search",
            outcome=outcome,
        )
        turn.authorize(Action.SEARCH_WEB)
        turn.show(card.but(needs=Action.SEARCH_WEB, arrival=Arrival.PROMPT, rank=Rank.FINISHED))


def _results(query: str, hits: list[web.Hit]) -> Card:
    """Never of the kind `evidence`, which stands for a quote that was checked."""
    if not hits:
        return wording.card(Kind.INSUFFICIENT, f"No web results for: {literal(query)}")
    return wording.card(Kind.STATUS, [_page(hit) for hit in hits], sender="web, external")


def _page(hit: web.Hit) -> str:
    title = fit_line(plain(f"External: {hit.title}"))
    address = fit_line(literal(hit.url.partition("://")[2] or hit.url))
    return pages_of("\n".join(filter(None, (title, clip(plain(hit.snippet), SNIPPET_CHARS), address))))[0]
