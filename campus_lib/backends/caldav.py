"""Three requests of RFC 4791. A CalDAV library would let one invalid event spoil a whole search."""

import logging
import ssl
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from functools import cached_property
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import httpx
import icalendar
import recurring_ical_events

from campus_lib.backends.ical import UID_SUFFIX, calendar_of
from campus_lib.backends.ports import TIMEOUT_SECONDS, DeliveryError, Event, NeedsPersonError, Span
from campus_lib.backends.tls import trust

CALDAV = "urn:ietf:params:xml:ns:caldav"
EVENTS_BETWEEN = """<?xml version="1.0" encoding="utf-8"?>
<C:calendar-query xmlns:D="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav">
  <D:prop><D:getetag/><C:calendar-data/></D:prop>
  <C:filter><C:comp-filter name="VCALENDAR"><C:comp-filter name="VEVENT">
    <C:time-range start="{:%Y%m%dT%H%M%SZ}" end="{:%Y%m%dT%H%M%SZ}"/>
  </C:comp-filter></C:comp-filter></C:filter>
</C:calendar-query>"""
NOT_A_CALENDAR = "The calendar's address gave a web page, such as a sign-in page, and not a calendar."

log = logging.getLogger(__name__)


@dataclass
class CalDavCalendar:
    """`url` is a calendar collection. A tutor's own is another URL, or path, on the same server."""

    url: str
    username: str | None = None
    password: str = field(default="", repr=False)  # With no user name, it is a bearer token.
    zone: ZoneInfo = field(default=ZoneInfo("UTC"))  # For all-day events, and times with no zone.
    ca_file: Path | None = None
    is_local: bool = field(default=False, init=False)
    makes_links: bool = field(default=False, init=False)

    def put(self, address: str | None, event: Event) -> str | None:
        url, headers = f"{self._collection(address)}{event.id}.ics", _content_type("text/calendar")
        _check(self._request("PUT", url, headers, calendar_of([event])))
        return None

    def delete(self, address: str | None, event_id: str) -> None:
        reply = self._request("DELETE", f"{self._collection(address)}{event_id}.ics", {})
        if reply.status_code not in (404, 410):
            _check(reply)

    def busy(self, address: str | None, start: datetime, end: datetime) -> list[Span]:
        query = EVENTS_BETWEEN.format(start.astimezone(UTC), end.astimezone(UTC)).encode()
        headers = _content_type("application/xml") | {"Depth": "1"}
        _check(reply := self._request("REPORT", self._collection(address), headers, query))
        try:
            found = ElementTree.fromstring(reply.content)
        except ElementTree.ParseError as error:
            raise DeliveryError(NOT_A_CALENDAR) from error
        if found.tag != "{DAV:}multistatus":
            raise DeliveryError(NOT_A_CALENDAR)
        items = (data.text for data in found.iter(f"{{{CALDAV}}}calendar-data") if data.text)
        return [span for item in items for span in self._spans(item, start, end)]

    def _spans(self, item: str, start: datetime, end: datetime) -> list[Span]:
        """Servers keep whatever other programs wrote. What is invalid is passed over, and the rest counts."""
        try:
            events = recurring_ical_events.of(icalendar.Calendar.from_ical(item))
            within = events.between(start.astimezone(self.zone), end.astimezone(self.zone))
            return [(self._moment(e.start), self._moment(e.end)) for e in within if _takes_time(e)]
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            log.warning("An event in the calendar is invalid, and hides no slot (%s).", type(error).__name__)
            return []

    def _collection(self, address: str | None) -> str:
        url = urljoin(self.url.rstrip("/") + "/", address or "").rstrip("/") + "/"
        if urlsplit(url)[:2] != urlsplit(self.url)[:2]:
            raise NeedsPersonError(f"The calendar {address} is not on the campus's CalDAV server.")
        return url

    def _moment(self, value: date) -> datetime:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(UTC)

    def _request(self, method: str, url: str, headers: dict[str, str], body: bytes = b"") -> httpx.Response:
        """No redirect is followed, so only the server that was named is contacted."""
        basic = httpx.BasicAuth(self.username, self.password) if self.username else None
        if self.password and not basic:
            headers = headers | {"Authorization": f"Bearer {self.password}"}
        try:
            with httpx.Client(verify=self._trust, timeout=TIMEOUT_SECONDS, headers=headers) as client:
                reply = client.request(method, url, content=body, auth=basic)
                if self.username and reply.status_code == 401 and "digest" in _challenge(reply):
                    digest = httpx.DigestAuth(self.username, self.password)
                    reply = client.request(method, url, content=body, auth=digest)
        except (httpx.HTTPError, OSError) as error:
            raise DeliveryError(f"The calendar is not available: {error}") from error
        return reply

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        return trust(self.ca_file)


def _content_type(kind: str) -> dict[str, str]:
    return {"Content-Type": f"{kind}; charset=utf-8"}


def _challenge(reply: httpx.Response) -> str:
    return reply.headers.get("WWW-Authenticate", "").lower()


def _takes_time(event: icalendar.Event) -> bool:
    ours = str(event.get("uid", "")).endswith(UID_SUFFIX)
    return not ours and event.get("transp") != "TRANSPARENT" and event.get("status") != "CANCELLED"


def _check(reply: httpx.Response) -> None:
    status, challenge = reply.status_code, _challenge(reply)
    if status == 200 and (b"<html" in reply.content.lower() or _says_it_is_html(reply)):
        raise DeliveryError(NOT_A_CALENDAR)
    if status == 401 and challenge and not any(each in challenge for each in ("basic", "digest", "bearer")):
        scheme = challenge.split()[0].rstrip(",").title()
        raise NeedsPersonError(f"The calendar asks for {scheme} sign-in. Have it allow Basic or Digest.")
    if status == 401:
        raise NeedsPersonError("The calendar refused the user name or password.")
    if status == 403:
        raise NeedsPersonError("The calendar forbids this (403). Let the account read and write it.")
    if moved := reply.is_redirect and reply.headers.get("Location", "").partition("?")[0]:
        raise NeedsPersonError(f"The calendar's address leads to {moved}. Give the calendar's own.")
    if status >= 300:
        kind = DeliveryError if status >= 500 or status in (408, 423, 429) else NeedsPersonError
        raise kind(f"The calendar answered {status}.")


def _says_it_is_html(reply: httpx.Response) -> bool:
    """Some servers say so of an empty reply too."""
    return bool(reply.content.strip()) and "html" in reply.headers.get("Content-Type", "")
