"""Page one of a reply."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.hud.gist import reply_pages, reports_failure
from sanitize import paginate, prose

REPLIES = Path(__file__).parents[3] / "fixtures" / "replies"
LABELS = json.loads((REPLIES / "labels.json").read_text())


@pytest.mark.parametrize("name", LABELS)
def test_what_matters_in_a_long_reply_is_on_page_one_and_all_of_it_follows(name):
    reply = (REPLIES / name).read_text()
    first, *rest = reply_pages("yams", reply)
    assert first.startswith("yams: ")
    assert [words for words in LABELS[name]["page_one"] if words not in first] == []
    assert [words for words in LABELS[name]["not_page_one"] if words in first] == []
    assert " ".join(rest).split() == prose(reply).split()


WORK = "\n\n".join(f"Module {name} was read through with some care and then tidied." for name in "abcdef")


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("### Takeaway\nThe model overfits after one epoch.", "overfits"),
        ("I lean towards Postgres.\n\nWhich should I build?", "towards Postgres"),
        ("## Limitation\n\nThe limit is per process.", "per process"),
        ("- `pnpm test` (not run: the sandbox is offline)", "sandbox is offline"),
        (
            "✅ Focus ring\n✅ Labels on " + "every icon, " * 25 + "\n❌ Tab escapes the modal\n✅ Contrast",
            "Tab escapes",
        ),
    ],
)
def test_a_verdict_or_a_gap_after_the_account_of_the_work_is_on_page_one(ending, words):
    assert words in reply_pages("yams", f"{WORK}\n\n{ending}")[0]


def test_an_announcement_of_work_that_is_now_done_is_left_off_page_one():
    assert "analyze" not in reply_pages("yams", f"Okay, I will analyze the build failure. {WORK}")[0]


def test_a_short_reply_is_one_page():
    assert reply_pages("yams", "Fixed. All **14** tests pass.") == ["yams: Fixed. All 14 tests pass."]


def test_an_empty_reply_says_so():
    assert reply_pages("yams", " \n") == ["yams: finished, with no reply."]


def test_a_secret_is_masked_wherever_the_cut_falls():
    for padding in range(200, 300, 20):
        pages = reply_pages("yams", "word " * (padding // 5) + "failed with password=Xk29fLq0ZpW71mmB and more. " * 3)
        assert "Xk29" not in "".join(pages)


@pytest.mark.parametrize(
    ("reply", "failed"),
    [
        ("Two tests still fail.", True),
        ("I wasn't able to reach the database.", True),
        ("I fixed the parser, but the build is broken.", True),
        ("3 tests failed. The other 12 pass.", True),
        ("Two tests failed:\n\n- test_tax\n- test_total", True),
        ("40 passed, 0 failed.", False),
        ("I fixed the failing test.", False),
        ("The build failed at first. All tests pass now.", False),
        ("If the upload fails, it is retried.", False),
    ],
)
def test_only_a_failure_that_stands_is_reported(reply, failed):
    assert reports_failure(reply) is failed


PIECES = ["W" * 90, "It failed. ", "Why? ", "\n\n", "```\n", "# ", "1. ", "Summary:\n", "é🙂", "word " * 30]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=20))
def test_every_page_of_any_reply_is_drawable(pieces):
    for page in reply_pages("yams", "".join(pieces)):
        assert paginate(page) == [page]
        assert page.isascii()
