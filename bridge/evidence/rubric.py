"""A rubric, and the words in a conversation that bear on each of its criteria. There is never a score."""

import unicodedata
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, StringConstraints

from bridge.evidence.detection import spoken
from bridge.evidence.detection.claims import stems
from bridge.evidence.detection.questions import is_question
from bridge.evidence.terms import stem, words

Phrase = Annotated[str, StringConstraints(max_length=200, pattern=r"\w")]


class Criterion(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str = Field(min_length=1, max_length=80, validation_alias=AliasChoices("id", "criterion_id"))
    title: Phrase = Field(validation_alias=AliasChoices("title", "label"))
    keywords: list[Phrase] = Field([], max_length=32)
    """Any one of these supports the criterion. With none, most of the title's words must occur."""
    follow_up: str = Field("", max_length=500)

    def supported_by(self, sentence: str) -> bool:
        if self.keywords:
            said = _stemmed(sentence)
            return any(_stemmed(keyword) in said for keyword in self.keywords)
        wanted = stems(self.title)
        return len(wanted & stems(sentence)) > len(wanted) / 2


class Rubric(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)

    schema_id: Literal["g2hud.rubric.v1"] = Field("g2hud.rubric.v1", alias="schema")
    rubric_id: str = Field("rubric", max_length=100)
    criteria: list[Criterion] = Field(min_length=1, max_length=64)

    def support(self, turns: Mapping[str, str]) -> list[list[tuple[str, str]]]:
        """For each criterion, the ids of the turns that speak to it, with a sentence that is in that turn verbatim."""
        statements = [
            (turn_id, sentence)
            for turn_id, text in turns.items()
            for sentence in spoken.sentences(text)
            if sentence in text and not is_question(sentence)
        ]
        return [[said for said in statements if criterion.supported_by(said[1])] for criterion in self.criteria]


def _stemmed(text: str) -> str:
    return f" {' '.join(stem(word) for word in words(unicodedata.normalize('NFC', text).lower()))} "
