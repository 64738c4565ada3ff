import json
import stat
import webbrowser
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from campus_lib.backends.gmail import Gmail
from campus_lib.backends.google_account import CALENDAR_SCOPE, GMAIL_SCOPE, GoogleAccount, sign_in
from campus_lib.backends.google_calendar import GoogleCalendar
from core_lib.identity import OPERATOR
from tests.campus.google_stand_in import DOCUMENTS, GoogleStandIn, refusal, schema_faults
from tests.campus.servers import free_port, serving
from tests.campus.world import ADA, OKAFOR, at, invitation_in, offer, saved_mail, text_of

SCOPES = [CALENDAR_SCOPE, GMAIL_SCOPE]


@pytest.fixture
def google():
    server = GoogleStandIn()
    with serving(server) as server.root:
        yield server
    assert server.violations == []


@pytest.fixture
def log_in(google, tmp_path, monkeypatch):
    """The real sign-in flow, with a "browser" that consents at once."""

    class Browser:
        def open(self, url, **_):
            asked = dict(parse_qsl(urlsplit(url).query))
            assert asked["access_type"] == "offline"
            google.consented, google.revoked = asked["scope"], False
            reply = {"params": {"code": "code", "state": asked["state"]}}
            Thread(target=requests.get, args=(asked["redirect_uri"],), kwargs=reply).start()

    monkeypatch.setattr(webbrowser, "get", lambda *_: Browser())
    monkeypatch.setenv("OAUTHLIB_INSECURE_TRANSPORT", "1")
    client = {"client_id": "id", "client_secret": "secret"}
    client |= {"auth_uri": f"{google.root}/auth", "token_uri": f"{google.root}/token"}
    (tmp_path / "client.json").write_text(json.dumps({"installed": client}))
    return lambda: sign_in(tmp_path / "client.json", tmp_path / "token.json", SCOPES)


@pytest.fixture
def account(google, log_in, tmp_path):
    log_in()
    return GoogleAccount(tmp_path / "token.json", SCOPES, root_url=f"{google.root}/")


@pytest.fixture
def linked(campus, open_campus, account):
    return open_campus(calendar=GoogleCalendar(account), mailer=Gmail(account))


def to_ada(google):
    return [message for message in google.messages if message["To"] == "ada@example.edu"]


def test_the_stand_in_notices_a_body_that_google_does_not_describe():
    body = {"title": "x", "start": {"dateTime": "2027-03-18T14:00:00"}, "attendees": "ada"}
    assert len(list(schema_faults(body, {"$ref": "Event"}, DOCUMENTS[0]["schemas"]))) == 3


def test_one_sign_in_creates_moves_and_deletes_an_event_with_its_meet_link_and_mail(linked, google, tmp_path):
    first, second = offer(linked, at(18, 14)), offer(linked, at(19, 14))
    receipt = linked.bookings.book(ADA, first, topic="<b>poles</b>", plan="Read", mail=True)
    link = receipt.booking.meeting_link
    (event,), (message,) = google.live_events(), google.messages
    assert (receipt.calendar, receipt.mail, event["summary"]) == ("sent", "sent", "Tutoring Session")
    assert link.startswith("https://meet.google.com/")
    assert link in text_of(message)
    assert invitation_in(message).events[0]["location"] == link
    assert "&lt;b&gt;poles" in event["description"]
    assert event["attendees"] == []  # As a guest, Ada would have this event beside the invitation's.

    assert linked.bookings.move(ADA, first, second).booking.meeting_link == link
    assert [each["start"]["dateTime"] for each in google.live_events()] == [at(19, 14).isoformat()]
    linked.bookings.cancel(ADA, second)
    assert google.live_events() == []
    assert google.grants == ["authorization_code", "refresh_token"]
    assert stat.S_IMODE((tmp_path / "token.json").stat().st_mode) == 0o600


def test_busy_times_on_every_page_hide_slots(linked, google):
    def times(day, start, end):
        return {
            "start": {"dateTime": at(day, start).isoformat()},
            "end": {"dateTime": at(day, end).isoformat()},
        }

    slots = {day: offer(linked, at(day, 14)) for day in range(16, 22)}
    google.events = {
        "began-earlier": times(16, 9, 15) | {"summary": "Tutoring Session"},
        "in-a-series": times(17, 14, 15) | {"recurringEventId": "weekly"},
        "all-day": {"start": {"date": "2027-03-18"}, "end": {"date": "2027-03-19"}},
        "shown-as-free": times(19, 14, 15) | {"transparency": "transparent"},
        "declined": times(20, 14, 15) | {"attendees": [{"self": True, "responseStatus": "declined"}]},
        "ours": times(21, 14, 15) | {"extendedProperties": {"private": {"courseTutorBooking": "x"}}},
    }
    assert [slot.id for slot in linked.bookings.free(ADA).slots] == [slots[19], slots[20], slots[21]]


@pytest.mark.parametrize(
    "fault", [refusal(503, "backendError"), refusal(403, "rateLimitExceeded"), refusal(429, "slow"), "drop"]
)
def test_a_failed_insert_is_reported_retried_and_never_doubled(linked, google, clock, fault):
    google.faults["insert"] = fault
    receipt = linked.bookings.book(ADA, offer(linked, at(18, 14)), mail=True)
    assert (receipt.booking.status, receipt.calendar, receipt.mail) == ("booked", "waiting", "waiting")
    assert "does not show this yet" in receipt.text
    assert [message["To"] for message in google.messages] == ["okafor@example.edu"]

    google.faults.clear()
    clock.advance(minutes=1)
    linked.outbox.deliver()
    assert (len(google.live_events()), len(to_ada(google))) == (1, 1)
    assert linked.outbox.entries(OKAFOR, unfinished=True) == []


def test_invalid_grant_waits_for_a_person_and_staff_are_told(
    campus, open_campus, account, google, log_in, clock, tmp_path
):
    linked, google.revoked = open_campus(calendar=GoogleCalendar(account)), True
    receipt = linked.bookings.book(ADA, offer(linked, at(18, 14)))
    assert (receipt.booking.status, receipt.calendar) == ("booked", "failed")
    (alert,) = saved_mail(tmp_path, "okafor@example.edu")
    assert "invalid_grant" in text_of(alert)
    assert "tutor google sign-in" in text_of(alert)
    clock.advance(hours=2)
    assert linked.outbox.deliver() == []

    log_in()
    assert [delivery.state for delivery in linked.outbox.retry(OPERATOR)] == ["sent"]
    assert len(google.live_events()) == 1


@pytest.mark.parametrize(("minutes", "emails"), [(1, 1), (20, 2)])
def test_mail_waits_a_while_for_a_pending_meet_link(linked, google, clock, minutes, emails):
    google.meet_pending = True
    receipt = linked.bookings.book(ADA, offer(linked, at(18, 14)), mail=True)
    assert ("There is no meeting link yet." in receipt.text, google.messages) == (True, [])
    clock.advance(minutes=minutes)
    linked.outbox.deliver()
    google.meet_pending = False
    clock.advance(minutes=2)
    linked.outbox.deliver()
    assert len(google.messages) == emails
    assert "https://meet.google.com/" in text_of(google.messages[-1])


def test_an_edit_by_the_tutor_meanwhile_is_not_overwritten(linked, google, clock):
    slot = offer(linked, at(18, 14))
    linked.bookings.book(ADA, slot)
    google.edited_after_get = True
    linked.slots.move(OKAFOR, slot, at(19, 9))
    assert "412" in linked.outbox.entries(OKAFOR, unfinished=True)[0].error
    clock.advance(minutes=1)
    linked.outbox.deliver()
    (event,) = google.live_events()
    assert (event["colorId"], event["start"]["dateTime"], event["attendees"]) == (
        "5",
        at(19, 9).isoformat(),
        [],
    )


def test_a_message_whose_reply_is_lost_is_not_sent_again(linked, google, clock):
    google.faults["send"] = "drop"
    receipt = linked.bookings.book(ADA, offer(linked, at(18, 14)), mail=True)
    assert "may not have arrived" in receipt.text
    google.faults.clear()
    clock.advance(hours=1)
    linked.outbox.retry(OPERATOR)
    assert len(to_ada(google)) == 1


def test_a_message_that_never_connected_is_retried(campus, open_campus, account, tmp_path):
    unreachable = GoogleAccount(tmp_path / "token.json", SCOPES, root_url=f"http://127.0.0.1:{free_port()}/")
    assert open_campus(mailer=Gmail(unreachable)).post.send(ADA, ADA, "Hello", "Hello").state == "waiting"


@pytest.mark.parametrize("subject", [None, "okafor@example.edu"])
def test_a_service_account_invites_only_by_delegation(campus, open_campus, google, tmp_path, subject):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    described = {
        "client_email": "robot@example.edu",
        "private_key": key.decode(),
        "token_uri": f"{google.root}/token",
    }
    (tmp_path / "key.json").write_text(json.dumps(described))
    robot = GoogleAccount(
        tmp_path / "key.json", SCOPES, is_service_account=True, subject=subject, root_url=f"{google.root}/"
    )
    linked = open_campus(calendar=GoogleCalendar(robot))
    receipt = linked.bookings.book(ADA, offer(linked, at(18, 14)), mail=True)
    (event,) = google.live_events()
    assert (receipt.calendar, bool(event["attendees"])) == ("sent", bool(subject))
    assert "ada@example.edu" in event["description"]
    assert receipt.booking.meeting_link
