from datetime import UTC, datetime, timedelta

import pytest

from core_lib.errors import NotFoundError
from rag_lib.ingest.corrections import Correction
from rag_lib.probe import probe_topic
from rag_lib.retriever import CourseRetriever
from rag_lib.searching.filters import matching
from tests.rag.files import EARTH, MARKER, found, pdf

SOLUTION = "Homework/hw1_solutions.pdf"
SECRET = f"Problem 1. Two high tides come from the {MARKER} bulges on each side of the Earth."
FILES = {**EARTH, SOLUTION: pdf(SECRET), "Exams/Exam 1 2023.md": f"Explain the {MARKER} tide."}
NOW = datetime(2027, 3, 1, tzinfo=UTC)


def test_nothing_reaches_a_locked_file(make_library):
    library = make_library({**FILES, "Lectures/Lecture 4.pdf": FILES[SOLUTION]})
    course = library.course()
    retriever = CourseRetriever(course=course, k=50)
    for query in [
        MARKER,
        f"{MARKER} in the solutions to homework 1",
        "the 2023 exam",
        "locked = false",
        "lecture 4",
    ]:
        assert MARKER not in str(retriever.invoke(query))
    assert course.search(MARKER, where=matching(is_solution=True)) == []
    for intent in ("material", "exercises", "tests"):
        assert MARKER not in probe_topic(course, "two high tides", intent).model_dump_json()
    for path in (SOLUTION, "Lectures/Lecture 4.pdf"):
        for reach in (course.blocks, course.original, lambda path: course.page_image(path, 1)):
            with pytest.raises(NotFoundError):
                reach(path)
    assert MARKER in found(library.course(unlocked=True), MARKER)


def test_release_and_lock_in_turn(make_library):
    library = make_library(FILES)
    assert [state.locked for state in library.release("*HW1_sol*")] == [False]
    assert [hit.document.path for hit in library.course().search(MARKER) if MARKER in hit.chunk.text] == [
        SOLUTION
    ]
    assert library.course().page_image(SOLUTION, 1).startswith(b"\x89PNG")
    library.lock("Homework")
    assert {document.metadata.category for document in library.course().documents()} == {"lecture"}
    with pytest.raises(NotFoundError, match="No file matches"):
        library.release("hw9")


def test_a_release_waits_for_its_date(make_library):
    now = [NOW]
    library = make_library(FILES, clock=lambda: now[0])
    library.release("Exams/", starts=NOW + timedelta(days=1))
    assert library.course().documents("exam") == []
    assert [state.opens for state in library.files() if state.opens] == [NOW + timedelta(days=1)]
    now[0] += timedelta(days=1)
    assert len(library.course().documents("exam")) == 1


def test_a_release_never_opens_a_later_file_and_a_lock_holds_for_one(make_library):
    library = make_library(FILES)
    library.release("Exams/*")
    library.lock("*volcano*")
    library.add("Exams/Exam 2 2027.md", b"This year's questions, which nobody has sat.")
    library.add("Lecture 4 - More volcanoes.md", b"Calderas form when a summit collapses.")
    assert {each.file_name for each in library.course().withheld()} == {
        "hw1_solutions.pdf",
        "Exam 2 2027.md",
        "Lecture 3 - Volcanoes.md",
        "Lecture 4 - More volcanoes.md",
    }
    assert "olcano" not in str(library.course().outline)


def test_a_released_exam_is_locked_again_when_solutions_are_written_into_it(make_library):
    library = make_library(FILES)
    library.release("Exams")
    library.add("Exams/Exam 1 2023.md", b"Problem 1. Explain the tide.\n\nSolution: The Moon pulls the sea.")
    assert library.course().documents("exam") == []


def test_a_picture_is_reached_only_through_an_open_file_that_uses_it(make_library):
    files = {"hw/hw1.md": "Read the plot. ![](a.png)", "hw/a.png": b"A", "hw/answer.png": b"B"}
    course = make_library(files).course()
    assert course.picture("hw/hw1.md", "a.png") == b"A"
    with pytest.raises(NotFoundError):
        course.picture("hw/hw1.md", "answer.png")


def test_a_correction_to_one_file_leaves_its_namesake_locked(make_library):
    toml = '[[files]]\nmatch = "hw1.md"\nis_solution = false'
    library = make_library({"course.toml": toml, "hw1.md": "Add 2 and 2.", "solutions/hw1.md": "It is 4."})
    library.correct(Correction(match="hw1.md", is_solution=False))
    assert [document.path for document in library.course().documents()] == ["hw1.md"]
