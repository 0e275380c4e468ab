"""One request, from words to outcome. It knows no feature."""

from bridge.turns.decisions import Decision, Offer, Risk, Which, slowly
from bridge.turns.model_calls import ModelCalls, one_paragraph, with_first_page
from bridge.turns.registry import PASS, Feature, on
from bridge.turns.session_control import SessionControl
from bridge.turns.turn import Turn
