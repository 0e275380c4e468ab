"""Briefing packs and prep packs, in the formats of Live Evidence, and the openings that they raise."""

import hashlib
import json
import re
import unicodedata
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from bridge.evidence.detection.claims import stems
from bridge.evidence.detection.spoken import tidy

BRIEFING_SCHEMA = "live_evidence.briefing_pack.v1"
PREP_SCHEMA = "live_evidence.prep_pack.v1"
# The pack format fixes both: how many turns a trigger may span, and how long a point rests once raised.
_WINDOW_TURNS = 6
_REST_S = 120
# A heard question counts as an expected one if the Dice overlap of their topic words reaches this.
_SAME_QUESTION = 0.55

Trigger = Annotated[str, StringConstraints(max_length=200, pattern=r"\w")]


class PackError(ValueError):
    """A pack cannot be used. The message names the field."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)


class _Tolerant(BaseModel):
    """Generators of prep packs add keys of their own."""

    model_config = ConfigDict(extra="allow", frozen=True, serialize_by_alias=True)


class _Pack(BaseModel):
    @property
    def digest(self) -> str:
        compact = json.dumps(self.model_dump(mode="json"), sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(compact.encode()).hexdigest()


class Point(_Strict):
    point_id: str = Field(min_length=1, max_length=80)
    title: str = Field(min_length=1, max_length=300)
    opening_triggers: list[Annotated[list[Trigger], Field(min_length=1, max_length=32)]] = Field(
        min_length=1, max_length=16
    )
    hook: str = Field("", max_length=1000)
    story: str = Field("", max_length=2000)
    ask: str = Field("", max_length=1000)
    sources: list[str] = Field([], max_length=8)

    @field_validator("hook", "story", "ask", mode="before")
    @classmethod
    def _null_is_empty(cls, value: object) -> object:
        return "" if value is None else value

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.hook.strip() or self.ask.strip()):
            raise ValueError("needs a hook or an ask")
        return self


class BriefingPack(_Pack, _Strict):
    schema_id: Literal["live_evidence.briefing_pack.v1"] = Field("live_evidence.briefing_pack.v1", alias="schema")
    pack_id: str = Field(min_length=1, max_length=100)
    audience: str = Field(max_length=200)
    core_concepts: list[str] = Field([], max_length=12)
    closing_sentence: str | None = None
    points: list[Point] = Field(min_length=1, max_length=64)

    @field_validator("points")
    @classmethod
    def _ids_differ(cls, points: list[Point]) -> list[Point]:
        ids = [point.point_id for point in points]
        if repeated := next((each for each in ids if ids.count(each) > 1), None):
            raise ValueError(f"point_id {repeated} is used twice")
        return points


class Target(_Tolerant):
    kind: str = ""
    name: str = ""
    topic: str = ""
    purpose: str = ""


class Source(_Tolerant):
    source_id: str
    path: str | None = None
    url: str | None = None


class Oracle(_Tolerant):
    """A question that is expected to come up."""

    question_id: str = Field(min_length=1)
    canonical_question: str = Field(min_length=1, max_length=4000)
    category: str = ""
    memory_keys: list[str] = Field([], max_length=64)


class PrepPack(_Pack, _Tolerant):
    schema_id: Literal["live_evidence.prep_pack.v1"] = Field("live_evidence.prep_pack.v1", alias="schema")
    pack_id: str = Field(min_length=1, max_length=200)
    target: Target = Target()
    source_context: list[Source] = Field([], max_length=1000)
    briefing_pack: BriefingPack
    question_oracles: list[Oracle] = Field([], max_length=1000)

    @property
    def memory_keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for oracle in self.question_oracles for key in oracle.memory_keys))

    def oracle_for(self, question: str) -> Oracle | None:
        heard = stems(tidy(question))

        def overlap(oracle: Oracle) -> float:
            expected = stems(tidy(oracle.canonical_question))
            return 2 * len(heard & expected) / (len(heard) + len(expected) or 1)

        best = max(self.question_oracles, key=overlap, default=None)
        return best if best and overlap(best) >= _SAME_QUESTION else None

    def prior_for(self, question: str) -> tuple[str, ...]:
        """Search hints for an expected question: its wording, its memory keys, and the sources of related points."""
        oracle = self.oracle_for(question)
        if oracle is None:
            return ()
        said = {"": f"{question} {oracle.canonical_question}"}
        cited = {source for point in self.briefing_pack.points if _triggered(point, said) for source in point.sources}
        paths = (source.path for source in self.source_context if source.path and source.source_id in cited)
        return tuple(dict.fromkeys((oracle.canonical_question, *oracle.memory_keys, *paths)))


def load_pack(document: Mapping[str, Any]) -> BriefingPack | PrepPack:
    if not isinstance(document, Mapping):
        raise PackError("a pack must be a JSON object")
    schema = document.get("schema", PREP_SCHEMA if "briefing_pack" in document else BRIEFING_SCHEMA)
    if schema not in (BRIEFING_SCHEMA, PREP_SCHEMA):
        raise PackError(f"schema: must be {BRIEFING_SCHEMA} or {PREP_SCHEMA}")
    try:
        return PrepPack.model_validate(document) if schema == PREP_SCHEMA else BriefingPack.model_validate(document)
    except ValidationError as error:
        raise PackError("; ".join(map(_worded, error.errors()[:3]))) from None


def _worded(fault: ErrorDetails) -> str:
    reasons = {"extra_forbidden": "unknown key", "string_pattern_mismatch": "a trigger needs a letter or digit"}
    reason = reasons.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    return f"{'.'.join(map(str, fault['loc']))}: {reason}"


@dataclass(frozen=True)
class Opening:
    point: Point
    matched_terms: tuple[str, ...]
    trigger_ids: tuple[str, ...]
    """The turns in which the terms were heard."""


class Openings:
    """Watches final turns for a briefing's triggers. A pure state machine: time comes in as `at_s`."""

    def __init__(self, briefing: BriefingPack) -> None:
        self._briefing = briefing
        self._window: OrderedDict[str, str] = OrderedDict()
        self._opened: dict[str, tuple[float, tuple[str, ...]]] = {}

    def hear(self, turn_id: str, text: str, at_s: float) -> list[Opening]:
        self._window[turn_id] = text
        if len(self._window) > _WINDOW_TURNS:
            self._window.popitem(last=False)
        openings = []
        for point in self._briefing.points:
            opened_at_s, spent = self._opened.get(point.point_id, (-float("inf"), ()))
            # Words heard before or during a point's cool-down cannot trigger it once the cool-down is over.
            unspent = {turn: said for turn, said in self._window.items() if turn not in spent}
            if at_s - opened_at_s < _REST_S:
                self._opened[point.point_id] = opened_at_s, tuple(self._window)
            elif heard := _triggered(point, unspent):
                turn_ids = tuple(turn for turn in unspent if turn in heard.values())
                self._opened[point.point_id] = at_s, tuple(self._window)
                openings.append(Opening(point, tuple(heard), turn_ids))
        return openings


def _triggered(point: Point, turns: Mapping[str, str]) -> dict[str, str]:
    """For the first group whose terms all occur: each term, and the latest turn that has it."""
    for group in point.opening_triggers:
        heard = {term: turn for term in group for turn, said in turns.items() if _occurs(term, said)}
        if len(heard) == len(set(group)):
            return heard
    return {}


def _occurs(term: str, said: str) -> bool:
    """A term starts at the start of a word and may run on; its words may be joined by spaces or hyphens."""
    pieces = unicodedata.normalize("NFC", term).casefold().replace("-", " ").split()
    said = unicodedata.normalize("NFC", said).casefold()
    return pieces[0] in said and re.search(r"(?<!\w)" + r"[\s-]+".join(map(re.escape, pieces)), said) is not None
