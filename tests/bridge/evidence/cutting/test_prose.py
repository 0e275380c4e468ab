"""How notes and manuals are cut, and what is left out of them."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.evidence.cutting.chunks import Kind
from bridge.evidence.cutting.code import cut_code
from bridge.evidence.cutting.dates import date_in, with_dates
from bridge.evidence.cutting.markup import from_roff, unmarked, without_withdrawn
from bridge.evidence.cutting.prose import cut_prose, without_superseded

FILLER = "It is consulted for every request that the proxy handles, whichever backend then serves it. " * 3


def cut(text):
    return without_superseded(list(cut_prose(without_withdrawn(text).split("\n"))))


def texts(text):
    return [chunk.text for chunk in cut(text)]


def test_chunks_are_whole_sentences_under_their_headings_with_their_own_lines():
    first, second = cut(
        f"Proxy\n=====\nLimits\n------\n\n{FILLER[:184]}\nThe last one is on\na line of its own, and runs on."
    )
    assert (first.scope, first.line_start, first.line_end) == (("Proxy", "Limits"), 6, 6)
    assert (second.text, second.line_start, second.line_end) == (
        "The last one is on a line of its own, and runs on.",
        7,
        8,
    )


def test_a_default_far_below_its_description_is_shown_with_it():
    chunks = cut(f"### idle_timeout\n\nHow long a connection may sit unused in the pool. {FILLER}\n\nDefault: 600\n")
    (default,) = (chunk for chunk in chunks if "600" in chunk.text)
    assert default.text == "Default: 600\nHow long a connection may sit unused in the pool."
    assert (default.scope, default.line_start, default.line_end) == (("idle_timeout",), 3, 5)


def test_a_row_carries_its_headers_and_a_wide_one_its_first_cell():
    assert texts("| Plan | Seats |\n|---|---|\n| Team | 10 |\n| Pro | 50 |") == [
        "Plan: Team | Seats: 10",
        "Plan: Pro | Seats: 50",
    ]
    wide = cut("| Name: Hooli | " + " | ".join(f"Column {number}: some value" for number in range(30)) + " |")
    assert len(wide) > 2 and all(chunk.scope == ("Name: Hooli",) for chunk in wide[1:])


def test_a_list_stays_with_its_introduction_and_longer_items_stand_alone():
    assert texts("It runs on:\n\n- Linux\n- macOS") == ["It runs on:\nLinux\nmacOS"]
    facts = ["The launch slipped to the second week of May", "Priya takes over the billing migration from Tom"]
    assert texts("\n".join(f"- {fact}" for fact in facts)) == facts


def test_an_example_is_marked_and_its_comments_are_no_headings():
    chunks = cut("Intro.\n\n```sh\n# not a heading\nserve --timeout 5000\n```\n\nAfter::\n\n    serve --port 1234")
    assert [(chunk.kind, chunk.scope) for chunk in chunks] == [(Kind.TEXT, ()), (Kind.EXAMPLE, ()), (Kind.EXAMPLE, ())]


def test_what_was_withdrawn_is_left_out_and_lines_keep_their_numbers():
    (chunk,) = cut("<!-- The fee is 9.\nReally. -->\n.. a comment\n   that goes on\n\nThe fee is ~~12~~ 15.")
    assert (chunk.text, chunk.line_start) == ("The fee is 15.", 6)


@pytest.mark.parametrize(
    "status", ["Status: superseded by ADR 21", "**Status:** Deprecated", "## Status\n\nSuperseded"]
)
def test_of_a_superseded_record_only_that_notice_is_kept(status):
    kept = texts(f"# ADR 14\n\n{status}\n\n## Decision\n\nWe use Stripe.\n\n# ADR 21\n\nWe use Paddle.")
    assert len(kept) == 2 and "Stripe" not in str(kept) and kept[1] == "We use Paddle."


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        ("See [the guide](a(b).md) and [[people/dana|Dana]].", "See the guide and Dana."),
        (
            "**Never** run `rm *.py *.js` or `__init__`, :class:`~pool.Pool`",
            "Never run rm *.py *.js or __init__, pool.Pool",
        ),
        ("2 * 3 * 4 is snake_case_name &amp; <b>more</b>", "2 * 3 * 4 is snake_case_name &  more "),
    ],
)
def test_markup_goes_and_code_stays_literal(marked, shown):
    assert unmarked(marked) == shown


def test_a_man_page_s_option_heads_its_description():
    (chunk,) = cut(from_roff(".TH X 1\n.SH OPTIONS\n.TP\n.B PORT\nWhere to \\fBlisten\\fR\\&.\n.br\nDefault is 80\\&."))
    assert (chunk.scope, chunk.text, chunk.line_start) == (("PORT",), "Where to listen.\nDefault is 80.", 5)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        *(
            (each, date(2026, 4, 14))
            for each in ("2026-04-14 sync", "20260414", "14 Apr 2026", "April 14th, 2026", "14.4.2026", "4/14/2026")
        ),
        *((each, None) for each in ("3/4/2026", "2026-13-45", "v1.2.2026", "14 April", "5 decisions 2026")),
    ],
)
def test_only_an_unambiguous_date_counts(text, day):
    assert date_in(text) == day


def test_a_heading_s_date_beats_its_file_s_and_takes_its_year():
    text = "Plans for the year.\n\n## Week of 9 March\n\nThe launch slipped."
    dated = with_dates(cut(text), "2026-01-05 log.md", text, None)
    assert [chunk.dated for chunk in dated] == [date(2026, 1, 5), date(2026, 3, 9)]


PIECES = [
    "\n",
    "\n\n",
    "# ",
    "- ",
    "| ",
    "```",
    "`",
    '"""',
    "/*",
    "*/",
    "// ",
    "    ",
    "a = (",
    "def f(",
    "x: 1",
    "::",
    ".. ",
    "---",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "[a\nb](c)", "Default: 3. ", "word " * 30, "z" * 300, "&#10;"]), max_size=30))
def test_any_text_gives_chunks_that_fit_a_card_and_lie_within_it(pieces):
    lines = "".join(pieces).split("\n")
    for chunk in (*cut_prose(lines), *cut_code(lines, is_config=False, is_minor=False)):
        assert 1 <= chunk.line_start <= chunk.line_end <= len(lines)
        assert chunk.text.strip() and len(chunk.text) <= 350
