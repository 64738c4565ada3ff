"""Two `tutor serve` programs with empty homes of their own, on one PostgreSQL and one Chroma server."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from threading import Barrier
from types import SimpleNamespace

import pytest

from core_lib.errors import NotFoundError
from core_lib.identity import OPERATOR
from eval.faults.school import COURSE, FILES, TEACHER, embedder, enrol
from tests.campus.servers import mail_server, service_settings
from tests.rag.files import MARKER, VOLCANOES, pdf
from tests.serving import chat, chat_events, running_program, wait_until
from tutor_app.home import Home
from tutor_app.settings import Settings

VOLCANO_FILE = "Lecture 3 - Volcanoes.pdf"


class Department:
    """`home` is the operator's, on a third machine."""

    def __init__(self, home, workers, mail):
        self.home, self.workers, self.mail = home, workers, mail
        self.last_slot = datetime.now(UTC).replace(minute=0, second=0, microsecond=0) + timedelta(days=7)

    def clients(self, person, role="student"):
        """One for each worker."""
        if role == "student":
            enrol(self.home, person)
        return [worker.client(person, role) for worker in self.workers]

    def offer(self):
        self.last_slot += timedelta(hours=1)
        return self.home.campus.slots.add(TEACHER, self.last_slot, 30)[0].id

    def mail_to(self, person):
        return [message for message in self.mail.messages if message["To"] == f"{person}@example.edu"]


@pytest.fixture(scope="module")
def department(postgres, chroma, tmp_path_factory):
    folder = tmp_path_factory.mktemp("department")
    shared = {"database_url": postgres.new_database(), "chroma_url": chroma.url}
    with ExitStack() as stack:
        mail = stack.enter_context(mail_server(folder))
        settings = shared | service_settings(SimpleNamespace(url=""), mail) | {"calendar": "ics"}
        variables = {f"TUTOR_{name.upper()}": str(value) for name, value in settings.items()}

        def start(name):
            own = stack.enter_context(closing(Home(Settings(home=folder / name, **shared))))
            return stack.enter_context(running_program(own, **variables))

        with ThreadPoolExecutor() as together:  # They race to make the tables.
            workers = list(together.map(start, ["first", "second"]))
        home = stack.enter_context(closing(Home(Settings(home=folder / "operator", **shared))))
        home.embedder = embedder()
        (course := folder / "course").mkdir()
        for path, text in FILES.items():
            (course / path).write_text(text)
        (course / VOLCANO_FILE).write_bytes(pdf(f"{VOLCANOES} The largest is called {MARKER}."))
        home.library.ingest(course, COURSE)
        shutil.rmtree(course)
        home.campus.registry.add_teacher(OPERATOR, TEACHER.id, name="Ines Marsh", course=COURSE)
        yield Department(home, workers, mail)


def paths_found(client, query):
    response = client.get("/api/search", params={"q": query})
    assert response.status_code == 200, response.text
    return [hit["path"] for hit in response.json()["hits"]]


def test_keyword_search_and_page_images_need_no_course_folder(department):
    for client in department.clients("reader"):
        assert paths_found(client, MARKER)[0] == VOLCANO_FILE
        page = client.get("/api/page", params={"path": VOLCANO_FILE, "page": 1, "quote": MARKER})
        assert page.content.startswith(b"\x89PNG")


def test_a_conversation_and_its_approval_pass_between_workers(department):
    first, second = department.clients("ada")
    slot = department.offer()
    for client, message in [(first, "Give me an exercise on tides"), (second, "14")]:
        reply = chat(client, message, thread_id="passed")
    assert [each["verdict"] for each in reply["findings"][0]["detail"]["marked"]] == ["correct"]
    chat(first, "Book a session with a tutor", thread_id="passed")
    asked = chat(second, "the first one", thread_id="passed")["pending_approval"]

    def approve(client):
        verdict = {"approval_id": asked["id"], "approve": True}
        return client.post("/api/approvals", params={"thread_id": "passed"}, json=verdict).json()["routes"]

    with ThreadPoolExecutor() as together:
        assert sorted(together.map(approve, [first, second])) == [[], ["booking"]]
    assert [booking["slot"]["id"] for booking in first.get("/api/bookings").json()] == [slot]
    assert len(second.get("/api/threads/passed").json()["exchanges"]) == 6
    assert len(department.mail_to("ada")) == 1


def test_of_twenty_students_at_two_workers_one_gets_the_slot_and_the_mail(department):
    slot, names, ready = department.offer(), [f"rival{n}" for n in range(20)], Barrier(20)
    for name in names:
        enrol(department.home, name)
    clients = [department.workers[n % 2].client(name) for n, name in enumerate(names)]

    def book(client):
        ready.wait()
        return client.post(f"/api/slots/{slot}/booking", json={"mail": True}).status_code

    with ThreadPoolExecutor(20) as together:
        statuses = list(together.map(book, clients))
    assert statuses.count(200) == 1 and set(statuses) <= {200, 400, 409}
    assert [len(department.mail_to(name)) for name in names] == [status == 200 for status in statuses]


def test_an_upload_a_lock_and_a_removal_at_one_worker_show_at_the_other(department):
    (staff, other_staff), (_, student) = department.clients(TEACHER.id, "staff"), department.clients("bo")
    assert "Deserts.md" not in paths_found(student, "desert")
    text = b"# Deserts\n\nA desert is a place where very little rain falls in a year."
    assert staff.post("/api/files", files={"files": ("Deserts.md", text)}).status_code == 202
    wait_until(lambda: other_staff.get("/api/files/import").json()["state"] != "running")
    assert paths_found(student, "an arid region")[0] == "Deserts.md"
    staff.post("/api/files/lock", json={"patterns": ["Deserts.md"]}).raise_for_status()
    assert "Deserts.md" not in paths_found(student, "an arid region")
    department.home.library.remove("Deserts.md")
    assert "Deserts.md" not in paths_found(other_staff, "an arid region")


def test_nul_characters_are_stored_and_looked_up(department):
    first, second = department.clients("nul")
    department.home.library.add("Nul.txt", b"Lava\0 tubes\n\nA lava tube is a cave\0 left by flowing lava.")
    assert chat(first, "What is a lava\0 tube?", thread_id="nul")["citations"][0]["path"] == "Nul.txt"
    assert len(second.get("/api/threads/nul").json()["exchanges"]) == 1
    with pytest.raises(NotFoundError, match="no trace"):
        department.home.tutor.trace("no\0ne")
    call = {"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": "no\0ne"}}
    assert (
        "not found"
        in second.post("/a2a", json=call, headers={"A2A-Version": "1.0"}).json()["error"]["message"]
    )


def test_the_database_crashes_and_comes_back(department, postgres):
    first, second = department.clients("cy")
    department.offer()
    for client, message in [(first, "Book a session with a tutor"), (second, "the first one")]:
        chat(client, message, thread_id="crash")
    with postgres.away():
        for response in (
            first.get("/health"),
            second.post("/api/chat", json={"message": "yes", "thread_id": "crash"}),
        ):
            assert response.status_code == 503 and "Try again" in response.json()["detail"]
    assert first.get("/health").is_success
    assert chat(first, "yes", thread_id="crash")["routes"] == ["booking"]
    assert len(second.get("/api/bookings").json()) == 1
    assert len(second.get("/api/threads/crash").json()["exchanges"]) == 3
    assert chat(second, "hello", thread_id="crash")["routes"] == ["smalltalk"]


def test_mail_that_is_queued_elsewhere_is_sent_once(department):
    campus, names = department.home.campus, [f"queued{n}" for n in range(6)]
    for name in names:
        campus.post.send(OPERATOR, enrol(department.home, name), "A notice", "Bring boots.", now=False)
    wait_until(lambda: not campus.outbox.entries(OPERATOR, unfinished=True))
    assert [len(department.mail_to(name)) for name in names] == [1] * 6


def test_chroma_is_killed_and_comes_back_and_then_comes_back_empty(department, chroma):
    first, second = department.clients("dee")
    assert all(paths_found(client, "molten rock") for client in (first, second))
    with chroma.away():
        away = first.get("/api/search", params={"q": "moving ice"})
        assert away.status_code == 503 and "Try again" in away.json()["detail"]
        name, error = chat_events(second, "Why do valleys get carved by ice?")[-1]
        assert (name, error["status"]) == ("error", 503)
        assert first.get("/api/page", params={"path": VOLCANO_FILE, "page": 1}).is_success
    assert "Glaciers" in paths_found(first, "a frozen river")[0]

    chroma.lose_everything()
    assert first.get("/api/search", params={"q": "the pull of the Moon"}).status_code == 503
    assert all("Tides" in paths_found(client, "the pull of the Moon")[0] for client in (first, second))


def test_the_workers_keep_nothing_but_a_copy_of_the_calendar(department):
    kept = {path.name for worker in department.workers for path in worker.home.path.iterdir()}
    assert kept <= {"calendar.ics", "calendar.lock"}
