"""What the tools returned, as Markdown. Every grade, time and name here comes straight from the store."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from pydantic import BaseModel

from agents_lib.records.calls import Call, Reading
from agents_lib.records.tools import Context, Material, Passage
from campus_lib.fields import folded
from campus_lib.records.models import Discipline, Grade, Lesson, Student, Teacher
from campus_lib.records.names import resembles
from campus_lib.times import WEEKDAYS
from core_lib.markup import escape

MAX_ROWS = 40
NOTHING = {
    "get_schedule": "No lessons are on the timetable{on}.",
    "get_teacher_schedule": "That teacher has no lessons in your courses{on}.",
    "get_student_grades": "No grades are on record yet.",
    "get_disciplines": "No disciplines are on record. Ask staff about enrolment.",
    "find_student_by_name": "No student whose record you may see has that name.",
    "get_teacher_by_name": "No teacher of your courses has that name.",
}


class Lookup(BaseModel):
    """One call of a tool, and what it returned or why it refused."""

    call: Call
    rows: list[Student | Teacher | Discipline | Lesson | Grade | Material | Passage] = []
    error: str | None = None

    @classmethod
    def of(cls, call: Call, result: Any) -> "Lookup":
        rows = result.passages if isinstance(result, Context) else result
        return cls(call=call, rows=rows if isinstance(rows, list) else [rows])


def show(lookup: Lookup, reading: Reading, now: datetime) -> str:
    """`now` is on the campus's clocks."""
    if lookup.error:
        return escape(lookup.error)
    rows: list[Any] = [row for row in lookup.rows if _in_disciplines(row, reading.disciplines)]
    day = lookup.call.args.get("day")
    if not rows:
        return NOTHING.get(lookup.call.name, "No such files are open to you.").format(
            on=f" on {day}" if day else ""
        )
    match rows[0]:
        case Lesson():
            return _lessons(rows, reading.next_only, now)
        case Grade():
            return _grades(rows, reading.about, lookup.call.args.get("student_id"))
        case Discipline():
            table = ((d.name, d.id, ", ".join(d.teachers) or "not on record") for d in rows)
            return _table(("Discipline", "Code", "Taught by"), table)
        case Student():
            return _table(("Name", "Id", "Email", "Group"), ((s.name, s.id, s.email, s.group) for s in rows))
        case Teacher():
            return "\n".join(
                f"- **{escape(t.name)}**: {escape(t.email or 'no address on record')}" for t in rows
            )
        case Material():
            return _table(("Title", "Kind", "File"), ((m.title, m.category, m.path) for m in rows))
    return _table(("Title", "File", "Page"), dict.fromkeys((p.title, p.path, p.page) for p in rows))


def _in_disciplines(row: BaseModel, wanted: list[str]) -> bool:
    own = row.id if isinstance(row, Discipline) else getattr(row, "discipline_id", None)
    return not wanted or own is None or own in wanted


def _lessons(lessons: list[Lesson], next_only: bool, now: datetime) -> str:
    lead = ""
    if next_only:
        later = (
            each
            for each in lessons
            if (WEEKDAYS.index(each.weekday), each.start) > (now.weekday(), now.time())
        )
        lessons, lead = [next(later, lessons[0])], "Next on the weekly timetable:\n\n"
    rows = (
        (
            each.weekday,
            f"{each.start:%H:%M}–{each.end:%H:%M}",
            each.discipline,
            each.kind,
            each.room,
            each.teacher,
        )
        for each in lessons
    )
    return lead + _table(
        ("Day", f"Time ({lessons[0].time_zone})", "Discipline", "Kind", "Room", "Teacher"), rows
    )


def _grades(grades: list[Grade], about: list[str], student_id: str | None) -> str:
    def fit(grade: Grade) -> int:
        return sum(any(resembles(word, part) for part in folded(grade.assessment).split()) for word in about)

    whose = f"Grades of {escape(student_id)}" if student_id else "Your grades"
    best, sections = max(map(fit, grades)), []
    for discipline, own in groupby((g for g in grades if fit(g) == best), key=lambda grade: grade.discipline):
        rows = ((g.assessment, f"{g.grade} / {g.out_of}" if g.out_of else g.grade, g.date) for g in own)
        sections.append(
            f"**{whose} in {escape(discipline)}**\n\n{_table(('Assessment', 'Grade', 'Date'), rows)}"
        )
    return "\n\n".join(sections)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns that no row fills are left out."""
    body = list(rows)
    columns = [column for column in zip(headings, *body[:MAX_ROWS], strict=True) if any(column[1:])]
    lines = [
        f"| {' | '.join(escape(str(cell or '')) for cell in line)} |" for line in zip(*columns, strict=True)
    ]
    more = [f"\nAnd {len(body) - MAX_ROWS} more."] if body[MAX_ROWS:] else []
    return "\n".join([lines[0], "|" + "---|" * len(columns), *lines[1:], *more])
