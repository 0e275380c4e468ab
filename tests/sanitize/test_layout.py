"""Pages and lines fit the lens, and lose nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sanitize import CARD_CHARS, LINE_PX, clip, fit_line, paginate, plain, width_px, wrap

RUNS = st.tuples(
    st.sampled_from(["W", "@", "i", "1", "3.14 ", "a/b", " ", "\n", "Done. ", "word "]), st.integers(1, 90)
)
DRAWABLE = st.lists(RUNS.map(lambda run: run[0] * run[1]) | st.text(max_size=20).map(plain), max_size=12).map("".join)


def ink(text):
    return "".join(text.split())


@given(DRAWABLE, st.integers(1, 10))
def test_pages_fit_and_lose_nothing(text, lines):
    pages = paginate(text, lines)
    assert ink("".join(pages)) == ink(text)
    assert pages == [""] or all(pages)
    for page in pages:
        assert len(page) <= CARD_CHARS
        assert len(wrap(page)) <= lines


@given(DRAWABLE)
def test_lines_fit_and_lose_nothing(text):
    assert all(width_px(line) <= LINE_PX for line in wrap(text))
    assert ink("".join(wrap(text))) == ink(text)


@given(DRAWABLE, st.integers(0, 600))
def test_shortened_text_keeps_to_its_limit(text, limit):
    assert len(clip(text, limit)) <= limit
    assert width_px(fit_line(text, limit)) <= limit


def test_lines_are_measured_in_pixels():
    assert width_px("Wi ") == 27
    assert wrap("W" * 36) == ["W" * 35, "W"]
    assert wrap("i" * 112 + "\n\nx") == ["i" * 112, "", "x"]


def test_a_page_ends_with_a_sentence():
    first = "word " * 40 + "ends."
    assert paginate(f"{first} Then e.g. {'more ' * 30}")[0] == first


def test_a_number_is_not_cut_even_inside_a_word():
    assert wrap("W" * 32 + "1,234.56") == ["W" * 32, "1,234.56"]


@pytest.mark.parametrize(
    ("text", "limit", "clipped"),
    [
        ("short", 5, "short"),
        ("Tests pass. The rest is long", 24, "Tests pass..."),
        ("loss is 0.4125 now", 15, "loss is..."),
        ("step15400andmore", 10, "step..."),
        ("123456789012", 8, "..."),
    ],
)
def test_clip_cuts_at_a_sentence_or_word(text, limit, clipped):
    assert clip(text, limit) == clipped


def test_fit_line_gives_one_line():
    assert fit_line("one\ntwo") == "one two"
    assert fit_line("one two three", 100) == "one two..."


def test_a_page_needs_a_line():
    with pytest.raises(ValueError, match="at least one line"):
        paginate("text", 0)
