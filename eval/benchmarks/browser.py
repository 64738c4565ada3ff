"""What a real browser costs the server, beside the same questions through the API."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from agents_lib.state import new_id
from eval.benchmarks.features import chat, client, first_and_later, time_sitting
from eval.benchmarks.running import Row
from eval.benchmarks.serving import Server, enrol, opened, server
from eval.benchmarks.sittings import FEATURES, Sittings
from tutor_app.access.links import new_link

ASKED, LONG_THREAD, CALLS, PAUSE_SECONDS = 20, 60, 3, 20
READING_MS = 700
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def measure(home: Path, questions: list[str]) -> Iterator[Row]:
    school = opened(home)
    (student,) = enrol(school, 1)
    sittings = Sittings(school.library.course(), questions)
    with (
        server(home, TUTOR_RATE_LIMIT="100000") as served,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET) as browser,
    ):
        expect.set_options(timeout=30_000)
        page, api = browser.new_page(reduced_motion="reduce"), client(school, served.url, student)
        yield (
            "Browser: a first page load, kB on the wire",
            f"{_first_load(page, new_link(school, served.url, student)) / 1000:.0f}",
        )

        def ask(say: Callable[[str], None], count: int) -> float:
            return _cpu_for_each(served, say, [sittings.of("explanation")[0] for _ in range(count)])

        for earlier in (1, LONG_THREAD):
            ask(partial(chat, api, thread=(thread := new_id())), earlier)
            _open(page, f"{served.url}/app/?thread={thread}")
            _type(page, sittings.of("explanation")[0])
            page.wait_for_timeout(READING_MS)
            typed = ask(partial(_type_and_read, page), ASKED)
            page.goto("about:blank")
            sent = ask(partial(chat, api, thread=new_id()), ASKED)
            yield (
                f"Server CPU for a question, after {earlier} in the thread",
                f"browser {1000 * typed:.0f} ms, API {1000 * sent:.0f} ms: {typed / sent:.1f} times; at one every "
                f"{PAUSE_SECONDS} s, {(os.cpu_count() or 1) * PAUSE_SECONDS / typed:.0f} students would fill the cores",
            )
        for feature in FEATURES:
            ask(partial(chat, api, thread=(thread := new_id())), 1)
            _open(page, f"{served.url}/app/?thread={thread}")
            calls = [
                time_sitting(lambda text, _: _type(page, text), sittings.of(feature)) for _ in range(CALLS)
            ]
            yield f"Browser: {feature}", first_and_later(calls)


def _first_load(page: Page, link: str) -> int:
    """Bytes, from the sign-in link to the first page, with nothing cached."""
    sizes: list[int] = []
    network = page.context.new_cdp_session(page)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on(
        "Network.webSocketFrameReceived", lambda event: sizes.append(len(event["response"]["payloadData"]))
    )
    network.send("Network.enable")
    page.goto(link)
    page.get_by_role("button", name="Sign in").click()
    _settle(page)
    page.wait_for_load_state("networkidle")
    network.detach()
    return sum(sizes)


def _cpu_for_each(served: Server, say: Callable[[str], None], messages: list[str]) -> float:
    before = served.cpu_seconds()
    for message in messages:
        say(message)
    return (served.cpu_seconds() - before) / len(messages)


def _open(page: Page, address: str) -> None:
    page.goto(address)
    _settle(page)


def _type(page: Page, message: str) -> None:
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(message)
    box.press("Enter")
    expect(page.locator('[data-testid=stChatMessage]:has([aria-label$="user"])').last).to_contain_text(
        message[:12]
    )
    _settle(page)


def _type_and_read(page: Page, message: str) -> None:
    """The pictures of the cited regions come after the reply, and are part of its cost."""
    _type(page, message)
    page.wait_for_timeout(READING_MS)


def _settle(page: Page) -> None:
    expect(page.get_by_test_id("stChatInputTextArea")).to_be_enabled()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
