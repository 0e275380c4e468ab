"""How long a silence ends a command."""

from bridge.speech.endpoint import Completeness, closing_silence_ms


def test_the_wait_grows_with_how_unfinished_the_words_are():
    waits = [
        closing_silence_ms("Check on yams.", Completeness.COMPLETE),
        closing_silence_ms("Stop yams.", Completeness.OPEN),
        closing_silence_ms("Tell yams to push.", Completeness.DICTATING),
        closing_silence_ms("Tell yams to push and...", Completeness.DICTATING),
    ]
    assert waits == sorted(set(waits))


def test_a_command_that_ends_on_a_pronoun_may_have_been_broken_off():
    assert closing_silence_ms("Check on them.", Completeness.COMPLETE) > closing_silence_ms("Stop.", Completeness.OPEN)
