"""Routes for cards and frames coming out."""

from bridge.api import replies, schemas
from bridge.api.routing import Api, GaveUp, Json
from bridge.hud.lenses import Lenses
from bridge.sessions import Action
from bridge.turns import Turn


def add_routes(api: Api, lenses: Lenses) -> None:
    @api.get("/api/voice/answer", replies.Card, needs=[Action.VIEW])
    def answer(turn: Turn, query: schemas.AnswerQuery, gave_up: GaveUp) -> Json | None:
        """The current card, or a turn's newest."""
        return lenses.answer(turn.caller.id, query.after, query.turn, query.wait, gave_up)

    @api.get("/api/voice/frame", replies.Frame, needs=[Action.VIEW])
    def frame(turn: Turn, query: schemas.FrameQuery, gave_up: GaveUp) -> Json | None:
        """What this device should draw, once that differs from the frame `after`."""
        return lenses.next_frame(turn.caller.id, query.after, query.wait, gave_up)

    @api.get("/api/cards", replies.Cards, needs=[Action.VIEW])
    def cards(turn: Turn, query: schemas.AfterQuery) -> Json:
        """The cards that were shown, oldest first."""
        return {"cards": lenses.history(turn.caller.id, query.after)}
