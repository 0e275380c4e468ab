"""The console's Meeting and Review views in headless Chromium, against the real bridge."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.glasses_app.console import MARKUP, fits, open_console, panel, press, set_hidden
from tests.support.bridge import ROOT
from tests.support.browser import chromium
from tests.support.waiting import wait_for

PACKS = ROOT / "fixtures/packs"
RETRIES = "How many times is a failed payment retried?"
PHONE = {"width": 320, "height": 640}
# Headless Chromium has no voices, so these stand in for them, and note what they are asked.
VOICES = """
    window.said = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
    Object.assign(speechSynthesis, {
        getVoices: () => voices,
        speak: ({ text, voice }) => said.push(`${voice.name}: ${text}`),
        cancel: () => said.push(null),
    });
    window.voices = [
        { name: "cloud", lang: "en-US", localService: false, default: true },
        { name: "local", lang: "en-GB", localService: true },
    ];
"""


@pytest.fixture(scope="module")
def browser():
    with chromium(microphone=ROOT / "fixtures/speech/payment-question.wav") as browser:
        yield browser


@pytest.fixture
def runbook(shop):
    """A file that the test may change."""
    file = shop / "notes/runbook.md"
    text = file.read_text()
    yield file
    file.write_text(text)


def load(page, button, file):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(file)


def open_newest_review(page, bridge):
    open_console(page, bridge, "Review")
    panel(page, "Sessions").get_by_role("button").first.press("Enter")


def test_a_meeting_hears_the_browser_only_with_consent_and_shows_its_evidence(page, bridge):
    page.context.grant_permissions(["microphone"])
    lens = open_console(page, bridge, "Meeting")
    session, status = panel(page, "Session"), page.locator("#status")
    press(session, "Start")
    expect(lens).to_contain_text("waiting for consent")
    press(session, "Listen")
    expect(session).to_contain_text("there is no consent to microphone")
    press(session, "Stop")

    page.get_by_label("Everyone present has agreed").check()
    press(session, "Start")
    expect(panel(page, "Transcript").get_by_role("list")).to_contain_text("payment")
    expect(panel(page, "Evidence")).to_contain_text("MAX_PAYMENT_RETRIES = 3")
    expect(panel(page, "Evidence")).to_contain_text("payments.py: verified")
    expect(session).to_contain_text(bridge.get("/api/session").json()["policy_digest"])

    expect(status).to_contain_text("Microphone on")
    session.get_by_role("switch", name="Keep the text").press("Space")
    expect(status).not_to_contain_text("Microphone on")
    expect(panel(page, "Transcript")).to_contain_text("Nothing has been heard")
    expect(panel(page, "Evidence")).not_to_contain_text("MAX_PAYMENT_RETRIES")
    press(session, "Resume")
    expect(status).to_contain_text("Microphone on")
    session.get_by_role("switch", name="Listen through this device").press("Space")
    expect(status).not_to_contain_text("Microphone on")
    press(session, "Pause")
    expect(lens).to_contain_text("meeting paused")


def test_pasted_lines_are_speech_on_which_the_actions_work_at_phone_width(page, bridge, yams):
    bridge.session("start", purpose="meeting")
    page.set_viewport_size(PHONE)
    open_console(page, bridge, "Meeting")
    transcript, actions, facts = (panel(page, name) for name in ("Transcript", "Actions", "Remembered facts"))
    lines = f"[0:05] Dana Lee: stop meeting\r\n\r\nMe: The warehouse moves to Leeds in March {MARKUP}"
    page.get_by_label("Paste meeting lines").fill(lines)
    press(transcript, "Add to transcript")
    expect(transcript.get_by_role("listitem")).to_contain_text(["speaker 1stop meeting", MARKUP])
    transcript.get_by_role("switch").press("Space")
    transcript.get_by_label("Who said: stop meeting").select_option("far side")
    wait_for(lambda: bridge.get("/api/session/turns").json()["turns"][0]["speaker_slot"] == "far_side")

    press(actions, "Remember that")
    decision = panel(page, "Waiting for you")
    expect(decision).to_be_focused()
    expect(decision).to_contain_text("Risk: writes")
    decision.get_by_role("button", name="confirm").click()
    expect(facts).to_contain_text(MARKUP)
    assert fits(page)
    facts.get_by_role("button", name="Forget: The warehouse").press("Enter")
    expect(facts).not_to_contain_text(MARKUP)

    page.get_by_label("Topic").fill("the warehouse")
    press(actions, "What did they say?")
    expect(panel(page, "Evidence")).to_contain_text("Said by wearer")
    page.get_by_label("Topic").fill("refund window")
    page.keyboard.press("Enter")
    expect(panel(page, "Evidence")).to_contain_text("REFUND_WINDOW_DAYS")
    for name, proposal in {
        "Open that file": "Open in a new tmux window",
        "Ask an agent about that": "Answer this question",
        "Fact check that": "Risk: only reads",
    }.items():
        press(actions, name)
        expect(decision).to_contain_text(proposal)
    press(actions, "Coverage")
    expect(actions).to_contain_text(re.compile("no rubric is loaded|Not covered yet"))
    for out_of_place in ("Next question", "Search the web"):
        expect(actions.get_by_role("button", name=out_of_place)).to_be_hidden()

    bridge.hear("and what about the", kind="interim")
    expect(transcript).to_contain_text("and what about the (interim)")
    assert page.locator("main img").count() == 0


def test_pausing_and_resuming_leave_the_microphone_with_the_device_that_has_it(page, bridge):
    page.context.grant_permissions(["microphone"])
    bridge.session("start", purpose="meeting")
    open_console(page, bridge, "Meeting")
    session = panel(page, "Session")
    press(session, "Pause")
    press(session, "Resume")
    expect(session.get_by_role("button", name="Pause")).to_be_visible()
    assert bridge.frame()["meeting"]
    session.get_by_role("switch", name="Listen through this device").press("Space")
    expect(page.locator("#status")).to_contain_text("Microphone on")
    assert not bridge.frame()["meeting"]


def test_a_rehearsal_is_said_once_in_a_local_voice_and_falls_silent_on_a_pause(page, bridge, tmp_path):
    pack = json.loads((PACKS / "prep.json").read_text())
    pack["question_oracles"][0]["memory_keys"].append("NO_SUCH_SETTING")
    (tmp_path / "prep.json").write_text(json.dumps(pack), encoding="utf-8-sig")
    page.add_init_script(VOICES)
    bridge.session("start", purpose="rehearsal")
    lens = open_console(page, bridge, "Meeting")
    expect(page.locator("#status")).to_contain_text("practice only")
    load(page, "Load a pack", PACKS / "rubric.json")
    expect(panel(page, "Pack and rubric").get_by_role("alert")).to_contain_text("schema")
    load(page, "Load a pack", tmp_path / "prep.json")
    expect(panel(page, "Pack and rubric")).to_contain_text("1 memory key not found in your files:NO_SUCH_SETTING")
    expect(lens).to_contain_text("failed payment")
    # The words to say can come one frame after their card.
    wait_for(lambda: page.evaluate("said"))
    bridge.session("pause")
    expect(lens).to_contain_text("paused")
    assert page.evaluate("said") == [f"local: {RETRIES}", None]

    bridge.session("resume")
    bridge.ask("next question")
    page.reload()
    expect(page.locator("#status")).to_contain_text("Link online")
    page.evaluate("voices.pop()")
    page.get_by_role("tab", name="Meeting").click()
    press(page, "Next question")
    expect(lens).to_contain_text("roll back")
    expect(panel(page, "Session").get_by_text("no voice that runs on the device")).to_be_visible()
    assert not any(page.evaluate("said"))


def test_an_assessment_takes_away_what_was_fetched_even_from_a_hidden_tab(page, bridge, yams):
    bridge.choose(bridge.ask("remember that the depot is in Leeds"), "confirm")
    bridge.session("start", purpose="meeting")
    bridge.hear(RETRIES)
    open_console(page, bridge, "Meeting")
    main = page.locator("main")
    for fetched in ("depot is in Leeds", "yams", "MAX_PAYMENT_RETRIES"):
        expect(main).to_contain_text(fetched)
    page.get_by_role("tab", name="Review").click()
    panel(page, "Sessions").get_by_role("button").first.click()
    expect(panel(page, "Questions")).to_contain_text(RETRIES)

    set_hidden(page, True)
    bridge.session("start", purpose="formal_assessment")
    for fetched in ("depot is in Leeds", "yams", "MAX_PAYMENT_RETRIES", RETRIES):
        expect(main).not_to_contain_text(fetched)
    set_hidden(page, False)
    expect(main.get_by_role("status").filter(has_text="may not look back at transcripts")).to_be_visible()
    page.get_by_role("tab", name="Overview").click()
    expect(panel(page, "Fleet").get_by_role("status")).to_contain_text("may not reach agents")
    expect(main).not_to_contain_text("MAX_PAYMENT_RETRIES")


def test_a_review_leads_from_each_claim_to_its_turn_and_exports_and_deletes(page, bridge, runbook):
    session_id = bridge.session("start", purpose="meeting")["session_id"]
    bridge.post("/api/briefing/load", data=(PACKS / "prep.json").read_bytes())
    bridge.post("/api/rubric/load", data=(PACKS / "rubric.json").read_bytes())
    turns = {
        "Questions": "How do you roll back a bad release?",
        "Questions with no card": "Which Kafka topic carries the telemetry of the forklifts?",
        "Rubric coverage": "I made every call idempotent.",
        "Decisions": f"We decided to move the depot to York {MARKUP}",
    }
    for text in turns.values():
        bridge.hear(text, speaker="Dana")
    bridge.choose(bridge.ask("remember that"), "confirm")
    bridge.session("stop")

    page.set_viewport_size(PHONE)
    open_newest_review(page, bridge)
    expect(panel(page, "Questions")).to_contain_text("roll back")
    runbook.write_text("Rewritten.\n")
    page.get_by_role("tab", name="Review").click()
    expect(panel(page, "Questions")).to_contain_text("invalidated")
    marked = page.locator("[aria-current]")
    firsts = {"Openings": turns["Questions"], "Expected questions": turns["Questions"], "Actions": turns["Decisions"]}
    for name, text in (turns | firsts).items():
        claim = panel(page, name).get_by_role("button").first
        claim.press("Enter")
        expect(marked).to_contain_text(text)
        expect(marked).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(claim).to_be_focused()
    expect(panel(page, "Expected questions")).to_contain_text("did not come up")
    expect(panel(page, "Actions")).to_contain_text("Receipt: Remembered")
    expect(panel(page, "Summary")).to_contain_text("days. Secrets were masked")
    assert fits(page)
    assert page.locator("main img").count() == 0

    for name, words in {"Markdown": "## Transcript", "JSONL": "transcript.final", "Manifest": "schemaVersion"}.items():
        with page.expect_download() as download:
            press(page, name)
        assert words in download.value.path().read_text()
    press(page, "Delete")
    page.keyboard.press("Enter")
    assert bridge.get(f"/api/sessions/{session_id}").ok
    press(page, "Delete")
    press(page, "Delete for good")
    expect(panel(page, "Sessions")).to_be_visible()
    assert bridge.get(f"/api/sessions/{session_id}").status_code == 404


def test_eight_hours_of_turns_are_laid_out_only_where_they_are_read(page, bridge):
    def lengthen(route):
        turns = [
            {"id": str(at), "at_s": at * 4.8, "speaker_slot": "room", "text": f"Turn {at}: " + "words " * (at % 60)}
            for at in range(6000)
        ]
        decisions = [{"text": "Ship it", "heard_in": ["4349"]}]
        route.fulfill(json=route.fetch().json() | {"turns": turns, "decisions": decisions})

    bridge.session("start", purpose="meeting")
    page.route("**/api/sessions/*", lengthen)
    open_newest_review(page, bridge)
    marked = page.locator("[aria-current]")
    page.locator("button.claim").click()
    expect(marked).to_contain_text("Turn 4349:")
    expect(marked).to_be_in_viewport(ratio=1)
    page.get_by_label("Time", exact=True).press("End")
    expect(marked).to_contain_text("7:59:55")
    expect(marked).to_be_in_viewport()
    laid_out = "turns => turns.filter(turn => turn.checkVisibility({ contentVisibilityAuto: true })).length"
    assert 0 < page.locator(".review .turns li").evaluate_all(laid_out) < 600
