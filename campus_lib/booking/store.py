"""The queries that slots, bookings and their mirror share. Callers of these check access first."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from campus_lib.booking.models import Booking, Slot
from campus_lib.records import access
from campus_lib.tables import bookings, slots, students, teachers
from core_lib.identity import Caller

LOCK = "campus.slots"  # Every change to a slot or a booking holds this one lock, in any process.
MAX_ID = 2**31 - 1

IS_BOOKED = bookings.c.status == "booked"


def find_slots(connection: sa.Connection, *conditions: access.Condition) -> list[Slot]:
    query = (
        sa.select(slots, teachers.c.name.label("teacher"), bookings.c.student_id.label("booked_by"))
        .select_from(
            slots.outerjoin(teachers).outerjoin(bookings, (bookings.c.slot_id == slots.c.id) & IS_BOOKED)
        )
        .where(~slots.c.removed, *conditions)
        .order_by(slots.c.start, slots.c.id)
    )
    return [Slot(**row) for row in connection.execute(query).mappings()]


def find_bookings(connection: sa.Connection, *conditions: access.Condition) -> list[Booking]:
    query = (
        sa.select(
            bookings,
            *slots.c["start", "end", "teacher_id", "course"],
            teachers.c.name.label("teacher"),
            students.c.name.label("student"),
            students.c.email,
        )
        .select_from(bookings.join(slots).join(students).outerjoin(teachers))
        .where(*conditions)
        .order_by(slots.c.start, bookings.c.changed_at)
    )
    return [_booking(dict(row)) for row in connection.execute(query).mappings()]


def get_booking(connection: sa.Connection, booking_id: str) -> Booking:
    return find_bookings(connection, bookings.c.id == booking_id)[0]


def revise(connection: sa.Connection, booking: Booking, now: datetime, **changes: Any) -> Booking:
    """Every change raises the revision, which calendars read as the event's SEQUENCE."""
    values = {"revision": booking.revision + 1, "changed_at": now, **changes}
    connection.execute(bookings.update().where(bookings.c.id == booking.id).values(values))
    return get_booking(connection, booking.id)


def teacher_field(connection: sa.Connection, teacher_id: str | None, name: str) -> str | None:
    return connection.scalar(sa.select(teachers.c[name]).where(teachers.c.id == teacher_id))


def numbered(slot_id: int) -> access.Condition:
    return slots.c.id == slot_id if 0 < slot_id <= MAX_ID else sa.false()


def overlapping(start: datetime, end: datetime) -> access.Condition:
    return (slots.c.start < end) & (slots.c.end > start)


def open_to(student: Caller) -> access.Condition:
    """The slots of a student's own courses and tutors, and those that are tied to neither."""
    general_tutor = slots.c.teacher_id.not_in(sa.select(access.teaches().c.teacher_id))
    own_tutor = (
        slots.c.teacher_id.is_(None) | general_tutor | access.reaches_teacher(student, slots.c.teacher_id)
    )
    return slots.c.course.in_(access.course_names(student)) | (slots.c.course.is_(None) & own_tutor)


def managed_by(staff: Caller, student_id: sa.ColumnElement[str] = bookings.c.student_id) -> access.Condition:
    """A tutor's own slots, and the shared ones of their courses unless a stranger to them booked it."""
    if staff.role == "operator":
        return sa.true()
    own_course = slots.c.course.is_(None) | slots.c.course.in_(access.course_names(staff))
    own_student = student_id.is_(None) | access.reaches_student(staff, student_id)
    return (slots.c.teacher_id == staff.id) | (slots.c.teacher_id.is_(None) & own_course & own_student)


def in_zone(slot: Slot, zone: ZoneInfo) -> Slot:
    return slot.model_copy(update={"start": slot.start.astimezone(zone), "end": slot.end.astimezone(zone)})


def _booking(row: dict[str, Any]) -> Booking:
    holder = row["student_id"] if row["status"] == "booked" else None
    return Booking(**row, slot=Slot(**row | {"id": row["slot_id"]}, booked_by=holder))
