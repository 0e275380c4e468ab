"""Searching the web: the query is proposed first, and the results are marked as external."""

from dataclasses import asdict, dataclass

from bridge.commands.decisions import Offer, Proposer
from bridge.commands.model import Amend, WebSearch
from bridge.commands.turns import Refusal
from bridge.commands.verbs.searching import Searching
from bridge.commands.verbs.web_queries import derived_query, typed_query
from bridge.config import WebSettings
from bridge.hud import wording
from bridge.hud.card import Arrival, Card, Kind, Rank
from bridge.hud.display import Display
from bridge.hud.layout import pages_of
from bridge.integrations import web
from bridge.services import ServiceError
from bridge.sessions.authority import Action, Turn
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.proposals import Risk
from sanitize import clip, fit_line, literal, plain

SNIPPET_CHARS = 150
"""What a page has left after a line of title and a line of address."""


@dataclass
class WebSearching:
    _settings: WebSettings
    _searching: Searching
    _proposer: Proposer
    _sessions: Sessions
    _display: Display

    def propose(self, turn: Turn, command: WebSearch) -> None:
        """Typed or spoken, nothing leaves until the wearer has seen the exact query."""
        self._sessions.authorize(turn.caller, Action.SEARCH_WEB)
        if (host := web.destination(self._settings)) is None:
            raise Refusal("web search is off: set brave_key or searxng_url under [web]")
        given = command.query.strip()
        query = typed_query(given) if given else derived_query(self._searching.just_asked())
        if not query:
            raise Refusal('nothing to search for: say "search the web for ..."')

        def amend(turn: Turn, change: Amend) -> None:
            self.propose(turn, WebSearch(change.applied_to(query)))

        carry_out = self._proposer.slowly("searching the web...", lambda turn: self._search(turn, query))
        text = f"Search the web? Only this goes to {literal(host)}:\n{literal(query)}"
        self._proposer.propose(
            turn, Offer("web_search", text, carry_out, Action.SEARCH_WEB, Risk.LEAVES_MACHINE, amend)
        )

    def _search(self, turn: Turn, query: str) -> None:
        self._sessions.authorize(turn.caller, Action.SEARCH_WEB)
        self._sessions.record(Event.TOOL_STARTED, turn, text=query, tool="web_search")
        hits: list[web.Hit] = []
        try:
            hits = web.search(self._settings, query)
            card, outcome = _results(turn, query, hits), "done"
        except ServiceError as error:
            card, outcome = wording.error(turn, f"web search failed: {error}"), "failed"
        self._sessions.record(
            Event.TOOL_FINISHED,
            turn,
            text=card.pages[0],
            document=[asdict(hit) for hit in hits],
            tool="web_search",
            outcome=outcome,
        )
        self._sessions.authorize(turn.caller, Action.SEARCH_WEB)
        self._display.publish(card.but(needs=Action.SEARCH_WEB, arrival=Arrival.PROMPT, rank=Rank.FINISHED))


def _results(turn: Turn, query: str, hits: list[web.Hit]) -> Card:
    """Never of the kind `evidence`, which stands for a quote that was checked."""
    if not hits:
        return wording.card(turn, Kind.INSUFFICIENT, f"No web results for: {literal(query)}")
    return wording.card(turn, Kind.STATUS, [_page(hit) for hit in hits], sender="web, external")


def _page(hit: web.Hit) -> str:
    title = fit_line(plain(f"External: {hit.title}"))
    address = fit_line(literal(hit.url.partition("://")[2] or hit.url))
    return pages_of("\n".join(filter(None, (title, clip(plain(hit.snippet), SNIPPET_CHARS), address))))[0]
