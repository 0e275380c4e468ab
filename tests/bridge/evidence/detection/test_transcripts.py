"""Reading transcripts as people save them."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.evidence.detection.transcripts import MAX_CHARS, Line, TranscriptError, parse_transcript

SAID = [("Host", "When do we deploy?"), ("Speaker 2", "At 10:30, on Q&A day.")]
FORMATS = {
    "plain": "Host: When do we\n  deploy?\n\nSpeaker 2:At 10:30, on Q&A day.",
    "stamped": "[00:01] Host: When do we deploy?\nSpeaker 2 (0:03): At 10:30, on Q&A day.",
    "markdown": "**Host:** When do we deploy?\n- **Speaker 2**: At 10:30, on Q&A day.",
    "headings": "Host  0:01\nWhen do we deploy?\n\nSpeaker 2  0:03\nAt 10:30, on Q&A day.",
    "vtt": "WEBVTT - call\nKind: captions\n\nNOTE made\nby hand\n\nid-1\n00:01.000 --> 00:02.500 align:start\n"
    "<v Host>When do <i>we</i>\ndeploy?</v>\n\n00:00:03.000 --> 00:00:04.000\nSpeaker 2: At 10:30, on Q&amp;A day.",
    "srt": "1\n00:00:01,000 --> 00:00:02,500\nHost: When do we deploy?\n"
    "2\n00:00:03,000 --> 00:00:04,000\nSpeaker 2: At 10:30,\non Q&A day.",
    "jsonl": "\n\n".join(json.dumps({"speaker": speaker, "text": text, "other": 1}) for speaker, text in SAID),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff\r\n" + text.replace("\n", " \r\n") + "\r\n\r\n"])
def test_every_format_gives_the_same_words(name, saved):
    assert [(line.speaker, line.text) for line in parse_transcript(saved(FORMATS[name]))] == SAID


@pytest.mark.parametrize("name", ["vtt", "srt"])
def test_cues_keep_their_times(name):
    assert [(line.start_ms, line.end_ms) for line in parse_transcript(FORMATS[name])] == [(1000, 2500), (3000, 4000)]


def test_without_names_each_line_is_a_turn():
    texts = ["see https://example.org", "meet at 10:30", "The plan is: ship it"]
    assert parse_transcript("\n".join(texts)) == [Line("unknown", text) for text in texts]


def test_of_transcript_events_only_the_last_wording_of_a_turn_is_kept():
    events = (
        {
            "schema": "live_evidence.transcript_event.v1",
            "speaker": "interviewer",
            "kind": kind,
            "text": text,
            "start_ms": 5,
        }
        for kind, text in (("interim", "wh"), ("stabilized", "why"), ("final", "why not"), ("stabilized", "and"))
    )
    lines = parse_transcript("\n".join(map(json.dumps, events)))
    assert lines == [Line("interviewer", "why not", 5), Line("interviewer", "and", 5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "a"}\n\n{"text": ', "line 3: expected one JSON object"),
        ('{"speaker": "a"}', "line 1: text"),
        ("WEBVTT\n\n00:01.000 --> soon\nhello", "line 3: expected times"),
        ("1\n00:01,000 --> 00:02,000\nhello\n\nstray", "line 5: expected a cue"),
        ("H\0o\0s\0t\0", "line 1: this is not text"),
        (" \n", "no speech"),
    ],
)
def test_a_fault_names_its_line(text, message):
    with pytest.raises(TranscriptError, match=message):
        parse_transcript(text)


def test_an_overlong_transcript_is_refused():
    with pytest.raises(TranscriptError, match="longer than"):
        parse_transcript("a" * (MAX_CHARS + 1))


PIECES = st.sampled_from(["WEBVTT", "\n", "\n\n", "00:01.000", " --> ", "A", ": ", "<v ", ">", "{", '"text"', "}", "1"])


@settings(max_examples=200)
@given(st.lists(PIECES, max_size=14))
def test_any_text_is_read_or_refused(pieces):
    with suppress(TranscriptError):
        assert all(line.text and line.speaker for line in parse_transcript("".join(pieces)))
