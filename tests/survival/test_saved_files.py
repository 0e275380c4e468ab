"""Files as editors really save them give what clean ones give."""

import json
import unicodedata
from contextlib import suppress

import pytest

from bridge.evidence.detection.transcripts import TranscriptError, parse_transcript
from tests.support.bridge import ROOT

SAVINGS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines around": lambda text: f"\n\n{text}\n\n \n",
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no last newline": str.rstrip,
    "tabs": lambda text: text.replace("  ", "\t"),
}
TRANSCRIPTS = {
    "plain": "Zoë: How are payments retried?\nSam: Three times.\n",
    "vtt": "WEBVTT\n\n00:01.000 --> 00:02.500\n<v Zoë>How are payments retried?\n\n00:03.000 --> 00:04.000\nSam: So.\n",
    "srt": "1\n00:00:01,000 --> 00:00:02,500\nZoë: How?\n\n2\n00:00:03,000 --> 00:00:04,000\nSam: Three times.\n",
    "jsonl": '{"speaker": "Zoë", "text": "How?"}\n{"speaker": "Sam", "text": "Three times."}\n',
}


@pytest.mark.parametrize(("name", "route"), [("briefing", "briefing"), ("prep", "briefing"), ("rubric", "rubric")])
def test_a_pack_or_rubric_loads_the_same(shared, meeting, name, route):
    clean = (ROOT / f"fixtures/packs/{name}.json").read_text()
    expected = shared.post(f"/api/{route}/load", json.loads(clean))
    assert expected.status_code == 202
    for saving, save in SAVINGS.items():
        assert shared.post(f"/api/{route}/load", data=save(clean).encode()).json() == expected.json(), saving


@pytest.mark.parametrize("clean", TRANSCRIPTS.values(), ids=TRANSCRIPTS)
def test_a_transcript_reads_the_same(clean):
    expected = parse_transcript(clean)
    assert [line.speaker for line in expected] == ["Zoë", "Sam"]
    for saving, save in SAVINGS.items():
        assert parse_transcript(save(clean)) == expected, saving


@pytest.mark.parametrize("clean", TRANSCRIPTS.values(), ids=TRANSCRIPTS)
def test_decomposed_accents_name_the_same_speaker(clean):
    assert parse_transcript(unicodedata.normalize("NFD", clean)) == parse_transcript(clean)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read_or_refused_but_never_taken_for_speech(indent):
    records = [json.loads(line) for line in TRANSCRIPTS["jsonl"].splitlines()]
    with suppress(TranscriptError):
        assert parse_transcript(json.dumps(records, indent=indent)) == parse_transcript(TRANSCRIPTS["jsonl"])
