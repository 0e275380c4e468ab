"""Headless Chromium, with a WAV file as its microphone."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# Only a failing test waits this long; a loaded machine needs the room.
TIMEOUT_MS = 45_000


@contextmanager
def chromium(microphone=None):
    """Each time that a page opens the microphone, it hears the file once. With no file it hears silence."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    assert program, "Chromium is not on PATH: install it"
    sound = f"{microphone or os.devnull}%noloop"
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={sound}"]
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@contextmanager
def tab(browser, **options):
    """A page with storage of its own. An uncaught error or a breach of the page's policy fails the test."""
    with browser.new_context(**options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
        yield page
        assert faults == []
