from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from zoneinfo import ZoneInfo

import icalendar
from caldav.davclient import DAVClient
from caldav.lib.error import AuthorizationError, DAVError

from campus_lib.backends.ical import UID_SUFFIX, calendar_of
from campus_lib.backends.ports import TIMEOUT_SECONDS, DeliveryError, Event, NeedsPersonError, Span


@dataclass
class CalDavCalendar:
    """`url` is a calendar collection. A tutor's own is another URL, or path, on the same server."""

    url: str
    username: str | None = None
    password: str = field(default="", repr=False)
    zone: ZoneInfo = field(default=ZoneInfo("UTC"))  # For all-day events, and times with no zone.
    ca_file: Path | None = None
    is_local: bool = field(default=False, init=False)
    makes_links: bool = field(default=False, init=False)

    def put(self, address: str | None, event: Event) -> str | None:
        body, headers = calendar_of([event]).decode(), {"Content-Type": "text/calendar; charset=utf-8"}
        with self._client() as client:
            _check(client.put(f"{self._collection(address)}{event.id}.ics", body, headers).status)
        return None

    def delete(self, address: str | None, event_id: str) -> None:
        with self._client() as client:
            status = client.delete(f"{self._collection(address)}{event_id}.ics").status
        if status not in (404, 410):
            _check(status)

    def busy(self, address: str | None, start: datetime, end: datetime) -> list[Span]:
        with self._client() as client:
            calendar = client.calendar(url=self._collection(address))
            found = calendar.search(start=start, end=end, event=True, expand=True)
            events = [event for item in found for event in item.icalendar_instance.events]
        return [(self._moment(e.start), self._moment(e.end)) for e in events if _takes_time(e)]

    def _collection(self, address: str | None) -> str:
        url = urljoin(self.url.rstrip("/") + "/", address or "").rstrip("/") + "/"
        if urlsplit(url)[:2] != urlsplit(self.url)[:2]:
            raise NeedsPersonError(f"The calendar {address} is not on the campus's CalDAV server.")
        return url

    def _moment(self, value: date) -> datetime:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(UTC)

    @contextmanager
    def _client(self) -> Iterator[DAVClient]:
        try:
            with DAVClient(
                self.url,
                username=self.username,
                password=self.password or None,
                timeout=TIMEOUT_SECONDS,
                ssl_verify_cert=str(self.ca_file) if self.ca_file else True,
                enable_rfc6764=False,  # No DNS discovery: only the server that was named is contacted.
                rate_limit_handle=False,  # The outbox does the waiting.
            ) as client:
                yield client
        except AuthorizationError as error:
            raise NeedsPersonError("The calendar refused the user name or password.") from error
        except (DAVError, OSError) as error:
            raise DeliveryError(f"The calendar is not available: {error}") from error


def _takes_time(event: icalendar.Event) -> bool:
    ours = str(event.get("uid", "")).endswith(UID_SUFFIX)
    return not ours and event.get("transp") != "TRANSPARENT" and event.get("status") != "CANCELLED"


def _check(status: int) -> None:
    if status >= 300:
        kind = DeliveryError if status >= 500 or status in (408, 423, 429) else NeedsPersonError
        raise kind(f"The calendar answered {status}.")
