"""An instructor's material, through the API and on the Material page, and what a student then gets."""

from datetime import UTC, datetime, timedelta

import pytest
from a2a.types import GetTaskRequest, ListTasksRequest
from playwright.sync_api import expect

from core_lib.identity import OPERATOR, Caller
from tests.protocols.clients import a2a_client, send
from tests.rag.exports import zipped
from tests.rag.files import EARTH, GLACIERS, MARKER, TIDES, pdf
from tests.serving import chat, running_program, serving, wait_until
from tests.web.browser import NARROW, Person, chromium
from tutor_app.access.links import new_link

SYLLABUS, CHAPTER, COPY = "docs/admin/syllabus.md", "Notes/Chapter 15.pdf", "Notes/Chapter 15.md"
SOLUTIONS, EXAM = "Solutions/hw1.md", "Exams/Midterm.md"
FILES = {
    "Homework/hw1.md": EARTH["Homework/hw1.md"],
    SYLLABUS: "# Syllabus\n\nThe midterm is on 3 March.",
    CHAPTER: pdf(f"{TIDES} {GLACIERS}"),
    COPY: f"{TIDES} {GLACIERS}",
    SOLUTIONS: f"# Homework 1 solutions\n\nProblem 1. Each of the two {MARKER} bulges passes a coast once a day.",
    EXAM: "Describe how the rock cycle recycles the crust of the planet.",
}
NEW_SYLLABUS = b"# Syllabus\n\nThe midterm is on 10 April."


@pytest.fixture
def empty(open_home, tmp_path):
    home = open_home(tmp_path / "home")
    home.campus.registry.add_teacher(OPERATOR, "t", name="Tess")
    return home


@pytest.fixture
def earth(empty, write_folder):
    empty.library.ingest(write_folder(FILES))
    empty.campus.registry.add_teacher(OPERATOR, "t", name="Tess", course="course")
    empty.campus.registry.add_student(OPERATOR, "s", name="Sam", course="course")
    with serving(empty) as served:
        yield served.client("t", "staff"), served.client("s")


def finished(staff, route="/api/files/import"):
    wait_until(lambda: staff.get(route).json()["state"] != "running")
    return staff.get(route).json()


def upload(staff, files, **form):
    staff.post("/api/files", files=[("files", file) for file in files.items()], data=form).raise_for_status()
    return finished(staff)


def listed(staff):
    return {file["path"]: file for file in staff.get("/api/files").json()}


def open_paths(student):
    return {document["path"] for document in student.get("/api/documents").json()}


def test_a_new_version_replaces_the_old_and_is_said_to(earth):
    staff, student = earth
    assert upload(staff, {"syllabus.md": NEW_SYLLABUS})["news"] == [f"{SYLLABUS} is updated."]
    staff.post("/api/files/rescan").raise_for_status()
    assert finished(staff)["news"] == []
    hits = student.get("/api/search?q=midterm date").text
    assert "10 April" in hits and "3 March" not in hits

    assert (
        len(staff.post("/api/files/lock", json={"patterns": [listed(staff)[COPY]["document_id"]]}).json())
        == 2
    )
    (said,) = upload(staff, {"rewritten.txt": b"An esker is a ridge of gravel."}, replaces=CHAPTER)["news"]
    assert said == f"Notes/Chapter 15.txt replaces {CHAPTER}, and stays locked."
    assert staff.delete("/api/files", params={"path": COPY}).json() == [COPY]
    staff.patch("/api/files", params={"path": EXAM}, json={"category": "other"}).raise_for_status()
    assert open_paths(student) == {SYLLABUS, "Homework/hw1.md"}


def test_a_release_is_of_what_was_shown_and_never_from_a_date_long_past(earth):
    staff, student = earth
    body = {"patterns": [SOLUTIONS], "seen": [listed(staff)[SOLUTIONS]["version"]]}
    last_year = datetime.now(UTC) - timedelta(days=360)
    refusal = staff.post("/api/files/release", json=body | {"starts": last_year.isoformat()})
    assert refusal.status_code == 400 and str(last_year.year) in refusal.text
    upload(staff, {"hw1.md": b"Next year's answers."}, folder="Solutions")
    assert staff.post("/api/files/release", json=body).status_code == 400
    assert SOLUTIONS not in open_paths(student)


def test_a_refused_upload_is_said_until_it_is_dealt_with(earth):
    staff, _ = earth
    status = upload(staff, {"a.pdf": b"%PDF-1.4", "b.docx": b"text", "c.doc": b"x", "d.md": b"Dunes move."})
    assert set(status["refused"]) == {"a.pdf", "b.docx", "c.doc"} and "Error" not in str(status)
    assert set(upload(staff, {"e.pdf": b""})["refused"]) == {"a.pdf", "b.docx", "c.doc", "e.pdf"}
    assert set(upload(staff, {"c.md": b"Reefs grow slowly."})["refused"]) == {"a.pdf", "b.docx", "e.pdf"}
    staff.delete("/api/files/import").raise_for_status()
    assert finished(staff)["refused"] == {}


def test_a_new_course_gives_nobody_another_teachers_students(empty):
    empty.campus.registry.add_student(OPERATOR, "s", name="Sam", course="Geology")
    with serving(empty) as served:
        staff, files = served.client("t", "staff"), [("files", ("tides.md", TIDES))]
        assert served.client("s").post("/api/courses", files=files, data={"name": "Mine"}).status_code == 403
        assert staff.post("/api/courses", files=files, data={"name": "Geology"}).status_code == 400
        staff.post(
            "/api/courses", files=[("files", ("a.pdf", b""))], data={"name": "Oceans"}
        ).raise_for_status()
        assert finished(staff, "/api/courses/import")["state"] == "failed"
        assert (empty.library.course_names(), staff.get("/api/me").json()["courses"]) == ([], [])


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_what_is_locked_again_is_withheld_in_past_conversations(empty, write_folder, anyio_backend):
    library, folder = empty.library, write_folder(FILES)
    library.ingest(folder)
    library.release(SOLUTIONS)
    empty.campus.registry.add_student(OPERATOR, "s", name="Sam", course="course")
    with serving(empty) as served:
        student = served.client("s")
        async with a2a_client(served, served.token("s")) as client:
            for message in (
                "What is a glacier?",
                "Problem 1 of homework 1",
                "Because of the wind",
                "solution",
            ):
                await send(client, message, context="talk")

            async def read_back():
                tasks = (await client.list_tasks(ListTasksRequest(include_artifacts=True))).tasks
                singly = [await client.get_task(GetTaskRequest(id=task.id)) for task in tasks]
                return [str(tasks), str(singly), student.get("/api/threads/talk").text]

            assert all(MARKER in text for text in await read_back())
            (folder / SOLUTIONS).rename(folder / "Solutions/first.md")
            library.ingest(folder)
            library.lock("first.md")
            assert [(MARKER in text, "dense ice" in text) for text in await read_back()] == [
                (False, True)
            ] * 3
            library.release("first.md")
            assert all(MARKER in text for text in await read_back())


def test_a_locked_banks_problems_are_withheld_in_past_conversations(earth):
    staff, student = earth
    bank = f'[[problem]]\nid = "ice"\ntopic = "Glaciers"\nquestion = "How many {MARKER} glaciers?"\nkey = "2"'
    upload(staff, {"bank.toml": bank.encode()})
    chat(student, "Give me a problem from the bank on glaciers", thread_id="talk")
    assert MARKER in student.get("/api/threads/talk").text
    staff.post("/api/files/lock", json={"patterns": ["bank.toml"]}).raise_for_status()
    assert MARKER not in student.get("/api/threads/talk").text


def choose(person, within, files):
    chosen = [
        {"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()
    ]
    within.locator("input[type=file]").set_input_files(chosen)
    expect(within.get_by_role("button", name=f"Remove {chosen[-1]['name']}")).to_be_visible()
    person.settle()


def row_of(staff, words):
    find = staff.main.get_by_placeholder("Find a file")
    find.fill(words)
    find.press("Enter")
    expect(staff.main.get_by_role("button", name="Correct")).to_have_count(1)
    staff.settle()


def test_an_instructor_makes_and_keeps_a_course_in_the_browser(empty):
    def shown():
        return {document.path for document in empty.library.course().documents()}

    with chromium() as browser, running_program(empty) as served:
        staff = Person(browser, new_link(empty, served.url, Caller(role="staff", id="t")))
        staff.main.get_by_label("Course name").fill("Earth")
        hidden = "\\newcommand{\\mine}[1]{}\\begin{document}Name a rock.\\mine{Basalt is one such rock.}\\end{document}"
        choose(
            staff,
            staff.main,
            {"earth.zip": zipped(FILES | {"Homework/hw2.tex": hidden}), "torn.pdf": b"%PDF"},
        )
        staff.press("Create the course")
        expect(staff.main.get_by_role("heading", name="Material")).to_be_visible()
        expect(staff.main).to_contain_text("torn.pdf was not added")
        expect(staff.main).not_to_contain_text("up to date")
        staff.page.reload()
        staff.press("Dismiss")
        expect(staff.main).not_to_contain_text("torn.pdf")

        staff.main.get_by_text("To check (1)").click()
        expect(staff.main.get_by_role("button", name="Correct")).to_have_count(1)
        staff.press("Keep it locked")
        expect(staff.main).to_contain_text("To check (0)")
        assert shown() == {SYLLABUS, CHAPTER, "Homework/hw1.md"}

        staff.main.get_by_text("Indexed (").click()
        row_of(staff, "chapter")
        staff.press("Lock")
        expect(staff.main.get_by_role("button", name="Release", exact=True)).to_be_visible()
        staff.press("Replace")
        choose(staff, staff.dialog, {"new.md": f"{TIDES} An esker is a ridge of gravel.".encode()})
        staff.press("Replace it", within=staff.dialog)
        expect(staff.main).to_contain_text(f"{COPY} replaces {CHAPTER}, and stays locked")

        row_of(staff, "midterm")
        staff.press("Correct")
        staff.dialog.get_by_role("combobox").click()
        staff.page.get_by_role("option", name="Other").click()
        staff.press("Save", within=staff.dialog)
        expect(staff.main).to_contain_text("only a release opens it")
        staff.press("Release")
        staff.dialog.get_by_text("From a date").click()
        year = staff.dialog.get_by_role("spinbutton", name="year")
        year.click()
        year.press("ArrowDown")
        year.press("Enter")
        staff.dialog.get_by_text("Release to students").click()
        expect(staff.dialog).to_contain_text("has passed")
        assert shown() == {SYLLABUS, "Homework/hw1.md"}
        staff.press("Open it now", within=staff.dialog)
        expect(staff.main.get_by_role("button", name="Lock", exact=True)).to_be_visible()
        assert EXAM in shown()
        staff.page.set_viewport_size(NARROW)
        staff.page.reload()
        expect(staff.main.get_by_role("button", name="Replace").first).to_be_visible()
        assert staff.fits_its_screen()
