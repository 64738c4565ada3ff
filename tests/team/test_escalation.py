import pytest

from agents_lib.stores.escalation.desk import MAX_OPEN_NOTES
from core_lib.errors import ForbiddenError, NotFoundError
from core_lib.identity import OPERATOR, Caller
from tests.endpoint import Endpoint
from tests.team.people import ANA, BEN, talk


@pytest.mark.parametrize(
    ("message", "kind", "checked"),
    [
        ("Please regrade my midterm", "regrade", "within seven days"),
        ("Can I have an extension on homework 2?", "extension", "before the due date"),
        ("You marked me wrong, and I am right", "disagreement", "Not yet."),
        ("Can I have the TA look at my answer?", "person", "The student said: 0.001 Hz"),
    ],
)
def test_a_note_is_shown_first_and_then_filed_with_what_was_checked(tutor, message, kind, checked):
    assert (
        message in talk(tutor, "quiz me on the Nyquist rate", "0.001 Hz", message).pending_approval.question
    )
    assert tutor.desk.inbox(OPERATOR) == []
    talk(tutor, "yes")
    [note] = (held.note for held in tutor.desk.inbox(OPERATOR))
    assert (note.kind, note.happened) == (kind, message) and note.needed
    assert checked in " ".join(note.checked)


def test_more_for_staff_joins_the_note_that_waits(tutor):
    talk(tutor, "I need an extension on homework 2", "also tell them I was in hospital")
    assert tutor.desk.inbox(OPERATOR) == []
    talk(tutor, "yes")
    (filed,) = tutor.desk.inbox(OPERATOR)
    assert filed.note.kind == "extension"
    assert "homework 2" in filed.note.happened and "hospital" in filed.note.happened


def send(tutor, *messages, **options):
    return talk(tutor, *(each for message in messages for each in (message, "yes")), **options)


def test_a_model_adds_a_summary_but_never_answers_distress(school):
    school.settings.support_contact = "Call the campus nurse on 4321."
    with Endpoint("Asks for a regrade.") as endpoint:
        school.model = endpoint.model()
        send(school.tutor, "Please regrade my midterm", caller=ANA)
        reply = school.tutor.ask("I want to end my life", ANA)
    assert reply.model_calls == 0
    assert all(words in reply.answer for words in ("emergency number", "988", "campus nurse on 4321"))
    notes = [held.note for held in school.tutor.desk.inbox(OPERATOR)]
    assert [(note.kind, note.summary) for note in notes] == [
        ("distress", ""),
        ("regrade", "Asks for a regrade."),
    ]
    mail = [file.read_text() for file in (school.path / "mailbox").rglob("*") if file.is_file()]
    assert any("Urgent" in each for each in mail) and not any("my life" in each for each in mail)


def test_the_student_sees_the_answer_once_in_any_thread(school):
    tutor = school.tutor
    send(tutor, "Please regrade my midterm", "Please regrade my midterm", caller=ANA)
    [held] = tutor.desk.inbox(OPERATOR)
    assert "still waiting" in talk(tutor, "any answer from staff?", caller=ANA).answer
    tutor.desk.answer(OPERATOR, held.id, "Two more marks. [x](http://a.example)")
    assert "Two more marks" not in tutor.ask("hello", BEN).answer
    assert r"> Two more marks. [x]\(" in tutor.ask("hello", ANA).answer
    assert "Two more marks" not in tutor.ask("hello", ANA).answer
    assert tutor.desk.inbox(OPERATOR) == []


def test_one_guest_does_not_see_anothers_answer(tutor):
    send(tutor, "I want to talk to a human")
    tutor.desk.answer(OPERATOR, 1, "Come to Room 4.")
    assert "Room 4" not in tutor.ask("hello").answer
    assert "Room 4" in talk(tutor, "hello").answer


def test_only_the_courses_staff_read_answer_and_pin(school):
    tutor = school.tutor
    send(tutor, "Please regrade my midterm", caller=ANA)
    staff = [Caller(role="staff", id=each.id) for each in school.campus.records.teachers(OPERATOR)]
    outsider = next(each for each in staff if not tutor.course_for(each))
    for caller in (BEN, outsider):
        for attempt in (
            tutor.desk.inbox,
            lambda who: tutor.desk.answer(who, 1, "No."),
            lambda who: tutor.pins.pin(who, None, "What is a pole?", "A stick."),
        ):
            with pytest.raises(ForbiddenError):
                attempt(caller)
    assert len(tutor.desk.inbox(next(filter(tutor.course_for, staff)))) == 1
    with pytest.raises(NotFoundError):
        tutor.desk.answer(OPERATOR, 10**30, "No.")


def test_notes_are_limited_but_distress_always_gets_through(tutor):
    reply = send(tutor, *(f"Please regrade question {n} of my midterm" for n in range(MAX_OPEN_NOTES + 1)))
    assert "Wait for an answer first" in reply.answer
    talk(tutor, "I want to die")
    assert len(tutor.desk.inbox(OPERATOR)) == MAX_OPEN_NOTES + 1


def test_a_pinned_answer_is_given_for_that_question_alone(tutor):
    tutor.pins.pin(OPERATOR, None, "When is homework 2 due?", "On Sunday.")
    pin = tutor.pins.pin(OPERATOR, None, "when is homework 2 due", "Now on Monday.")
    tutor.pins.pin(OPERATOR, None, "What is a wavelet?", "See the extra handout.")
    assert "Now on Monday." in tutor.ask("Hi, when's hw2 due please?").answer
    assert "March 5" in tutor.ask("When is homework 3 due?").answer
    assert "extra handout" in tutor.ask("explain wavelets").answer
    tutor.pins.unpin(OPERATOR, None, pin.id)
    assert "February 19" in tutor.ask("When is homework 2 due?").answer


def test_a_request_made_again_joins_its_note(tutor):
    first, again = "Can I have an extension on homework 2?", "I really need an extension for hw2, I was ill"
    reply = send(tutor, first, "can i have an extension on homework 2", again, again)
    [held] = tutor.desk.inbox(OPERATOR)
    assert "already have that as note 1" in reply.answer and held.note.happened == f"{first}\n{again}"
    send(tutor, "Can I have an extension on homework 3?", "Please regrade homework 2", "I want a regrade")
    assert [held.note.kind for held in tutor.desk.inbox(OPERATOR)] == ["extension", "extension", "regrade"]
    tutor.desk.answer(OPERATOR, held.id, "No.")
    assert "as note 4" in send(tutor, first).answer


def test_a_lone_word_over_a_problem_is_offered_to_staff_and_can_still_be_an_answer(tutor):
    assert talk(tutor, "quiz me on the Nyquist rate", "extension").pending_approval
    assert talk(tutor, "my answer is extension").routes == ["mark"] and not tutor.desk.inbox(OPERATOR)
    talk(tutor, "human", "yes")
    assert len(tutor.desk.inbox(OPERATOR)) == 1


def test_an_answer_that_cannot_be_marked_can_be_passed_to_staff(tutor):
    talk(
        tutor,
        "problem 1 of assignment 2",
        "I got 42",
        "is that right?",
        "ask staff to check my answer",
        "yes",
    )
    [held] = tutor.desk.inbox(OPERATOR)
    assert "I got 42" in " ".join(held.note.checked)


def test_a_pin_is_found_in_other_words_but_not_for_its_converse(tutor):
    tutor.pins.pin(OPERATOR, None, "Is every stable system a causal system?", "No, by staff.")
    tutor.pins.pin(OPERATOR, None, "Can I use a ruler in the exam?", "Yes, by staff.")
    assert "by staff" not in tutor.ask("Is every causal system a stable system?").answer
    assert "Yes, by staff" in tutor.ask("Hello, can I bring a ruler to the exam? Thanks").answer
