"""Putting chunks of audio back in order."""

from hypothesis import given
from hypothesis import strategies as st

from bridge.speech.chunks import ChunkOrder


@given(st.permutations([*range(8), 0, 3, 7]))
def test_chunks_come_out_once_and_in_order_however_they_arrive(arrivals):
    order, taken = ChunkOrder(), []
    for seq in arrivals:
        order.add(bytes([seq, 0]), seq=seq, end=seq == 7)
        taken += iter(order.take, None)
    assert taken == [bytes([seq, 0]) for seq in range(8)]
    assert order.exhausted
    assert order.held_bytes == 0
