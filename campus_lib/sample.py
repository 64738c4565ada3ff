"""A made-up campus of any size. The same seed gives the same people, timetable and grades."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from random import Random

import sqlalchemy as sa

from campus_lib import tables
from campus_lib.campus import Campus
from campus_lib.fields import folded
from campus_lib.records import access
from campus_lib.records.ledger import Ledger, Row, editing
from core_lib.errors import UserError
from core_lib.identity import Caller

DOMAIN = "@sample.example"  # Reserved: it takes no mail.
GROUP_SIZE = 25
GROUPS_A_TEACHER = 4
MAX_STUDENTS = 200_000
OTHER_DISCIPLINES = {"SAMPLE-1": "Academic Writing", "SAMPLE-2": "Research Methods"}
ASSESSMENTS = (("Homework 1", 20, 42), ("Homework 2", 20, 28), ("Quiz", 10, 14))  # Out of; days ago.
OFFICE_HOURS = ((0, 10), (2, 14), (2, 15), (3, 10), (3, 15))  # Weekday, hour.
WEEKS_OF_SLOTS = 4
FIRST_NAMES = """Aisha Alejandro Amara Andrei Anika Callum Chiara Daniel Dmitri Elif Emeka Esther Farid Freya Gabriel
    Hana Ibrahim Ingrid Jamal Joanna Kenji Laila Lucas Mateo Meera Nadia Oliver Omar Paulo Rosa Samuel Sofia Tariq
    Thomas Valentina Wei Yara Yusuf Zainab Zoe"""
LAST_NAMES = """Abbas Adeyemi Andersson Banerjee Bianchi Campbell Castillo Chen Dubois Edwards Fernandes Fischer
    Georgiou Haddad Hughes Ivanov Jensen Kamau Kowalski Larsen Mensah Moreno Murphy Nakamura Nguyen Novak Osei Patel
    Petrov Quinn Rahman Reyes Schmidt Silva Tanaka Usman Varga Walsh Yilmaz Zhang"""


@dataclass(frozen=True)
class Sample:
    """Ids. The first teacher teaches the course, and holds the office hours."""

    students: list[str]
    teachers: list[str]


def add_sample(
    campus: Campus, caller: Caller, course: str | None = None, *, students: int = 30, seed: int = 0
) -> Sample:
    """Fill the campus and enrol everyone in `course`. It can be run again, and then tops up the slots.

    A course that already has teachers of its own keeps them and its timetable.
    """
    access.require_operator(caller)
    if not 1 <= students <= MAX_STUDENTS:
        raise UserError(f"A sample cannot have {students} students. Give 1 to {MAX_STUDENTS:,}.")
    names, random = Random(f"names {seed}"), Random(seed)
    groups = [f"Sample {number + 1}" for number in range(-(-students // GROUP_SIZE))]
    student_ids = [f"s{number + 1}" for number in range(students)]
    today = campus.clock().astimezone(campus.policy.zone).date()
    with editing(campus.engine) as ledger:
        for code, name in OTHER_DISCIPLINES.items():
            ledger.put(tables.disciplines, id=code, name=name)
        taken = [*([ledger.discipline_of(course)] if course else []), *OTHER_DISCIPLINES]
        own_staff = _real_teachers(ledger, taken[0])
        unstaffed = taken[1:] if own_staff else taken
        teacher_ids = [f"t{n + 1}" for n in range(len(unstaffed) * -(-len(groups) // GROUPS_A_TEACHER))]
        for teacher_id in teacher_ids:
            _add_person(ledger, names, tables.teachers, teacher_id)
        for number, group in enumerate(groups):
            staff = teacher_ids[number // GROUPS_A_TEACHER * len(unstaffed) :]
            _add_timetable(ledger, random, number, group, dict(zip(unstaffed, staff, strict=False)))
        for number, student_id in enumerate(student_ids):
            _add_person(ledger, names, tables.students, student_id, group_id=groups[number // GROUP_SIZE])
            _add_grades(ledger, random, student_id, taken, today)
    sample = Sample(student_ids, own_staff + teacher_ids)
    _add_office_hours(campus, caller, sample.teachers[0])
    return sample


def _is_made_up(person: Row) -> bool:
    return (person["email"] or "").endswith(DOMAIN)


def _real_teachers(ledger: Ledger, discipline_id: str) -> list[str]:
    teachers, teaching = ledger.rows(tables.teachers), ledger.rows(tables.teaching)
    real = (key[0] for key, teacher in teachers.items() if not _is_made_up(teacher))
    return sorted(teacher_id for teacher_id in real if (teacher_id, discipline_id) in teaching)


def _add_grades(ledger: Ledger, random: Random, student_id: str, taken: list[str], today: date) -> None:
    ability = random.uniform(0.5, 0.9)
    for discipline_id in taken:
        keys = {"student_id": student_id, "discipline_id": discipline_id}
        ledger.put(tables.enrolments, **keys)
        for assessment, out_of, days_ago in ASSESSMENTS:
            grade = round(out_of * min(1, max(0, random.gauss(ability, 0.1))))
            marks = {"grade": str(grade), "out_of": str(out_of), "date": today - timedelta(days_ago)}
            ledger.put(tables.grades, **keys, assessment=assessment, **marks)


def _add_person(ledger: Ledger, names: Random, table: sa.Table, person_id: str, **more: str) -> None:
    known = ledger.rows(table).get((person_id,))
    if known and not _is_made_up(known):
        raise UserError(f"{person_id} is a real record, which the sample would overwrite. Use an empty home.")
    name = f"{names.choice(FIRST_NAMES.split())} {names.choice(LAST_NAMES.split())}"
    address = f"{folded(name).replace(' ', '.')}.{person_id}{DOMAIN}"
    ledger.put(table, id=person_id, name=name, email=address, **more)


def _add_timetable(ledger: Ledger, random: Random, number: int, group: str, staff: dict[str, str]) -> None:
    """Groups that share teachers have different hours, and a group's disciplines different days or hours."""
    ledger.put(tables.groups, id=group)
    hours = (9, 12, 13, 16)
    for index, (discipline_id, teacher_id) in enumerate(staff.items()):
        ledger.put(tables.teaching, teacher_id=teacher_id, discipline_id=discipline_id)
        hour = hours[(number + index) % len(hours)]
        for weekday, kind in ((index % 2, "Lecture"), (2 + index, "Tutorial")):
            ledger.put_lesson(
                discipline_id=discipline_id,
                group_id=group,
                teacher_id=teacher_id,
                weekday=weekday,
                start=time(hour),
                end=time(hour, 50),
                room=f"{random.choice('ABC')}{random.randint(101, 320)}",
                kind=kind,
            )


def _add_office_hours(campus: Campus, caller: Caller, teacher_id: str) -> None:
    zone = campus.policy.zone
    tomorrow = campus.clock().astimezone(zone).date() + timedelta(days=1)
    offered = [slot for slot in campus.slots.offered(caller) if slot.teacher_id == teacher_id]
    for day in (tomorrow + timedelta(days) for days in range(7 * WEEKS_OF_SLOTS)):
        for start in (datetime.combine(day, time(h), zone) for d, h in OFFICE_HOURS if d == day.weekday()):
            if not any(slot.start < start + timedelta(hours=1) and start < slot.end for slot in offered):
                campus.slots.add(caller, start, 60, teacher_id=teacher_id)
