"""The campus's tables. `migrations/` must be kept in step, and a test checks that it is."""

from typing import Any

import sqlalchemy as sa

from core_lib.database import UtcDateTime

metadata = sa.MetaData()


def _required(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _link(name: str, table: str, **options: Any) -> sa.Column[str]:
    return sa.Column(name, sa.Text, sa.ForeignKey(f"campus_{table}.id"), **options)


groups = sa.Table("campus_groups", metadata, sa.Column("id", sa.Text, primary_key=True))

students = sa.Table(
    "campus_students",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _required("name"),
    sa.Column("email", sa.Text),
    _link("group_id", "groups", index=True),
    sa.Column("time_zone", sa.Text),
    sa.Column("zone_chosen", sa.Boolean),  # Then no import changes it.
)

teachers = sa.Table(
    "campus_teachers",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _required("name"),
    sa.Column("email", sa.Text),
    sa.Column("time_zone", sa.Text),
    sa.Column("zone_chosen", sa.Boolean),  # Then no import changes it.
    sa.Column("meeting_link", sa.Text),
    sa.Column("calendar", sa.Text),
)

disciplines = sa.Table(
    "campus_disciplines",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _required("name"),
    sa.Column("course", sa.Text),
)

enrolments = sa.Table(
    "campus_enrolments",
    metadata,
    _link("student_id", "students", primary_key=True),
    _link("discipline_id", "disciplines", primary_key=True, index=True),
)

# Those taken off a discipline, whom neither an import nor their group's timetable puts back.
unenrolments = sa.Table(
    "campus_unenrolments",
    metadata,
    _link("student_id", "students", primary_key=True),
    _link("discipline_id", "disciplines", primary_key=True),
)

teaching = sa.Table(
    "campus_teaching",
    metadata,
    _link("teacher_id", "teachers", primary_key=True),
    _link("discipline_id", "disciplines", primary_key=True),
)

lessons = sa.Table(
    "campus_lessons",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _link("discipline_id", "disciplines", nullable=False, index=True),
    _link("group_id", "groups", index=True),  # None: everyone who takes the discipline.
    _link("teacher_id", "teachers"),
    _required("weekday", sa.Integer),  # Monday is 0.
    _required("start", sa.Time),
    _required("end", sa.Time),
    sa.Column("room", sa.Text),
    sa.Column("kind", sa.Text),
)

grades = sa.Table(
    "campus_grades",
    metadata,
    _link("student_id", "students", primary_key=True),
    _link("discipline_id", "disciplines", primary_key=True),
    sa.Column("assessment", sa.Text, primary_key=True),
    _required("grade"),  # Text: "17.5", "B+" and "pass" are all grades.
    sa.Column("out_of", sa.Text),
    sa.Column("date", sa.Date),
)

# A removed slot keeps its row, so that its id never comes to mean another time.
slots = sa.Table(
    "campus_slots",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _link("teacher_id", "teachers"),
    sa.Column("course", sa.Text),
    sa.Column("start", UtcDateTime, nullable=False, index=True),
    _required("end", UtcDateTime),
    sa.Column("meeting_link", sa.Text),
    _required("removed", sa.Boolean),
)

_BOOKED = sa.text("status = 'booked'")
bookings = sa.Table(
    "campus_bookings",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("slot_id", sa.Integer, sa.ForeignKey("campus_slots.id"), nullable=False),
    _link("student_id", "students", nullable=False, index=True),
    _required("status"),
    _required("topic"),
    _required("plan"),
    sa.Column("meeting_link", sa.Text),
    _required("wants_mail", sa.Boolean),
    _required("revision", sa.Integer),
    _required("changed_at", UtcDateTime),
    sa.Index(
        "campus_one_booking_a_slot", "slot_id", unique=True, sqlite_where=_BOOKED, postgresql_where=_BOOKED
    ),
)

# One row for each approved action that was carried out: this is what makes repeating it harmless.
actions = sa.Table(
    "campus_actions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _link("booking_id", "bookings", nullable=False),
    _required("revision", sa.Integer),
    _required("late", sa.Boolean),
)

notices = sa.Table(
    "campus_notices",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _required("at", UtcDateTime),
    _required("made_by"),
    _link("student_id", "students", nullable=False, index=True),
    sa.Column("old_slot_id", sa.Integer, sa.ForeignKey("campus_slots.id")),
    sa.Column("new_slot_id", sa.Integer, sa.ForeignKey("campus_slots.id")),
    _required("change", sa.JSON),  # With the times as they were then.
)

notices_seen = sa.Table(
    "campus_notices_seen",
    metadata,
    sa.Column("notice_id", sa.Integer, sa.ForeignKey("campus_notices.id"), primary_key=True),
    sa.Column("owner", sa.Text, primary_key=True),
)

outbox = sa.Table(
    "campus_outbox",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    _required("kind"),
    _required("summary"),
    _required("payload", sa.JSON),
    _link("booking_id", "bookings", index=True),
    sa.Column("revision", sa.Integer),
    sa.Column("student_id", sa.Text),
    sa.Column("teacher_id", sa.Text),
    sa.Column("state", sa.Text, nullable=False, index=True),
    _required("attempts", sa.Integer),
    sa.Column("error", sa.Text),
    _required("created_at", UtcDateTime),
    _required("due_at", UtcDateTime),  # While it is being sent: when the worker's claim runs out.
)
