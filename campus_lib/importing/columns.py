"""Finding a sheet's header, what kind of records it holds, and which column is which."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from campus_lib.fields import folded
from campus_lib.importing import gradebook, remedies
from campus_lib.importing.gradebook import GradeColumn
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
    "login": "(sis)?login(id)?|username",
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
    "students": _PERSON | _SUBJECT | _WHO | {"group", "status", "login"},
    "enrolments": _WHO | _SUBJECT | {"group", "status"},
    "timetable": _SUBJECT | _STAFF | {"group", "day", "start", "end", "time", "room", "kind"},
    "grades": _WHO | _SUBJECT | {"assessment", "grade", "out_of", "date", "group", "login"},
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
    grades: list[GradeColumn]
    gradebook: dict[str, int]  # Where each of `grades` is, if they have a column each.
    adds_students: bool = False  # A gradebook that is the class list too.

    @property
    def header(self) -> list[str]:
        return self.sheet.rows[self.header_row - 1]

    @property
    def body(self) -> list[list[str]]:
        return self.sheet.rows[self.header_row :]

    @property
    def names_disciplines(self) -> bool:
        return bool(self.columns.keys() & _SUBJECT)

    @property
    def ignored(self) -> list[str]:
        used = {*self.columns.values(), *self.gradebook.values()}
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
    body = sheet.rows[number:]
    others = [index for field, index in named if header[index] and field in (None, "grade", "assessment")]
    marks = dict(gradebook.columns(header, body, others))
    # "Exam (100)" heads marks, where "Exam" may head the names of exams.
    with_maximum = {index for index, column in marks.items() if column.out_of}
    named = [
        (None if field == "assessment" and index in with_maximum else field, index) for field, index in named
    ]
    present = {field for field, _ in named if field}
    has_work = any(column.published and not named[index][0] for index, column in marks.items())
    exported = gradebook.is_exported(header, body)
    guessed = kind or ("grades" if exported and has_work else _kind_of(sheet, present))
    # A class list with marks, which neither its name nor the caller calls a class list.
    marked_list = not kind and guessed == "students" and has_work and not _is_called_roster(sheet)
    kind = "grades" if marked_list else guessed
    is_gradebook = kind == "grades" and ("grade" not in present or (has_work and "assessment" not in present))
    columns = _places(sheet, number, named, USED[kind] - ({"grade", "assessment"} if is_gradebook else set()))
    if kind in ("students", "teachers") and not columns.keys() & {"id", f"{kind[:-1]}_id"}:
        heading = f"{kind[:-1].capitalize()} ID"
        raise UserError(f"{sheet.label}, row {number}: no column holds ids. Head one {heading!r}.")
    if not is_gradebook:
        return Layout(sheet, kind, number, columns, _listed(header, body, columns), {})
    places = {column.name: index for index, column in marks.items()}
    if len(places) < len(marks):
        raise UserError(f"{sheet.label}, row {number}: two assessments have one heading. Rename one.")
    return Layout(sheet, kind, number, columns, list(marks.values()), places, exported or marked_list)


def _places(sheet: Sheet, number: int, named: list[tuple[str | None, int]], used: set[str]) -> dict[str, int]:
    header, places = sheet.rows[number - 1], dict[str, int]()
    for field, index in named:
        if field in places and field != "login":
            raise UserError(
                f"{sheet.label}, row {number}: the columns {header[places[field]]!r} and {header[index]!r} "
                "mean the same. Remove or rename one."
            )
        if field in used:
            places[field] = index
    return places


def _listed(header: list[str], body: list[list[str]], columns: dict[str, int]) -> list[GradeColumn]:
    if "grade" not in columns:
        return []
    found = gradebook.listed(body, columns.get("assessment"), columns["grade"])
    out_of = gradebook.name_and_maximum(header[columns["grade"]])[1] or None
    return [each.model_copy(update={"out_of": out_of}) for each in found]


def _is_called_roster(sheet: Sheet) -> bool:
    return bool(re.search("student|roster|class ?list|enrol|participant", folded(sheet.title)))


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
    if has_name and _is_called_roster(sheet):
        return "students"
    raise UserError(f"{sheet.label}: the headings do not show what it holds. {remedies.KIND}")
