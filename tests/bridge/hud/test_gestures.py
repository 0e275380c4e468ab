import pytest

from bridge.hud.card import CANCEL, CONFIRM, LATER, REDO, Arrival, Choice
from bridge.hud.gestures import Wish
from bridge.hud.lenses import Talk
from bridge.sessions import Refusal

PROPOSAL = {"kind": "proposal", "choices": [CONFIRM, CANCEL], "highlight": "confirm"}
DIALOG = {
    "kind": "dialog",
    "choices": [Choice("approve", "approve"), Choice("deny", "deny", guarded=False), LATER],
    "highlight": "later",
    "arrival": Arrival.ALERT,
}


def test_a_tap_talks_unless_there_is_a_choice(hud):
    assert hud.do("tap") is Wish.TAP
    hud.publish("status")
    assert hud.do("tap") is Wish.TAP
    hud.publish("send?", **PROPOSAL)
    assert hud.do("hold") is Wish.TALK


def test_while_talking_a_tap_ends_and_a_double_tap_cancels(hud):
    hud.lenses.set_talk("glasses", Talk.BEGUN)
    assert [hud.do("tap"), hud.do("double_tap")] == [Wish.DONE_TALKING, Wish.CANCEL_TALK]


def test_a_double_tap_dismisses_and_only_later_exits(hud):
    hud.publish("status")
    assert [hud.do("double_tap"), hud.body, hud.do("double_tap")] == [None, "", None]
    assert hud.after(2.1).do("double_tap") is Wish.EXIT


def test_swipes_go_through_pages_and_then_earlier_cards(hud):
    hud.publish("older")
    seq = hud.publish(["one", "two"]).seq
    hud.do("swipe_down")
    assert (hud.draw()["seq"], hud.body) == (seq, "two")
    assert (hud.answers / "answer.txt").read_text() == "two\n"
    hud.do("swipe_down")
    assert (hud.draw()["header"], hud.body) == ("g2hud | earlier", "older")
    hud.after(60).do("swipe_up")
    assert hud.body == "one"


def test_confirm_counts_once_and_only_after_600_ms_on_that_device(hud):
    hud.publish("send?", **PROPOSAL)
    assert hud.after(5).do("tap") is None
    assert hud.after(0.5).do("tap") is None
    assert hud.after(0.2).do("tap", device="other") is None
    assert hud.do("tap", shown_ms=100) is None
    assert hud.do("tap").choice is CONFIRM
    assert hud.do("tap") is None


def test_confirm_needs_every_page_drawn_on_that_device(hud):
    hud.publish(["one", "two", "three"], **PROPOSAL)
    hud.draw()
    assert hud.after(1).do("tap") is None
    hud.do("swipe_down")
    hud.do("swipe_down")
    hud.draw("other")
    assert hud.after(1).do("tap", device="other") is None
    assert hud.do("tap").choice is CONFIRM


def test_a_tap_meant_for_one_card_never_takes_the_next(hud):
    first = hud.publish("send A?", **PROPOSAL)
    hud.publish("send B?", **PROPOSAL)
    hud.draw()
    assert hud.after(1).do("tap", seq=first.seq) is None
    assert hud.do("tap", seq=0) is Wish.TAP


def test_a_tap_does_not_take_a_highlight_that_the_device_had_not_drawn(hud):
    hud.publish("run it?", **DIALOG)
    hud.do("swipe_down")
    assert "> approve" in hud.body
    assert hud.after(1).do("tap", highlight="later") is None
    assert hud.do("tap", highlight="approve").choice.id == "approve"


def test_a_dialog_put_off_comes_back_with_a_swipe(hud):
    hud.publish("run it?", **DIALOG)
    assert hud.do("tap").choice is LATER
    hud.after(60).do("swipe_down")
    assert [choice["id"] for choice in hud.draw()["choices"]] == ["approve", "deny", "later"]


def test_a_double_tap_cancels_a_proposal_at_once(hud):
    hud.publish("send?", **PROPOSAL)
    assert hud.do("double_tap").choice is CANCEL


def test_while_words_are_awaited_nothing_confirms(hud):
    posted = hud.publish("send?", **PROPOSAL | {"choices": [CONFIRM, REDO, CANCEL]})
    hud.draw()
    hud.display.take(posted.seq, "redo")
    assert (hud.draw()["awaiting"], hud.draw()["highlight"]) == ("redo", "redo")
    assert hud.after(1).do("tap", highlight="confirm") is None
    assert hud.do("tap", device="other").choice is REDO
    with pytest.raises(Refusal, match="waits for words"):
        hud.display.take(posted.seq, "confirm")


@pytest.mark.parametrize("gesture", ["double_tap", "swipe_up", "swipe_down"])
def test_a_wait_for_words_can_be_left_without_arming_or_losing_the_card(hud, gesture):
    posted = hud.publish("send?", **PROPOSAL | {"choices": [CONFIRM, REDO, CANCEL]})
    hud.display.take(posted.seq, "redo")
    assert hud.do(gesture) is None
    assert (hud.draw()["awaiting"], hud.draw()["highlight"]) == (None, "redo")
    assert hud.display.take(posted.seq, "confirm")[1] is CONFIRM


def test_a_card_that_later_words_have_overtaken_arrives_disarmed(hud):
    hud.asked("go ahead", "actually, wait")
    hud.publish("send?", turn="go ahead", **PROPOSAL)
    assert hud.draw()["highlight"] == "cancel"


def test_an_edit_can_be_approved_on_its_first_page_and_a_command_cannot(hud):
    hud.publish(["rm -rf", "/"], **DIALOG | {"highlight": "approve"})
    assert "approve" not in hud.body
    assert hud.after(1).do("tap") is None
    hud.publish(["-a +b", "-c +d"], **DIALOG | {"arrival": Arrival.DIRECT}, decided_on_page_one=True)
    for _ in range(2):
        hud.do("swipe_up")
    assert (hud.draw()["page"], "> approve" in hud.body) == (1, True)
    assert hud.do("tap") is None
    assert hud.after(1).do("tap").choice.id == "approve"


def test_a_dialog_counts_as_had_by_a_screen_only_once_there_was_time_to_see_it(hud):
    hud.publish("run it?", **DIALOG, topic="build 9")
    hud.draw()
    assert ("glasses", "build 9") not in hud.after(0.2).display.view().seen
    assert ("glasses", "build 9") in hud.after(0.5).display.view().seen
