"""Reading a saved or pasted transcript: plain `Name: text`, WebVTT, SRT or JSON lines."""

import html
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, JsonValue, TypeAdapter, ValidationError

from sanitize import strip_escapes

# An eight-hour meeting in the wordiest format is about half of this.
MAX_CHARS = 10_000_000
UNKNOWN_SPEAKER = "unknown"

_CLOCK = r"(?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,3})?"
_CUE_TIMES = re.compile(rf"({_CLOCK}) ?--> ?({_CLOCK})(?:\s|$)")
_STAMP = rf"[\[(]?({_CLOCK})(?: ?[AP]M)?[\])]?"
_NAME = r"([^\W\d_][\w.'’-]{0,30}(?:,? [\w.'’()/-]{1,30}){0,3}?)"
# `[0:05] Name: text`, `Name (0:05): text` and `**Name:** text`.
_SPOKEN_LINE = re.compile(
    rf"(?:{_STAMP} (?:- )?)?(?:[-*] |>> ?)?(?:\*\*|\[)?{_NAME}(?:\*\*|\])?(?: {_STAMP})? ?:(?:\*\*)?(?!//|\d\d) ?(.*)"
)
# `Name  0:05` on a line of its own, as Teams and Otter write it.
_SPEAKER_HEADING = re.compile(rf"{_NAME} {_STAMP}$")
# "The plan is: ship it" has a colon but no speaker.
_CLAUSE = re.compile(r" (?:is|are|was|were|this|that|it|the|a|to|of|for|said|says|thing|question)\b")
_STAMPED_LINE = re.compile(rf"{_STAMP}(?: (.*)|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_CUE_MARKUP = re.compile(r"</?(?:[biuvc]|font|lang|ruby|rt)\b[^<>]*>|<\d[\d:.]+>|\{\\an\d\}")


class TranscriptError(ValueError):
    """A transcript cannot be read. The message names the line."""


@dataclass(frozen=True)
class Line:
    speaker: str
    text: str
    start_ms: int | None = None
    end_ms: int | None = None


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    text: str
    speaker: str | None = Field(None, validation_alias=AliasChoices("speaker", "name", "role"))
    kind: str = "final"
    turn_id: str | None = None
    start_ms: float | None = Field(None, ge=0, le=1e15)
    end_ms: float | None = Field(None, ge=0, le=1e15)
    start_s: float | None = Field(None, ge=0, le=1e12, validation_alias="start")
    end_s: float | None = Field(None, ge=0, le=1e12, validation_alias="end")


def parse_transcript(text: str) -> list[Line]:
    """What was said, in order. Times are None where the format has none."""
    if len(text) > MAX_CHARS:
        raise TranscriptError(f"the transcript is longer than {MAX_CHARS:,} characters")
    # Not splitlines(): JSON strings may hold a raw U+2028.
    text = unicodedata.normalize("NFC", text.lstrip("\ufeff"))
    rows = [(number, " ".join(strip_escapes(row).split())) for number, row in enumerate(re.split(r"\r\n?|\n", text), 1)]
    filled = [(number, row) for number, row in rows if row]
    if binary := next((number for number, row in filled if "\0" in row), None):
        raise TranscriptError(f"line {binary}: this is not text; save the transcript as UTF-8")
    if re.match(r"\s*\[\s*\{", text):
        lines = _json_lines(_items_of(text))
    elif any(re.match(r'\{\s*("|$)', row) for _, row in filled[:3]):
        lines = _json_lines(filled)
    elif filled and (filled[0][1].upper().startswith("WEBVTT") or any(_looks_timed(row) for _, row in filled[:3])):
        lines = list(_cues(rows))
    else:
        lines = list(_plain([row for _, row in filled]))
    if not (lines := [line for line in lines if line.text]):
        raise TranscriptError("line 1: the transcript holds no speech")
    return lines


def _items_of(array: str) -> list[tuple[int, str]]:
    try:
        items = TypeAdapter(list[JsonValue]).validate_json(array)
    except ValidationError as error:
        raise TranscriptError(error.errors()[0]["msg"]) from None
    return [(number, json.dumps(item)) for number, item in enumerate(items, 1)]


def _json_lines(rows: list[tuple[int, str]]) -> list[Line]:
    lines: list[Line] = []
    unfinished: dict[str, int] = {}
    for number, row in rows:
        try:
            record = _Record.model_validate_json(row)
        except ValidationError as error:
            fault = error.errors()[0]
            reason = f"{fault['loc'][0]}: {fault['msg']}" if fault["loc"] else "expected one JSON object on each line"
            raise TranscriptError(f"line {number}: {reason}") from None
        if record.kind.lower() == "interim":
            continue
        speaker = record.speaker or UNKNOWN_SPEAKER
        times = _either_ms(record.start_ms, record.start_s), _either_ms(record.end_ms, record.end_s)
        # A stabilized event is provisional: a later one for the same turn replaces it.
        turn = record.turn_id or speaker
        at = unfinished.pop(turn, len(lines))
        lines[at : at + 1] = [Line(speaker, record.text.strip(), *times)]
        if record.kind.lower() == "stabilized":
            unfinished[turn] = at
    return lines


def _either_ms(ms: float | None, seconds: float | None) -> int | None:
    return round(ms) if ms is not None else None if seconds is None else round(seconds * 1000)


def _looks_timed(row: str) -> bool:
    return "-->" in row and row[0].isdigit()


def _cues(rows: list[tuple[int, str]]) -> Iterator[Line]:
    speaker = UNKNOWN_SPEAKER
    for _, run in groupby(rows, key=lambda row: bool(row[1])):
        block = list(run)
        if block[0][1].startswith(("NOTE", "STYLE", "REGION")):
            continue
        timed = [at for at, (_, row) in enumerate(block) if _looks_timed(row)]
        if block[0][1] and not timed and not block[0][1].upper().startswith("WEBVTT"):
            raise TranscriptError(f"line {block[0][0]}: expected a cue, with times such as 00:01.000 --> 00:02.500")
        for at, end in zip(timed, [*timed[1:], len(block)], strict=False):
            times = _CUE_TIMES.match(block[at][1])
            if times is None:
                raise TranscriptError(f"line {block[at][0]}: expected times such as 00:01.000 --> 00:02.500")
            # Where the blank line between cues is missing, the next cue's number ends this one.
            last = end - (end < len(block) and block[end - 1][1].isdigit())
            payload = [html.unescape(_CUE_MARKUP.sub("", _VOICE.sub(r"\1: ", row))) for _, row in block[at + 1 : last]]
            for line in _plain(payload, speaker, joins=True):
                speaker = line.speaker
                yield replace(line, start_ms=_ms(times[1]), end_ms=_ms(times[2]))


def _plain(rows: list[str], speaker: str = UNKNOWN_SPEAKER, *, joins: bool = False) -> Iterator[Line]:
    """A row with no name or time continues the previous turn. If no row has a name, each row is a turn."""
    turns: list[tuple[str, int | None, list[str]]] = []
    for row in rows:
        if heading := _SPEAKER_HEADING.match(row) if row[:1].isupper() and row.istitle() else None:
            speaker, joins = heading[1], True
            turns.append((speaker, _ms(heading[2]), []))
        elif (named := _SPOKEN_LINE.match(row)) and not _CLAUSE.search(named[2]):
            speaker, joins = named[2], True
            turns.append((speaker, _ms(named[1] or named[3]), [named[4]]))
        elif stamped := _STAMPED_LINE.match(row):
            turns.append((speaker, _ms(stamped[1]), [stamped[2] or ""]))
        elif turns and (joins or turns[-1][1] is not None):
            turns[-1][2].append(row)
        else:
            turns.append((speaker, None, [row]))
    return (Line(name, " ".join(" ".join(said).split()), start_ms) for name, start_ms, said in turns)


def _ms(clock: str | None) -> int | None:
    if clock is None:
        return None
    fields = reversed(clock.replace(",", ".").split(":"))
    return round(1000 * sum(float(field) * 60**place for place, field in enumerate(fields)))
