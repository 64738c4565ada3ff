"""Pages of the web app under Streamlit's own test runner, against the real API."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.serving import chat
from tests.web.pages import open_page, press, text_of
from tests.web.test_versions import book, file_note, held, offer, postpone
from tutor_app.web.staff import inbox, questions
from tutor_app.web.student import sessions


def test_pin_takes_the_question_of_its_own_row(served, staff):
    student = served.client("s1")
    chat(student, "What is a black hole?")
    app = open_page(questions, staff)
    chat(student, "What is a red giant?")
    press(app, "Pin an answer")
    assert app.text_input[0].value == "What is a black hole?"


def test_an_addition_to_a_note_is_shown_before_it_is_answered_and_the_answer_is_kept(served, staff):
    file_note(served, "s2", "Please regrade homework 1")
    app = open_page(inbox, staff)
    file_note(served, "s2", "Regrade homework 1, and see the last page")
    app.text_area[0].set_value("Two more marks.")
    press(app, "Send")
    assert "last page" in text_of(app) and "warning" in app.toast[0].icon
    assert app.text_area[0].value == "Two more marks." and staff.get("/api/escalations").json()
    press(app, "Send")
    assert staff.get("/api/escalations").json() == []


def test_the_inbox_has_a_cancellation_until_it_is_seen(served, staff):
    student, slot = served.client("s3"), offer(staff)
    book(student, slot).raise_for_status()
    student.delete(f"/api/slots/{slot['id']}/booking", params={"note": "I am **ill**"})
    app = open_page(inbox, staff)
    assert r"I am \*\*ill\*\*" in text_of(app)
    press(app, "Got it")
    assert [notice["kind"] for notice in staff.get("/api/notices").json()] == ["book"]


@pytest.mark.parametrize("meanwhile", ["taken", "moved"])
def test_book_on_a_time_that_has_just_gone_says_so(served, staff, meanwhile):
    student = served.client("s4")
    slot = offer(staff)
    app = open_page(sessions, student)
    app.date_input[0].set_value(datetime.fromisoformat(slot["start"]).date()).run()
    (book(served.client("s5"), slot) if meanwhile == "taken" else postpone(staff, slot)).raise_for_status()
    press(app, "Book")
    assert "warning" in app.toast[0].icon and not app.text_input and held(student) == []


def test_every_free_time_can_be_reached(served, staff):
    start = datetime.now(UTC).date() + timedelta(days=400)
    staff.post("/api/slots", json={"start": f"{start}T21:00", "weeks": 10}).raise_for_status()
    student, reached = served.client("s6"), set()
    app = open_page(sessions, student)
    while True:
        reached |= {button.key for button in app.button if button.label.startswith("Book")}
        if "Later times" not in [button.label for button in app.button]:
            break
        press(app, "Later times")
    assert len(reached) == len(student.get("/api/slots/free?limit=200").json()["slots"]) > 10
