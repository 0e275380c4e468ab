"""Loading packs, and the openings that they raise."""

import json

import pytest

from bridge.evidence.packs import Openings, PackError, load_pack
from tests.bridge.evidence.conftest import FIXTURES


def document(name):
    return json.loads((FIXTURES / "packs" / f"{name}.json").read_text())


def test_the_digest_ignores_key_order_and_spelled_out_defaults_but_not_content():
    briefing = document("briefing")
    digest = load_pack(briefing).digest
    del briefing["schema"]
    briefing["points"][0]["ask"] = ""
    assert load_pack(dict(reversed(briefing.items()))).digest == digest
    briefing["points"][0]["hook"] += "!"
    assert load_pack(briefing).digest != digest


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hok": "x"}, "points.0.hok: unknown key"),
        ({"hook": None}, "points.0: needs a hook or an ask"),
        ({"opening_triggers": [[]]}, "points.0.opening_triggers.0"),
        ({"opening_triggers": [[" - "]]}, "a trigger needs a letter or digit"),
        ({"opening_triggers": ["retry"]}, "points.0.opening_triggers.0"),
        ({"point_id": "safe-releases"}, "safe-releases is used twice"),
    ],
)
def test_a_faulty_point_is_named(change, message):
    briefing = document("briefing")
    briefing["points"][0] |= change
    with pytest.raises(PackError, match=message):
        load_pack(briefing)


@pytest.mark.parametrize("faulty", [[], {"schema": "other.v2"}, {"schema": []}, {}])
def test_what_is_no_pack_is_refused(faulty):
    with pytest.raises(PackError):
        load_pack(faulty)


def test_a_prep_pack_tolerates_extra_keys_and_its_example_resolves(shop):
    prep = load_pack(document("prep") | {"producer": {"name": "a generator"}})
    assert len(prep.memory_keys) == 6 and shop.unresolved(prep.memory_keys) == []


def test_an_expected_question_is_known_in_other_words():
    prep = load_pack(document("prep"))
    assert prep.oracle_for("um so how often do we retry failed payments").question_id == "retries"
    assert {"MAX_PAYMENT_RETRIES", "shop/payments.py"} <= set(prep.prior_for("do we retry a failed payment"))
    assert prep.prior_for("which payment provider is cheapest") == ()


@pytest.fixture
def openings():
    return Openings(load_pack(document("briefing")))


def test_a_group_may_be_spread_over_turns_and_then_rests_two_minutes(openings):
    assert openings.hear("a", "PAYMENTS worry me", 0) == []
    (opening,) = openings.hear("b", "and retrying them", 1)
    assert (opening.point.point_id, opening.matched_terms) == ("no-double-charge", ("payment", "retr"))
    assert opening.trigger_ids == ("a", "b")
    assert openings.hear("c", "is it idempotent", 120) == []
    assert len(openings.hear("d", "a double-charge", 121)) == 1
    assert openings.hear("e", "anyway", 500) == []


def test_terms_start_at_a_word_and_only_six_turns_count(openings):
    assert openings.hear("0", "the prepayment is retried", 0) == []
    for turn in range(1, 6):
        openings.hear(str(turn), "something else", turn)
    assert openings.hear("6", "a payment", 6) == []
