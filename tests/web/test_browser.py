"""A student and an instructor in headless Chromium, against `tutor serve --sample`."""

import re
import shutil
from datetime import timedelta
from email import message_from_bytes
from email.policy import default

import pytest
from playwright.sync_api import expect

from core_lib.identity import OPERATOR, Caller
from tests.serving import chat, running_program
from tests.web.browser import NARROW, Person, chromium, expect_loaded
from tutor_app.access.links import new_link

MIXED = r"$\frac{1}{s+2}$, \(x \ne 3\) and $5 and $10"
MARKUP = "![x](http://127.0.0.1:1/x.png) <b>bold</b> :red[red]"
BANK = f"""
[[problem]]
id = "mixed"
topic = "Sampling"
lecture = 8
question = '''Which is the odd one among {MIXED}?'''
options = ['''All of {MIXED}''', "None"]
key = "A"
solution = '''Because of {MIXED}.'''
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def served(browser, sample_home_path, tmp_path_factory, open_home):
    home = open_home(shutil.copytree(sample_home_path, tmp_path_factory.mktemp("browser") / "home"))
    with running_program(home, "--sample") as server:
        yield server
    assert server.process.returncode == 0  # After SIGTERM.


@pytest.fixture
def arrive(browser, served):
    """Opens a link. Whatever the person then does, their browser asks nothing of another host."""
    people = []

    def open_link(link, **options):
        people.append(Person(browser, link, **options))
        return people[-1]

    yield open_link
    for person in people:
        person.context.close()
        assert {url for url in person.requested if not url.startswith((served.url, "blob:"))} == set()
        assert person.blocked == []


def printed_link(served, who):
    return re.search(rf"{who}: +(\S+)", served.printed)[1]


def expect_maths_and_money(element):
    expect(element.locator(".katex annotation")).to_have_text([r"\frac{1}{s+2}", r"x \ne 3"])
    expect(element).to_contain_text("and $5 and $10")


def test_a_student_on_a_phone(served, arrive):
    student = arrive(printed_link(served, "a student"), viewport=NARROW, timezone_id="Asia/Tokyo")
    page = student.page
    expect(student.choose(re.compile("^Explain"))).to_contain_text("Lecture")
    student.main.get_by_role("button", name=re.compile(r", p\. \d")).first.click()
    expect_loaded(student.dialog.get_by_role("img", name="Highlighted"))
    student.close_dialog()
    student.press(re.compile(r", p\. \d"))  # The last is where to read on.
    expect_loaded(student.dialog.get_by_role("img", name="Page"))
    student.close_dialog()

    page.reload()
    expect(student.messages).to_have_count(2)
    for follow_up in ("why?", "tell me more", "simpler"):  # The box is enabled again after each.
        student.say(follow_up)
    assert "tutor_" not in page.url + page.evaluate("document.cookie + JSON.stringify(localStorage)")

    expect_loaded(student.say("Problem 1 of assignment 2").get_by_role("img", name="As it stands"))
    expect(student.choose("Hint")).to_contain_text("Hint 1")
    student.say("I have one hour for lecture 3")
    expect(student.choose("Keep this plan")).to_contain_text("kept your plan")
    student.say("Book a session")
    student.choose(re.compile(r"\d\d:\d\d–"))
    expect(student.choose("Confirm")).to_contain_text("Booked")
    assert student.fits_its_screen()

    for title, shown in {"Sessions": "Cancel", "Timetable": "Room 120", "Grades": "Homework 1"}.items():
        student.go(title)
        expect(student.main).to_contain_text(shown)
        assert student.fits_its_screen()
    student.go("Sessions")
    expect(student.main).to_contain_text("Times are in Asia/Tokyo")
    student.press("Move")
    student.press(re.compile("^Move to"))
    student.press("Move it", within=student.dialog)
    expect(page.get_by_test_id("stToast")).to_contain_text("Moved")
    student.press("Cancel")
    expect(student.dialog).to_contain_text("Cancel this session?")
    slots = served.home.campus.slots
    (held,) = [slot for slot in slots.offered(OPERATOR) if slot.booked_by == "s1"]
    slots.move(OPERATOR, held.id, held.start + timedelta(days=90))
    student.press("Cancel the session", within=student.dialog)
    expect(student.main).to_contain_text("Your tutor moved your session")
    expect(student.main.get_by_role("heading", name="Booked")).to_be_visible()
    student.open_menu().get_by_role("link", name="Explain").click()
    expect(student.messages.last).to_contain_text("Booked")

    student.open_menu().get_by_test_id("stPopoverButton").click()
    student.press("Sign out", within=page)
    expect(student.main).to_contain_text("You are signed out")
    page.goto(served.url)
    assert page.url.endswith("/sign-in")


def test_an_instructor(served, arrive):
    student = served.client("s2")
    chat(student, "What is a black hole?")
    regrade = {"kind": "tell_staff", "about": "regrade", "words": f"I wrote {MIXED} {MARKUP}"}
    note = chat(student, "", control={"label": "A regrade", "intent": regrade})
    chat(student, "yes", thread_id=note["thread_id"])
    staff = arrive(printed_link(served, "an instructor"))

    staff.press("Upload files")
    notes = {
        "name": "Lecture 13.md",
        "mimeType": "text/markdown",
        "buffer": b"# Chirps\n\nA chirp is a rising tone.",
    }
    staff.dialog.locator("input[type=file]").set_input_files([notes])
    staff.press("Add to the course", within=staff.dialog)
    expect(staff.main).to_contain_text("The course is up to date")
    assert student.get("/api/search?q=chirp").json()["hits"][0]["path"] == "Lecture 13.md"

    find = staff.main.get_by_placeholder("Find a file")
    find.fill("assignment 2 solutions")
    find.press("Enter")
    expect(staff.main.get_by_role("button", name="Correct")).to_have_count(1)
    staff.press("Release")
    staff.press("Release", within=staff.dialog)
    expect(staff.main.get_by_role("button", name="Lock", exact=True)).to_be_visible()
    assert "Assignment 2 Solutions" in student.get("/api/documents").text
    staff.press("Correct")
    staff.dialog.get_by_label("Title").fill("Worked answers")
    staff.press("Save", within=staff.dialog)
    expect(staff.main).to_contain_text("Worked answers")

    staff.go("Questions")
    staff.main.get_by_role("tab", name="Unanswered").click()
    staff.press("Trace")
    expect(staff.dialog).to_contain_text("relevancer")
    staff.close_dialog()
    staff.press("Pin an answer")
    staff.dialog.get_by_label("Your answer").fill("Try PHYS 310.")
    staff.press("Pin it", within=staff.dialog)
    expect(staff.dialog).to_have_count(0)
    assert "PHYS 310" in chat(student, "What is a black hole?")["answer"]

    staff.go("Inbox")
    expect_maths_and_money(staff.main.locator("blockquote"))
    expect(staff.main).to_contain_text(MARKUP)
    staff.main.get_by_label("Your answer").fill("Two more marks.")
    staff.press("Send")
    expect(staff.main.get_by_role("button", name="Send", exact=True)).to_have_count(0)
    assert "Two more marks." in chat(student, "hello")["answer"]

    staff.go("Slots")
    staff.press("Offer a time")
    staff.press("Offer it", within=staff.dialog)
    expect(staff.main).to_contain_text("17:00–18:00")
    staff.go("Students")
    staff.press("Open")
    expect(staff.dialog).to_contain_text("Homework 1")


def test_maths_is_maths_and_money_is_money(served, arrive):
    """In chat, options, feedback and mail."""
    served.home.library.add("bank.toml", BANK.encode())
    student = arrive(new_link(served.home, served.url, Caller(role="student", id="s3")))
    student.say(f"Hello! {MIXED} {MARKUP}")
    expect_maths_and_money(student.messages.first)
    expect(student.messages.first).to_contain_text(MARKUP)

    problem = student.say("Give me a multiple choice question from the bank on sampling")
    expect_maths_and_money(problem.get_by_role("listitem").first)
    student.main.get_by_role("button", name="Answer B").wait_for()
    expect(student.choose("Answer B")).to_contain_text("Not yet")
    expect_maths_and_money(student.choose("Solution").locator("p", has_text="Because"))

    student.say("Problem 1 of assignment 1")
    student.main.get_by_placeholder("Your answer").fill("42")
    student.choose("Answer")
    expect(student.messages.nth(-2)).to_contain_text("42")
    student.go("Progress")
    expect(student.main.locator(".bars")).to_contain_text("Sampling")

    student.go("Sessions")
    student.press(re.compile(r"^Book \d"))
    student.dialog.get_by_label("What would you like to go over?").fill(MIXED)
    student.dialog.get_by_text("Mail me an invitation").click()
    student.press("Book it", within=student.dialog)
    expect_maths_and_money(student.main)
    files = (file for file in (served.home.path / "mailbox").rglob("*") if file.is_file())
    mails = [message_from_bytes(file.read_bytes(), policy=default) for file in files]
    (invitation,) = [mail.get_body("plain").get_content() for mail in mails if ".s3@" in mail["To"]]
    assert "1/(s+2)" in invitation and "≠ 3" in invitation and "$5 and $10" in invitation
