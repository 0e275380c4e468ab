"""Hearing questions in a conversation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.evidence.detection.questions import QuestionTracker, is_question


def heard(*texts, gap_s=3):
    """What each turn gives. A turn that starts with `B: ` is another speaker's."""
    tracker = QuestionTracker()
    return tracker, [
        tracker.hear(f"t{at}", "B" if text.startswith("B: ") else "A", text.removeprefix("B: "), at * gap_s)
        for at, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "how do we retry payments",
        "okay so um where's the cache configured",
        "does the importer dedupe rows",
        "do coupons stack",
        "is there a rate limit",
        "can you walk me through the checkout",
        "i was wondering how refunds work",
        "we looked at it yesterday but how does the retry back off",
        "which database holds the orders",
        "About the cache, what expires it.",
        "The limit is per user?",
        "what port is it on",
        "remind me what the timeout is",
        "when the gateway is down what do we do",
    ],
)
def test_questions_need_no_punctuation(text):
    assert is_question(text)


@pytest.mark.parametrize(
    "text",
    [
        "what we need is a cache",
        "that's how the retry works",
        "i know where the config lives",
        "when the job fails we page someone",
        "do the migration first",
        "have a look at the logs",
        "we use redis, which is fast",
        "which is why we dropped mongo",
        "It retries three times, right?",
        "don't touch the index",
        "",
    ],
)
def test_statements_are_not_questions(text):
    assert not is_question(text)


def test_fillers_and_false_starts_are_removed():
    _, (question,) = heard("Okay, so, um, wh- how do how do we, you know, retry the the payments?")
    assert question.text.replace(",", "") == "how do we retry the payments?"


@pytest.mark.parametrize(
    "turns",
    [
        ("so how does the", "payment retry work"),
        ("How does the...", "B: Mm-hmm.", "payment retry work?"),
        ("I was wondering", "how does the payment retry work"),
        ("how does the payment", "retry work"),
    ],
)
def test_a_question_is_joined_across_a_pause(turns):
    _, questions = heard(*turns)
    assert "how does the payment retry work" in questions[-1].text.lower()


def test_a_continuation_revises_the_question():
    tracker, (first, second) = heard("What's the timeout?", "For the payment gateway.")
    assert (second.id, second.revision, second.turn_ids) == (first.id, 2, ("t0", "t1"))
    assert second.text == "What's the timeout for the payment gateway"
    assert not tracker.is_current(first) and tracker.is_current(second)


def test_two_questions_in_a_row_stay_apart():
    tracker, (first, second) = heard("how long do we keep backups", "which port does the server use")
    assert second.text == "which port does the server use"
    assert second.id != first.id and not tracker.is_current(first)


def test_a_follow_up_carries_the_topic_but_not_for_ever():
    turns = ("How do we retry payments?", "B: With a backoff.", "And where is that tested?", "Who owns it?")
    _, questions = heard(*turns)
    assert [each.text for each in questions[2:]] == [
        "where is that tested (retry payments)",
        "Who owns it (retry payments)",
    ]
    assert "retry" not in heard(*turns, gap_s=100)[1][2].text


@pytest.mark.parametrize(
    ("follow_up", "text"),
    [
        ("And what about the search?", "what about the search (What is the latency target)"),
        ("How does it follow redirects?", "How does it follow redirects?"),
        ("How does it handle cookies?", "How does it handle cookies?"),
        ("Is there a rate limit?", "Is there a rate limit?"),
    ],
)
def test_only_a_question_that_points_back_takes_the_earlier_topic(follow_up, text):
    assert heard("What is the latency target?", follow_up)[1][1].text == text


def test_a_pointer_may_mean_what_was_just_stated():
    assert heard("We cache product pages. Where is that configured?")[1][0].text.endswith("(cache product pages)")


@pytest.mark.parametrize(
    ("correction", "text"),
    [
        ("Sorry, I meant the write timeout.", "What is the write timeout for orders"),
        ("no wait for refunds", "What is the read timeout for refunds"),
        ("I mean write, not read.", "What is the write timeout for orders"),
        ("Scratch that, how big is the pool?", "how big is the pool?"),
    ],
)
def test_a_correction_keeps_the_id(correction, text):
    _, (first, second) = heard("What is the read timeout for orders?", correction)
    assert (second.id, second.revision, second.text) == (first.id, 2, text)


def test_a_correction_within_one_turn_is_applied():
    assert heard("what is the read timeout, sorry, I mean the write timeout")[1][0].text == "what is the write timeout"


def test_a_revised_turn_revises_its_question_only_if_the_words_changed():
    tracker = QuestionTracker()
    first = tracker.hear("t", "A", "how long do we keep backs", 0)
    second = tracker.hear("t", "A", "how long do we keep backups", 1)
    assert (second.id, second.revision) == (first.id, 2)
    assert tracker.hear("t", "A", "How long do we keep backups?", 2) is None
    assert tracker.is_current(second) and not tracker.is_current(first)
    assert tracker.hear("t", "A", "That is how long we keep backups.", 3) is None
    assert not tracker.is_current(second)
    assert tracker.hear("t", "A", "how long do we keep logs", 4).revision == 3


@pytest.mark.parametrize(
    "talk",
    [
        "take your time",
        "no rush",
        "To be honest I have no clue",
        "just curious",
        "Sorry, my dog is barking.",
        "Can you hear me?",
        "does that make sense",
        "B: Good question, let me think.",
        "B: What?",
        "Thanks.",
        "By the way, nice weather today.",
        "How was your weekend?",
    ],
)
def test_small_talk_leaves_the_question_standing(talk):
    tracker, (question, after) = heard("how long do we keep backups", talk)
    assert after is None and tracker.is_current(question)


@pytest.mark.parametrize(
    "text",
    [
        "how many requests do we allow a minute",
        "what happens if you have two carts",
        "can we start the server without Redis",
        "does it make sense to cache prices",
        "how's your cache invalidated",
    ],
)
def test_a_real_question_with_the_words_of_small_talk_is_heard(text):
    assert heard(text)[1][0].text == text


def test_a_tap_means_the_last_question_or_else_the_last_substantial_turn():
    tracker, (question, _) = heard("how long do we keep backups", "B: one moment")
    assert tracker.latest(10) == question
    assert tracker.latest(1000) is None
    tracker.hear("t9", "A", "So, the refund window for damaged goods.", 1000)
    tracker.hear("t10", "B", "Okay.", 1001)
    fallback = tracker.latest(1002)
    assert fallback.text == "the refund window for damaged goods" and tracker.is_current(fallback)


WORDS = st.sampled_from(
    ["how", "is", "the", "that", "cache", "sorry", "I", "meant", "not", "um", "for", "?", ",", "-", "é"]
)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("AB"), st.lists(WORDS, max_size=8)), max_size=8))
def test_whatever_is_said_a_new_question_is_current_and_never_repeats_a_revision(turns):
    tracker, seen = QuestionTracker(), set()
    for at_s, (turn_id, speaker, said) in enumerate(turns):
        if question := tracker.hear(turn_id, speaker, " ".join(said), at_s):
            assert tracker.is_current(question) and (question.id, question.revision) not in seen
            seen.add((question.id, question.revision))
