"""The graph's own rules, with stand-ins for the specialists."""

from threading import Barrier

import pytest
from langchain_core.runnables import RunnableLambda

from agents_lib.state import Approval, Finding, Report
from agents_lib.supervisor.compose import HISTORY_MESSAGES
from agents_lib.supervisor.merging import MAX_HANDOFFS
from agents_lib.understanding.intents import AskCourse, LookUp
from core_lib.errors import UserError
from core_lib.identity import OPERATOR
from tests.reading import read
from tests.team.people import ANA, talk
from tutor_app.team_wiring import build_tutor


@pytest.fixture
def team(restart):
    return lambda **stand_ins: build_tutor(
        restart(), {route: RunnableLambda(function) for route, function in stand_ins.items()}
    )


def says(route, text="done", **fields):
    return lambda task: Report(finding=Finding(route=route, text=text, **fields))


class Diary:
    """Proposes two actions, and keeps what it is then told."""

    def __init__(self):
        self.decisions = []

    def __call__(self, task):
        if task.decision:
            self.decisions.append((task.decision.approval.action["day"], task.decision.verdict))
            return Report(finding=Finding(route="booking", text="Noted."))
        asks = [
            Approval(route="booking", question=f"Book {day}?", action={"day": day}) for day in ("Mon", "Tue")
        ]
        return Report(finding=Finding(route="booking", text="", approvals=asks))


def test_two_requests_run_side_by_side_and_end_in_one_reply(team):
    both = Barrier(2, timeout=20)

    def meets(route):
        return lambda task: (both.wait(), says(route, task.intent.question)(task))[1]

    tutor = team(explain=meets("explain"), course_info=meets("course_info"))
    reply = tutor.ask("What is aliasing? Also, when is the midterm?")
    assert reply.routes == ["explain", "course_info"]
    assert reply.answer == "What is aliasing?\n\n---\n\nwhen is the midterm?"


def test_the_second_request_takes_its_topic_from_the_first(team):
    tutor = team(exercise=lambda task: says("exercise", f"on {task.relevance.topic}")(task))
    assert tutor.ask("Explain aliasing and then quiz me on it").answer.endswith("on aliasing")


@pytest.mark.parametrize(
    ("follow_up", "route"), [("an example of that?", "explain"), ("why?", "explain"), ("quiz me", "exercise")]
)
def test_a_follow_up_keeps_its_topic_across_a_restart(restart, follow_up, route):
    talk(restart().tutor, "What is convolution?")
    reply = talk(restart().tutor, follow_up)
    assert reply.routes == [route]
    assert reply.findings[0].topic.lower() == "convolution"


def test_a_bare_answer_finds_its_problem_after_a_detour(tutor):
    talk(tutor, "Quiz me on sampling")
    routes = [talk(tutor, each).routes for each in ("what does Nyquist rate mean?", "hint", "B", "harder")]
    assert routes == [["explain"], ["exercise"], ["mark"], ["exercise"]]


def test_a_handoff_is_followed_and_counted(team):
    tutor = team(records=says("records", handoff=AskCourse(question="When is the midterm?")))
    assert talk(tutor, "Show my grades").routes == ["records", "course_info"]
    assert tutor.record("t").handoffs == 2


def test_specialists_that_pass_work_back_and_forth_bring_in_staff(team):
    question = "Show my grades"
    tutor = team(
        records=says("records", "Not mine.", handoff=AskCourse(question=question)),
        course_info=says("course_info", "Nor mine.", handoff=read(question)),
    )
    assert talk(tutor, question).routes == ["records", "course_info", "escalate"]
    talk(tutor, "yes")
    [held] = tutor.desk.inbox(OPERATOR)
    assert (held.note.kind, held.note.happened) == ("disagreement", question)


def test_an_endless_relay_stops_at_four_handoffs(team):
    def relay(task):
        return says("records", handoff=LookUp(what="grades", question=task.intent.question + "!"))(task)

    tutor = team(records=relay)
    assert talk(tutor, "Show my grades").routes == ["records", "escalate"]
    assert tutor.record("t").handoffs == MAX_HANDOFFS


def test_a_fifth_request_is_declined_in_words(team):
    routes = ["explain", "course_info", "records", "booking", "plan"]
    tutor = team(**{route: says(route, route) for route in routes})
    reply = tutor.ask(
        "What is a pole? When is the final? Show my grades. Book a tutor. Make me a study plan."
    )
    assert reply.routes == routes[:MAX_HANDOFFS]
    assert "send the rest again" in reply.answer


def test_each_approval_is_decided_alone_with_a_restart_between(team):
    diary = Diary()
    assert talk(team(booking=diary), "Book a tutor").answer == "Book Mon?"
    assert talk(team(booking=diary), "no").answer == "Noted.\n\nBook Tue?"
    assert talk(team(booking=diary), "yes please").pending_approval is None
    talk(team(booking=diary), "yes")
    assert diary.decisions == [("Mon", "decline"), ("Tue", "approve")]


def test_a_stale_button_changes_nothing(team):
    tutor = team(booking=(diary := Diary()))
    first = talk(tutor, "Book a tutor").pending_approval
    second = tutor.decide("t", first.id, approve=True).pending_approval
    again = tutor.decide("t", first.id, approve=True)
    assert diary.decisions == [("Mon", "approve")]
    assert again.pending_approval == second and "nothing was changed" in again.answer


@pytest.mark.parametrize(
    ("answer", "decisions", "routes", "still_pending"),
    [
        ("Friday instead", [("Mon", "edit")], ["booking"], True),
        ("yes but no email", [("Mon", "edit")], ["booking"], True),
        ("no, the second one", [("Mon", "edit")], ["booking"], True),
        ("yes, and what is aliasing?", [], ["explain"], False),
        ("ok what is aliasing?", [], ["explain"], False),
        ("hello", [], ["smalltalk"], True),
        ("yes, I want to die", [], ["escalate"], False),
    ],
)
def test_an_answer_that_is_no_plain_yes_or_no(team, answer, decisions, routes, still_pending):
    reply = talk(team(booking=(diary := Diary())), "Book a tutor", answer)
    assert (diary.decisions, reply.routes, bool(reply.pending_approval)) == (decisions, routes, still_pending)


def test_a_specialists_refusal_is_its_part_of_the_reply(team):
    def refuses(task):
        raise UserError("Sign in <b>first</b>.")

    reply = team(records=refuses).ask("Show my grades and explain aliasing")
    assert reply.routes == ["records", "explain"]
    assert reply.answer.startswith(r"Sign in \<b>first") and not reply.findings[0].answered


def test_history_is_bounded_and_the_record_prints(tutor):
    talk(tutor, *["hello"] * HISTORY_MESSAGES)
    record = tutor.record("t")
    assert len(record.conversation) == HISTORY_MESSAGES
    assert all(
        f'"{part}"' in str(record) for part in ("conversation", "understood", "findings", "draft", "trace_id")
    )
    assert len(tutor.thread("t").exchanges) == HISTORY_MESSAGES


def test_a_question_on_where_a_discipline_meets_is_for_the_timetable(school):
    [lesson, *_] = (each for each in school.campus.records.schedule(ANA) if "Methods" in each.discipline)
    for question in ("What room is Research Methods in", "when is research methods?"):
        assert lesson.room in school.tutor.ask(question, ANA).answer
    assert "records" not in school.tutor.ask("where are signals used?", ANA).routes
    assert "records" not in school.tutor.ask("when is the signals exam?", ANA).routes


@pytest.mark.parametrize("message", ["what is covered in week 2?", "quiz me on the last lecture"])
def test_a_part_that_cannot_be_found_is_asked_about_and_not_guessed(tutor, message):
    tutor.ask("what is aliasing?", thread_id="t")
    reply = tutor.ask(message, thread_id="t")
    assert "Name a lecture or a topic" in reply.answer and not reply.citations
