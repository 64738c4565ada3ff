from datetime import timedelta

import pytest

from tests.practice.conftest import MARKER_WORD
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


@pytest.mark.parametrize("released", [False, True])
def test_an_answer_with_no_key_is_compared_if_its_solution_is_open_and_else_left_out(birder, released):
    if released:
        birder.library.release("*Solutions*")
    birder.sits("a mock exam")
    number = next(n for n, each in enumerate(birder.exam.questions, 1) if each.item.problem.endswith("#2"))
    assert "swift" in problems(birder.sits(f"question {number}"))[0]["statement"]
    birder.sits("Its wings are thin.")
    reply = birder.sits("finish")
    # While it is locked, the sheet's other problem is left out too, although it was left blank.
    assert (MARKER_WORD in reply.text) == released
    assert reply.detail["result"]["unmarked"] == (8 if released else 16)
    if released:
        assert birder.sits("3 out of 4").detail["result"]["earned"] == 6
    assert birder.exam is None and birder.scores() == [0.75] * released


def test_only_what_is_meant_as_an_answer_changes_one(student):
    student.sits("a mock exam with 3 questions")
    for text in ("1", "no idea, next", "3", "actually change my answer to 1 to 5"):
        student.sits(text)
    assert [each.answers for each in student.exam.questions] == [{"": "5"}, {}, {"": "3"}]
    for text in ("last question", "4", "go back to the first one", "C"):
        student.sits(text)
    assert [each.answers for each in student.exam.questions] == [{"": "C"}, {}, {"": "4"}]


def test_going_over_an_exam_keeps_to_the_locks_of_the_day(birder):
    assert "I cannot mark question" in birder.sits("a mock exam").text
    number = next(n for n, each in enumerate(birder.exam.questions, 1) if each.item.problem.endswith("#2"))
    for text in (f"question {number}", "Its wings are thin.", "finish"):
        birder.sits(text)
    reply = birder.sits(f"go over question {number}")
    assert "wings are thin" in reply.text and "not released" in reply.text
    assert MARKER_WORD not in reply.model_dump_json() + str(birder.memory)
    birder.library.release("*Solutions*")
    assert MARKER_WORD in birder.sits(f"go over question {number}").text
