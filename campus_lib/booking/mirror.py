"""Keeps calendars and inboxes in step with the bookings, through the outbox.

A job names a booking and is filled in from the database when its turn comes, so jobs that run late,
twice or out of order still leave the calendar showing what is true.
"""

import logging
from dataclasses import replace
from datetime import timedelta
from secrets import token_hex
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from campus_lib.backends.ports import Calendar, DeliveryError, Event, Span
from campus_lib.booking import store, wording
from campus_lib.booking.models import Booking, Change, Slot
from campus_lib.delivery.models import Job, NotYetError, State
from campus_lib.delivery.outbox import Outbox
from campus_lib.delivery.post import Post
from campus_lib.policy import Policy
from campus_lib.tables import bookings, slots, students
from core_lib.clock import Clock
from core_lib.database import writing

LINK_PATIENCE = timedelta(minutes=15)  # How long an invitation waits for a calendar to make its link.
BUSY_WINDOW = timedelta(days=28)  # How much of a calendar one request reads.

log = logging.getLogger(__name__)


class Mirror:
    def __init__(
        self, engine: sa.Engine, clock: Clock, policy: Policy, calendar: Calendar, outbox: Outbox, post: Post
    ) -> None:
        self._engine = engine
        self._clock = clock
        self._policy = policy
        self._calendar = calendar
        self._outbox = outbox
        self._post = post
        self.mail_is_local = post.is_local
        outbox.register("calendar", self._update_calendar, repeatable=True)
        outbox.register("invitation", self._send_invitation, repeatable=post.is_local)

    def record(self, connection: sa.Connection, booking: Booking, before: Booking | None = None) -> None:
        """Queue what a change owes, in the transaction that makes it."""
        self._queue_events(connection, booking, before)
        if booking.wants_mail:
            self._queue_invitation(connection, booking)

    def record_tutors_change(self, connection: sa.Connection, booking: Booking, before: Booking) -> None:
        """Where there is a server, even a student who wanted no invitation is mailed, or they would turn up."""
        self._queue_events(connection, booking, before)
        if booking.wants_mail or (booking.email and not self.mail_is_local):
            moved = {"moved_from": before.slot.model_dump(mode="json")} if booking.status == "booked" else {}
            self._queue_invitation(connection, booking, **moved)

    def mail_tutor(self, connection: sa.Connection, before: Booking, after: Booking, change: Change) -> None:
        zone = store.teacher_field(connection, before.slot.teacher_id, "time_zone")
        subject, text = wording.letter_to_tutor(change, before.student, self._zone(zone))
        self._queue(connection, "notice", subject, after, before.slot, to="staff", subject=subject, text=text)

    def deliver(self, booking_id: str) -> None:
        self._outbox.deliver_while_they_wait(booking_id=booking_id)

    def states(self, booking_id: str, revision: int) -> dict[str, State]:
        return self._outbox.states(booking_id, revision)

    def link_for(self, connection: sa.Connection, slot: Slot, before: Booking | None) -> str | None:
        """The slot's link, else its tutor's, else one that the calendar will make, else a new room."""
        if own := self._own_link(connection, slot):
            return own
        if (
            before
            and before.slot.teacher_id == slot.teacher_id
            and not self._own_link(connection, before.slot)
        ):
            return before.meeting_link
        if self._calendar.makes_links:
            return None
        return self._policy.meeting_link.replace("{room}", token_hex(10)) or None

    def not_busy(self, candidates: list[Slot], limit: int) -> tuple[list[Slot], bool]:
        """The first slots that no tutor's calendar hides, and whether each calendar could be read."""
        if self._calendar.is_local:
            return candidates[:limit], True
        with self._engine.connect() as connection:
            by_tutor = {slot.teacher_id: slot for slot in candidates}
            addresses = {tutor: self._address(connection, slot) for tutor, slot in by_tutor.items()}
        read: dict[str | None, tuple[Slot, list[Span] | None]] = {}
        available: list[Slot] = []
        for slot in candidates:
            if len(available) >= limit:
                break
            address = addresses[slot.teacher_id]
            first, spans = read.get(address, (None, []))
            if first is None or (spans is not None and slot.end > first.start + BUSY_WINDOW):
                first, spans = read[address] = slot, self._busy(address, slot)
            if not any(start < slot.end and slot.start < end for start, end in spans or []):
                available.append(slot)
        return available, all(spans is not None for _, spans in read.values())

    def _busy(self, address: str | None, first: Slot) -> list[Span] | None:
        try:
            return self._calendar.busy(address, first.start, first.start + BUSY_WINDOW)
        except DeliveryError as error:
            log.info("Busy times could not be read: %s", error)
            return None

    def _update_calendar(self, job: Job) -> State:
        address = job.payload["address"]
        with self._engine.connect() as connection:
            booking = store.get_booking(connection, str(job.booking_id))
            belongs = booking.status == "booked" and self._address(connection, booking.slot) == address
            event = event_of(booking, self._policy)
        if not self.mail_is_local:  # A guest who is also mailed an invitation gets the event twice.
            event = replace(event, invite_attendee=False)
        if not belongs:
            self._calendar.delete(address, booking.id)
        elif link := self._calendar.put(address, event):
            self._keep_link(booking, link)
        elif self._calendar.makes_links and not booking.meeting_link:
            raise NotYetError("The event is in the calendar; its meeting link is still being made.")
        return "saved" if self._calendar.is_local else "sent"

    def _keep_link(self, seen: Booking, link: str) -> None:
        with writing(self._engine, store.LOCK) as connection:
            booking = store.get_booking(connection, seen.id)
            if booking.meeting_link or booking.revision != seen.revision:
                return
            if self._outbox.states(booking.id, booking.revision).get("invitation", "waiting") == "waiting":
                connection.execute(
                    bookings.update().where(bookings.c.id == booking.id).values(meeting_link=link)
                )
            else:  # The invitation could wait no longer, and went without it.
                self._queue_invitation(
                    connection, store.revise(connection, booking, self._clock(), meeting_link=link)
                )

    def _send_invitation(self, job: Job) -> State:
        with self._engine.connect() as connection:
            booking = store.get_booking(connection, str(job.booking_id))
            event = event_of(booking, self._policy)
            zone = connection.scalar(
                sa.select(students.c.time_zone).where(students.c.id == booking.student_id)
            )
        if booking.revision != job.revision:
            return "superseded"
        link_is_coming = (
            self._calendar.makes_links and booking.status == "booked" and not booking.meeting_link
        )
        if link_is_coming and self._clock() < booking.changed_at + LINK_PATIENCE:
            raise NotYetError("Waiting for the meeting link.")
        moved_from = Slot(**old) if (old := job.payload.get("moved_from")) else None
        subject, text = wording.letter_to_student(booking, self._zone(zone), moved_from)
        return self._post.hand_over(job, booking.email, subject, text, event if booking.wants_mail else None)

    def _queue_events(self, connection: sa.Connection, booking: Booking, before: Booking | None) -> None:
        versions = [booking, before] if before else [booking]
        for address, slot in {self._address(connection, b.slot): b.slot for b in versions}.items():
            summary = f"Calendar event for {booking.student}, {wording.when(slot, self._policy.zone)}"
            self._queue(connection, "calendar", summary, booking, slot, address=address)

    def _queue_invitation(self, connection: sa.Connection, booking: Booking, **payload: object) -> None:
        summary = f"Email to {booking.student} about {wording.when(booking.slot, self._policy.zone)}"
        self._queue(connection, "invitation", summary, booking, booking.slot, **payload)

    def _queue(
        self,
        connection: sa.Connection,
        kind: str,
        summary: str,
        booking: Booking,
        slot: Slot,
        **payload: object,
    ) -> None:
        self._outbox.enqueue(
            connection,
            kind,
            summary,
            payload,
            booking_id=booking.id,
            revision=booking.revision,
            student_id=booking.student_id,
            teacher_id=slot.teacher_id,
        )

    def _address(self, connection: sa.Connection, slot: Slot) -> str | None:
        return (
            None if self._calendar.is_local else store.teacher_field(connection, slot.teacher_id, "calendar")
        )

    def _own_link(self, connection: sa.Connection, slot: Slot) -> str | None:
        link = connection.scalar(sa.select(slots.c.meeting_link).where(slots.c.id == slot.id))
        return link or store.teacher_field(connection, slot.teacher_id, "meeting_link")

    def _zone(self, name: str | None) -> ZoneInfo:
        return ZoneInfo(name) if name else self._policy.zone


def event_of(booking: Booking, policy: Policy) -> Event:
    return Event(
        id=booking.id,
        title=booking.title,
        start=booking.slot.start,
        end=booking.slot.end,
        description=wording.details(booking),
        meeting_link=booking.meeting_link,
        organizer=policy.sender,  # Not the tutor: an update must come from the same organizer.
        attendee=booking.email,
        attendee_name=booking.student,
        invite_attendee=booking.wants_mail,
        revision=booking.revision,
        changed_at=booking.changed_at,
        cancelled=booking.status != "booked",
    )
