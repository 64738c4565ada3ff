"""What an instructor does through the API, and what their students then see."""

from datetime import UTC, datetime, timedelta
from threading import Event

from tests.serving import chat, wait_until

NOTES = (
    b"# Chirp signals\n\nA chirp is a signal whose frequency rises steadily with time, as in a bat's call.\n"
)
SOLUTIONS = "Assignment Solutions/Assignment 1 Solutions.pdf"


def outcome(staff):
    wait_until(lambda: staff.get("/api/files/import").json()["state"] != "running")
    return staff.get("/api/files/import").json()


def open_paths(student):
    return {document["path"] for document in student.get("/api/documents").json()}


def test_upload_correct_and_delete(served, staff):
    student = served.client("s1")
    files = [
        ("files", ("chirps.md", NOTES)),
        ("files", ("torn.pdf", b"%PDF-1.4")),
        ("files", ("../up.md", NOTES)),
    ]
    assert staff.post("/api/files", files=files, data={"folder": "Extra"}).status_code == 202
    status = outcome(staff)
    assert status["state"] == "done" and len(status["problems"]) == 2 and "torn.pdf" in status["problems"][0]
    assert student.get("/api/search?q=chirp").json()["hits"][0]["path"] == "Extra/chirps.md"
    assert student.get("/api/pdf?path=Extra/chirps.md").status_code == 400

    staff.patch("/api/files?path=Extra/chirps.md", json={"is_solution": True}).raise_for_status()
    assert "Extra/chirps.md" not in open_paths(student)
    assert staff.delete("/api/files?path=*").status_code == 404
    assert staff.delete("/api/files?path=Extra/chirps.md").json() == ["Extra/chirps.md"]


def test_students_are_answered_while_a_rescan_runs(served, staff, monkeypatch):
    began, release, ingest = Event(), Event(), served.home.library.ingest

    def slowly(folder, course, progress, **options):
        def pausing(*step):
            began.set()
            release.wait()
            progress(*step)

        return ingest(folder, course, pausing, **options)

    staff.delete("/api/files", params={"path": "Assignments/Assignment 4.pdf"}).raise_for_status()
    monkeypatch.setattr(served.home.library, "ingest", slowly)
    try:
        assert staff.post("/api/files/rescan").json()["state"] == "running"
        assert began.wait(120)
        assert staff.post("/api/files/rescan").status_code == 409
        assert chat(served.client("s2"), "What is aliasing?")["citations"]
    finally:
        release.set()
    assert outcome(staff)["state"] == "done"
    assert "Assignments/Assignment 4.pdf" in open_paths(served.client("s2"))


def test_release_now_or_from_a_date_and_lock_again(served, staff):
    student, chosen = served.client("s3"), {"patterns": [SOLUTIONS]}
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    (file,) = staff.post("/api/files/release", json=chosen | {"starts": tomorrow.isoformat()}).json()
    assert datetime.fromisoformat(file["opens"]) == tomorrow and SOLUTIONS not in open_paths(student)
    staff.post("/api/files/release", json=chosen)
    assert SOLUTIONS in open_paths(student)
    staff.post("/api/files/lock", json=chosen)
    assert SOLUTIONS not in open_paths(student)


def test_an_unanswered_question_is_seen_traced_and_pinned(served, staff):
    student, question = served.client("s4"), "What is a black hole?"
    trace_id = chat(student, question)["trace_id"]
    assert staff.get("/api/questions").json()["unanswered"][0]["message"] == question
    assert staff.get("/api/turns").json()[0]["trace_id"] == trace_id
    assert staff.get(f"/api/traces/{trace_id}").is_success
    assert served.client("t1", "staff").get(f"/api/traces/{trace_id}").is_client_error
    pin = staff.post("/api/pins", json={"question": question, "answer": "Try PHYS 310."}).json()
    assert "PHYS 310" in chat(student, question)["answer"]
    staff.delete(f"/api/pins/{pin['id']}").raise_for_status()
    assert "PHYS 310" not in chat(student, question)["answer"]


def test_a_slot_is_offered_booked_moved_and_removed(served, staff):
    student, day = served.client("s5"), datetime.now(UTC).date() + timedelta(days=60)
    (slot,) = staff.post("/api/slots", json={"start": f"{day}T18:00", "minutes": 30}).json()
    address = f"/api/slots/{slot['id']}"
    student.post(f"{address}/booking", json={"topic": "Sampling"}).raise_for_status()
    assert served.client("s6").post(f"{address}/booking", json={}).is_client_error
    staff.put(address, json={"start": f"{day}T19:00", "minutes": 30}).raise_for_status()
    assert student.get("/api/bookings").json()[0]["slot"]["start"].startswith(f"{day}T19:00")
    assert staff.delete(address).status_code == 400
    staff.delete(address, params={"cancel_booking": True}).raise_for_status()
    assert student.get("/api/bookings").json() == []
