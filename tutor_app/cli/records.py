"""`tutor records`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from core_lib.errors import UserError
from tutor_app.cli.campus_output import print_records
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json
from tutor_app.cli.people import chosen_course

app = typer.Typer()
records = typer.Typer(help="Import and read students' records.", no_args_is_help=True)
app.add_typer(records, name="records")

Kind = Literal["teachers", "disciplines", "students", "enrolments", "timetable", "grades"]
StudentArgument = Annotated[str, typer.Argument(metavar="STUDENT_ID")]


@records.command("import")
def import_files(
    files: Annotated[list[Path], typer.Argument(help="CSV or XLSX files, in any order.")],
    course: Annotated[str | None, typer.Option(help="For rows that name no discipline.")] = None,
    kind: Annotated[Kind | None, typer.Option(help="What they hold, if the headings do not say.")] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2027.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="If not Unicode or Windows-1252.")] = None,
    publish: Annotated[list[str] | None, typer.Option(help="A column to take as grades after all.")] = None,
    withhold: Annotated[list[str] | None, typer.Option(help="A column that students must not see.")] = None,
    extra_credit: Annotated[
        bool, typer.Option("--extra-credit", help="Accept marks far above their maximum.")
    ] = False,
    check: Annotated[bool, typer.Option("--check", help="List every problem; change nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Import students, teachers, disciplines, enrolments, timetable and grades: all of it, or nothing."""
    from campus_lib.importing.importer import ImportRowError, import_records
    from core_lib.identity import OPERATOR

    home = open_home()
    courses = home.library.course_names()
    course = chosen_course(home, course) if course or len(courses) == 1 else None
    try:
        report = import_records(
            home.campus,
            OPERATOR,
            files,
            courses=courses,
            course=course,
            kind=kind,
            day_first=day_first,
            encoding=encoding,
            publish=publish or (),
            withhold=withhold or (),
            extra_credit=extra_credit,
            dry_run=check,
        )
    except ImportRowError as error:
        for problem in error.problems if check else []:
            print_json({"problem": problem}) if as_json else print(problem)
        more = " List them all with --check." if error.problems[1:] and not check else ""
        raise UserError(f"{error}{more}") from None
    if as_json:
        print_json(report.model_dump())
        return
    lines = [f"{sheet}: read as {held}." for sheet, held in report.sheets.items()]
    for table, count in report.counts.items():
        lines.append(f"{table}: {', '.join(f'{number} {what}' for what, number in count.items())}")
    for sheet, columns in report.columns.items():
        seen = [
            each.name + f" (out of {each.out_of})" * bool(each.out_of) for each in columns if each.published
        ]
        lines.append(f"{sheet}: students see: {', '.join(seen) or 'nothing'}.")
        for column in (each for each in columns if not each.published):
            why = f", because {column.doubt}. --publish takes it" * bool(column.doubt)
            lines.append(f"{sheet}: not published: {column.name}{why}.")
    print(*lines, *report.notes, *["This was a check: nothing was changed."] * check, sep="\n")


@records.command()
def sample(
    students: Annotated[int, typer.Option(help="How many students to make up.")] = 30,
    seed: Annotated[int, typer.Option(help="The same seed gives the same campus.")] = 0,
    course: CourseOption = None,
) -> None:
    """Make up a campus, with a timetable, grades and four weeks of slots."""
    from campus_lib.sample import add_sample
    from core_lib.identity import OPERATOR

    home = open_home()
    made = add_sample(home.campus, OPERATOR, chosen_course(home, course), students=students, seed=seed)
    print(f"Students {made.students[0]} to {made.students[-1]} are on record; {made.teachers[0]} has slots.")


@records.command()
def disciplines(as_json: JsonOption = False) -> None:
    """List the disciplines, and the course that each is tied to."""
    from core_lib.identity import OPERATOR

    print_records(
        open_home().campus.records.disciplines(OPERATOR),
        as_json,
        "No disciplines. Import them with `tutor records import`.",
        code=lambda discipline: discipline.id,
        name=lambda discipline: discipline.name,
        course=lambda discipline: discipline.course,
        teachers=lambda discipline: ", ".join(discipline.teachers),
    )


@records.command()
def tie(
    discipline: Annotated[str, typer.Argument(help="Its code or name.")], course: CourseOption = None
) -> None:
    """Tie a discipline to a course, whose documents its students and teachers can then use."""
    from core_lib.identity import OPERATOR

    home = open_home()
    course = home.library.resolve(course)
    print(f"{home.campus.registry.tie(OPERATOR, discipline, course)} is tied to {course}.")


@records.command()
def timetable(student_id: StudentArgument, as_json: JsonOption = False) -> None:
    """Show a student's week."""
    from core_lib.identity import OPERATOR

    print_records(
        open_home().campus.records.schedule(OPERATOR, student_id),
        as_json,
        "No lessons are on record for this student.",
        day=lambda lesson: lesson.weekday,
        time=lambda lesson: f"{lesson.start:%H:%M}–{lesson.end:%H:%M}",
        discipline=lambda lesson: lesson.discipline,
        kind=lambda lesson: lesson.kind,
        room=lambda lesson: lesson.room,
        teacher=lambda lesson: lesson.teacher,
    )


@records.command()
def grades(student_id: StudentArgument, as_json: JsonOption = False) -> None:
    """Show a student's grades."""
    from core_lib.identity import OPERATOR

    print_records(
        open_home().campus.records.grades(OPERATOR, student_id),
        as_json,
        "No grades are on record for this student.",
        discipline=lambda grade: grade.discipline,
        assessment=lambda grade: grade.assessment,
        grade=lambda grade: grade.grade,
        out_of=lambda grade: grade.out_of,
        date=lambda grade: grade.date,
    )


@records.command()
def remove_grades(
    assessment: Annotated[str, typer.Argument(help="As `tutor records grades` shows it.")],
    student: Annotated[str | None, typer.Option(metavar="ID", help="Default: every student.")] = None,
    discipline: Annotated[
        str | None, typer.Option("--discipline", "--course", help="Needed only when several have it.")
    ] = None,
) -> None:
    """Remove the grades for an assessment."""
    from core_lib.identity import OPERATOR

    campus = open_home().campus
    found = [
        each for each in campus.records.assessments(OPERATOR) if each.name.casefold() == assessment.casefold()
    ]
    if discipline:
        named = {each.id for each in campus.records.disciplines_named(OPERATOR, discipline)}
        found = [each for each in found if each.discipline_id in named]
    if not found:
        raise UserError(f"No grades for {assessment!r} are on record. See `tutor records grades ID`.")
    if found[1:]:
        raise UserError(f"{', '.join(each.discipline_id for each in found)} have it. Give --discipline.")
    removed = campus.registry.remove_grades(OPERATOR, found[0].name, found[0].discipline_id, student)
    print(f"Removed {removed} grade{'s' * (removed != 1)} for {found[0].name} in {found[0].discipline}.")
