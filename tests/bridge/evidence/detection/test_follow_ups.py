"""Questions that lean on the one before, and two questions in one turn."""

import pytest

from bridge.evidence.detection import follow_ups
from bridge.evidence.detection.questions import QuestionTracker


def as_read(earlier, said):
    return follow_ups.leaned_on(follow_ups.after(earlier, said))


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("Since when?", "Since when for cloudflare r 2?"),
        ("Any limitations with it?", "Any limitations with cloudflare r 2?"),
        ("Is that per bucket or for the whole account?", "Is cloudflare r 2 per bucket or for the whole account?"),
    ],
)
def test_a_pronoun_stands_for_the_earlier_topic(said, read):
    assert as_read("Do we support Cloudflare R2?", said) == read


def test_a_fragment_repeats_the_earlier_question_however_many_follow():
    second = follow_ups.after("How long do we keep logs?", "And for backups?")
    assert follow_ups.after(second, "What about traces?") == "What about traces (How long do we keep logs)"
    assert follow_ups.standalone("for backups", "How long do we keep logs") == "How long do we keep logs, for backups?"


@pytest.mark.parametrize(
    "said", ["How does it handle cookies?", "How long does the worker keep its lock?", "And what is the refund window?"]
)
def test_a_question_that_stands_alone_is_left_as_it_was_said(said):
    assert follow_ups.after("Do we support Cloudflare R2?", said) == said


@pytest.mark.parametrize(
    ("turn", "questions"),
    [
        ("What's the cache TTL? Who owns billing?", ["What's the cache TTL?", "Who owns billing?"]),
        (
            "what is the refund window and where is that tested",
            ["what is the refund window", "where is that tested (refund window)"],
        ),
        ("What's the difference between base URL and prefix?", None),
        ("Can you hear me? What's the cache TTL?", None),
    ],
)
def test_a_turn_is_split_only_between_two_real_questions(turn, questions):
    assert follow_ups.questions_in(turn) == (questions or [turn])


def test_a_meeting_keeps_both_questions_of_a_turn():
    heard = QuestionTracker().hear("t1", "guest", "Thanks. What's the cache TTL? Who owns billing?", 0)
    assert heard.text == "What's the cache TTL? Who owns billing?"
