from datetime import timedelta

import pytest

from agents_lib.practice.problems.catalogue import catalogue_of
from tests.practice.conftest import BIRDS, MARKER_WORD
from tests.practice.student import Student, problems


@pytest.mark.parametrize("minutes", [15, 45, 90])
def test_a_paper_fills_its_time_and_spreads_over_topics(student, minutes):
    student.sits(f"a {minutes} minute mock exam")
    questions = student.exam.questions
    assert 0.85 * minutes <= sum(question.marks for question in questions) <= 1.1 * minutes
    assert len({question.topic for question in questions}) >= min(len(questions), 12)
    assert all(question.item.problem.startswith("bank:") for question in questions)


def test_topics_and_a_number_of_questions_are_honoured(student):
    student.sits("a mock exam with 4 questions", topic="convolution and the Laplace transform")
    assert [question.topic for question in student.exam.questions] == 2 * ["Convolution"] + 2 * [
        "The Laplace Transform"
    ]


def test_past_exams_are_used_once_released(home, tmp_path):
    student = Student(home.library, tmp_path)
    assert "not released" in student.sits("a mock exam").text
    student.sits("cancel")
    home.library.release("Exams")
    student.sits("a mock exam")
    assert any("Exam" in question.item.problem for question in student.exam.questions)


def test_a_short_course_gives_a_short_paper_and_says_so(birder):
    assert "shorter than planned" in birder.sits("a two hour mock exam").text
    assert birder.exam.minutes == sum(question.marks for question in birder.exam.questions)


def test_nothing_is_given_away_until_the_end_and_the_report_adds_up(student):
    student.sits("a mock exam with 3 questions", topic="sampling and convolution")
    first, second, third = student.exam.questions
    replies = [
        student.sits(text)
        for text in ("hint", "show me the solution", "-77", "skip", student.key(third.item))
    ]
    assert (
        not any(word in reply.text for reply in replies for word in ("orrect", "Hint"))
        and student.scores() == []
    )
    assert "-77" in student.sits("question 1").text
    student.sits(student.key(first.item))
    student.now += timedelta(minutes=student.exam.minutes + 7)
    student.sits("finish", cut_off=True)
    report = student.sits("I'm done")

    result = report.detail["result"]
    assert (result["earned"], result["out_of"]) == (
        first.marks + third.marks,
        first.marks + second.marks + third.marks,
    )
    assert {topic["topic"] for topic in result["topics"]} == {"Sampling", "Convolution"}
    assert (result["minutes_over"], report.awaits, student.exam, student.scores()) == (7, None, None, [1, 1])


@pytest.fixture
def sitter(make_library, tmp_path):
    """A student of the birds' course, whose sheet is a past exam, released with its solutions."""
    files = {
        name.replace("Homework 1", "Final Exam"): text.replace("Homework 1", "Final Exam")
        if isinstance(text, str)
        else text
        for name, text in BIRDS.items()
    }
    student = Student(make_library(files), tmp_path)
    student.library.release("*Exam*")
    return student


def test_a_paper_has_no_problem_whose_solution_is_locked(birder):
    birder.sits("a mock exam")
    catalogue = catalogue_of(birder.library, None)
    assert {catalogue.scheme(each.item).keyed_share for each in birder.exam.questions} == {1}
    # Two questions on one sentence would answer each other.
    assert len({each.item.problem.partition("?")[0] for each in birder.exam.questions}) == len(
        birder.exam.questions
    )


def test_a_thin_topic_is_filled_from_the_lectures_before_it_unless_lectures_were_named(birder):
    assert "Flight" in birder.sits("a 10 minute mock exam", topic="migration").text
    assert {each.topic for each in birder.exam.questions} == {"Migration", "Flight"}
    birder.sits("cancel")
    birder.sits("a 10 minute mock exam", lectures=[2])
    assert {each.topic for each in birder.exam.questions} == {"Migration"}


def test_an_answer_with_no_key_is_compared_with_its_solution(sitter):
    sitter.sits("a mock exam")
    number = next(n for n, each in enumerate(sitter.exam.questions, 1) if each.item.problem.endswith("#2"))
    assert "swift" in problems(sitter.sits(f"question {number}"))[0]["statement"]
    marks = sitter.exam.questions[number - 1].marks
    sitter.sits("Its wings are thin.")
    reply = sitter.sits("finish")
    assert MARKER_WORD in reply.text and reply.detail["result"]["unmarked"] == marks
    assert sitter.sits("3 out of 4").detail["result"]["earned"] == 0.75 * marks
    assert sitter.exam is None and sitter.scores() == [0.75]


def test_only_what_is_meant_as_an_answer_changes_one(student):
    student.sits("a mock exam with 3 questions")
    for text in ("1", "no idea, next", "3", "actually change my answer to 1 to 5"):
        student.sits(text)
    assert [each.answers for each in student.exam.questions] == [{"": "5"}, {}, {"": "3"}]
    for text in ("last question", "4", "go back to the first one", "C"):
        student.sits(text)
    assert [each.answers for each in student.exam.questions] == [{"": "C"}, {}, {"": "4"}]


def test_marking_and_going_over_keep_to_the_locks_of_the_day(sitter):
    sitter.sits("a mock exam")
    number = next(n for n, each in enumerate(sitter.exam.questions, 1) if each.item.problem.endswith("#2"))
    sitter.library.lock("*Solutions*")
    for text in (f"question {number}", "Its wings are thin."):
        sitter.sits(text)
    # The paper's other problem is left out too, although it was left blank.
    locked = sum(each.marks for each in sitter.exam.questions if "Exam" in each.item.problem)
    assert sitter.sits("finish").detail["result"]["unmarked"] == locked
    reply = sitter.sits(f"go over question {number}")
    assert "wings are thin" in reply.text and "not released" in reply.text
    assert MARKER_WORD not in reply.model_dump_json() + str(sitter.memory)
    sitter.library.release("*Solutions*")
    assert MARKER_WORD in sitter.sits(f"go over question {number}").text
