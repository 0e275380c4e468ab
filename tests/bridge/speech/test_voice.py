"""Cutting a recording at its pauses."""

from hypothesis import given
from hypothesis import strategies as st

from bridge.speech.voice import speech_spans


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
