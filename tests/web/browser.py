"""Headless Chromium, and a person using the web app in it."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.programs import require

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
WIDE, NARROW = {"width": 1280, "height": 860}, {"width": 390, "height": 844}
PATIENCE = 120_000  # Milliseconds, for a machine that is busy with other tests.


@contextmanager
def chromium():
    program = require("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=FLAGS) as browser,
    ):
        yield browser


class Person:
    """`requested` is every address that their browser asked for, and `blocked` what the page's policy stopped."""

    def __init__(self, browser, link, viewport=WIDE, name=None, **options):
        self.context = browser.new_context(viewport=viewport, reduced_motion="reduce", **options)
        self.context.set_default_timeout(PATIENCE)
        self.page = self.context.new_page()
        self.requested, self.blocked = [], []
        self.page.on("request", lambda request: self.requested.append(request.url))
        self.page.on("websocket", lambda socket: self.requested.append(socket.url.replace("ws:", "http:", 1)))
        self.page.on(
            "console", lambda said: "Content Security" in said.text and self.blocked.append(said.text)
        )
        self.page.goto(link)
        if name:  # The first teacher is asked for theirs.
            self.page.get_by_label("Your name").fill(name)
        self.page.get_by_role("button", name="Sign in").click()
        self.main = self.page.locator(":has(> [data-testid=stMainBlockContainer])")
        self.dialog = self.page.get_by_role("dialog")
        self.messages = self.page.get_by_test_id("stChatMessage")
        expect(self.main.get_by_role("heading").first).to_be_visible()
        self.settle()

    def settle(self):
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.locator("[data-stale=true], [data-testid=stSkeleton]")).to_have_count(0)

    def say(self, message):
        def send():
            box = self.page.get_by_test_id("stChatInputTextArea")
            box.fill(message)
            box.press("Enter")

        return self.turn(send)

    def choose(self, label):
        return self.turn(lambda: self.press(label))

    def turn(self, act):
        """The tutor's reply to what `act` sends."""
        before = self.messages.count()
        act()
        expect(self.messages).to_have_count(before + 2)
        self.settle()
        return self.messages.last

    def press(self, label, within=None):
        (within or self.main).get_by_role("button", name=label, exact=True).last.click()

    def open_menu(self):
        if self.page.viewport_size == NARROW:
            self.page.get_by_test_id("stExpandSidebarButton").click()
        return self.page.get_by_test_id("stSidebar")

    def go(self, label, heading=None):
        self.open_menu().get_by_role("link", name=label).first.click()
        expect(self.main.get_by_role("heading", name=heading or label).first).to_be_visible()
        self.settle()

    def close_dialog(self):
        self.dialog.get_by_role("button", name="Close").click()
        expect(self.dialog).to_have_count(0)

    def fits_its_screen(self):
        return self.main.evaluate("main => main.scrollWidth <= main.clientWidth")


def expect_loaded(image):
    image.scroll_into_view_if_needed()
    expect(image).to_have_js_property("complete", True)
    assert image.evaluate("image => image.naturalWidth") > 200
