"""Through the API: an action on something that has changed since it was shown does nothing, and says why."""

import re
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from agents_lib.stores.escalation.notes import Note
from core_lib.identity import Caller
from tests.serving import chat

DAYS = (datetime.now(UTC).date() + timedelta(days=n) for n in count(100))


@pytest.fixture
def slot(staff):
    return offer(staff)


def offer(staff):
    return staff.post("/api/slots", json={"start": f"{next(DAYS)}T10:00"}).json()[0]


def postpone(staff, slot, **fields):
    return staff.put(f"/api/slots/{slot['id']}", json={"start": f"{next(DAYS)}T16:00", **fields})


def book(student, slot):
    return student.post(f"/api/slots/{slot['id']}/booking", json={"version": slot["version"]})


def held(student):
    return [booking["slot"] for booking in student.get("/api/bookings").json()]


def refusal(response):
    assert (response.status_code, response.json()["stale"]) == (409, True)
    return response.json()["detail"]


def file_note(served, student, words, kind="regrade"):
    note = Note(kind=kind, happened=words, checked=[], needed="An answer.", trace_id="none")
    caller = Caller(role="student", id=student)
    return served.home.tutor.desk.file(note, caller, served.gate.course_name(caller), "thread").model_dump()


def pins(staff):
    return {pin["question"]: pin["answer"] for pin in staff.get("/api/pins").json()}


def test_booking_a_slot_that_was_moved_taken_or_removed(served, staff, slot):
    first, second = served.client("s1"), served.client("s2")
    postpone(staff, slot).raise_for_status()
    assert "16:00" in refusal(book(first, slot)) and held(first) == []

    (moved,) = first.get("/api/slots/free", params={"from_day": slot["start"][:10]}).json()["slots"]
    book(first, moved).raise_for_status()
    assert "already" in refusal(book(first, moved)) and "taken" in refusal(book(second, moved))
    staff.delete(f"/api/slots/{slot['id']}?cancel_booking=true").raise_for_status()
    assert refusal(book(second, moved)) and held(second) == []
    assert [notice["kind"] for notice in first.get("/api/notices").json()] == ["cancel"]


def test_moving_or_cancelling_a_session_that_the_tutor_has_moved(served, staff, slot):
    student, other, address = served.client("s3"), offer(staff), f"/api/slots/{slot['id']}/booking"
    shown = book(student, slot).json()["booking"]["slot"]
    postpone(staff, slot).raise_for_status()
    move = {"to": other["id"], "version": shown["version"], "to_version": other["version"]}
    assert refusal(student.delete(address, params={"version": shown["version"]}))
    assert refusal(student.put(address, json=move))

    move["version"] = held(student)[0]["version"]
    assert refusal(student.put(address, json=move | {"to_version": "older"}))
    student.put(address, json=move).raise_for_status()
    assert refusal(student.put(address, json=move))
    assert [each["id"] for each in held(student)] == [other["id"]]


def test_removing_or_moving_a_slot_that_another_student_has_taken_over(served, staff, slot):
    first, second, address = served.client("s4"), served.client("s5"), f"/api/slots/{slot['id']}"
    shown = book(first, slot).json()["booking"]["slot"]
    first.delete(f"{address}/booking").raise_for_status()
    booking = book(second, slot).json()["booking"]
    removal = {"cancel_booking": True, "version": shown["version"]}
    assert booking["student"] in refusal(staff.delete(address, params=removal))
    assert refusal(postpone(staff, slot, version=shown["version"]))
    assert held(second) == [booking["slot"]]

    removal["version"] = booking["slot"]["version"]
    staff.delete(address, params=removal).raise_for_status()
    assert refusal(staff.delete(address, params=removal))


def test_answering_a_note_to_which_the_student_has_added(served, staff):
    shown = file_note(served, "s6", "Please regrade homework 1")
    added = file_note(served, "s6", "Regrade homework 1, and look at the last page too")
    address, answer = f"/api/escalations/{shown['id']}/answer", {"answer": "No.", "pin_as": "Regrade rules?"}
    assert "added" in refusal(staff.put(address, json=answer | {"version": shown["version"]}))
    assert shown["id"] in [note["id"] for note in staff.get("/api/escalations").json()]
    assert "Regrade rules?" not in pins(staff)
    staff.put(address, json=answer | {"version": added["version"]}).raise_for_status()
    assert "answered" in refusal(staff.put(address, json=answer | {"version": added["version"]}))


def test_a_notes_answer_has_one_pin(served, staff):
    before, note = pins(staff), file_note(served, "s7", "Where is the lab?", "question")

    def answer(text, **fields):
        response = staff.put(f"/api/escalations/{note['id']}/answer", json={"answer": text, **fields})
        return response.is_success, dict(pins(staff).items() - before.items())

    assert answer("Room 1.", pin_as="Where is the lab?") == (True, {"Where is the lab?": "Room 1."})
    assert answer("Room 2.") == (True, {"Where is the lab?": "Room 2."})
    assert answer("Room 3.", pin_as="Which room has labs?") == (True, {"Which room has labs?": "Room 3."})
    assert answer("Room 4.", pin_as="what is it?") == (False, {"Which room has labs?": "Room 3."})
    assert answer("Ask me.", pin_as="") == answer("Ask later.") == (True, {})


def test_editing_a_pin_leaves_one_and_an_old_view_of_it_changes_nothing(staff):
    shown = staff.post("/api/pins", json={"question": "What is a quasar?", "answer": "Bright."}).json()
    address, edit = f"/api/pins/{shown['id']}", {"question": "What is a blazar?", "answer": "Brighter."}
    staff.put(address, json=edit | {"version": shown["version"]}).raise_for_status()
    assert refusal(staff.put(address, json=shown))
    assert refusal(staff.delete(address, params={"version": shown["version"]}))
    assert "What is a quasar?" not in pins(staff) and pins(staff)["What is a blazar?"] == "Brighter."


def test_a_pins_displayed_formula_reaches_the_student_whole(served, staff):
    staff.post("/api/pins", json={"question": "What is a pulsar?", "answer": "So:\n$$\nP = 1/f\n$$\nOK?"})
    assert "$P = 1/f$" in chat(served.client("s8"), "What is a pulsar?")["answer"]


def test_unanswered_has_each_question_once_until_it_is_pinned_or_dismissed(served, staff):
    def listed():
        return staff.get("/api/questions").json()["unanswered"]

    student = served.client("s9")
    for question in ("What is a black hole?", "what are black holes", "What is a red giant?"):
        chat(student, question)
    giant, hole = listed()
    assert (giant["times"], hole["times"]) == (1, 2)
    staff.post("/api/pins", json={"question": giant["message"], "answer": "A star."})
    assert student.delete(f"/api/questions/{hole['trace_id']}").status_code == 403
    staff.delete(f"/api/questions/{hole['trace_id']}").raise_for_status()
    assert listed() == [] and refusal(staff.delete(f"/api/questions/{hole['trace_id']}"))
    chat(student, "What is a black hole?")
    assert [each["times"] for each in listed()] == [1]


def test_no_refusal_shows_an_id_or_a_command(served, staff, slot):
    student = served.client("s10")
    book(student, slot).raise_for_status()
    for response in (
        staff.delete(f"/api/slots/{slot['id']}"),
        staff.post("/api/slots", json={"start": slot["start"]}),
        staff.delete("/api/slots/98765"),
        staff.delete("/api/pins/98765"),
        staff.post("/api/outbox/98765/retry"),
        staff.put("/api/escalations/98765/answer", json={"answer": "No."}),
        student.post("/api/slots/98765/booking", json={}),
        student.delete("/api/slots/98765/booking"),
    ):
        assert not re.search(r"--|`|slot \d|98765", response.json()["detail"])
