"""Whisper's second choice is taken only where it mends a name, with the real grammar as the judge of sense."""

import pytest

from bridge.speech.runners_up import choose, may_hide_name
from bridge.speech.transcript import Transcript
from tests.support.grammar import vocabulary_for

NAMES = ("yams", "docs", "fox")
VOCABULARY = vocabulary_for(NAMES)


def chosen(best, others):
    return choose([Transcript(best), *(Transcript(text, likelihood=gap) for text, gap in others.items())], VOCABULARY)


def test_a_near_reading_with_a_live_name_replaces_a_stranger_and_stays_in_doubt():
    transcript = chosen("Check on yard.", {"Check on yarn.": -2, "Check on yacht.": -0.2, "Check on yams.": -0.6})
    assert transcript.text == "Check on yams."
    assert transcript.doubtful


@pytest.mark.parametrize(
    ("best", "others"),
    [
        pytest.param("Stop james.", {"Stop yams.": -2.2}, id="much less likely"),
        pytest.param(
            "Check on the dot agent.",
            {"Check on the docs agent.": -0.3, "Check on the fox agent.": -0.8},
            id="two names",
        ),
        pytest.param("Status appellant.", {"Status of yams.": -0.1}, id="other sounds"),
        pytest.param("Check on docs.", {"Check on fox.": -0.1}, id="already an agent"),
        pytest.param("Improve yams request.", {"Approve yams request.": -0.1}, id="an approval"),
        pytest.param("Check on the", {"Check on the fox": -0.1}, id="unfinished"),
        pytest.param("Tell it to run the tests.", {"Tell fox to run the tests.": -0.1}, id="a pronoun"),
        pytest.param("Check on bob.", {}, id="no other reading"),
    ],
)
def test_the_favourite_stands(best, others):
    assert chosen(best, others) == Transcript(best)


@pytest.mark.parametrize(
    ("text", "confidence", "hides"),
    [
        ("Check on yard.", -0.15, True),
        ("And you check on yams.", -0.15, True),
        ("Check on yard.", -0.05, False),
        ("Check on yams.", -0.15, False),
        ("Where is the retry limit set?", -0.15, False),
    ],
)
def test_only_unsure_words_that_miss_their_agent_are_worth_a_second_look(text, confidence, hides):
    assert may_hide_name(Transcript(text, confidence), VOCABULARY) is hides
