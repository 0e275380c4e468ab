"""Working the console as its user does."""

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=document.title=1>"


def open_console(page, bridge, view=None):
    """Pair the page, and return the text of its lens."""
    page.goto(f"{bridge.url}/#pair={bridge.pairing_code()}")
    expect(page.locator("#status")).to_contain_text("Link online")
    if view:
        page.get_by_role("tab", name=view).click()
    return page.locator("#lens").get_by_role("status")


def panel(page, name):
    return page.get_by_role("region", name=name, exact=True)


def press(within, name):
    button = within.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()
    button.press("Enter")


def command_box(page):
    return page.locator("#composer").get_by_role("textbox")


def run(page, lines):
    command_box(page).fill(lines)
    page.keyboard.press("Enter")


def set_hidden(page, hidden):
    script = "Object.defineProperty(document, 'hidden', { value, configurable: true })"
    page.evaluate(f"value => {{ {script}; document.dispatchEvent(new Event('visibilitychange')) }}", hidden)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
