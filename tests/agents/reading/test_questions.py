import pytest

from agents.reading.questions import closing_question


@pytest.mark.parametrize(
    ("reply", "question"),
    [
        ("Done. Should I push?", "Should I push?"),
        ("Done.\n\n**Should I push?**", "**Should I push?**"),
        ("Keep it? Or drop it, e.g. next week?", "Keep it? Or drop it, e.g. next week?"),
        ("Which one?\n\n1. Postgres\n2. SQLite", "Which one?"),
        ("Want a PR?\n\nIf so, I'll open it.", "Want a PR?"),
        ("Why is it slow? The cache is cold.", ""),
        ("Use this:\n```\nx = a ? b : c  # ok?\n```", ""),
        ("The pattern is `colou?r`.", ""),
        ("", ""),
    ],
)
def test_only_a_question_that_awaits_an_answer_counts(reply, question):
    assert closing_question(reply) == question


@pytest.mark.parametrize(
    ("reply", "question"),
    [
        ("Shall I open the PR? It only adds a table.\n\nNothing is pushed.", "Shall I open the PR?"),
        ("Two things:\n\n1. Rename it?\n2. Keep the field?\n\nBoth affect clients.", "Rename it? Keep the field?"),
        ("Why was it slow? The index was missing.", ""),
    ],
)
def test_a_question_put_to_the_reader_outlasts_a_remark(reply, question):
    assert closing_question(reply) == question
