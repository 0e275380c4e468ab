"""Which of Whisper's words are believed."""

import pytest

from bridge.speech.transcript import Transcript


@pytest.mark.parametrize(
    ("transcript", "believed"),
    [
        (Transcript("Stop yams. Stop yams. Stop yams. Stop", -0.1, overran=True), "Stop yams."),
        (Transcript("Tear it down, tear it down.", -0.1), "Tear it down, tear it down."),
        (Transcript("Pause glasses.", -1.3), ""),
        (Transcript("Thanks for watching!", -0.6, no_speech=0.9), ""),
        (Transcript("Check on yams.", -0.9, no_speech=0.4), ""),
        (Transcript("...", -0.1), ""),
    ],
)
def test_invented_words_are_dropped_and_real_repeats_kept(transcript, believed):
    assert transcript.believed().text == believed


def test_a_sentence_written_twice_is_a_loop():
    assert Transcript("Status of docs. status of docs").loops
    assert not Transcript("Run the tests and fix the tests").loops
