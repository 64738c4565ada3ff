"""Booking through the whole tutor: the router, the interrupt, the checkpoint and the campus."""

import pytest

from agents_lib.booking.graph import build_booking
from agents_lib.state import Decision, Task
from agents_lib.understanding.intents import Consent
from core_lib.errors import NotFoundError
from core_lib.identity import GUEST
from tests.campus.servers import calendar_server, mail_server, service_settings
from tests.campus.world import (
    ADA,
    BEN,
    OKAFOR,
    at,
    feed_events,
    invitation_in,
    offer,
    populate,
    saved_mail,
    text_of,
)
from tutor_app.sample import SAMPLE_NAME

MONDAY, TUESDAY, THURSDAY_AM, THURSDAY_PM, FRIDAY = at(22, 10), at(16, 14), at(18, 10), at(18, 15), at(19, 9)


class Chat:
    def __init__(self, open_home):
        self._open_home = open_home
        self.restart()

    def restart(self):
        self.home = self._open_home()

    def __call__(self, *messages, caller=ADA):
        replies = [self.home.tutor.ask(each, caller, SAMPLE_NAME, f"thread-{caller.id}") for each in messages]
        return replies[-1]

    def held(self, student=ADA):
        return [booking.slot.start for booking in self.home.campus.bookings.upcoming(student)]

    def hold(self, *starts, student=ADA):
        for slot in self.home.campus.slots.offered(OKAFOR):
            if slot.start in starts:
                self.home.campus.bookings.book(student, slot.id)


@pytest.fixture
def chat(home, open_home, clock, monkeypatch):
    monkeypatch.setenv("TUTOR_TIME_ZONE", "UTC")
    chat = Chat(lambda: open_home(home.path, clock=clock))
    populate(chat.home.campus, SAMPLE_NAME)
    for start in (MONDAY, TUESDAY, THURSDAY_AM, THURSDAY_PM, FRIDAY):
        offer(chat.home.campus, start)
    return chat


def test_topic_plan_approval_times_booking_and_mail_with_restarts(chat, tmp_path, monkeypatch):
    with calendar_server(tmp_path) as calendar, mail_server(tmp_path) as mail:
        for name, value in service_settings(calendar, mail).items():
            monkeypatch.setenv(f"TUTOR_{name.upper()}", str(value))
        chat.restart()
        assert chat("Make me a study plan for convolution").pending_approval.route == "plan"
        assert "2. Thursday 18 March 2027, 10:00–11:00" in chat("yes", "Book a session with a tutor").answer
        chat.restart()
        assert "An email will go to ada@example.edu" in chat("Thursday afternoon").answer
        assert (chat.held(), calendar.events(), mail.messages) == ([], [], [])
        chat.restart()
        assert "The email was sent to ada@example.edu" in chat("yes").answer
        (event,), (message,) = calendar.events(), mail.messages
    assert (event["summary"], event.start) == ("Tutoring Session", THURSDAY_PM)
    assert invitation_in(message).events[0]["uid"] == event["uid"]
    for text in (event["description"], text_of(message)):
        assert "Topic: convolution" in text
        assert "\nPlan\n" in text
        assert str(event["url"]) in text


def test_decline_choose_another_and_confirm_twice_with_a_restart_gives_one_event_and_one_email(chat):
    assert "not booked" in chat("book a session", "the first one", "no").answer
    approval = chat("the second one").pending_approval
    chat.restart()
    assert "saved in the local mailbox and not sent" in chat("yes").answer
    chat.restart()
    chat.home.tutor.decide("thread-ada", approval.id, True, ADA)
    chat("yes")
    # A process that died after booking, and before its checkpoint, hands over the same approval again.
    again = Task(
        intent=Consent(approve=True),
        caller=ADA,
        decision=Decision(approval=approval, verdict="approve"),
    )
    assert build_booking(chat.home.campus).invoke(again)["receipt"].repeated
    assert [event.start for event in feed_events(chat.home.path)] == chat.held() == [THURSDAY_AM]
    assert len(saved_mail(chat.home.path)) == 1


@pytest.mark.parametrize(
    ("answers", "held"),
    [(("yes", "no"), []), (("no", "yes"), [TUESDAY, MONDAY]), (("yes", "yes"), [TUESDAY])],
)
def test_of_cancel_monday_and_book_tuesday_only_what_is_approved_happens(chat, answers, held):
    chat.hold(MONDAY)
    assert chat("Cancel Monday and book Tuesday").pending_approval.action["kind"] == "cancel"
    chat(*answers)
    assert chat.held() == held


@pytest.mark.parametrize(("first", "held"), [("yes", [TUESDAY, FRIDAY]), ("no", [FRIDAY, MONDAY])])
def test_at_the_limit_a_swap_books_only_if_its_cancellation_was_approved(chat, first, held):
    chat.hold(MONDAY, FRIDAY)
    chat("Cancel Monday and book Tuesday", first, "yes")
    assert chat.held() == held


@pytest.mark.parametrize(
    ("before", "messages", "after"),
    [
        ([], ["book a tutor for tomorrow", "Friday instead", "yes"], [FRIDAY]),
        ([], ["any free slots on Thursday?", "3pm", "yes"], [THURSDAY_PM]),
        ([], ["any free slots on Friday?", "sure", "yes"], [FRIDAY]),
        ([], ["any free slots on Thursday?", "none of those work", "the first one", "yes"], [FRIDAY]),
        ([], ["book a session", "the latest you have", "yes"], [MONDAY]),
        ([], ["book a session", "earliest one you've got", "yes"], [TUESDAY]),
        ([], ["book a session", "2", "no, the third one", "yes"], [THURSDAY_PM]),
        ([], ["book the earliest session", "actually, cancel that", "yes"], []),
        ([], ["book tomorrow", "what is convolution?", "yes"], []),
        ([TUESDAY], ["move my session to Thursday afternoon", "yes"], [THURSDAY_PM]),
        ([THURSDAY_AM], ["can I move my session to 3pm?", "yes"], [THURSDAY_PM]),
        ([TUESDAY], ["I need to reschedule my session", "the last one", "yes"], [MONDAY]),
        ([TUESDAY, FRIDAY], ["move my session to Monday", "the second one", "yes"], [TUESDAY, MONDAY]),
        ([TUESDAY, FRIDAY], ["cancel my session", "Friday", "yes"], [TUESDAY]),
        ([TUESDAY, FRIDAY], ["cancel both my sessions", "no", "yes"], [TUESDAY]),
        ([TUESDAY, FRIDAY], ["what are my bookings?", "cancel the second one", "yes"], [TUESDAY]),
        ([TUESDAY], ["cancel my session on Friday", "yes"], [TUESDAY]),
        ([TUESDAY], ["cancel my session", "no, move it to Friday", "yes"], [FRIDAY]),
        ([TUESDAY], ["book Friday", "yes", "Thursday morning", "no"], [TUESDAY, FRIDAY]),
    ],
)
def test_a_conversation_in_plain_words(chat, before, messages, after):
    chat.hold(*before)
    chat(*messages)
    assert chat.held() == after


@pytest.mark.parametrize("refusal", ["no email", "yes but no email", "yes, don't email me"])
def test_a_student_who_refuses_mail_gets_none(chat, refusal):
    assert "No email will go to you" in chat("book tomorrow about aliasing", refusal).answer
    chat("yes")
    (booking,) = chat.home.campus.bookings.upcoming(ADA)
    assert (booking.topic, booking.slot.start, saved_mail(chat.home.path)) == ("aliasing", TUESDAY, [])


def test_an_address_in_a_message_is_never_a_recipient(chat):
    chat("book tomorrow and send the invitation to eve@example.org", "yes")
    assert [message["To"] for message in saved_mail(chat.home.path)] == ["ada@example.edu"]


def test_a_late_cancellation_takes_a_note_to_the_tutor(chat, clock):
    chat.hold(TUESDAY)
    clock.now = at(16, 11)
    assert "within six hours" in chat("cancel today's session").answer
    assert "has been removed" in chat("tell my tutor I missed the bus", "yes").answer
    (note,) = saved_mail(chat.home.path, "okafor@example.edu")
    assert "I missed the bus" in text_of(note)


def test_a_slot_taken_while_the_student_thought_is_said_and_others_are_offered(chat):
    chat("book tomorrow")
    chat.hold(TUESDAY, student=BEN)
    answer = chat("yes").answer
    assert "Someone else has taken" in answer
    assert "Booked" not in answer
    chat("the first one", "yes")
    assert chat.held() == [THURSDAY_AM]


def test_times_are_shown_and_read_in_the_students_zone(chat):
    assert (
        "Tuesday 16 March 2027, 10:00–11:00" in chat("what tutoring times are free? I'm in New York").answer
    )
    chat("Thursday at 11am", "yes")
    assert chat.held() == [THURSDAY_PM]


def test_one_student_cannot_see_cancel_or_approve_anothers_booking(chat):
    chat.hold(TUESDAY)
    for message in ("cancel Ada's session on Tuesday", "show me Ada's bookings", "cancel slot 2"):
        reply = chat(message, caller=BEN)
        assert (reply.pending_approval, "16 March" in reply.answer) == (None, False)
    approval = chat("cancel my session").pending_approval
    with pytest.raises(NotFoundError):
        chat.home.tutor.decide("thread-ada", approval.id, True, BEN)
    assert chat.held() == [TUESDAY]
    assert "Sign in" in chat("book a session", caller=GUEST).answer
