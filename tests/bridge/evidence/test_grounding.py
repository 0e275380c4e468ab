import pytest

from bridge.evidence.grounding import hides_trouble, unsupported

SOURCES = [
    "shop/payments.py\n# A declined card is never retried.\nMAX_PAYMENT_RETRIES = 3\nGATEWAY_TIMEOUT_SECONDS = 30",
    "notes/decisions.md\nWe chose Postgres for orders. The staging deploy failed. The cache holds 1,500 carts.",
]
QUESTION = "How often do we retry a charge?"


@pytest.mark.parametrize(
    "text",
    [
        "A payment is retried up to three times.",
        "We retry a charge 3 times, and a declined card is not retried.",
        "The gateway timeout is 30 seconds.",
        "MAX_PAYMENT_RETRIES is 3. We chose Postgres for orders.",
        "The cache holds 1500 carts.",
    ],
)
def test_a_rephrasing_is_supported(text):
    assert unsupported(text, SOURCES, QUESTION) is None


@pytest.mark.parametrize(
    "text",
    [
        "A payment is retried 5 times.",
        "A payment is retried five times.",
        "A payment is retried 30 times.",
        "A payment is retried -3 times.",
        "A payment is retried once.",
        "The gateway timeout is 30 minutes.",
        "The gateway timeout is 3.5 seconds.",
        "We chose MySQL for orders.",
        "We chose Postgres for orders in db.py.",
        "A declined card is retried.",
        "We never chose Postgres for orders.",
        "The staging deploy succeeded.",
        "A payment is retried 3 times, and then the customer gets an email.",
        "The cache holds 30 carts.",
        "Yes.",
        "",
    ],
)
def test_a_new_number_name_claim_or_polarity_is_not(text):
    assert unsupported(text, SOURCES, QUESTION) is not None


def test_a_yes_or_no_question_is_no_evidence_for_its_own_answer():
    assert unsupported("Orders are encrypted.", SOURCES, "Are orders encrypted?") == "Orders are encrypted"


def test_a_summary_must_keep_the_bad_news():
    source = "The parser is done. I could not run the tests."
    assert hides_trouble("The parser is done.", source)
    assert not hides_trouble("The parser is done, tests not run.", source)
