from collections.abc import Iterator
from datetime import datetime
from html import escape
from typing import Any
from zoneinfo import ZoneInfo

from googleapiclient.errors import HttpError

from campus_lib.backends.google_account import GoogleAccount
from campus_lib.backends.ports import Event, Span

TAG = "courseTutorBooking"
# The student's one email is ours, sent only if they agree; Google must send none.
WRITE = {"sendUpdates": "none", "conferenceDataVersion": 1}

Resource = dict[str, Any]


class GoogleCalendar:
    is_local = False

    def __init__(self, account: GoogleAccount, calendar_id: str = "primary") -> None:
        self._account = account
        self._calendar_id = calendar_id
        self.makes_links = account.can_invite  # Meet, like inviting, needs a real user behind the call.

    def put(self, address: str | None, event: Event) -> str | None:
        calendar_id = address or self._calendar_id
        with self._account.service("calendar", "v3") as service:
            events = service.events()
            stored = _get(events, calendar_id, event.id)
            body = self._body(event, stored)
            if stored is None:  # The id is ours, so an insert whose reply was lost cannot be doubled.
                request = events.insert(calendarId=calendar_id, body=body | {"id": event.id}, **WRITE)
            else:
                request = events.update(calendarId=calendar_id, eventId=event.id, body=stored | body, **WRITE)
                request.headers["If-Match"] = stored["etag"]
            return _meet_link(request.execute())

    def delete(self, address: str | None, event_id: str) -> None:
        calendar_id = address or self._calendar_id
        with self._account.service("calendar", "v3") as service:
            events = service.events()
            stored = _get(events, calendar_id, event_id)
            if stored is None or stored.get("status") == "cancelled":
                return
            request = events.delete(calendarId=calendar_id, eventId=event_id, sendUpdates="none")
            request.headers["If-Match"] = stored["etag"]
            try:
                request.execute()
            except HttpError as error:
                if error.status_code not in (404, 410):
                    raise

    def busy(self, address: str | None, start: datetime, end: datetime) -> list[Span]:
        return [
            (_moment(item["start"], page), _moment(item["end"], page))
            for page in self._pages(address or self._calendar_id, start, end)
            for item in page.get("items", [])
            if _takes_time(item)
        ]

    def _pages(self, calendar_id: str, start: datetime, end: datetime) -> Iterator[Resource]:
        with self._account.service("calendar", "v3") as service:
            events = service.events()
            request = events.list(
                calendarId=calendar_id, timeMin=start.isoformat(), timeMax=end.isoformat(), singleEvents=True
            )
            while request is not None:
                page = request.execute()
                yield page
                request = events.list_next(request, page)

    def _body(self, event: Event, stored: Resource | None) -> Resource:
        invited = self._account.can_invite and event.invite_attendee and event.attendee
        body: Resource = {
            "summary": event.title,
            "description": escape(event.description).replace("\n", "<br>"),
            "location": event.meeting_link or "",
            "start": {"dateTime": event.start.isoformat()},
            "end": {"dateTime": event.end.isoformat()},
            "status": "confirmed",
            "attendees": [{"email": event.attendee, "displayName": event.attendee_name}] if invited else [],
            "extendedProperties": {"private": {TAG: event.id}},
        }
        if self.makes_links and not event.meeting_link and _meet_status(stored or {}) in (None, "failure"):
            request_id = event.id + (stored or {}).get("etag", "").strip('"')
            solution = {"type": "hangoutsMeet"}
            body["conferenceData"] = {
                "createRequest": {"requestId": request_id, "conferenceSolutionKey": solution}
            }
        return body


def _get(events: Any, calendar_id: str, event_id: str) -> Resource | None:
    try:
        return events.get(calendarId=calendar_id, eventId=event_id).execute()
    except HttpError as error:
        if error.status_code == 404:
            return None
        raise


def _meet_status(event: Resource) -> str | None:
    return event.get("conferenceData", {}).get("createRequest", {}).get("status", {}).get("statusCode")


def _meet_link(event: Resource) -> str | None:
    entries = event.get("conferenceData", {}).get("entryPoints", [])
    return next((entry["uri"] for entry in entries if entry["entryPointType"] == "video"), None)


def _takes_time(event: Resource) -> bool:
    ours = TAG in event.get("extendedProperties", {}).get("private", {})
    declined = any(
        a.get("self") and a.get("responseStatus") == "declined" for a in event.get("attendees", [])
    )
    return not (
        ours or declined or event.get("transparency") == "transparent" or event.get("status") == "cancelled"
    )


def _moment(time: Resource, page: Resource) -> datetime:
    """An all-day event has a date alone, which is a day in the calendar's own zone."""
    if "dateTime" in time:
        return datetime.fromisoformat(time["dateTime"])
    return datetime.fromisoformat(time["date"]).replace(tzinfo=ZoneInfo(page["timeZone"]))
