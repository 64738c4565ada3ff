"""From an empty home to a student's first question, with no command but `tutor serve`."""

import csv
import io
import re
from zipfile import ZipFile

from playwright.sync_api import expect

from eval.faults.school import FILES
from tests.serving import running_program
from tests.web.browser import NARROW, Person, chromium

SOLUTIONS = {"Homework 1 solutions.md": "# Homework 1 solutions\n\nThe answer to the first is a quokka."}
ROSTER = "Student ID;Name;Email\n007;Zoë Müller;zoe@example.edu\n008;Li Wei;li@example.edu\n"
GRADEBOOK = (
    "Student ID,Name,HW 10 (20),HW 2 (20),Essay,Field trip,At risk\n"
    "007,Zoë Müller,17.5,12,B+,4,Y\n008,Li Wei,{},15,A,5,N\n"
)


def zipped(files):
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def choose_file(place, name, content):
    place.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})


def start_import(teacher, name, content):
    teacher.press("Import a roster or grades")
    choose_file(teacher.dialog, name, content)


def finish_import(teacher):
    teacher.settle()
    teacher.press("Import", teacher.dialog)
    expect(teacher.dialog).to_have_count(0)
    teacher.settle()


def test_an_instructor_sets_up_a_class_and_a_student_uses_it(open_home, tmp_path):
    with chromium() as browser, running_program(open_home(tmp_path / "home")) as served:
        teacher = Person(browser, re.search(r"\S+code=\S+", served.printed)[0], name="Dana Lee")
        teacher.main.get_by_label("Course name").fill("Earth")
        choose_file(teacher.main, "earth.zip", zipped(FILES | SOLUTIONS))
        expect(teacher.main.get_by_role("button", name="Create the course")).to_be_enabled()
        teacher.settle()
        teacher.press("Create the course")
        expect(teacher.main.get_by_text("Locked (1)")).to_be_visible()

        teacher.go("Students")
        start_import(teacher, "class list.csv", ROSTER.encode("cp1252"))
        expect(teacher.dialog).to_contain_text("2 students added")
        finish_import(teacher)

        start_import(teacher, "export.csv", GRADEBOOK.format(180).encode())
        expect(teacher.dialog).to_contain_text("row 3")
        expect(teacher.dialog.get_by_role("button", name="Import", exact=True)).to_be_disabled()
        choose_file(teacher.dialog, "export.csv", GRADEBOOK.format(18).encode())
        expect(teacher.dialog).to_contain_text("6 grades added")
        expect(teacher.dialog.get_by_role("checkbox", name="At risk")).not_to_be_checked()
        for column, grades in (("Field trip", 8), ("Essay", 6)):
            teacher.dialog.get_by_test_id("stCheckbox").filter(has_text=column).locator("label").click()
            expect(teacher.dialog).to_contain_text(f"{grades} grades added")
        finish_import(teacher)

        teacher.press("Sign-in links")
        teacher.press("Make links", teacher.dialog)
        with teacher.page.expect_download() as download:
            teacher.press("Download 2 links", teacher.dialog)
        rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
        link = next(row["Link"] for row in rows if row["Name"] == "Zoë Müller")
        teacher.close_dialog()
        teacher.main.get_by_text("Grades that students see").click()
        teacher.main.get_by_role("button", name="Remove").first.click()
        teacher.press("Remove 2 grades", teacher.page)
        expect(teacher.main).to_contain_text("Grades that students see (2)")

        student = Person(browser, link, NARROW)
        expect(student.say("What is a glacier?")).to_contain_text("dense ice")
        student.press("Delete this conversation", student.open_menu())
        student.press("Delete", student.dialog)
        expect(student.messages).to_have_count(0)
        assert served.client("007").get("/api/threads").json() == []
        student.page.goto(f"{served.url}/app/grades")
        names = student.main.locator("tbody tr > :first-child")
        expect(names).to_have_text(["HW 2", "HW 10"])
        assert teacher.blocked == student.blocked == []
