"""A tutor's side: offering, listing, moving and removing slots."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from campus_lib import fields
from campus_lib.booking import store, wording
from campus_lib.booking.mirror import Mirror
from campus_lib.booking.models import Booking, Change, Slot
from campus_lib.booking.notices import Notices
from campus_lib.delivery.models import State
from campus_lib.records import access
from campus_lib.records.reader import Records
from campus_lib.tables import bookings, slots
from campus_lib.times import moment_in, show_span, weekly, zone_named
from core_lib.clock import Clock
from core_lib.database import writing
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import Caller
from core_lib.versions import StaleError

MAX_MINUTES = 12 * 60
MAX_WEEKS = 104


class SlotBookedError(UserError):
    """Removing it would cancel a booking, which the caller has not asked for."""


class Slots:
    """A start with no offset is read in `zone`, else the tutor's zone, else the campus's.

    A `version` is that of the slot as the tutor was shown it.
    """

    def __init__(
        self, engine: sa.Engine, clock: Clock, records: Records, mirror: Mirror, notices: Notices
    ) -> None:
        self._engine = engine
        self._clock = clock
        self._records = records
        self._mirror = mirror
        self._notices = notices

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
        version: str | None = None,
    ) -> tuple[Slot, Booking | None]:
        """Move a slot. Its booking is returned if it has one, and if the time is a new one."""
        with self._engine.connect() as connection:
            teacher_id = self._managed(connection, caller, slot_id, version).teacher_id
        local = zone_named(zone) if zone else self._zone(caller, teacher_id)
        begins = moment_in(local, start)
        with writing(self._engine, store.LOCK) as connection:
            slot = self._managed(connection, caller, slot_id, version)
            ends = begins + (slot.end - slot.start if minutes is None else _length(minutes))
            booking = self._booking_in(connection, slot)
            taken = slots.c.teacher_id == slot.teacher_id
            if booking:
                taken |= bookings.c.student_id == booking.student_id
            self._check_free(connection, taken & (slots.c.id != slot.id), begins, ends, local)
            connection.execute(slots.update().where(slots.c.id == slot.id).values(start=begins, end=ends))
            is_new = (begins, ends) != (slot.start, slot.end)
            booking = self._revise(connection, caller, booking) if booking and is_new else None
        if booking:
            self._mirror.deliver(booking.id)
        return store.in_zone(slot.model_copy(update={"start": begins, "end": ends}), local), booking

    def remove(
        self, caller: Caller, slot_id: int, *, cancel_booking: bool = False, version: str | None = None
    ) -> Booking | None:
        """Remove a slot. A booked one needs `cancel_booking`; its withdrawn booking is returned."""
        with writing(self._engine, store.LOCK) as connection:
            slot = self._managed(connection, caller, slot_id, version)
            booking = self._booking_in(connection, slot)
            if booking and not cancel_booking:
                raise SlotBookedError(
                    f"{booking.student} has booked that slot. Move it, or remove it with their booking."
                )
            connection.execute(slots.update().where(slots.c.id == slot.id).values(removed=True))
            if booking:
                booking = self._revise(connection, caller, booking, status="withdrawn")
        if booking:
            self._mirror.deliver(booking.id)
        return booking

    def how_student_was_told(self, booking: Booking) -> str:
        """For the tutor who has just moved or removed this booking."""
        return wording.student_told(booking, self.mail_about(booking))

    def mail_about(self, booking: Booking) -> State | None:
        return self._mirror.states(booking.id, booking.revision).get("invitation")

    def _revise(self, connection: sa.Connection, caller: Caller, before: Booking, **changes: str) -> Booking:
        after = store.revise(connection, before, self._clock(), **changes)
        new = after.slot if after.status == "booked" else None
        change = Change(old=before.slot, new=new, by_staff=True, topic=before.topic)
        self._notices.record(connection, caller, before.student_id, change)
        self._mirror.record_tutors_change(connection, after, before)
        return after

    def _zone(self, caller: Caller, teacher_id: str | None) -> ZoneInfo:
        own = self._records.teacher(caller, teacher_id).time_zone if teacher_id else None
        return ZoneInfo(own) if own else self._records.zone(caller)

    def _managed(self, connection: sa.Connection, caller: Caller, slot_id: int, version: str | None) -> Slot:
        access.require_staff(caller)
        found = store.find_slots(connection, store.numbered(slot_id), store.managed_by(caller))
        if not found and version:
            raise StaleError(
                "That slot has already been removed, or is no longer yours. Nothing was changed."
            )
        if not found:
            raise NotFoundError("You have no such slot. Check the list of slots.")
        slot = found[0]
        if version not in (None, slot.version):
            booking = self._booking_in(connection, slot)
            raise StaleError(
                f"That slot has changed: it is now on {wording.when(slot, self._records.zone(caller))}, "
                f"and {f'booked by {booking.student}' if booking else 'free'}. Nothing was done."
            )
        return slot

    def _booking_in(self, connection: sa.Connection, slot: Slot) -> Booking | None:
        found = store.find_bookings(connection, slots.c.id == slot.id, store.IS_BOOKED)
        if found and slot.end <= self._clock():
            raise UserError("That session is over, and stays on record. Add a new slot.")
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
            clash = show_span(clashes[0].start, clashes[0].end, zone)
            raise UserError(f"{shown} overlaps the slot on {clash}. Choose another time.")


def _length(minutes: int) -> timedelta:
    if not 1 <= minutes <= MAX_MINUTES:
        raise UserError(f"A slot cannot last {minutes} minutes. Give 1 to {MAX_MINUTES}.")
    return timedelta(minutes=minutes)
