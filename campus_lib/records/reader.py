"""Reading records. What a caller may not reach looks the same as what does not exist."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from campus_lib.records import access
from campus_lib.records.models import Assessment, Discipline, Grade, Lesson, Student, Teacher
from campus_lib.records.names import best_named, counting_order
from campus_lib.tables import disciplines, grades, lessons, students, teachers, unenrolments
from campus_lib.times import WEEKDAYS
from core_lib.database import read_rows
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import OPERATOR, Caller

OWN_RECORD_ONLY = "You can see only your own record."
_STUDENT = students.select().filter_by(id=sa.bindparam("id"))


class Records:
    def __init__(self, engine: sa.Engine, zone: ZoneInfo) -> None:
        self._engine = engine
        self._zone = zone

    def courses(self, caller: Caller, among: Iterable[str]) -> list[str]:
        """Those of the named courses whose documents the caller may use. A local guest may use any."""
        if caller.role in ("guest", "operator"):
            return list(among)
        own = {row["course"] for row in self._rows(access.members_course_names(caller.role), id=caller.id)}
        return [course for course in among if course in own]

    def person(self, caller: Caller) -> Student | Teacher | None:
        """The caller's own record. A guest and the operator have none."""
        if caller.role == "student":
            return self.student(caller)
        return self.teacher(caller, caller.id) if caller.role == "staff" else None

    def zone(self, caller: Caller) -> ZoneInfo:
        """The time zone in which the caller is shown times."""
        person = self.person(caller)
        return ZoneInfo(person.time_zone) if person and person.time_zone else self._zone

    def student(self, caller: Caller, student_id: str | None = None) -> Student:
        """One student's record: by default, the caller's."""
        access.require_member(caller)
        if caller.role == "student" and student_id not in (None, caller.id):
            raise ForbiddenError(OWN_RECORD_ONLY)
        if caller.role != "student" and student_id is None:
            raise UserError("Say which student you mean, by name or id.")
        wanted = student_id or caller.id
        own = caller.role == "student"
        if (
            found := _as_students(self._rows(_STUDENT, id=wanted))
            if own
            else self._students(caller, students.c.id == wanted)
        ):
            return found[0]
        if caller.role == "staff":
            raise NotFoundError(f"No student of your courses has the id {wanted!r}. Check the id.")
        raise NotFoundError(f"No student has the id {wanted!r}. Add them with `tutor students add`.")

    def students(
        self, caller: Caller, *, name: str | None = None, course: str | None = None
    ) -> list[Student]:
        """The students within the caller's reach, or those who best fit a name, id or address."""
        access.require_member(caller)
        conditions = []
        if course:
            pairs = access.takes()
            tied = [found.id for found in self.disciplines(caller) if found.course == course]
            taking = sa.select(pairs.c.student_id).where(pairs.c.discipline_id.in_(tied))
            conditions.append(students.c.id.in_(taking))
        reached = self._students(caller, *conditions)
        return reached if name is None else best_named(name, reached, lambda s: (s.name, s.id, s.email))

    def unenrolled(self, caller: Caller, course: str) -> list[Student]:
        """Those who were taken off a course of the caller's."""
        with self._engine.connect() as connection:
            access.require_teacher(connection, caller, course)
        left = sa.select(unenrolments.c.student_id).join(disciplines).where(disciplines.c.course == course)
        return self._students(OPERATOR, students.c.id.in_(left))

    def students_in_no_other_course(self, caller: Caller) -> list[Student]:
        """Those of the caller's students who take only the caller's courses."""
        return self._students(caller, access.takes_only_courses_of(caller))

    def teacher(self, caller: Caller, teacher_id: str) -> Teacher:
        for teacher in self.teachers(caller):
            if teacher.id == teacher_id:
                return teacher
        if caller.role != "operator" and teacher_id != caller.id:
            raise NotFoundError(f"No teacher of your courses has the id {teacher_id!r}. Check the id.")
        raise NotFoundError(f"No teacher {teacher_id!r} is on record for you. See `tutor teachers list`.")

    def teachers(self, caller: Caller, *, name: str | None = None) -> list[Teacher]:
        """The teachers of the caller's disciplines, or those who best fit a name or id."""
        access.require_member(caller)
        query = sa.select(teachers).where(access.reaches_teacher(caller)).order_by(teachers.c.name)
        reached = [Teacher(**row) for row in self._rows(query)]
        return reached if name is None else best_named(name, reached, lambda t: (t.name, t.id))

    def disciplines(self, caller: Caller, student_id: str | None = None) -> list[Discipline]:
        """The caller's disciplines, or those of them that one student takes."""
        access.require_member(caller)
        query = sa.select(disciplines).where(disciplines.c.id.in_(access.discipline_ids(caller)))
        if student_id is not None:
            student = Caller(role="student", id=self.student(caller, student_id).id)
            query = query.where(disciplines.c.id.in_(access.discipline_ids(student)))
        pairs = access.teaches()
        staffing = (
            sa.select(pairs.c.discipline_id, teachers.c.name)
            .join_from(pairs, teachers, pairs.c.teacher_id == teachers.c.id)
            .where(pairs.c.discipline_id.in_(access.discipline_ids(caller)))
        )
        staff = defaultdict(list)
        for row in self._rows(staffing.distinct().order_by(teachers.c.name)):
            staff[row["discipline_id"]].append(row["name"])
        rows = self._rows(query.order_by(disciplines.c.name))
        return [Discipline(**row, teachers=staff[row["id"]]) for row in rows]

    def disciplines_named(self, caller: Caller, name: str) -> list[Discipline]:
        """The caller's disciplines that best fit a name, a code or a course's name. Never empty."""
        own = self.disciplines(caller)
        if found := best_named(name, own, lambda d: (d.name, d.id, d.course)):
            return found
        listed = ", ".join(discipline.name for discipline in own) or "none"
        raise NotFoundError(f"{name!r} is not one of your disciplines. You have: {listed}.")

    def schedule(
        self, caller: Caller, student_id: str | None = None, *, weekday: int | None = None
    ) -> list[Lesson]:
        """A student's week, or one day of it (Monday is 0). Staff who name no student get their own."""
        if caller.role == "staff" and student_id is None:
            return self.teacher_schedule(caller, caller.id, weekday=weekday)
        student = self.student(caller, student_id)
        taken = lessons.c.discipline_id.in_(access.discipline_ids(Caller(role="student", id=student.id)))
        with_group = lessons.c.group_id.is_(None) | (lessons.c.group_id == student.group)
        return self._lessons(caller, taken & with_group, weekday)

    def teacher_schedule(
        self, caller: Caller, teacher_id: str, *, weekday: int | None = None
    ) -> list[Lesson]:
        """A teacher's lessons in the caller's disciplines."""
        return self._lessons(caller, lessons.c.teacher_id == self.teacher(caller, teacher_id).id, weekday)

    def grades(
        self, caller: Caller, student_id: str | None = None, *, discipline: str | None = None
    ) -> list[Grade]:
        """A student's grades. Staff see only those in disciplines that they teach."""
        query = (
            sa.select(grades, disciplines.c.name.label("discipline"))
            .join_from(grades, disciplines)
            .where(grades.c.student_id == self.student(caller, student_id).id)
        )
        if caller.role == "staff":
            query = query.where(grades.c.discipline_id.in_(access.discipline_ids(caller)))
        if discipline:
            query = query.where(
                disciplines.c.id.in_(d.id for d in self.disciplines_named(caller, discipline))
            )
        found = (Grade(**row) for row in self._rows(query))
        return sorted(found, key=lambda g: (g.discipline, g.date or date.max, counting_order(g.assessment)))

    def assessments(self, caller: Caller, course: str | None = None) -> list[Assessment]:
        """What students have grades for, in the caller's disciplines or in those of one course."""
        access.require_staff(caller)
        named = (
            grades.c.discipline_id,
            disciplines.c.name.label("discipline"),
            grades.c.assessment.label("name"),
        )
        query = (
            sa.select(*named, sa.func.count().label("students"))
            .join_from(grades, disciplines)
            .where(grades.c.discipline_id.in_(access.discipline_ids(caller)))
            .group_by(grades.c.discipline_id, disciplines.c.name, grades.c.assessment)
        )
        rows = self._rows(query.where(disciplines.c.course == course) if course else query)
        return sorted(
            (Assessment(**row) for row in rows), key=lambda a: (a.discipline, counting_order(a.name))
        )

    def _students(self, caller: Caller, *conditions: access.Condition) -> list[Student]:
        query = sa.select(students).where(access.reaches_student(caller), *conditions)
        return _as_students(self._rows(query.order_by(students.c.name)))

    def _lessons(self, caller: Caller, condition: access.Condition, weekday: int | None) -> list[Lesson]:
        query = (
            sa.select(
                lessons,
                lessons.c.group_id.label("group"),
                disciplines.c.name.label("discipline"),
                teachers.c.name.label("teacher"),
            )
            .select_from(lessons.join(disciplines).outerjoin(teachers))
            .where(condition, lessons.c.discipline_id.in_(access.discipline_ids(caller)))
            .order_by(lessons.c.weekday, lessons.c.start, disciplines.c.name)
        )
        if weekday is not None:
            query = query.where(lessons.c.weekday == weekday)
        return [
            Lesson(**row | {"weekday": WEEKDAYS[row["weekday"]]}, time_zone=self._zone.key)
            for row in self._rows(query)
        ]

    def _rows(self, query: sa.Select, **values: str) -> list[dict[str, Any]]:
        return [row._asdict() for row in read_rows(self._engine, query, **values)]


def _as_students(rows: list[dict[str, Any]]) -> list[Student]:
    return [Student(**row, group=row["group_id"]) for row in rows]
