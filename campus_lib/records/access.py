"""Who reaches what, as SQL. Every query on records, slots and the outbox is narrowed by these."""

from functools import cache

import sqlalchemy as sa

from campus_lib.tables import disciplines, enrolments, lessons, students, teachers, teaching, unenrolments
from core_lib.errors import ForbiddenError
from core_lib.identity import Caller

Condition = sa.ColumnElement[bool]


def takes() -> sa.Subquery:
    """(student_id, discipline_id): a student takes what they are enrolled in, or their group attends."""
    attends = sa.select(students.c.id, lessons.c.discipline_id).join_from(
        students, lessons, students.c.group_id == lessons.c.group_id
    )
    has_left = sa.exists().where(
        unenrolments.c.student_id == students.c.id, unenrolments.c.discipline_id == lessons.c.discipline_id
    )
    return sa.union_all(sa.select(enrolments), attends.where(~has_left)).subquery()


def teaches() -> sa.Subquery:
    """(teacher_id, discipline_id): a teacher teaches what they are assigned, or have a lesson in."""
    gives = sa.select(lessons.c.teacher_id, lessons.c.discipline_id).where(lessons.c.teacher_id.is_not(None))
    return sa.union_all(sa.select(teaching), gives).subquery()


def discipline_ids(caller: Caller) -> sa.Select:
    if caller.role in ("student", "staff"):
        return _discipline_ids(caller.role, caller.id)
    return sa.select(disciplines.c.id).where(sa.literal(caller.role == "operator")).correlate(None)


def course_names(caller: Caller) -> sa.Select:
    return _course_names(discipline_ids(caller))


@cache
def members_course_names(role: str) -> sa.Select:
    """The same for a student or a teacher, whose `id` is given when it is run."""
    return _course_names(_discipline_ids(role, sa.bindparam("id")))


def _discipline_ids(role: str, person: object) -> sa.Select:
    pairs = takes() if role == "student" else teaches()
    return sa.select(pairs.c.discipline_id).where(pairs.c[0] == person)


def _course_names(ids: sa.Select) -> sa.Select:
    return sa.select(disciplines.c.course).where(disciplines.c.id.in_(ids), disciplines.c.course.is_not(None))


def reaches_student(caller: Caller, student_id: sa.ColumnElement[str] = students.c.id) -> Condition:
    if caller.role == "student":
        return student_id == caller.id
    if caller.role == "staff":
        pairs = takes()
        taught = pairs.c.discipline_id.in_(discipline_ids(caller))
        return student_id.in_(sa.select(pairs.c.student_id).where(taught))
    return sa.literal(caller.role == "operator")


def reaches_teacher(caller: Caller, teacher_id: sa.ColumnElement[str] = teachers.c.id) -> Condition:
    if caller.role == "operator":
        return sa.true()
    pairs = teaches()
    shared = teacher_id.in_(
        sa.select(pairs.c.teacher_id).where(pairs.c.discipline_id.in_(discipline_ids(caller)))
    )
    return shared | (teacher_id == caller.id) if caller.role == "staff" else shared


def takes_only_courses_of(caller: Caller) -> Condition:
    """The student has no other course, so that whoever can sign in as them gains none."""
    if caller.role != "staff":
        return sa.literal(caller.role == "operator")
    pairs, tied = takes(), disciplines.alias()
    elsewhere = (
        sa.select(pairs.c.student_id)
        .join_from(pairs, tied, pairs.c.discipline_id == tied.c.id)
        .where(tied.c.course.is_not(None), tied.c.course.not_in(course_names(caller)))
    )
    return students.c.id.not_in(elsewhere)


def require_member(caller: Caller) -> None:
    if caller.role == "guest":
        raise ForbiddenError("Records and bookings are personal. Sign in, or pass --student with your id.")


def require_student(caller: Caller) -> None:
    require_member(caller)
    if caller.role != "student":
        raise ForbiddenError("Only a student can book, move or cancel their own session.")


def require_staff(caller: Caller) -> None:
    if caller.role not in ("staff", "operator"):
        raise ForbiddenError("Only staff can do that. Ask your tutor.")


def require_teacher(connection: sa.Connection, caller: Caller, course: str | None) -> None:
    require_staff(caller)
    if caller.role == "staff" and course not in set(connection.scalars(course_names(caller))):
        raise ForbiddenError("Only the course's staff may change its records. Name a course of yours.")


def require_operator(caller: Caller) -> None:
    if caller.role != "operator":
        raise ForbiddenError("Records are changed from the command line. Ask whoever runs the tutor.")
