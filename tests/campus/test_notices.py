"""Whoever a change affects is told, and nobody else is."""

import pytest

from core_lib.identity import GUEST, OPERATOR, Caller
from tests.campus.servers import calendar_server, mail_server, service_settings
from tests.campus.world import ADA, BEN, OKAFOR, SMITH, at, offer, text_of
from tutor_app.campus_settings import CampusSettings
from tutor_app.campus_wiring import build_campus


def kinds(campus, caller, **options):
    return [notice.kind for notice in reversed(campus.notices.of(caller, **options))]


@pytest.fixture
def mailing(campus, tmp_path, clock):
    with calendar_server(tmp_path) as calendar, mail_server(tmp_path) as mail:
        settings = CampusSettings(**service_settings(calendar, mail), time_zone="UTC")
        yield build_campus(campus.engine, tmp_path, clock, settings), mail


def test_a_student_is_told_of_the_tutors_changes_on_their_own_clock(campus):
    slot = offer(campus, at(18, 14))
    campus.bookings.book(ADA, slot)
    campus.slots.move(OKAFOR, slot, at(18, 14))
    assert kinds(campus, ADA) == []

    campus.slots.move(OKAFOR, slot, at(19, 9))
    campus.slots.remove(OKAFOR, slot, cancel_booking=True)
    campus.registry.set_time_zone(ADA, "Tokyo")
    removed, moved = campus.notices.of(ADA)
    assert (removed.kind, moved.kind) == ("cancel", "move")
    assert "18 March 2027, 23:00" in moved.text and "19 March 2027, 18:00" in moved.text
    assert [kinds(campus, each) for each in (BEN, OKAFOR, SMITH, GUEST)] == [[], ["book"], [], []]


def test_each_tutor_is_told_of_a_students_changes_once(campus):
    first, second = offer(campus, at(18, 14)), offer(campus, at(19, 14), SMITH)
    action = campus.bookings.propose_booking(ADA, first, topic="Aliasing")
    campus.bookings.perform(ADA, action)
    campus.bookings.perform(ADA, action)
    campus.bookings.move(ADA, first, second)
    campus.bookings.cancel(ADA, second, note="I am ill.")
    assert (kinds(campus, OKAFOR), kinds(campus, SMITH)) == (["book", "move"], ["move", "cancel"])
    last = campus.notices.of(SMITH)[0]
    assert (last.topic, last.note) == ("Aliasing", "I am ill.") and "Ada Núñez" in last.text


def test_the_operators_change_is_told_to_both(campus):
    slot = offer(campus, at(18, 14))
    campus.bookings.book(ADA, slot)
    campus.slots.move(OPERATOR, slot, at(19, 9))
    assert (kinds(campus, ADA), kinds(campus, OKAFOR)) == (["move"], ["book", "move"])


def test_a_shared_slot_is_told_to_the_students_own_teachers_who_each_see_it(campus):
    campus.bookings.book(BEN, offer(campus, at(17, 14), OPERATOR))
    assert (kinds(campus, OKAFOR), kinds(campus, SMITH)) == (["book"], [])
    campus.bookings.book(ADA, offer(campus, at(18, 14), OPERATOR))
    ids = [notice.id for notice in campus.notices.of(OKAFOR)]
    for caller in (OKAFOR, OKAFOR, ADA, Caller(role="student", id="smith")):
        campus.notices.mark_seen(caller, ids)
    assert (kinds(campus, OKAFOR), kinds(campus, SMITH)) == ([], ["book"])
    assert [notice.seen for notice in campus.notices.of(OKAFOR, seen=True)] == [True, True]


def test_a_receipt_claims_no_note_and_no_reader_that_there_is_not(mailing):
    campus, mail = mailing
    slot = offer(campus, at(15, 12))
    campus.bookings.book(ADA, slot)
    receipt = campus.bookings.cancel(ADA, slot)
    assert (receipt.slot_removed, receipt.tutor_mail, len(mail.messages)) == (True, "sent", 1)
    assert "inbox" in receipt.text and "note" not in receipt.text

    campus.registry.add_student(OPERATOR, "solo", name="Han", course="untaught")
    alone = campus.bookings.book(Caller(role="student", id="solo"), offer(campus, at(18, 14), OPERATOR))
    assert "inbox" not in alone.text


def test_with_a_server_the_tutors_change_is_mailed_even_with_no_invitation(mailing):
    campus, mail = mailing
    slot = offer(campus, at(18, 14))
    action = campus.bookings.propose_booking(ADA, slot)
    assert "unless your tutor changes it" in campus.bookings.describe(ADA, action)
    campus.bookings.perform(ADA, action)
    campus.slots.move(OKAFOR, slot, at(19, 9))
    (message,) = mail.messages
    assert message["To"] == "ada@example.edu" and not message.is_multipart()
    assert "18 March 2027, 14:00" in text_of(message) and "19 March 2027, 09:00" in text_of(message)

    mail.fault = "451 Try later"
    withdrawn = campus.slots.remove(OKAFOR, slot, cancel_booking=True)
    assert campus.slots.mail_about(withdrawn) == "waiting"
    assert "has not been sent" in campus.slots.how_student_was_told(withdrawn)
    assert kinds(campus, ADA) == ["move", "cancel"]
