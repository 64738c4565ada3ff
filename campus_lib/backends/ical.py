"""Bookings in iCalendar (RFC 5545): for the feed, for CalDAV, and as invitations (RFC 5546)."""

from collections.abc import Iterable

import icalendar

from campus_lib.backends.ports import Event

UID_SUFFIX = "@course-tutor"


def calendar_of(events: Iterable[Event]) -> bytes:
    return _calendar(_component(event, invitation=False) for event in events).to_ical()


def invitation_method(event: Event) -> str:
    return "CANCEL" if event.cancelled else "REQUEST"


def invitation_to(event: Event) -> bytes:
    calendar = _calendar([_component(event, invitation=True)])
    calendar.add("method", invitation_method(event))
    return calendar.to_ical()


def _calendar(components: Iterable[icalendar.Event]) -> icalendar.Calendar:
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//course-tutor//campus//EN")
    calendar.add("version", "2.0")
    for component in components:
        calendar.add_component(component)
    return calendar


def _component(event: Event, *, invitation: bool) -> icalendar.Event:
    component = icalendar.Event()
    component.add("uid", event.id + UID_SUFFIX)
    component.add("sequence", event.revision)
    component.add("dtstamp", event.changed_at)
    component.add("dtstart", event.start)
    component.add("dtend", event.end)
    component.add("summary", event.title)
    component.add("description", event.description)
    component.add("status", "CANCELLED" if event.cancelled else "CONFIRMED")
    if event.meeting_link:
        component.add("location", event.meeting_link)
        component.add("url", event.meeting_link)
    # Without SCHEDULE-AGENT a CalDAV server mails the attendee itself, whether they agreed or not.
    quiet = {} if invitation else {"SCHEDULE-AGENT": "CLIENT"}
    component.add("organizer", f"mailto:{event.organizer}", parameters=quiet)
    if event.attendee:
        attendee = {"CN": event.attendee_name, "PARTSTAT": "ACCEPTED", "RSVP": "FALSE", **quiet}
        component.add("attendee", f"mailto:{event.attendee}", parameters=attendee)
    return component
