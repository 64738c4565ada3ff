import pytest

from agents_lib.course_info.graph import build_course_info
from agents_lib.course_info.syllabus import look_up
from core_lib.identity import OPERATOR
from tests.endpoint import Endpoint
from tests.reading import task
from tests.team.people import talk
from tests.team.syllabi import SAMPLE, TERSE, TERSE_SYLLABUS


def mistakes(course, expected):
    """A fact must be shown, and a question with no answer must not be told that it has one."""
    replies = {question: look_up(course, question) for question in expected}
    said = {
        question: " ".join(each.plain for each in passages) for question, (_, passages) in replies.items()
    }
    return {
        q: said[q]
        for q, words in expected.items()
        if (words not in said[q] if words else replies[q][0] == "answer")
    }


def test_a_syllabus_in_prose(sample_library):
    assert mistakes(sample_library.course(), SAMPLE) == {}


def test_a_syllabus_of_tables_and_lists(make_library):
    assert mistakes(make_library({"syllabus.md": TERSE_SYLLABUS}).course(), TERSE) == {}


def test_a_deadline_that_is_only_on_the_sheet(make_library):
    sheets = {f"hw{n}.md": f"# Homework {n}\n\nDue: March {n + 10}\n\n1. Name {n} rocks." for n in (1, 2)}
    course = make_library(sheets | {"lab2.md": "# Lab 2\n\nDue: April 5\n\n1. Scratch a rock."}).course()
    found, [passage] = look_up(course, "when is homework 2 due?")
    assert (found, passage.citations[0].path, passage.plain) == ("answer", "hw2.md", "Due: March 12")
    assert [each.plain for each in look_up(course, "when is lab 2 due?")[1]] == ["Due: April 5"]


def test_each_question_is_answered(tutor):
    reply = tutor.ask("When is the midterm and how much is it worth?")
    assert "March 9" in reply.answer and "worth 30%" in reply.answer


def test_a_follow_up_asks_the_same_of_something_else(tutor):
    assert "May 6" in talk(tutor, "When is the midterm?", "and the final?").answer


@pytest.mark.parametrize(
    ("answer", "notes"), [("yes", ["Is there a lab fee?"]), ("no", []), ("what is a pole", [])]
)
def test_what_the_syllabus_does_not_say_is_offered_to_staff(tutor, answer, notes):
    reply = talk(tutor, "Is there a lab fee?")
    assert reply.answer.startswith("The syllabus does not say") and reply.found != "answer"
    assert talk(tutor, answer).pending_approval is None
    assert [held.note.happened for held in tutor.desk.inbox(OPERATOR)] == notes


@pytest.mark.parametrize(("number", "answered"), [(1, True), (0, False), (99, False)])
def test_a_model_may_only_pick_a_sentence(sample_library, number, answered):
    with Endpoint(f'{{"sentence": {number}}}') as endpoint:
        graph = build_course_info(sample_library, endpoint.model())
        finding = graph.invoke(task("info", "will a scanned paper copy be fine?"))["finding"]
    assert (len(endpoint.requests), finding.answered, finding.found == "answer") == (1, answered, answered)


@pytest.mark.parametrize(
    ("question", "today", "lead", "quote"),
    [
        ("When is the next homework due", (2, 6), "19 February**, in 13 days", "Assignment 2"),
        ("whats due next", (3, 5), "today", "Assignment 3"),
        ("next deadline?", (5, 1), "has passed", "Assignment 4"),
        ("when is the next exam", (3, 10), "6 May", "final exam is on"),
    ],
)
def test_the_next_date_is_given_alone(tutor, clock, question, today, lead, quote):
    clock.now = clock.now.replace(month=today[0], day=today[1])
    reply = talk(tutor, question)
    [citation] = reply.citations
    assert lead in reply.answer.splitlines()[0] and quote in citation.quote


def test_the_next_date_is_the_due_date_and_may_lack_its_year(make_library, clock):
    heads = {1: "Out: 3 January, due: 20 January", 2: "Out: Jan 21 Due: Feb 3rd", 3: "Due 2027-03-01"}
    sheets = {f"hw{n}.md": f"# Homework {n}\n\n{head}\n\n1. Name {n} rocks." for n, head in heads.items()}
    graph = build_course_info(make_library(sheets), None, clock)
    finding = graph.invoke(task("info", "when is the next pset due?"))["finding"]
    assert "3 February" in finding.text and [each.path for each in finding.citations] == ["hw2.md"]


def test_what_an_exam_covers_is_listed_by_topic(make_library):
    syllabus = (
        "# Syllabus\n\n- Exam 1, on 3 March, covers lecture 1.\n- Exam 2, on 9 April, covers lectures 2-3."
    )
    topics = {1: "Rocks", 2: "Rivers", 3: "Glaciers"}
    lectures = {
        f"Lecture {n}.md": f"# Lecture {n}: {topic}\n\n{topic} shape the land." for n, topic in topics.items()
    }
    graph = build_course_info(make_library({"syllabus.md": syllabus, **lectures}), None)
    finding = graph.invoke(task("info", "what is on exam 2?"))["finding"]
    assert [topic for topic in topics.values() if topic in finding.text] == ["Rivers", "Glaciers"]
    assert finding.found == "answer" and "9 April" in finding.text
