import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rag_lib.ingest.metadata import describe
from rag_lib.readers import read
from tutor_app.sample import DATA

NAMES = [json.loads(line) for line in (DATA / "questions/file_names.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", NAMES, ids=lambda case: case["path"])
def test_a_path_says_what_a_file_is(case):
    about = describe(case["path"])
    assert about.category == case["category"]
    assert (list(about.numbers), about.is_solution) == (case["numbers"], case["is_solution"])


def test_chapter_term_and_years():
    assert describe("Chapters/Chapter 2/Lecture 4.pdf").chapter == 2
    exam = describe("Previouses/Midterm 2 Spring 2023.pdf")
    assert (exam.term, exam.years, exam.exam_kind) == ("spring", (2023,), "midterm")
    assert describe("Exam/2014-15.pdf").years == (2014, 2015)


def described(path, text):
    return describe(path, read(path, text.encode()))


def test_the_title_speaks_where_the_path_is_silent():
    about = described("files/x7Yq.md", "# Lecture 17: Interpolation\n\nSamples are joined by a curve.")
    assert (about.category, about.numbers, about.title) == ("lecture", (17,), "Lecture 17: Interpolation")
    assert described("files/scan.md", "# Final Exam, Fall 2022\n\nAnswer all questions.").years == (2022,)


@pytest.mark.parametrize(
    "text",
    [
        "Problem 1. Add 2 and 2.\n\nSolution: It is 4.",
        "1. Add 2 and 2.\n\n    **Solution**\n\n    It is 4.\n2. Add 3 and 3.\n\n    **Solution**\n\n    It is 6.",
        "Question 1. What is 2 + 2? Answer: 4",
        "Exercise 1. Add 2 and 2.\n\n### SOLUTION\n\nIt is 4.",
        "# Homework 2 Solutions\n\n1. It is 4.",
    ],
)
@pytest.mark.parametrize("path", ["Homework/hw2.md", "misc/stuff.md", "Lectures/Lecture 2.md"])
def test_worked_solutions_are_solutions_whatever_the_name(path, text):
    assert described(path, text).is_solution


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("hw2.md", "Problem 1. Find the general solution. Submit your solutions by Friday."),
        ("hw2.md", "Problem 1. Add 2 and 2.\n\nAnswer: ________\n\nProblem 2. Add 3 and 3.\n\nAnswer:"),
        ("hw2.md", "Example. Add 1 and 1.\n\nSolution: It is 2.\n\nProblem 1. Add 2 and 2."),
        ("Lecture 2.md", "Sums join numbers.\n\nExample 1. Add 1 and 1.\n\nSolution: It is 2."),
        ("Lecture 2.md", "# Solutions\n\nA solution is a mixture in which one substance is dissolved."),
    ],
)
def test_talk_of_solutions_is_not_one(path, text):
    assert not described(path, text).is_solution


def test_latex_holds_its_solutions_even_when_they_are_switched_off():
    source = r"\def\SOLUTIONS{0}\begin{document}Add 2 and 2. \if\SOLUTIONS1 It is 4. \fi\end{document}"
    assert described("exams/main.tex", source).is_solution


@given(st.text(max_size=60))
def test_any_name_is_described(name):
    about = describe(f"{name}/{name}.pdf")
    assert list(about.numbers) == sorted(set(about.numbers))


@given(
    label=st.sampled_from(["hw", "Homework", "ASSIGNMENT", "Problem Set", "Exam", "quiz"]),
    flag=st.sampled_from(["sol", "Solutions", "ANSWERS", "key", "soln"]),
    gap=st.sampled_from([" ", "_", "-", " - ", "."]),
    number=st.integers(1, 40),
    width=st.integers(1, 3),
)
def test_spelling_changes_neither_number_nor_lock(label, flag, gap, number, width):
    plain = f"{label}{gap}{number:0{width}}"
    assert not describe(f"{plain}.pdf").is_solution
    for path in (f"{plain}{gap}{flag}.pdf", f"{flag}/{plain}.pdf", f"{flag}{gap}{plain}.pdf"):
        assert (describe(path).numbers, describe(path).is_solution) == ((number,), True)
