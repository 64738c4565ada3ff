"""A tutor's side: offering, listing, moving and removing slots."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from campus_lib import fields
from campus_lib.booking import store, wording
from campus_lib.booking.mirror import Mirror
from campus_lib.booking.models import Booking, Slot
from campus_lib.records import access
from campus_lib.records.reader import Records
from campus_lib.tables import bookings, slots
from campus_lib.times import moment_in, show_span, weekly, zone_named
from core_lib.clock import Clock
from core_lib.database import writing
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import Caller

MAX_MINUTES = 12 * 60
MAX_WEEKS = 104


class Slots:
    """A start with no offset is read in `zone`, else the tutor's zone, else the campus's."""

    def __init__(self, engine: sa.Engine, clock: Clock, records: Records, mirror: Mirror) -> None:
        self._engine = engine
        self._clock = clock
        self._records = records
        self._mirror = mirror

    def add(
        self,
        caller: Caller,
        start: datetime,
        minutes: int,
        *,
        weeks: int = 1,
        zone: str | None = None,
        teacher_id: str | None = None,
        course: str | None = None,
        meeting_link: str | None = None,
    ) -> list[Slot]:
        """Offer a slot, or one a week at the same time on the local clock. All are added, or none."""
        access.require_staff(caller)
        if caller.role == "staff" and teacher_id not in (None, caller.id):
            raise ForbiddenError("You can offer only your own time. Leave the teacher out.")
        if course and not self._records.courses(caller, [course]):
            raise ForbiddenError(f"You do not teach {course}. Name a course of your own.")
        if not 1 <= weeks <= MAX_WEEKS:
            raise UserError(f"A slot cannot repeat for {weeks} weeks. Give 1 to {MAX_WEEKS}.")
        teacher_id = caller.id if caller.role == "staff" else teacher_id
        tutors_zone = self._zone(caller, teacher_id)
        local, length = zone_named(zone) if zone else tutors_zone, _length(minutes)
        link = fields.link(meeting_link) if meeting_link else None
        shared = {"teacher_id": teacher_id, "course": course, "meeting_link": link, "removed": False}
        with writing(self._engine, store.LOCK) as connection:
            added = []
            for begins in weekly(local, start, weeks):
                self._check_free(connection, slots.c.teacher_id == teacher_id, begins, begins + length, local)
                insert = slots.insert().values(start=begins, end=begins + length, **shared)
                added.append(connection.scalar(insert.returning(slots.c.id)))
            return [
                store.in_zone(slot, local) for slot in store.find_slots(connection, slots.c.id.in_(added))
            ]

    def offered(self, caller: Caller, *, past: bool = False) -> list[Slot]:
        """The slots that the caller manages, free or booked, in the caller's time zone."""
        access.require_staff(caller)
        zone = self._records.zone(caller)
        recent = sa.true() if past else slots.c.end > self._clock()
        with self._engine.connect() as connection:
            found = store.find_slots(connection, store.managed_by(caller), recent)
        return [store.in_zone(slot, zone) for slot in found]

    def move(
        self,
        caller: Caller,
        slot_id: int,
        start: datetime,
        *,
        minutes: int | None = None,
        zone: str | None = None,
    ) -> tuple[Slot, Booking | None]:
        """Move a slot with its booking, if it has one. The student is mailed if they agreed to mail."""
        with self._engine.connect() as connection:
            teacher_id = self._managed(connection, caller, slot_id).teacher_id
        local = zone_named(zone) if zone else self._zone(caller, teacher_id)
        begins = moment_in(local, start)
        with writing(self._engine, store.LOCK) as connection:
            slot = self._managed(connection, caller, slot_id)
            ends = begins + (slot.end - slot.start if minutes is None else _length(minutes))
            booking = self._booking_in(connection, slot)
            taken = slots.c.teacher_id == slot.teacher_id
            if booking:
                taken |= bookings.c.student_id == booking.student_id
            self._check_free(connection, taken & (slots.c.id != slot.id), begins, ends, local)
            connection.execute(slots.update().where(slots.c.id == slot.id).values(start=begins, end=ends))
            if booking and (begins, ends) != (slot.start, slot.end):
                booking = store.revise(connection, booking, self._clock())
                self._mirror.record(connection, booking)
        if booking:
            self._mirror.deliver(booking.id)
        return store.in_zone(slot.model_copy(update={"start": begins, "end": ends}), local), booking

    def remove(self, caller: Caller, slot_id: int, *, cancel_booking: bool = False) -> Booking | None:
        """Remove a slot. A booked one needs `cancel_booking`; its withdrawn booking is returned."""
        with writing(self._engine, store.LOCK) as connection:
            slot = self._managed(connection, caller, slot_id)
            booking = self._booking_in(connection, slot)
            if booking and not cancel_booking:
                raise UserError(
                    f"{booking.student} has booked slot {slot.id}. "
                    "Move it, or remove it with their booking (--cancel-booking)."
                )
            connection.execute(slots.update().where(slots.c.id == slot.id).values(removed=True))
            if booking:
                booking = store.revise(connection, booking, self._clock(), status="withdrawn")
                self._mirror.record(connection, booking)
        if booking:
            self._mirror.deliver(booking.id)
        return booking

    def how_student_was_told(self, booking: Booking) -> str:
        """For the tutor who has just moved or removed this booking."""
        return wording.student_told(
            booking, self._mirror.states(booking.id, booking.revision).get("invitation")
        )

    def _zone(self, caller: Caller, teacher_id: str | None) -> ZoneInfo:
        own = self._records.teacher(caller, teacher_id).time_zone if teacher_id else None
        return ZoneInfo(own) if own else self._records.zone(caller)

    def _managed(self, connection: sa.Connection, caller: Caller, slot_id: int) -> Slot:
        access.require_staff(caller)
        if found := store.find_slots(connection, store.numbered(slot_id), store.managed_by(caller)):
            return found[0]
        raise NotFoundError(f"You have no slot {slot_id}. See `tutor slots list`.")

    def _booking_in(self, connection: sa.Connection, slot: Slot) -> Booking | None:
        found = store.find_bookings(connection, slots.c.id == slot.id, store.IS_BOOKED)
        if found and slot.end <= self._clock():
            raise UserError(f"The session in slot {slot.id} is over, and stays on record. Add a new slot.")
        return found[0] if found else None

    def _check_free(
        self,
        connection: sa.Connection,
        rivals: access.Condition,
        start: datetime,
        end: datetime,
        zone: ZoneInfo,
    ) -> None:
        shown = f"{show_span(start, end, zone)} ({zone})"
        if start <= self._clock():
            raise UserError(f"{shown} starts in the past. Give a later time.")
        if clashes := store.find_slots(connection, rivals, store.overlapping(start, end)):
            raise UserError(f"{shown} overlaps slot {clashes[0].id}. Choose another time.")


def _length(minutes: int) -> timedelta:
    if not 1 <= minutes <= MAX_MINUTES:
        raise UserError(f"A slot cannot last {minutes} minutes. Give 1 to {MAX_MINUTES}.")
    return timedelta(minutes=minutes)
