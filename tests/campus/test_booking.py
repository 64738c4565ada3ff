import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import icalendar
import pytest
import sqlalchemy as sa

from campus_lib import tables
from campus_lib.booking.models import Action
from campus_lib.campus import Campus
from campus_lib.delivery.plain_text import plain_text
from campus_lib.policy import Policy
from core_lib.database import open_database
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import GUEST, OPERATOR, Caller
from tests.campus.world import (
    ADA,
    BEN,
    CY,
    NOW,
    OKAFOR,
    SMITH,
    Clock,
    at,
    feed_events,
    invitation_in,
    offer,
    saved_mail,
    text_of,
)

wall = datetime.fromisoformat


def free_ids(campus, student):
    return [slot.id for slot in campus.bookings.free(student).slots]


def test_a_booking_carries_its_topic_plan_address_and_link(campus, tmp_path):
    slot = offer(campus, at(18, 14))
    receipt = campus.bookings.book(ADA, slot, topic="Aliasing", plan="1. Read lecture 8", mail=True)

    assert "saved in the local mailbox and not sent" in receipt.text
    (event,), (message,) = feed_events(tmp_path), saved_mail(tmp_path)
    invitation = invitation_in(message)
    assert (message["To"], invitation["method"]) == ("ada@example.edu", "REQUEST")
    for copy in (event, invitation.events[0]):
        assert (copy["summary"], copy.start, copy.end) == ("Tutoring Session", at(18, 14), at(18, 15))
        assert (copy["attendee"], copy["organizer"]) == ("mailto:ada@example.edu", "mailto:tutor@localhost")
        assert copy["uid"] == event["uid"]
    for text in (event["description"], text_of(message)):
        for part in ("Aliasing", "1. Read lecture 8", "ada@example.edu", receipt.booking.meeting_link):
            assert part in text


def test_no_mail_goes_without_agreement(campus, tmp_path):
    slot = offer(campus, at(18, 14))
    assert campus.bookings.book(ADA, slot).mail is None
    _, booking = campus.slots.move(OKAFOR, slot, at(19, 14))
    assert "have not been emailed" in campus.slots.how_student_was_told(booking)
    campus.bookings.cancel(ADA, slot)
    assert saved_mail(tmp_path) == []


def test_a_bare_home_books_with_no_teacher_and_no_course(open_campus):
    campus = open_campus()
    campus.registry.add_student(OPERATOR, "ada", name="Ada")
    receipt = campus.bookings.book(ADA, offer(campus, at(18, 14), OPERATOR), mail=True)
    assert (receipt.booking.slot.booked_by, receipt.mail) == ("ada", None)


def test_proposing_changes_nothing_and_repeating_does_nothing_more(campus, open_campus, tmp_path):
    slot = offer(campus, at(18, 14))
    action = campus.bookings.propose_booking(ADA, slot, mail=True)
    assert free_ids(campus, BEN) == [slot]
    with ThreadPoolExecutor(4) as pool:
        receipts = list(
            pool.map(lambda each: each.bookings.perform(ADA, action), [open_campus() for _ in "1234"])
        )
    assert sorted(receipt.repeated for receipt in receipts) == [False, True, True, True]
    assert (len(feed_events(tmp_path)), len(saved_mail(tmp_path))) == (1, 1)

    campus.bookings.cancel(ADA, slot)
    assert campus.bookings.perform(ADA, action).text.endswith("is cancelled.")
    assert free_ids(campus, BEN) == [slot]


def test_an_approval_covers_only_what_was_shown(campus):
    slot = offer(campus, at(18, 14))
    action = campus.bookings.propose_booking(ADA, slot)
    with pytest.raises(ForbiddenError):
        campus.bookings.perform(BEN, action)
    with pytest.raises(ValueError, match="To book takes a slot"):
        Action(**action.model_dump() | {"kind": "cancel"})
    campus.slots.move(OKAFOR, slot, at(19, 9))
    with pytest.raises(UserError, match="moved that slot"):
        campus.bookings.perform(ADA, action)

    campus.bookings.book(ADA, slot)
    stale = campus.bookings.propose_cancel(ADA, slot)
    campus.bookings.cancel(ADA, slot)
    campus.bookings.book(ADA, slot)
    with pytest.raises(UserError, match="changed since"):
        campus.bookings.perform(ADA, stale)


def try_to_book(url, folder, slot, students):
    campus = Campus(open_database(url), folder, Clock())

    def attempt(student):
        try:
            return campus.bookings.book(
                Caller(role="student", id=student), slot, mail=True
            ).booking.student_id
        except UserError:
            return None

    with ThreadPoolExecutor(len(students)) as pool:
        return list(pool.map(attempt, students))


def test_twenty_students_in_three_processes_take_one_slot_and_one_wins(campus, database_url, tmp_path):
    students = [f"s{number}" for number in range(20)]
    for student in students:
        campus.registry.add_student(
            OPERATOR, student, name=student, email=f"{student}@x.edu", course="signals"
        )
    slot = offer(campus, at(18, 14))
    with ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as pool:
        runs = [pool.submit(try_to_book, database_url, tmp_path, slot, students[n::3]) for n in range(3)]
        winners = [student for run in runs for student in run.result() if student]
    assert winners == [campus.slots.offered(OKAFOR)[0].booked_by]
    assert (len(feed_events(tmp_path)), len(saved_mail(tmp_path))) == (1, 1)


def test_the_database_itself_refuses_a_second_booking(campus):
    slot = offer(campus, at(18, 14))
    campus.bookings.book(ADA, slot)
    row = {"status": "booked", "topic": "", "plan": "", "wants_mail": False, "revision": 0, "changed_at": NOW}
    with pytest.raises(sa.exc.IntegrityError), campus.engine.begin() as connection:
        connection.execute(tables.bookings.insert().values(id="x", slot_id=slot, student_id="ben", **row))


def test_of_two_overlapping_times_one_wins(campus):
    first = offer(campus, at(18, 14))
    with pytest.raises(UserError, match="overlaps the slot on Thursday 18 March"):
        offer(campus, at(18, 14, 30))
    with_another_tutor, next_hour = offer(campus, at(18, 14, 30), SMITH), offer(campus, at(18, 15))
    campus.bookings.book(ADA, first)
    with pytest.raises(UserError, match="overlaps a session"):
        campus.bookings.book(ADA, with_another_tutor)
    assert campus.bookings.book(ADA, next_hour).booking.status == "booked"


def test_weekly_slots_keep_their_local_time_across_a_change_of_clocks(campus):
    added = campus.slots.add(OKAFOR, wall("2027-03-23T14:00"), 60, weeks=2, zone="Asia/Beirut")
    assert [slot.start.isoformat() for slot in added] == [
        "2027-03-23T14:00:00+02:00",
        "2027-03-30T14:00:00+03:00",
    ]
    campus.registry.set_time_zone(ADA, "new york")
    free = campus.bookings.free(ADA)
    assert free.time_zone == "America/New_York"
    assert [f"{slot.start:%d %H:%M}" for slot in free.slots] == ["23 08:00", "30 07:00"]


@pytest.mark.parametrize(
    ("start", "weeks", "cause"),
    [
        ("2027-03-28T00:30", 1, "does not exist in Asia/Beirut"),
        ("2027-03-21T00:30", 2, "does not exist in Asia/Beirut"),
        ("2027-10-30T23:30", 1, "comes twice"),
        ("2027-03-01T10:00", 4, "in the past"),
        ("2027-03-23T14:00", 0, "cannot repeat"),
    ],
)
def test_a_time_that_cannot_be_is_refused_and_none_of_its_series_is_added(campus, start, weeks, cause):
    with pytest.raises(UserError, match=cause):
        campus.slots.add(OKAFOR, wall(start), 60, weeks=weeks, zone="Asia/Beirut")
    assert campus.slots.offered(OKAFOR) == []


def test_a_start_with_no_offset_is_on_the_campus_clocks(campus, open_campus):
    in_tokyo = open_campus(policy=Policy(zone=ZoneInfo("Asia/Tokyo")))
    assert in_tokyo.slots.add(OKAFOR, wall("2027-03-18T14:00"), 30)[0].start == at(18, 5)


def test_cancelling_frees_the_slot_and_withdraws_the_invitation(campus, clock, tmp_path):
    slot = offer(campus, at(15, 14, 2))
    campus.bookings.book(ADA, slot, mail=True)
    clock.advance(minutes=1)
    assert not campus.bookings.cancel(ADA, slot).slot_removed
    assert (free_ids(campus, BEN), feed_events(tmp_path)) == ([slot], [])
    request, cancel = map(invitation_in, saved_mail(tmp_path))
    assert (cancel["method"], cancel.events[0]["sequence"]) == ("CANCEL", 1)
    assert cancel.events[0]["uid"] == request.events[0]["uid"]


def test_cancelling_within_six_hours_removes_the_slot_and_sends_the_note(campus, tmp_path):
    slot = offer(campus, at(15, 14))
    campus.bookings.book(ADA, slot)
    action = campus.bookings.propose_cancel(ADA, slot, note="I am ill.")
    assert "within six hours" in campus.bookings.describe(ADA, action)
    assert campus.bookings.perform(ADA, action).slot_removed
    assert campus.slots.offered(OKAFOR) == []
    (message,) = saved_mail(tmp_path)
    assert message["To"] == "okafor@example.edu"
    assert "I am ill." in text_of(message)


def test_the_limit_on_bookings_allows_a_move_and_forgets_the_past(campus, clock, tmp_path):
    first, second, third = (offer(campus, at(day, 14)) for day in (16, 17, 18))
    campus.bookings.book(ADA, first, topic="Aliasing")
    campus.bookings.book(ADA, second)
    with pytest.raises(UserError, match="may hold 2"):
        campus.bookings.book(ADA, third)
    assert campus.bookings.move(ADA, first, third).booking.topic == "Aliasing"
    assert [event.start for event in feed_events(tmp_path)] == [at(17, 14), at(18, 14)]
    clock.now = at(17, 16)
    assert campus.bookings.book(ADA, offer(campus, at(19, 14))).booking.status == "booked"


def test_a_move_that_loses_its_slot_keeps_the_old_booking(campus):
    old, new = offer(campus, at(16, 14)), offer(campus, at(17, 14))
    campus.bookings.book(ADA, old)
    action = campus.bookings.propose_move(ADA, old, new)
    campus.bookings.book(BEN, new)
    with pytest.raises(UserError, match="Someone else"):
        campus.bookings.perform(ADA, action)
    assert [booking.slot.id for booking in campus.bookings.upcoming(ADA)] == [old]


def test_a_tutor_moves_and_removes_a_booked_slot_and_the_student_is_told(campus, clock, tmp_path):
    slot = offer(campus, at(18, 14))
    campus.bookings.book(ADA, slot, mail=True)
    clock.advance(minutes=1)
    campus.slots.move(OKAFOR, slot, at(19, 9))
    assert feed_events(tmp_path)[0].end == at(19, 10)
    with pytest.raises(UserError, match="Ada Núñez has booked"):
        campus.slots.remove(OKAFOR, slot)
    clock.advance(minutes=1)
    campus.slots.remove(OKAFOR, slot, cancel_booking=True)
    news = [
        message["Subject"].split(":")[0].removeprefix("Tutoring Session ") for message in saved_mail(tmp_path)
    ]
    assert news == ["booked", "moved by your tutor", "cancelled by your tutor"]
    assert [booking.status for booking in campus.bookings.upcoming(ADA, withdrawn=True)] == ["withdrawn"]


def test_slots_and_bookings_stay_within_their_course_and_owner(campus):
    slot = offer(campus, at(18, 14))
    assert free_ids(campus, CY) == []
    with pytest.raises(UserError, match="not on offer"):
        campus.bookings.book(CY, slot)
    campus.bookings.book(ADA, slot)
    with pytest.raises(NotFoundError):
        campus.bookings.cancel(BEN, slot)
    with pytest.raises(NotFoundError):
        campus.slots.remove(SMITH, slot, cancel_booking=True)
    for stranger in (BEN, SMITH):
        assert campus.bookings.upcoming(stranger) == []
        assert icalendar.Calendar.from_ical(campus.bookings.feed(stranger)).events == []
    assert b"ada@example.edu" in campus.bookings.feed(OKAFOR).replace(b"\r\n ", b"")
    for caller in (ADA, GUEST):
        with pytest.raises(ForbiddenError):
            campus.slots.offered(caller)


def test_a_students_text_adds_no_header_recipient_or_calendar_property(campus, tmp_path):
    planted = "x\r\nBcc: eve@example.org\r\nATTENDEE:mailto:eve@example.org\r\nEND:VEVENT"
    campus.bookings.book(ADA, offer(campus, at(18, 14)), topic=planted, plan=planted, mail=True)
    campus.post.send(ADA, ADA, "=?utf-8?q?x=0D=0ABcc:_eve@example.org?=" + planted, planted)
    for message in saved_mail(tmp_path):
        assert (message["To"], message["Bcc"]) == ("ada@example.edu", None)
    assert [event["attendee"] for event in feed_events(tmp_path)] == ["mailto:ada@example.edu"]


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        (r"Invert $\frac{1}{s+2}$", "Invert 1/(s+2)"),
        (r"where \(x \ne 3\)", "where x ≠ 3"),
        ("It costs $5 and $10", "It costs $5 and $10"),
        (r"It costs \$5 and \$10", "It costs $5 and $10"),
        (r"$\frac{1}{2}x + e^{-st}$", "(1/2)x + e⁻ˢᵗ"),
        (r"$\mystery{x}$", r"$\mystery{x}$"),
        ("x*h*y and a * b * c *(p. 2)*", "x*h*y and a * b * c (p. 2)"),
        ("## Agenda\n- **Read** it", "Agenda\n- Read it"),
    ],
)
def test_mail_shows_maths_as_maths_and_money_as_money(campus, tmp_path, markdown, shown):
    assert plain_text(markdown) == shown
    campus.bookings.book(ADA, offer(campus, at(18, 14)), plan=markdown, mail=True)
    assert shown in text_of(saved_mail(tmp_path)[0])
