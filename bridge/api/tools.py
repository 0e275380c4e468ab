"""Routes that link the bridge to other tools: cards and questions for the wearer, web search and MCP tools."""

from dataclasses import asdict

from bridge.api import replies, schemas
from bridge.api.routing import Api, GaveUp, Json
from bridge.config import WebSettings
from bridge.features.tools.mcp_tools import McpTools
from bridge.features.tools.outside_cards import OutsideQuestions, show_outside_card
from bridge.features.tools.web_search import WebSearch
from bridge.integrations.web import destination
from bridge.sessions import Action
from bridge.turns import Turn
from bridge.turns.dispatch import Dispatcher


def add_routes(
    api: Api, questions: OutsideQuestions, tools: McpTools, web: WebSettings, dispatcher: Dispatcher
) -> None:
    @api.post("/api/show", replies.Begun, needs=[Action.SHOW], status=202)
    def show(turn: Turn, body: schemas.Show) -> Json:
        """Put up a card from a script."""
        show_outside_card(turn, body.text)
        return {"turn": turn.id}

    @api.post("/api/question", replies.Verdict, needs=[Action.SHOW])
    def question(turn: Turn, body: schemas.Question, gave_up: GaveUp) -> Json:
        """Ask the wearer a question, and wait for the choice. Hanging up withdraws it."""
        return asdict(questions.ask(turn, body.text, body.options, body.wait, gave_up))

    @api.post("/api/web", replies.Begun, needs=[Action.CONTROL, Action.SEARCH_WEB], status=202)
    def search_web(turn: Turn, body: schemas.WebQuery) -> Json:
        """Propose a web search. With no query, it is for the question just asked."""
        return {"turn": dispatcher.run(turn, WebSearch(body.query), body.request_id)}

    @api.get("/api/tools", replies.Tools, needs=[Action.VIEW])
    def listed() -> Json:
        """The configured tools of MCP servers, and whether web search is."""
        return {"tools": tools.listed(), "web": destination(web) is not None}

    @api.post("/api/tools/<name>", replies.Begun, needs=[Action.CONTROL, Action.USE_TOOLS], status=202)
    def propose(turn: Turn, name: str, body: schemas.ToolWords) -> Json:
        """Propose a call of a configured tool."""
        tools.propose(turn, name, body.text)
        return {"turn": turn.id}
