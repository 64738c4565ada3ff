"""The outbox against a real Radicale and a real aiosmtpd, wired from settings as a campus would be."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from campus_lib import tables
from campus_lib.backends.smtp import SmtpMailer
from campus_lib.delivery.outbox import CLAIM, GIVE_UP_AFTER, Outbox
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import OPERATOR
from tests.campus.servers import PASSWORD, USER, calendar_server, free_port, mail_server, service_settings
from tests.campus.world import ADA, BEN, CY, OKAFOR, SMITH, at, invitation_in, offer, saved_mail, text_of
from tutor_app.campus_settings import CampusSettings
from tutor_app.campus_wiring import build_campus


class Killed(BaseException):
    """Like kill -9, nothing handles it."""


def die(*_, **__):
    raise Killed


@pytest.fixture
def calendar(tmp_path):
    with calendar_server(tmp_path) as server:
        yield server


@pytest.fixture
def mail(tmp_path):
    with mail_server(tmp_path) as server:
        yield server


@pytest.fixture
def connect(campus, calendar, mail, tmp_path, clock):
    def connected(**changes):
        settings = CampusSettings(**service_settings(calendar, mail) | changes, time_zone="UTC")
        return build_campus(campus.engine, tmp_path, clock, settings)

    return connected


def test_a_booking_is_mirrored_moved_and_cancelled(connect, calendar, mail):
    campus = connect()
    first, second = offer(campus, at(18, 14)), offer(campus, at(19, 14))
    receipt = campus.bookings.book(ADA, first, topic="Aliasing", plan="Read lecture 8", mail=True)
    assert "The email was sent to ada@example.edu." in receipt.text
    (event,) = calendar.events()
    assert (event["summary"], event.start, event["attendee"]) == (
        "Tutoring Session",
        at(18, 14),
        "mailto:ada@example.edu",
    )
    assert "Read lecture 8" in event["description"]
    assert receipt.booking.meeting_link in text_of(mail.messages[0])

    campus.bookings.move(ADA, first, second)
    assert [event.start for event in calendar.events()] == [at(19, 14)]
    campus.bookings.cancel(ADA, second)
    assert calendar.events() == []
    assert [invitation_in(message)["method"] for message in mail.messages] == ["REQUEST", "REQUEST", "CANCEL"]
    assert set(mail.recipients) == {"ada@example.edu"}


def test_a_booking_follows_its_tutor_from_one_calendar_to_another(connect, calendar):
    campus = connect()
    calendar.request("MKCALENDAR", "smith/")
    campus.registry.add_teacher(OPERATOR, "smith", name="Adam Smith", calendar=f"/{USER}/smith/")
    first, second = offer(campus, at(18, 14)), offer(campus, at(19, 14), SMITH)
    campus.bookings.book(ADA, first)
    campus.bookings.move(ADA, first, second)
    assert (len(calendar.events()), len(calendar.events("smith"))) == (0, 1)


def test_a_tutors_busy_times_hide_their_slots(connect, calendar):
    campus = connect()
    slots = {day: offer(campus, at(day, 14)) for day in (16, 17, 18, 19, 23)}
    action = campus.bookings.propose_booking(ADA, slots[16])
    calendar.add_event(
        "weekly", "DTSTART;TZID=Europe/Paris:20270302T153000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY"
    )
    calendar.add_event("away", "DTSTART;VALUE=DATE:20270317")
    calendar.add_event("free", "DTSTART:20270318T140000Z", "DTEND:20270318T150000Z", "TRANSP:TRANSPARENT")
    calendar.add_event("before", "DTSTART:20270319T130000Z", "DTEND:20270319T140000Z")
    assert [slot.id for slot in campus.bookings.free(ADA).slots] == [slots[18], slots[19]]
    with pytest.raises(UserError, match="no longer free"):
        campus.bookings.perform(ADA, action)

    calendar.fault = "503"
    unchecked = campus.bookings.free(ADA)
    assert (len(unchecked.slots), unchecked.calendars_checked) == (5, False)


@pytest.mark.parametrize("fault", ["503", "drop"])
def test_a_calendar_fault_gives_the_true_status_a_retry_no_duplicate_and_an_alert(
    connect, calendar, mail, clock, fault
):
    campus, calendar.fault = connect(), fault
    receipt = campus.bookings.book(ADA, offer(campus, at(18, 14)), mail=True)
    assert (receipt.booking.status, receipt.calendar, receipt.mail) == ("booked", "waiting", "sent")
    assert len(calendar.events()) == (fault == "drop")
    assert [entry.state for entry in campus.outbox.entries(OKAFOR, unfinished=True)] == ["waiting"]
    assert campus.outbox.deliver() == []  # Not due yet.
    clock.advance(minutes=1)
    assert [entry.attempts for entry in campus.outbox.deliver()] == [2]

    calendar.fault = None
    clock.advance(minutes=1)
    assert [entry.state for entry in connect().outbox.deliver()] == ["sent"]
    assert len(calendar.events()) == 1
    assert mail.recipients == ["ada@example.edu", "okafor@example.edu"]


def test_what_was_cancelled_during_an_outage_never_appears(connect, calendar, mail, clock):
    campus, calendar.fault, mail.fault = connect(), "503", "451 Try later"
    slot = offer(campus, at(18, 14))
    assert "has not been sent yet" in campus.bookings.book(ADA, slot, mail=True).text
    campus.bookings.cancel(ADA, slot)
    calendar.fault = mail.fault = None
    clock.advance(minutes=1)
    campus.outbox.deliver()
    assert calendar.events() == []
    assert [invitation_in(m)["method"] for m in mail.messages if m["To"] == "ada@example.edu"] == ["CANCEL"]


def test_workers_side_by_side_deliver_what_a_killed_process_left_once(connect, calendar, mail, monkeypatch):
    campus = connect()
    with monkeypatch.context() as patch:
        patch.setattr(Outbox, "deliver", die)
        for student, day in ((ADA, 18), (BEN, 19)):
            with pytest.raises(Killed):
                campus.bookings.book(student, offer(campus, at(day, 14)), mail=True)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda worker: worker.outbox.deliver(), [connect() for _ in range(3)]))
    assert (len(calendar.events()), sorted(mail.recipients)) == (2, ["ada@example.edu", "ben@example.edu"])


@pytest.mark.parametrize("kind", ["calendar", "invitation"])
def test_a_kill_between_delivering_and_recording_doubles_nothing(
    connect, calendar, mail, clock, monkeypatch, kind
):
    campus, finish = connect(), Outbox._finish
    with monkeypatch.context() as patch:
        patch.setattr(
            Outbox,
            "_finish",
            lambda self, job, *rest: die() if job.kind == kind else finish(self, job, *rest),
        )
        with pytest.raises(Killed):
            campus.bookings.book(ADA, offer(campus, at(18, 14)), mail=True)
    clock.advance(seconds=CLAIM.total_seconds() + 1)
    connect().outbox.deliver()
    assert (len(calendar.events()), mail.recipients.count("ada@example.edu")) == (1, 1)
    left = [entry.state for entry in campus.outbox.entries(OKAFOR, unfinished=True)]
    assert left == (["uncertain"] if kind == "invitation" else [])


def test_an_unconfirmed_message_is_sent_again_only_by_its_id(connect, mail):
    campus, mail.fault = connect(), "drop"
    delivery = campus.post.send(OPERATOR, ADA, "Sign in", "link")
    mail.fault = None
    campus.outbox.retry(OPERATOR)
    assert (delivery.state, mail.recipients.count("ada@example.edu")) == ("uncertain", 1)
    assert campus.outbox.retry(OKAFOR, delivery.id)[0].state == "sent"
    assert len({m["Message-ID"] for m in mail.messages if m["To"] == "ada@example.edu"}) == 1


@pytest.mark.parametrize(
    ("changes", "cause"), [({"ca_file": None}, "certificate"), ({"smtp_password": "wrong"}, "535")]
)
def test_mail_is_not_given_to_an_unverified_server_or_without_the_password(connect, mail, changes, cause):
    delivery = connect(**changes).post.send(ADA, ADA, "Hello", "Hello")
    assert (delivery.state, cause in delivery.error, mail.messages) == ("failed", True, [])


def test_a_wrong_calendar_password_needs_a_person(connect):
    campus = connect(caldav_password="wrong")
    assert campus.bookings.book(ADA, offer(campus, at(18, 14))).calendar == "failed"


@pytest.mark.parametrize(
    ("offered", "wanted", "state"), [("tls", "tls", "sent"), ("none", "starttls", "failed")]
)
def test_tls_from_the_start_works_and_there_is_no_fallback_to_plain_text(
    campus, open_campus, tmp_path, offered, wanted, state
):
    with mail_server(tmp_path, offered) as server:
        mailer = SmtpMailer("127.0.0.1", server.port, wanted, USER, PASSWORD, server.ca_file)
        assert open_campus(mailer=mailer).post.send(ADA, ADA, "Hello", "Hello").state == state
    assert len(server.messages) == (state == "sent")


def test_the_outbox_gives_up_after_about_a_day(campus, open_campus, clock):
    offline = open_campus(mailer=SmtpMailer("127.0.0.1", free_port()))
    delivery = offline.post.send(ADA, ADA, "Hello", "Hello")
    for _ in range(GIVE_UP_AFTER):
        clock.advance(hours=1)
        offline.outbox.deliver(job_id=delivery.id)
    assert (offline.outbox.get(delivery.id).state, offline.outbox.get(delivery.id).attempts) == (
        "failed",
        GIVE_UP_AFTER,
    )


def test_a_short_text_goes_once_to_a_person_within_reach_and_is_then_erased(campus, tmp_path):
    for _ in range(2):
        campus.post.send(OPERATOR, ADA, "Sign in", "secret-link", key="once")
        campus.post.tell_staff(ADA, "economics", "A regrade", "Please look.", key="once")
    assert sorted(message["To"] for message in saved_mail(tmp_path)) == [
        "ada@example.edu",
        "smith@example.edu",
    ]
    with campus.engine.connect() as connection:
        assert "secret-link" not in str(connection.execute(sa.select(tables.outbox)).all())
    assert [entry.summary for entry in campus.outbox.entries(OKAFOR)] == ["Email to ada: Sign in"]
    for refused in (
        lambda: campus.post.send(BEN, ADA, "Hello", "Hello"),
        lambda: campus.post.send(OKAFOR, CY, "Hello", "Hello"),
        lambda: campus.post.tell_staff(BEN, "economics", "Hello", "Hello"),
        lambda: campus.outbox.entries(ADA),
    ):
        with pytest.raises((ForbiddenError, NotFoundError)):
            refused()


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"calendar": "caldav"}, "TUTOR_CALDAV_URL"),
        ({"mail": "smtp"}, "TUTOR_MAIL_FROM"),
        ({"mail": "smtp", "mail_from": "a@example.edu"}, "TUTOR_SMTP_HOST"),
        ({"time_zone": "Mars/Olympus"}, "not a time zone"),
    ],
)
def test_an_incomplete_setting_names_its_remedy(campus, tmp_path, clock, settings, remedy):
    with pytest.raises(UserError, match=remedy):
        build_campus(campus.engine, tmp_path, clock, CampusSettings(**settings))
