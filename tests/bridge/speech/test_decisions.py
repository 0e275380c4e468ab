import re

import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor
from hypothesis import given
from hypothesis import strategies as st

from bridge.speech.chunks import ChunkOrder
from bridge.speech.endpoint import Completeness, closing_silence_ms
from bridge.speech.transcript import Transcript
from bridge.speech.vocabulary import Vocabulary, build_prompt
from bridge.speech.voice import speech_spans
from bridge.speech.window import log_mel
from tests.bridge.speech.scripted import clip


@given(st.permutations([*range(8), 0, 3, 7]))
def test_chunks_come_out_once_and_in_order_however_they_arrive(arrivals):
    order, taken = ChunkOrder(), []
    for seq in arrivals:
        order.add(seq, bytes([seq, 0]), end=seq == 7)
        taken += iter(order.take, None)
    assert taken == [bytes([seq, 0]) for seq in range(8)]
    assert order.exhausted
    assert order.held_bytes == 0


@given(st.lists(st.tuples(st.integers(3, 90), st.integers(1, 40)), max_size=12))
def test_spans_cover_all_speech_and_none_is_too_long(runs):
    flags = [voiced for talk, pause in runs for voiced in [True] * talk + [False] * pause]
    spans = speech_spans(flags, longest=60, longest_pause=20)
    covered = [frame for start, end in spans for frame in range(start, end) if flags[frame]]
    assert covered == [frame for frame, voiced in enumerate(flags) if voiced]
    assert all(end - start <= 60 for start, end in spans)


def test_long_speech_is_cut_in_its_pause():
    (_, cut), _ = speech_spans([True] * 35 + [False] * 6 + [True] * 40, longest=60, longest_pause=20)
    assert 35 < cut < 41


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


def test_the_prompt_names_the_most_relevant_agents_once_and_stays_short():
    prompt = build_prompt(Vocabulary(("our_wandb", *(f"worker-{number}" for number in range(500)))), "en")
    assert prompt.count("our wandb") == 1
    assert "worker 5" in prompt
    assert len(prompt) < 300


def test_a_name_cannot_put_a_control_token_in_the_prompt():
    assert not re.search(r"[<|>]", build_prompt(Vocabulary(("<|endoftext|>",), ("<|de|>",)), "en"))


def test_a_name_is_found_across_word_breaks():
    assert not Vocabulary(("api-v2",)).misses_names("Stop API V2.")
    assert Vocabulary(("kiwi", "--")).misses_names("Check on TV.")


def test_other_languages_get_no_english_verbs():
    assert build_prompt(Vocabulary(("yams", "glasses")), "de") == "yams, glasses."


def test_features_match_the_librarys_and_ignore_a_dc_offset():
    samples, reference = clip("tell-yams"), FeatureExtractor()
    samples -= samples.mean()
    expected = reference(samples, padding=0)
    np.testing.assert_allclose(log_mel(samples + np.float32(0.004), reference.mel_filters), expected, atol=0.01)
