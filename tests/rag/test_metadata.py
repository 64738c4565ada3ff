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


@pytest.mark.parametrize("name", ["hw2 solutons", "HW2_Soultions", "Homework 2 anwsers"])
def test_a_misspelt_name_still_locks_solutions(name):
    assert describe(f"{name}.pdf").is_solution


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
        ("Lecture 2.md", "- She goes home. (correct)\n- She go home.\n- They go home. (correct)"),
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


@pytest.mark.parametrize(
    ("path", "category", "numbers", "is_solution"),
    [
        ("Tut 2 - with answers.docx", "assignment", (2,), True),
        ("Tut 2 - without answers.docx", "assignment", (2,), False),
        ("Tut 2 (no solutions).docx", "assignment", (2,), False),
        ("HW2 KEY blue.pdf", "assignment", (2,), True),
        ("HW 2 key terms.pdf", "assignment", (2,), False),
        ("HW 2 - Key exchange.pdf", "assignment", (2,), False),
        ("Lab 3 (teacher's copy).docx", "assignment", (3,), True),
        ("Lab 3 TA notes.docx", "assignment", (3,), True),
        ("Lab 3 - student version.docx", "assignment", (3,), False),
        ("lab3_completed.ipynb", "assignment", (3,), True),
        ("HW 3 master theorem.pdf", "assignment", (3,), False),
        ("Instructor/hw3.pdf", "assignment", (3,), True),
        ("Instructor notes/Lecture 3.pdf", "lecture", (3,), False),
        ("Staff only/Lecture 3.pdf", "lecture", (3,), True),
        ("Lecture 3 clicker answers.pdf", "lecture", (3,), True),
        ("Week 3/Genetics answers.pdf", "assignment", (3,), True),
        ("homeworksolutions3.pdf", "assignment", (3,), True),
        ("U\u0308bung 3 Musterlo\u0308sung.pdf", "assignment", (3,), True),
        ("HW%203%20Solutions.pdf", "assignment", (3,), True),
        ("FINALEXAM2023.pdf", "exam", (), False),
        ("practicemidterm.pdf", "exam", (), False),
        ("Test Bank.docx", "exam", (), False),
        ("Quizzes/Lecture 3.docx", "exam", (3,), False),
        ("Exams/Exercises 2023.pdf", "exam", (), False),
        ("Midterm/Problems.pdf", "exam", (), False),
        ("Midterm/Lecture 3.pdf", "lecture", (3,), False),
        ("Exams and homework/hw3.pdf", "assignment", (3,), False),
        ("Final Project.docx", "assignment", (), False),
        ("Midterm Study Guide.pdf", "other", (), False),
        ("Week 7/Hypothesis tests.pptx", "lecture", (7,), False),
        ("W03 Genetics.pptx", "lecture", (3,), False),
        ("Lecture 9-12-24.pdf", "lecture", (), False),
        ("Lecture 5 Sept 12.pdf", "lecture", (5,), False),
        ("Lectures 10-11-12.pdf", "lecture", (10, 11, 12), False),
        ("Homework and Solutions/hw3.pdf", "assignment", (3,), False),
        ("Homework & Solutions/hw3_sol.pdf", "assignment", (3,), True),
        ("Hints and Solutions/hw3.pdf", "assignment", (3,), True),
        ("Exam 1/Lecture 3.pdf", "lecture", (3,), False),
        ("Physical Examination/Lecture 3.pdf", "lecture", (3,), False),
        ("Week 3/Enzyme activity.pdf", "lecture", (3,), False),
        ("Week 3/Genetic makeup.pdf", "lecture", (3,), False),
        ("Week 3/Exercise physiology.pptx", "lecture", (3,), False),
        ("Lecture 3 - Finding answers in data.pdf", "lecture", (3,), False),
    ],
)
def test_names_as_instructors_type_them(path, category, numbers, is_solution):
    about = describe(path)
    assert (about.category, about.numbers, about.is_solution) == (category, numbers, is_solution)


@pytest.mark.parametrize(
    "text",
    [
        "1. Add 2 and 2.\n2. Add 3 and 3.\n\n## Answers to selected exercises\n\n1. Four\n2. Six",
        "1. Add 2 and 2.\n2. Add 3 and 3.\n\nMark scheme\n\n1. Four\n2. Six",
        "Q1. What is 2 + 2?\n\nA1. Four.\n\nQ2. What is 3 + 3?\n\nA2. Six.",
        "1. Add 2 and 2\nAnswer: four",
        "1. Add 2 and 2. [Ans: 4]",
        "1. Which is even?\n\n   Answer: (b)",
        "1. Which is even?\n\n   The correct answer is: Four",
        "1. Add 2 and 2.\n\n<details><summary>Solution</summary>Four</details>",
        "1. Add 2 and 2.\n\n::: {.solution}\nFour\n:::",
        "1. Add 2 and 2.\n\n```{solution} sums\nFour\n```",
        "1. Even?\n   - [x] Four\n   - [ ] Five\n2. Odd?\n   - [ ] Four\n   - [x] Five",
        "Even? {=Four ~Five}\n\nOdd? {=Five ~Four}",
        "Double x.\n\n```\n### BEGIN SOLUTION\ny = 2 * x\n### END SOLUTION\n```",
        "Double x.\n\n```\ny = 2 * x  # SOLUTION\n```",
        "Name: ________\n\nTutorial 2 KEY\n\n1. Four",
    ],
)
def test_answers_are_seen_however_a_sheet_marks_them(text):
    assert described("Tutorial 2.md", text).is_solution


@pytest.mark.parametrize(
    "text",
    [
        "Double x.\n\n```\n### BEGIN SOLUTION\n\n### END SOLUTION\n```",
        "1. Add 2 and 2.\n\nAnswer:\n\nTotal: 10 marks",
        "Q1. Even?\n\nA. Four\n\nB. Five\n\nQ2. Odd?\n\nA. Four\n\nB. Five",
        "1. Add 2 and 2. Explain your\nanswer: be brief.",
    ],
)
def test_room_for_an_answer_is_not_one(text):
    assert not described("Tutorial 2.md", text).is_solution


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Week 2/new.md", "Biology\n\nName: ________\n\nQuiz 2\n\n1. What is a gene?"),
        ("Week 9/paper.md", "Biology\n\nTime allowed: 2 hours\n\n1. What is a gene?"),
        ("Lecture 14.md", "Final Exam\n\nTime allowed: 2 hours\n\n1. What is a gene?"),
    ],
)
def test_an_exam_is_known_by_its_first_page(path, text):
    assert described(path, text).category == "exam"


def test_prose_that_speaks_of_a_time_limit_is_no_exam():
    prose = (
        "The courts may extend the time allowed for an appeal. " + "Each case turns on its own facts. " * 10
    )
    assert described("04-02.md", f"# Appeals\n\n{prose}").category != "exam"
    assert described("04-02.md", f"# Appeals\n\nTime allowed is 90 minutes. {prose}").category == "exam"
