"""Finding a sheet's header, what kind of records it holds, and which column is which."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from campus_lib.fields import folded
from campus_lib.importing import gradebook
from campus_lib.importing.sheets import HEADER_WITHIN, Sheet
from core_lib.errors import UserError

Kind = Literal["teachers", "disciplines", "students", "enrolments", "timetable", "grades"]
KINDS: tuple[Kind, ...] = get_args(Kind)  # In the order of import: each refers only to those before it.

_TEACHER = "teacher|lecturer|instructor|tutor|professor|staff|employee|faculty"
_DISCIPLINE = "discipline|subject|module|course|unit"
_NUMBER = "id|no|nr|num|number|code"
# A heading is compared without its case, spaces, punctuation or anything in brackets.
HEADINGS = {
    "student_id": f"(student|matric|matriculation|registration|reg|roll|learner|sis(user)?)({_NUMBER})+|sid"
    "|emplid|orgdefinedid",
    "teacher_id": f"({_TEACHER})({_NUMBER})+",
    "discipline_id": f"({_DISCIPLINE})({_NUMBER})+|code",
    "id": "id|id(no|number)|userid",
    "student": "student(s|(full)?name)?",
    "teacher": f"({_TEACHER.removesuffix('|faculty')})(s|(full)?name)?|taughtby",
    "discipline": f"({_DISCIPLINE.replace('|course', '')})(s|name|title)?|course(name|title)",
    "course": "course|documents|coursefolder",
    "name": "(full|display)?name",
    "title": "title",
    "first_name": "(student)?(first|given|fore)names?|first",
    "last_name": "(student)?(last|family|sur)name|last",
    "email": f"(student|university|campus|school|institution(al)?|{_TEACHER})?e?mail(address|id)?",
    "group": "(student|tutorial|study)?(group|cohort|section|class)(s|name|id|code)?",
    "status": "(enroll?ment|registration|student)?status",
    "time_zone": "timezone|tz|zone",
    "meeting_link": "(meeting|zoom|video)(link|url)|link",
    "calendar": "calendar(id|url)?",
    "day": "(week)?days?|dayof(the)?week",
    "start": "(start|begin)s?(time|at)?|from",
    "end": "(ends?|finish|finishes)(time|at)?|to|until",
    "time": "times?|hours",
    "room": "(class)?room(no|number)?|location|venue|place",
    "kind": "(lesson|class|session)?(type|kind)|activity",
    "assessment": "(assessment|assignment|exam|test|component|item|task)(name|title)?",
    "grade": "(final|letter)?(grade|mark|score|result)s?|points",
    "out_of": "outof|max(imum)?(points|marks?|score|grade)?|(points)?possible",
    "date": "date(graded|marked)?|(graded|marked)(on|at)?|(exam|assessment)date",
}
_PERSON = {"name", "first_name", "last_name", "email", "time_zone"}
_SUBJECT = {"discipline_id", "discipline", "course"}
_WHO = {"student_id", "student", "id", "email", "name", "first_name", "last_name"}
_STAFF = {"teacher_id", "teacher"}
USED: dict[Kind, set[str]] = {
    "teachers": _PERSON | _SUBJECT | _STAFF | {"id", "meeting_link", "calendar"},
    "disciplines": _SUBJECT | _STAFF | {"id", "name", "title"},
    "students": _PERSON | _SUBJECT | _WHO | {"group", "status"},
    "enrolments": _WHO | _SUBJECT | {"group", "status"},
    "timetable": _SUBJECT | _STAFF | {"group", "day", "start", "end", "time", "room", "kind"},
    "grades": _WHO | _SUBJECT | {"assessment", "grade", "out_of", "date", "group"},
}
_TITLES: dict[Kind, str] = {
    "grades": "grade|mark|result|score",
    "teachers": "teacher|staff|lecturer|instructor|tutor|faculty",
    "disciplines": "discipline|subject|module|courses",
}


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    kind: Kind
    header_row: int
    columns: dict[str, int]
    assessments: dict[str, int]  # A gradebook's columns, one for each assessment.
    maximums: dict[str, str]  # What the headings say that marks are out of, by assessment or for "grade".

    @property
    def header(self) -> list[str]:
        return self.sheet.rows[self.header_row - 1]

    @property
    def names_disciplines(self) -> bool:
        return bool(self.columns.keys() & _SUBJECT)

    @property
    def ignored(self) -> list[str]:
        used = {*self.columns.values(), *self.assessments.values()}
        return [heading for index, heading in enumerate(self.header) if heading and index not in used]


def field_of(heading: str) -> str | None:
    bare = folded(re.sub(r"\(.*?\)|\[.*?\]", "", heading[:100]).replace("#", " no")).replace(" ", "")
    return next((field for field, pattern in HEADINGS.items() if re.fullmatch(pattern, bare)), None)


def header_score(row: list[str]) -> int:
    """One known heading beside others that are not, as in a gradebook, beats one that stands alone."""
    known = {field_of(cell) for cell in row[:200]} - {None}
    return 2 * len(known) - (sum(map(bool, row)) < 2) if known else 0


def find_layout(sheet: Sheet, kind: Kind | None) -> Layout | None:
    """None for a sheet with no header that is known, such as a workbook's notes."""
    scores = [header_score(row) for row in sheet.rows[:HEADER_WITHIN]]
    if max(scores, default=0) < 2:
        return None
    number = scores.index(max(scores)) + 1
    header = sheet.rows[number - 1]
    named = [(field_of(heading), index) for index, heading in enumerate(header)]
    kind = kind or _kind_of(sheet, {field for field, _ in named if field})
    is_gradebook = kind == "grades" and _is_gradebook(named, header)
    columns: dict[str, int] = {}
    for field, index in named:
        if field not in USED[kind] or (is_gradebook and field in ("grade", "assessment")):
            continue
        if field in columns:
            raise UserError(
                f"{sheet.label}, row {number}: the columns {header[columns[field]]!r} and {header[index]!r} "
                "mean the same. Remove or rename one."
            )
        columns[field] = index
    if kind in ("students", "teachers") and not columns.keys() & {"id", f"{kind[:-1]}_id"}:
        heading = f"{kind[:-1].capitalize()} ID"
        raise UserError(f"{sheet.label}, row {number}: no column holds ids. Head one {heading!r}.")
    if not is_gradebook:
        maximum = gradebook.name_and_maximum(header[columns["grade"]])[1] if "grade" in columns else ""
        return Layout(sheet, kind, number, columns, {}, {"grade": maximum})
    others = [index for field, index in named if header[index] and field in (None, "grade", "assessment")]
    marks = list(gradebook.assessments(header, sheet.rows[number:], others))
    assessments = {name: index for index, name, _ in marks}
    if len(assessments) < len(marks):
        raise UserError(f"{sheet.label}, row {number}: two assessments have one heading. Rename one.")
    return Layout(sheet, kind, number, columns, assessments, {name: maximum for _, name, maximum in marks})


def _is_gradebook(named: list[tuple[str | None, int]], header: list[str]) -> bool:
    """A list has one grade a row. A gradebook has none headed so, or has it beside numbered work."""
    present = {field for field, _ in named}
    numbered = any(field is None and re.search(r"\d", header[index]) for field, index in named)
    return "grade" not in present or (numbered and "assessment" not in present)


def _kind_of(sheet: Sheet, present: set[str]) -> Kind:
    title = next((kind for kind, words in _TITLES.items() if re.search(words, folded(sheet.title))), None)
    has_student = bool(present & {"student_id", "student"})
    has_name = bool(present & {"name", "last_name", "first_name"}) or {"student_id", "student"} <= present
    if len(present & {"day", "start", "end", "time", "room"}) > 1 and not has_student:
        return "timetable"
    if "grade" in present and (present & (_SUBJECT | {"assessment"}) or "email" not in present):
        return "grades"
    if title == "grades" or (title and not has_student):
        return title
    if has_student or (has_name and "group" in present):
        return "students" if has_name or not present & _SUBJECT else "enrolments"
    if present & _STAFF and (present & {"email", "last_name"} or not present & _SUBJECT):
        return "teachers"
    if present & _SUBJECT and "email" not in present:
        return "enrolments" if "group" in present else "disciplines"
    if has_name and re.search("student|roster|class ?list", folded(sheet.title)):
        return "students"
    raise UserError(
        f"{sheet.label}: the headings do not show what it holds. Give --kind: {', '.join(KINDS)}."
    )
