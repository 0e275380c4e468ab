"""Words choose options only when choosing is all that they do."""

import pytest

from bridge.intent.options import pick_options

STORES = ["Postgres (Recommended)", "SQLite", "Redis cache", "Memory cache"]
PAYMENTS = ["Card", "Bank transfer", "Invoice"]
CONSENT = ["Yes", "Yes, and don't ask again", "No"]


@pytest.mark.parametrize(
    ("words", "labels", "chosen"),
    [
        ("two", STORES, (1,)),
        ("Too.", STORES, (1,)),
        ("option 3", STORES, (2,)),
        ("number one", STORES, (0,)),
        ("one", STORES, (0,)),
        ("the second one", STORES, (1,)),
        ("the last one please", STORES, (3,)),
        ("postgres", STORES, (0,)),
        ("let's go with post grass", STORES, (0,)),
        ("sequel light", STORES, (1,)),
        ("the redis one", STORES, (2,)),
        ("card and invoice", PAYMENTS, (0, 2)),
        ("one and three", PAYMENTS, (0, 2)),
        ("1, 2", PAYMENTS, (0, 1)),
        ("all of them", PAYMENTS, (0, 1, 2)),
        ("both", PAYMENTS[:2], (0, 1)),
        ("yes", CONSENT, (0,)),
        ("yeah", CONSENT, (0,)),
        ("no", CONSENT, (2,)),
        ("two", ["2", "4", "8"], (0,)),
        ("option two", ["2", "4", "8"], (1,)),
        ("eight", ["2 workers", "8 workers"], (1,)),
        ("delete", ["Do not delete", "Delete it all"], (1,)),
    ],
)
def test_options_are_chosen_by_number_ordinal_or_sound(words, labels, chosen):
    assert pick_options(words, labels) == chosen


@pytest.mark.parametrize(
    ("words", "labels"),
    [
        ("", STORES),
        ("five", STORES),
        ("cache", STORES),
        ("mongo", STORES),
        ("not postgres", STORES),
        ("don't use postgres", STORES),
        ("anything but sqlite", STORES),
        ("postgres or sqlite", STORES),
        ("is it postgres", STORES),
        ("postgres but keep the old data", STORES),
        ("all except card", PAYMENTS),
        ("both", PAYMENTS),
        ("two", ["2 workers", "8 workers"]),
        ("no, yes", CONSENT),
        ("do delete", ["Do not delete", "Archive"]),
        ("one", []),
    ],
)
def test_unclear_or_negated_words_choose_nothing(words, labels):
    assert pick_options(words, labels) == ()
