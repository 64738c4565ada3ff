"""Calendar servers that Radicale cannot play: behind a sign-in page, or holding other programs' mistakes."""

from contextlib import contextmanager
from hashlib import md5
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from campus_lib.backends.caldav import CalDavCalendar
from tests.campus.servers import PASSWORD, USER, serving
from tests.campus.world import ADA, OKAFOR, at, offer

PAGE = b"<!DOCTYPE html><HTML><body><form>Sign in<br></form></body></HTML>"


@contextmanager
def calendar_that(answer):
    """`answer` turns a request into a status, headers and a body."""

    def application(request, start_response):
        request["wsgi.input"].read(int(request.get("CONTENT_LENGTH") or 0))
        status, headers, body = answer(request)
        start_response(status, list(headers.items()))
        return [body]

    with serving(application) as root:
        yield CalDavCalendar(f"{root}/tutoring/", USER, PASSWORD)


def listing(*events):
    item = (
        "<response><propstat><prop><C:calendar-data>BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:{}\n{}\n"
        "END:VEVENT\nEND:VCALENDAR</C:calendar-data></prop></propstat></response>"
    )
    items = "".join(item.format(*numbered) for numbered in enumerate(events))
    body = f'<multistatus xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav">{items}</multistatus>'
    return "207 Multi-Status", {"Content-Type": "application/xml"}, body.encode()


@pytest.mark.parametrize(
    ("reply", "state", "cause"),
    [
        (("200 OK", {"Content-Type": "text/html"}, PAGE), "waiting", "web page"),
        (("200 OK", {}, PAGE), "waiting", "web page"),
        (("401 Unauthorized", {"WWW-Authenticate": "Negotiate"}, b""), "failed", "Negotiate"),
        (("401 Unauthorized", {"WWW-Authenticate": 'Basic realm="x"'}, b""), "failed", "password"),
        (("403 Forbidden", {}, b""), "failed", "forbids"),
        (("302 Found", {"Location": "/sso?ticket=secret"}, b""), "failed", "leads to /sso."),
    ],
)
def test_a_booking_stands_and_the_calendars_fault_is_named(campus, open_campus, reply, state, cause):
    with calendar_that(lambda _: reply) as calendar:
        linked = open_campus(calendar=calendar)
        slot = offer(linked, at(18, 14))
        assert not linked.bookings.free(ADA).calendars_checked
        receipt = linked.bookings.book(ADA, slot)
    assert (receipt.booking.status, receipt.calendar) == ("booked", state)
    (entry,) = linked.outbox.entries(OKAFOR, unfinished=True)
    assert cause in entry.error


@pytest.mark.parametrize(
    "invalid",
    [
        "SUMMARY:No start",
        "DTSTART:next Tuesday",
        "DTSTART:20270317T140000Z\nDURATION:an hour",
        "DTSTART:20270317T140000Z\nRRULE:FREQ=SOMETIMES",
        "BEGIN:VALARM",
    ],
)
def test_an_invalid_event_spoils_no_other(invalid):
    with calendar_that(lambda _: listing(invalid, "DTSTART:20270318T140000Z\nDURATION:PT1H")) as calendar:
        assert (at(18, 14), at(18, 15)) in calendar.busy(None, at(16, 0), at(20, 0))


def test_digest_sign_in():
    def digest(*parts):
        return md5(":".join(parts).encode()).hexdigest()

    def answer(request):
        scheme, _, fields = request.get("HTTP_AUTHORIZATION", "").partition(" ")
        right = digest(digest(USER, "campus", PASSWORD), "once", digest("REPORT", "/tutoring/"))
        if scheme == "Digest" and parse_keqv_list(parse_http_list(fields))["response"] == right:
            return listing("DTSTART:20270318T140000Z\nDURATION:PT1H")
        return "401 Unauthorized", {"WWW-Authenticate": 'Digest realm="campus", nonce="once"'}, b""

    with calendar_that(answer) as calendar:
        assert calendar.busy(None, at(16, 0), at(20, 0)) == [(at(18, 14), at(18, 15))]
