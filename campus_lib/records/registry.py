"""Changing records one at a time. An address decides who gets a sign-in link, so the operator sets it."""

import sqlalchemy as sa

from campus_lib import fields, tables
from campus_lib.records import access
from campus_lib.records.ledger import LOCK, Ledger, editing
from campus_lib.records.models import Student, Teacher
from campus_lib.records.reader import Records
from campus_lib.times import zone_named
from core_lib.database import writing
from core_lib.errors import NotFoundError, UserError
from core_lib.identity import Caller


class Registry:
    def __init__(self, engine: sa.Engine, records: Records) -> None:
        self._engine = engine
        self._records = records

    def add_student(
        self,
        caller: Caller,
        student_id: str,
        *,
        name: str,
        email: str | None = None,
        course: str | None = None,
        group: str | None = None,
        time_zone: str | None = None,
    ) -> Student:
        """Add a student, or update one, and enrol them in the course."""
        access.require_operator(caller)
        person = _person(student_id, name, email, time_zone)
        with editing(self._engine) as ledger:
            _refuse_lookalike(ledger, tables.students, person["id"])
            group_id = fields.required_line(group, "group") if group else None
            if group_id:
                ledger.put(tables.groups, id=group_id)
            ledger.put(tables.students, **person, group_id=group_id)
            if course:
                _enrol(ledger, person["id"], course)
        return self._records.student(caller, person["id"])

    def add_teacher(
        self,
        caller: Caller,
        teacher_id: str,
        *,
        name: str,
        email: str | None = None,
        course: str | None = None,
        time_zone: str | None = None,
        meeting_link: str | None = None,
        calendar: str | None = None,
    ) -> Teacher:
        """Add a teacher, or update one. `calendar` is their own CalDAV URL or Google calendar id."""
        access.require_operator(caller)
        person = _person(teacher_id, name, email, time_zone)
        with editing(self._engine) as ledger:
            _refuse_lookalike(ledger, tables.teachers, person["id"])
            ledger.put(
                tables.teachers,
                **person,
                meeting_link=fields.link(meeting_link) if meeting_link else None,
                calendar=fields.line(calendar, "calendar", limit=2000) if calendar else None,
            )
            if course:
                ledger.put(
                    tables.teaching, teacher_id=person["id"], discipline_id=ledger.discipline_of(course)
                )
        return self._records.teacher(caller, fields.line(teacher_id, "id"))

    def enrol_again(self, caller: Caller, student_id: str, course: str) -> None:
        """Undo an unenrolment."""
        if student_id not in (student.id for student in self._records.unenrolled(caller, course)):
            raise NotFoundError(f"Nobody with the id {student_id!r} was taken off {course}. Check the id.")
        with editing(self._engine) as ledger:
            _enrol(ledger, student_id, course)

    def unenrol(self, caller: Caller, student_id: str, course: str) -> None:
        """Take a student off a course, until they are added by hand. Their grades stay on record."""
        student = Caller(role="student", id=self._records.student(caller, student_id).id)
        with editing(self._engine) as ledger:
            access.require_teacher(ledger.connection, caller, course)
            if course not in set(ledger.connection.scalars(access.course_names(student))):
                raise UserError(f"{student.id} does not take {course}. Check the id and the course.")
            ledger.connection.execute(_deletion(tables.enrolments, student.id, course))
            for discipline_id in ledger.connection.scalars(_tied_to(course)).all():
                ledger.put(tables.unenrolments, student_id=student.id, discipline_id=discipline_id)

    def remove_grades(
        self, caller: Caller, assessment: str, discipline_id: str, student_id: str | None = None
    ) -> int:
        """One student's grade for an assessment, or everyone's. Returns how many there were."""
        access.require_staff(caller)
        grades = tables.grades
        chosen = grades.delete().filter_by(assessment=assessment, discipline_id=discipline_id)
        chosen = chosen.where(grades.c.discipline_id.in_(access.discipline_ids(caller)))
        if student_id is not None:
            chosen = chosen.filter_by(student_id=student_id)
        with writing(self._engine, LOCK) as connection:
            if removed := connection.execute(chosen).rowcount:
                return removed
        raise NotFoundError(f"No such grade for {assessment!r} is on record. Check the name.")

    def tie(self, caller: Caller, discipline: str, course: str) -> str:
        """Give a discipline's students and teachers the documents of a course. Returns its name."""
        access.require_operator(caller)
        found = self._records.disciplines_named(caller, discipline)
        if len(found) > 1:
            raise UserError(f"{discipline!r} fits {', '.join(d.id for d in found)}. Give one of those codes.")
        with editing(self._engine) as ledger:
            ledger.put(tables.disciplines, id=found[0].id, course=course)
        return found[0].name

    def set_time_zone(self, caller: Caller, name: str) -> str:
        """Set the caller's own time zone, and return its full name."""
        person, zone = self._records.person(caller), zone_named(name).key
        if person is None:
            raise UserError("Only a student or teacher on record has a time zone. Sign in first.")
        table = tables.students if isinstance(person, Student) else tables.teachers
        with writing(self._engine, LOCK) as connection:
            connection.execute(
                table.update().filter_by(id=person.id).values(time_zone=zone, zone_chosen=True)
            )
        return zone


def _enrol(ledger: Ledger, student_id: str | None, course: str) -> None:
    ledger.connection.execute(_deletion(tables.unenrolments, student_id, course))
    ledger.put(tables.enrolments, student_id=student_id, discipline_id=ledger.discipline_of(course))


def _tied_to(course: str) -> sa.Select:
    return sa.select(tables.disciplines.c.id).filter_by(course=course)


def _deletion(table: sa.Table, student_id: str | None, course: str) -> sa.Delete:
    return table.delete().where(table.c.student_id == student_id, table.c.discipline_id.in_(_tied_to(course)))


def _person(person_id: str, name: str, email: str | None, time_zone: str | None) -> dict[str, str | None]:
    return {
        "id": fields.required_line(person_id, "id"),
        "name": fields.required_line(name, "name"),
        "email": None if email is None else fields.email(email),
        "time_zone": zone_named(time_zone).key if time_zone else None,
    }


def _refuse_lookalike(ledger: Ledger, table: sa.Table, person_id: str | None) -> None:
    for (known,) in ledger.rows(table):
        if known != person_id and known.casefold() == str(person_id).casefold():
            raise UserError(f"{known!r} is on record, and differs only in case. Use that id, or another.")
