"""How well a passage answers a question, by a cross-encoder that reads the two together."""

from pathlib import Path

from bridge.language.models import PairModel

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
CORRECTION = Path(__file__).with_name("ranker.safetensors")
"""The model learned from web searches. `python -m tests.fitting.ranker` fits this to questions about code and notes."""


class Ranker:
    def __init__(self) -> None:
        self._model = PairModel(MODEL, CORRECTION)

    def relevance(self, question: str, passage: str) -> float:
        """Above 0 where the passage seems to answer, and down to about -11 where it is on another subject."""
        return float(self._model.run(question, passage)[1][0])
