"""What the campus asks of a calendar and of a mail service, and the three ways in which they fail."""

from dataclasses import dataclass
from datetime import datetime
from email.message import EmailMessage
from typing import Protocol

TIMEOUT_SECONDS = 10
ACCEPTANCE_SECONDS = 600  # A mail server may scan a message before it answers (RFC 5321, 4.5.3.2.6).

Span = tuple[datetime, datetime]


class DeliveryError(Exception):
    """The service could not do it now. Trying again later is safe, and may work."""


class NeedsPersonError(DeliveryError):
    """The service refused, and will go on refusing until someone mends a setting or signs in."""


class UncertainError(DeliveryError):
    """A message was handed over and no answer came. Sending it again could deliver it twice."""


@dataclass(frozen=True)
class Event:
    """A booking as calendars see it. The id is hexadecimal, which Google accepts as an event's own."""

    id: str
    title: str
    start: datetime
    end: datetime
    description: str
    meeting_link: str | None
    organizer: str
    attendee: str | None
    attendee_name: str
    invite_attendee: bool
    revision: int
    changed_at: datetime
    cancelled: bool


class Calendar(Protocol):
    """`address` picks a tutor's own calendar on the service; None is the campus's."""

    is_local: bool
    makes_links: bool

    def put(self, address: str | None, event: Event) -> str | None:
        """Create or update the event, harmlessly if repeated. Returns a meeting link if it made one."""

    def delete(self, address: str | None, event_id: str) -> None:
        """Remove the event, if it is there."""

    def busy(self, address: str | None, start: datetime, end: datetime) -> list[Span]:
        """When the calendar's owner is taken by something other than our bookings."""


class Mailer(Protocol):
    is_local: bool  # A local mailer saves and does not send; saving a message twice keeps one copy.

    def send(self, message: EmailMessage) -> None: ...
