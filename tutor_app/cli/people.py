"""`tutor students` and `tutor teachers`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.campus_output import print_records
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

if TYPE_CHECKING:
    from tutor_app.home import Home

app = typer.Typer()
students = typer.Typer(help="Add, list, unenrol, export and delete students.", no_args_is_help=True)
teachers = typer.Typer(help="Add and list teachers.", no_args_is_help=True)
app.add_typer(students, name="students")
app.add_typer(teachers, name="teachers")

IdArgument = Annotated[str, typer.Argument(metavar="ID")]
NameOption = Annotated[str, typer.Option(help="Their full name.")]
EmailOption = Annotated[str | None, typer.Option(help="The only address that their mail goes to.")]
ZoneOption = Annotated[str | None, typer.Option(help="Such as Europe/London. Default: the campus's.")]


def chosen_course(home: Home, course: str | None) -> str | None:
    """The course named, else the only one; None if the home has none yet."""
    if course is None and not home.library.course_names():
        return None
    return home.library.resolve(course)


@students.command("add")
def add_student(
    student_id: IdArgument,
    name: NameOption,
    email: EmailOption = None,
    course: CourseOption = None,
    group: Annotated[str | None, typer.Option(help="The group whose timetable they follow.")] = None,
    time_zone: ZoneOption = None,
) -> None:
    """Add a student, or update one, and enrol them in the course."""
    from core_lib.identity import OPERATOR

    home = open_home()
    course = chosen_course(home, course)
    student = home.campus.registry.add_student(
        OPERATOR, student_id, name=name, email=email, course=course, group=group, time_zone=time_zone
    )
    enrolled = f"is enrolled in {course}" if course else "is on record, with no course: none is ingested yet"
    print(f"{student.name} ({student.id}) {enrolled}.")


@students.command("list")
def list_students(
    course: Annotated[str | None, typer.Option(help="Only those who take this course.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the students on record."""
    from core_lib.identity import OPERATOR

    home = open_home()
    print_records(
        home.campus.records.students(OPERATOR, course=course and chosen_course(home, course)),
        as_json,
        "No students. Add them with `tutor students add` or `tutor records import`.",
        id=lambda student: student.id,
        name=lambda student: student.name,
        email=lambda student: student.email,
        group=lambda student: student.group,
    )


@students.command()
def unenrol(student_id: IdArgument, course: CourseOption = None) -> None:
    """Take a student off a course. Their grades stay on record."""
    from core_lib.identity import OPERATOR

    home = open_home()
    if (course := chosen_course(home, course)) is None:
        raise UserError("There is no course to leave. Add one with `tutor ingest`.")
    home.campus.registry.unenrol(OPERATOR, student_id, course)
    print(f"{student_id} no longer takes {course}.")


@students.command()
def export(
    student_id: IdArgument,
    out: Annotated[Path | None, typer.Option(help="A new file. Default: standard output.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Print everything that is held about a student, as JSON."""
    from tutor_app.personal_data.export import export_student

    held = export_student(open_home(), student_id)
    if out is None:
        print_json(held, indent=None if as_json else 2)
        return
    try:
        out.touch(mode=0o600, exist_ok=False)
        out.write_text(json.dumps(held, indent=2, ensure_ascii=False), encoding="utf-8")
    except OSError as error:
        raise UserError(f"{out} cannot be written: {error.strerror}. Give a new file's name.") from error
    print_json({"file": out}) if as_json else print(f"Wrote {out}.")


@students.command()
def delete(
    student_id: IdArgument,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask, even at a terminal.")] = False,
) -> None:
    """Delete everything that is held about a student, grades and conversations included."""
    from core_lib.identity import OPERATOR
    from tutor_app.personal_data.erasure import delete_student, summary

    home = open_home()
    student = home.campus.records.student(OPERATOR, student_id)
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Delete all that is held about {student.name}? It cannot be undone.", abort=True)
    print(f"Deleted {student.name} ({student.id}), with {summary(delete_student(home, student.id))}.")
    print("Earlier backups, and mail that was sent, still hold what they held.")


@teachers.command("add")
def add_teacher(
    teacher_id: IdArgument,
    name: NameOption,
    email: EmailOption = None,
    course: CourseOption = None,
    time_zone: ZoneOption = None,
    meeting_link: Annotated[str | None, typer.Option(help="Their own room for every session.")] = None,
    calendar: Annotated[str | None, typer.Option(help="Their own CalDAV URL or Google calendar id.")] = None,
) -> None:
    """Add a teacher, or update one, as staff of the course."""
    from core_lib.identity import OPERATOR

    home = open_home()
    course = chosen_course(home, course)
    teacher = home.campus.registry.add_teacher(
        OPERATOR,
        teacher_id,
        name=name,
        email=email,
        course=course,
        time_zone=time_zone,
        meeting_link=meeting_link,
        calendar=calendar,
    )
    teaches = f"teaches {course}" if course else "is on record, with no course: none is ingested yet"
    print(f"{teacher.name} ({teacher.id}) {teaches}.")


@teachers.command("list")
def list_teachers(as_json: JsonOption = False) -> None:
    """List the teachers on record."""
    from core_lib.identity import OPERATOR

    print_records(
        open_home().campus.records.teachers(OPERATOR),
        as_json,
        "No teachers. Add them with `tutor teachers add` or `tutor records import`.",
        id=lambda teacher: teacher.id,
        name=lambda teacher: teacher.name,
        email=lambda teacher: teacher.email,
    )
