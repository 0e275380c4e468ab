"""Words that lean on the card in view, on model-written and model-labelled utterances."""

import json

import pytest

from bridge.features.fleet.leaning import leans, points
from tests.support.bridge import ROOT

ROWS = [json.loads(line) for line in (ROOT / "fixtures/utterances/leaning.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(("leaning", "least_right"), [(True, 98), (False, 75)])
def test_nearly_all_that_lean_are_caught_and_most_others_pass(leaning, least_right):
    assert sum(leans(row["said"]) is leaning for row in ROWS if row["leans"] is leaning) >= least_right


def test_with_no_card_in_view_only_a_bare_order_is_held_back():
    said = ["Kill it.", "Stop everything.", "Hello.", "What time is it?", "Is it late?", "Note that I left."]
    assert [words for words in said if points(words)] == ["Kill it.", "Stop everything."]
