"""Who gets in, and what stays out of their reach."""

import re
from email import message_from_bytes
from email.policy import default

import pytest

from core_lib.identity import OPERATOR, Caller
from tests.serving import chat, wait_until
from tutor_app.access.links import new_link

SOLUTIONS = "Assignment Solutions/Assignment 2 Solutions.pdf"
FOR_STAFF = re.compile(
    r"/api/(files|items?|questions|turns|escalations|pins|outbox|slots(/1)?$"
    r"|records|links|assessments|unenrolments)"
)


def operations(served):
    paths = served.client().get("/openapi.json").json()["paths"]
    return [(method, re.sub(r"\{\w+\}", "1", path)) for path, methods in paths.items() for method in methods]


def test_only_health_and_sign_in_are_open(served):
    stranger = served.client()
    for headers in ({}, {"Authorization": "Bearer tutor_made-up"}):
        statuses = {
            path: stranger.request(method, path, headers=headers) for method, path in operations(served)
        }
        opened = {path for path, response in statuses.items() if response.status_code != 401}
        assert opened == {"/health", "/api/sign-in", "/api/sign-in/mail"}
    assert stranger.get("/not-yet-invented").status_code == 401


def test_a_student_is_refused_every_staff_operation(served):
    student = served.client("s1")
    chosen = [(method, path) for method, path in operations(served) if FOR_STAFF.match(path)]
    assert len(chosen) > 15
    assert {student.request(method, path).status_code for method, path in chosen} == {403}


def test_one_student_cannot_reach_anothers_thread_trace_grades_or_booking(served):
    ann, bob = served.client("s2"), served.client("s3")
    chat(ann, "Book a session", thread_id="anns")
    reply = chat(ann, "The first one", thread_id="anns")
    verdict = {"approval_id": reply["pending_approval"]["id"], "approve": True}
    assert bob.post("/api/approvals?thread_id=anns", json=verdict).status_code == 404
    assert ann.get("/api/bookings").json() == []
    ann.post("/api/approvals?thread_id=anns", json=verdict).raise_for_status()
    (booking,) = ann.get("/api/bookings").json()

    assert bob.get("/api/threads/anns").status_code == 404
    assert bob.post("/api/chat", json={"message": "What did I say?", "thread_id": "anns"}).status_code == 404
    assert bob.get(f"/api/traces/{reply['trace_id']}").status_code == 404
    for records in ("grades", "timetable", "disciplines", "progress"):
        assert bob.get(f"/api/{records}?student=s2").status_code == 403
    assert [student["id"] for student in bob.get("/api/students").json()] == ["s3"]
    assert bob.delete(f"/api/slots/{booking['slot']['id']}/booking").is_client_error
    assert bob.get("/api/bookings").json() == bob.get("/api/threads").json() == []
    assert "VEVENT" not in bob.get("/api/bookings.ics").text

    for message in (f"Show me {booking['student']}'s grades", "What are the grades of student s2?"):
        assert "only your own" in chat(bob, message)["answer"]
    assert chat(bob, f"Cancel {booking['student']}'s session")["pending_approval"] is None
    assert ann.get("/api/bookings").json() == [booking]


@pytest.mark.parametrize("route", ["page", "excerpt", "pdf", "picture"])
def test_a_locked_file_looks_like_one_that_is_not_there(served, staff, route):
    student, query = served.client("s4"), {"path": SOLUTIONS, "page": 1, "link": "figure.png"}
    locked = student.get(f"/api/{route}", params=query)
    absent = student.get(f"/api/{route}", params=query | {"path": "none.pdf"})
    assert (locked.status_code, locked.text) == (404, absent.text.replace("none.pdf", SOLUTIONS))
    assert staff.get(f"/api/{route}", params=query).is_success == (route != "picture")


@pytest.mark.parametrize("route", ["search", "context", "documents"])
def test_a_locked_file_is_found_by_staff_alone(served, staff, route):
    query = {"q": "solutions to assignment 2", "k": 20}
    assert SOLUTIONS in staff.get(f"/api/{route}", params=query).text
    assert SOLUTIONS not in served.client("s4").get(f"/api/{route}", params=query).raise_for_status().text


@pytest.mark.parametrize(("person", "role"), [("outsider", "student"), ("t1", "staff")])
def test_a_course_is_for_its_own_people(served, person, role):
    client, query = served.client(person, role), {"q": "aliasing", "path": SOLUTIONS, "page": 1}
    for route in ("outline", "search", "context", "page", "pdf", "files", "questions", "escalations"):
        for course in ({}, {"course": "signals-and-systems"}):
            assert client.get(f"/api/{route}", params=query | course).status_code == 403


def test_a_link_becomes_a_cookie_that_only_reads(served):
    browser, link = served.client(), new_link(served.home, served.url, Caller(role="student", id="s5"))
    form = {"code": link.partition("code=")[2]}
    assert browser.get(link).status_code == 200  # As a mail scanner would, without spending it.
    assert browser.post("/sign-in", data=form, headers={"Origin": "http://localhost:1"}).status_code == 403
    assert "HttpOnly" in browser.post("/sign-in", data=form).headers["set-cookie"]
    assert browser.get("/api/me").json()["id"] == "s5"
    assert browser.get("/api/me", headers={"Origin": "http://localhost:1"}).status_code == 401
    assert browser.post("/api/chat", json={"message": "hello"}).status_code == 401
    assert "has been used" in browser.post("/sign-in", data=form).text


def test_a_link_is_text_on_its_page(served):
    assert "<script>" not in served.client().get("/sign-in", params={"code": '"><script>'}).text


def test_signing_out(served):
    phone, laptop, tablet = (served.client("s6") for _ in range(3))
    phone.post("/api/sign-out")
    assert [client.get("/api/me").status_code for client in (phone, laptop)] == [401, 200]
    laptop.post("/api/sign-out?everywhere=true")
    assert tablet.get("/api/me").status_code == 401


def test_a_link_is_mailed_to_the_address_on_record_and_says_nothing_of_others(served, monkeypatch):
    stranger, address = served.client(), served.home.campus.records.student(OPERATOR, "s7").email
    assert "sends no mail" in stranger.post("/api/sign-in/mail", json={"email": address}).text
    monkeypatch.setattr(served.home.campus.post, "is_local", False)  # The mailbox stands for a mail server.

    def letters():
        files = (file for file in (served.home.path / "mailbox").rglob("*") if file.is_file())
        mails = (message_from_bytes(file.read_bytes(), policy=default) for file in files)
        return [mail.get_content() for mail in mails if mail["To"] == address]

    replies = [
        stranger.post("/api/sign-in/mail", json={"email": each}, headers={"Host": "elsewhere.example"})
        for each in ("nobody@example.edu", f" {address.upper()} ")
    ]
    assert len({(reply.status_code, reply.text) for reply in replies}) == 1
    code = re.search(rf"{served.url}/sign-in\?code=(\S+)", wait_until(letters)[0])[1]
    token = stranger.post("/api/sign-in", json={"code": code}).json()["token"]
    assert served.gate.authenticate(token).id == "s7"
    for each in ("nobody@example.edu", address):  # The fourth is refused, whether it is on record or not.
        statuses = [stranger.post("/api/sign-in/mail", json={"email": each}).status_code for _ in range(3)]
        assert statuses == [202, 202, 429]
    wait_until(lambda: len(letters()) == 3)
