"""A small campus with known people, on a clock that tests move by hand."""

import email
import email.policy
from datetime import UTC, datetime, time, timedelta

import icalendar

from campus_lib import tables
from campus_lib.records.ledger import editing
from core_lib.identity import OPERATOR, Caller

NOW = datetime(2027, 3, 15, 8, tzinfo=UTC)  # A Monday.
ADA, BEN, CY = (Caller(role="student", id=name) for name in ("ada", "ben", "cy"))
OKAFOR, SMITH = (Caller(role="staff", id=name) for name in ("okafor", "smith"))


class Clock:
    def __init__(self, now=NOW):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def at(day, hour, minute=0):
    """A time in March 2027, in UTC."""
    return datetime(2027, 3, day, hour, minute, tzinfo=UTC)


def populate(campus, course="signals"):
    """Ada takes signals and economics, Ben signals, Cy economics. Okafor and Smith teach one each."""
    with editing(campus.engine) as ledger:
        ledger.put(tables.disciplines, id="EE210", name="Signals and Systems", course=course)
        ledger.put(tables.disciplines, id="EC101", name="Microeconomics", course="economics")
    add_student, add_teacher = campus.registry.add_student, campus.registry.add_teacher
    add_teacher(OPERATOR, "okafor", name="Miriam Okafor", email="okafor@example.edu", course=course)
    add_teacher(OPERATOR, "smith", name="Adam Smith", email="smith@example.edu", course="economics")
    add_student(OPERATOR, "ada", name="Ada Núñez", email="ada@example.edu", course=course, group="A")
    add_student(OPERATOR, "ada", name="Ada Núñez", course="economics")
    add_student(OPERATOR, "ben", name="Ben Carter", email="ben@example.edu", course=course, group="B")
    add_student(OPERATOR, "cy", name="Cy Young", email="cy@example.edu", course="economics")
    with editing(campus.engine) as ledger:
        for code, group, teacher, weekday, hour, room in (
            ("EE210", "A", "okafor", 0, 9, "Room 120"),
            ("EE210", "B", "okafor", 1, 9, "Room 121"),
            ("EC101", None, "smith", 0, 14, "Hall C"),
        ):
            who = {"discipline_id": code, "group_id": group, "teacher_id": teacher}
            when = {"weekday": weekday, "start": time(hour), "end": time(hour + 1, 30)}
            ledger.put_lesson(**who, **when, room=room, kind="Lecture")
        for student, code, assessment, grade in (
            ("ada", "EE210", "Homework 1", "17"),
            ("ada", "EE210", "Midterm", "14"),
            ("ada", "EC101", "Essay", "12"),
            ("ben", "EE210", "Homework 1", "3.25"),
        ):
            keys = {"student_id": student, "discipline_id": code, "assessment": assessment}
            ledger.put(tables.grades, **keys, grade=grade, out_of="20")
    return campus


def offer(campus, start, tutor=OKAFOR, minutes=60):
    return campus.slots.add(tutor, start, minutes)[0].id


def parse_mail(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def saved_mail(folder, to=None):
    messages = [parse_mail(path.read_bytes()) for path in folder.glob("mailbox/new/*")]
    return sorted((m for m in messages if to in (None, m["To"])), key=lambda m: m["Date"].datetime)


def text_of(message):
    return message.get_body(["plain"]).get_content()


def invitation_in(message):
    (part,) = (part for part in message.walk() if part.get_content_type() == "text/calendar")
    calendar = icalendar.Calendar.from_ical(part.get_content())
    assert part.get_param("method") == calendar["method"]
    return calendar


def feed_events(folder):
    return icalendar.Calendar.from_ical((folder / "calendar.ics").read_bytes()).events
