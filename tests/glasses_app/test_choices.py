"""A key, click or touch in the console takes only the choice that it was meant for."""

import pytest
from playwright.sync_api import expect

from tests.glasses_app.console import command_box, open_console, panel, press
from tests.support.browser import chromium, tab
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def decision(page):
    return panel(page, "Waiting for you")


def named(within, name):
    return within.get_by_role("button", name=name, exact=True)


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def control_at(page, point):
    return page.evaluate("([x, y]) => document.elementFromPoint(x, y).closest('button')?.textContent", point)


def propose(bridge, page, message):
    card = bridge.ask(f"tell yams to {message}", spoken=True)
    expect(panel(page, "Waiting for you")).to_contain_text(message)
    return card


@pytest.mark.parametrize("door", ["button", "lens", "another device"])
def test_words_typed_after_redo_replace_the_message(page, decision, bridge, yams, door):
    page.context.grant_permissions(["microphone"])
    lens = open_console(page, bridge)
    card = propose(bridge, page, "drop the database")
    page.locator("#lens").focus()
    if door == "button":
        named(decision, "redo").click()
    elif door == "lens":
        page.keyboard.press("ArrowDown")
        expect(lens).to_contain_text("> add")
        page.keyboard.press("ArrowDown")
        expect(lens).to_contain_text("> redo")
        page.keyboard.press("Enter")
        expect(lens).to_contain_text("listening")
    else:
        bridge.post("/api/voice/choose", {"seq": card["seq"], "choice": "redo"})
    expect(command_box(page)).to_be_focused()
    page.keyboard.type("list the tables\n\n")
    expect(decision).to_contain_text("yams: list the tables")
    expect(page.locator("#status")).not_to_contain_text("Microphone on")
    assert yams.messages == []


def test_a_reason_typed_with_the_mark_on_approve_approves_nothing(page, decision, bridge, yams):
    lens = open_console(page, bridge)
    yams.ask_permission("rm -rf src")
    expect(lens).to_contain_text("> later")
    bridge.gesture("swipe_down")
    expect(lens).to_contain_text("> approve")
    named(decision, "deny, say why").click()
    expect(page.get_by_label('Type your words for "deny, say why"')).to_be_focused()
    expect(named(decision, "approve")).to_be_disabled()
    page.keyboard.press("Escape")
    expect(page.get_by_label("Type a command")).to_be_focused()

    named(decision, "deny, say why").click()
    expect(page.get_by_label("Type your words")).to_be_focused()
    page.locator("#lens").click()
    expect(command_box(page)).to_be_focused()
    page.keyboard.type("keep the sources\n")
    expect(decision).to_contain_text("Deny, then tell yams: keep the sources")
    assert yams.answers == []


def test_words_typed_or_pasted_on_the_lens_or_a_button_go_to_the_box(page, decision, bridge, yams):
    open_console(page, bridge)
    card = propose(bridge, page, "drop the database")
    box = command_box(page)
    expect(named(decision, "confirm")).to_be_enabled()
    for elsewhere in (page.locator("#lens"), named(page, "Tap"), named(decision, "confirm")):
        box.clear()
        elsewhere.focus()
        page.keyboard.type("no not that")
        expect(box).to_have_value("no not that")

    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+x")
    page.keyboard.press("Escape")
    page.keyboard.press("ControlOrMeta+v")
    expect(box).to_have_value("no not that")
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    expect(box).to_be_focused()
    assert (bridge.frame()["seq"], bridge.frame()["highlight"], yams.messages) == (card["seq"], "confirm", [])


def test_words_for_a_card_that_has_gone_do_not_run_as_a_command(page, decision, bridge, yams):
    open_console(page, bridge)
    card = propose(bridge, page, "lint")
    press(decision, "redo")
    expect(page.get_by_label("Type your words")).to_be_focused()
    page.keyboard.type("tell yams to wipe the cache")
    bridge.choose(card, "cancel")
    expect(decision).to_be_hidden()
    page.keyboard.press("Enter")
    expect(panel(page, "Command")).to_contain_text("That card is gone")
    expect(command_box(page)).to_have_value("tell yams to wipe the cache")
    assert yams.messages == []


def test_a_card_moves_nothing_and_keeps_its_choices_from_a_resting_mouse(page, decision, bridge, yams):
    open_console(page, bridge)
    place = command_box(page).bounding_box()
    propose(bridge, page, "lint")
    assert command_box(page).bounding_box() == place
    confirm, tap = named(decision, "confirm"), named(page, "Tap")
    expect(confirm).to_be_in_viewport(ratio=1)

    point = middle(confirm)
    page.mouse.move(*point)
    propose(bridge, page, "wipe")
    expect(confirm).to_be_enabled()
    assert control_at(page, point) is None

    tap.hover()
    card = propose(bridge, page, "drop")
    expect(confirm).to_be_enabled()
    expect(tap).to_be_disabled()
    page.mouse.click(*middle(tap))

    # The page's top shrinks, which brings `confirm` up to the mouse.
    x, y = middle(confirm)
    page.mouse.move(x, y - 35)
    page.evaluate("document.getElementById('masthead').style.paddingBlock = '0'")
    expect(named(decision, "Unlock")).to_be_visible()
    assert control_at(page, (x, y - 35)) == "confirm"
    page.mouse.click(x, y - 35)
    assert (bridge.frame()["seq"], yams.messages) == (card["seq"], [])
    page.mouse.move(0, 0)
    confirm.click()
    assert wait_for(lambda: yams.messages) == ["drop"]


def test_a_finger_has_to_unlock_each_card(browser, bridge, yams):
    with tab(browser, viewport={"width": 390, "height": 1100}, has_touch=True, is_mobile=True) as page:
        open_console(page, bridge)
        decision = panel(page, "Waiting for you")
        propose(bridge, page, "lint")
        named(decision, "Unlock").tap()
        expect(named(decision, "confirm")).to_be_enabled()

        card = propose(bridge, page, "wipe")
        expect(named(decision, "Unlock")).to_be_visible()
        for control in (named(decision, "confirm"), named(page, "Tap")):
            page.touchscreen.tap(*middle(control))
        named(decision, "Unlock").tap()
        assert (bridge.frame()["seq"], yams.messages) == (card["seq"], [])
        named(decision, "confirm").tap()
        assert wait_for(lambda: yams.messages) == ["wipe"]
