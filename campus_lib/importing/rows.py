"""What one row of each kind of sheet puts in the ledger."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from campus_lib import fields, tables
from campus_lib.fields import folded
from campus_lib.importing import cells, remedies
from campus_lib.importing.permission import Scope
from campus_lib.records.ledger import Ledger
from campus_lib.records.names import TITLES, could_be_one_person
from campus_lib.times import zone_named
from core_lib.errors import UserError

EXTRA_CREDIT = 1.25  # Of the maximum. A mark beyond it is more likely a slip of the hand.


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, str]  # By field, without the blank ones.
    marks: dict[str, str]  # Those that students will see, by assessment.
    maximums: dict[str, str | None]
    withheld: list[str]
    day_first: bool | None
    decimal: str | None
    adds_student: bool

    def get(self, *names: str) -> str:
        return next((self.cells[name] for name in names if name in self.cells), "")

    def need(self, what: str, *names: str) -> str:
        return fields.required_line(self.get(*names), what)

    def optional(self, name: str) -> str | None:
        return fields.line(self.get(name), name) or None


class RowWriter:
    """Has one method for each kind of sheet. `course` stands in where a row names no discipline.

    With `scope`, it writes for one course's staff, who change nothing that another course depends on.
    """

    def __init__(self, ledger: Ledger, courses: list[str], scope: Scope | None, extra_credit: bool) -> None:
        self._scope, self._extra_credit = scope, extra_credit
        self.notes: dict[str, dict[str, None]] = defaultdict(dict)  # Whom each remark is about, in order.
        self._ledger = ledger
        self._courses = {folded(name): name for name in courses}
        self.course: str | None = None
        self._added: set[str] = set()  # Students whom this import added.
        self._ids: dict[sa.Table, dict[str, str]] = {}
        self._aliases: dict[sa.Table, dict[str, set[str]]] = {}
        self._assessments: dict[tuple[str, str], str] = {}
        self._given: dict[tuple[Any, ...], tuple[Any, str]] = {}

    def teachers(self, row: Row) -> None:
        link = row.get("meeting_link")
        more = {"meeting_link": fields.link(link) if link else None, "calendar": row.optional("calendar")}
        teacher_id = self._person(row, tables.teachers, "teacher", **more)
        for discipline_id in self._disciplines(row):
            self._ledger.put(tables.teaching, teacher_id=teacher_id, discipline_id=discipline_id)

    def disciplines(self, row: Row) -> None:
        names = ("discipline", "name", "title", "course")
        code = self._id(tables.disciplines, row.need("discipline's code", "discipline_id", "id", *names))
        name = fields.line(row.get(*names), "name") or code
        has_course_column = row.get("course") and row.get(*names[:-1])
        tied = self._course_called(row.get("course"), code, name) or (
            row.optional("course") if has_course_column else None
        )
        self._put(row, tables.disciplines, id=code, name=name, course=tied)
        for teacher_id in self._teachers(row):
            self._ledger.put(tables.teaching, teacher_id=teacher_id, discipline_id=code)

    def students(self, row: Row) -> None:
        student_id = self._added_student(row)
        for discipline_id in self._disciplines(row):
            self._enrol(student_id, discipline_id)

    def enrolments(self, row: Row) -> None:
        if row.get("group") and not row.get("student_id", "id", "email", "student"):
            group = self._find(tables.groups, "group", row.get("group"))
            members = [s["id"] for s in self._ledger.rows(tables.students).values() if s["group_id"] == group]
        else:
            members = [self._student(row)]
        for discipline_id in self._required_disciplines(row):
            for student_id in members:
                self._enrol(student_id, discipline_id)

    def timetable(self, row: Row) -> None:
        start, end = cells.time_span(row.need("start time", "start", "time"), row.get("end"))
        discipline_id, staff = self._one_discipline(row), self._teachers(row)
        for teacher_id in staff[1:]:
            self._ledger.put(tables.teaching, teacher_id=teacher_id, discipline_id=discipline_id)
        named = row.get("group")
        everyone = folded(named) in ("", "all", "everyone")
        for group in [""] if everyone else self._several(tables.groups, named):
            for weekday in cells.weekdays(row.need("day", "day")):
                self._ledger.put_lesson(
                    discipline_id=discipline_id,
                    group_id=self._group(group),
                    teacher_id=staff[0] if staff else None,
                    weekday=weekday,
                    start=start,
                    end=end,
                    room=row.optional("room"),
                    kind=row.optional("kind"),
                )

    def grades(self, row: Row) -> None:
        typed_id = row.get("student_id", "id")
        if row.adds_student and typed_id and self._is_new(typed_id, row):
            self._added_student(row)
        student_id, discipline_id = self._student(row), self._one_discipline(row)
        self._enrol(student_id, discipline_id)
        keys = {"student_id": student_id, "discipline_id": discipline_id}
        date = cells.calendar_date(row.get("date"), row.day_first) if row.get("date") else None
        for named in row.withheld:
            if (student_id, discipline_id, self._assessment(keys, named)) in self._ledger.rows(tables.grades):
                self.notes["Left out now, but seen by students until the earlier grades are removed"][
                    named
                ] = None
        for named, typed in row.marks.items():
            assessment, out_of = self._assessment(keys, named), row.maximums[named] or row.get("out_of")
            if fraction := re.fullmatch(r"([\d.,]+) ?/ ?([\d.,]+)", typed):
                typed, out_of = fraction.groups()
            stored = self._ledger.rows(tables.grades).get((student_id, discipline_id, assessment), {})
            maximum = cells.mark(out_of, row.decimal) or None
            grade = cells.mark(fields.line(typed, "grade"), row.decimal, maximum)
            self._check_maximum(assessment, grade, maximum or stored.get("out_of"), student_id)
            self._put(
                row, tables.grades, **keys, assessment=assessment, date=date, grade=grade, out_of=maximum
            )

    def _check_maximum(self, assessment: str, grade: str, out_of: str | None, student_id: str) -> None:
        out_of = "100" if grade.endswith("%") else out_of
        value, most = cells.number_in(grade.removesuffix("%")), cells.number_in(out_of)
        if not value or not most or value <= most:
            return
        if value > EXTRA_CREDIT * most and not self._extra_credit:
            raise UserError(f"{assessment} is {grade} out of {out_of}. Correct it. {remedies.EXTRA_CREDIT}")
        self.notes["Above the maximum, and taken as extra credit"][f"{assessment} of {student_id}"] = None

    def _enrol(self, student_id: str, discipline_id: str) -> None:
        if (student_id, discipline_id) in self._ledger.rows(tables.unenrolments):
            self.notes["Unenrolled earlier, and not enrolled again"][student_id] = None
        else:
            self._ledger.put(tables.enrolments, student_id=student_id, discipline_id=discipline_id)

    def _is_new(self, typed_id: str, row: Row) -> bool:
        """One who is on record by name, address or a padded id is not: the id is then in doubt."""
        ids = self._known_ids(tables.students)
        if any("0" * zeros + typed_id.casefold() in ids for zeros in range(10)):
            return False
        namesakes = self._fitting(tables.students, _address(row) or _name(row, "student"))
        return bool(_name(row, "student")) and namesakes <= self._added

    def _added_student(self, row: Row) -> str:
        known = self._known_ids(tables.students).get(row.get("student_id", "id").casefold())
        if known and self._scope and known in self._scope.shared_students:
            self._check_name(row, known)
            self.notes["In another course too, so their name, address and group stay"][known] = None
            return known
        if known and known not in self._added:
            self._check_name(row, known, may_change=True)
        group = self._group(row.get("group"))
        if self._scope and group in self._scope.shared_groups:
            self.notes["Groups with lessons in other disciplines, which nobody was put in"][str(group)] = None
            group = None
        student_id = self._person(row, tables.students, "student", group_id=group)
        self._added.update([] if known else [student_id])
        return student_id

    def _check_name(self, row: Row, student_id: str, may_change: bool = False) -> None:
        """A row that slipped, or one id typed for another, would give a student someone else's record."""
        name, record = _name(row, "student"), self._ledger.rows(tables.students).get((student_id,))
        for named in filter(None, (name, row.get("email"))):
            if (fitting := self._fitting(tables.students, named)) and student_id not in fitting:
                raise UserError(f"{named} and the id {student_id} are different students. Correct one.")
        if may_change or not record or not name or self._fitting(tables.students, name):
            return
        if not could_be_one_person(name, record["name"]):
            raise UserError(f"The id {student_id} is on record for someone other than {name}. Correct one.")

    def _assessment(self, keys: dict[str, str], typed: str) -> str:
        """As it was first written, so that "MIDTERM" corrects "Midterm" and is not a second one."""
        if not self._assessments:
            stored = self._ledger.rows(tables.grades)
            self._assessments = {(code, name.casefold()): name for _, code, name in stored}
        name = fields.line(typed, "assessment")
        return self._assessments.setdefault((keys["discipline_id"], name.casefold()), name)

    def _person(self, row: Row, table: sa.Table, role: str, **more: str | None) -> str:
        typed = row.need(f"{role}'s id", f"{role}_id", "id")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", typed, re.IGNORECASE):
            raise UserError(f"The id {typed} was rounded by a spreadsheet. Format that column as text.")
        person_id = self._id(table, typed)
        name = fields.line(_name(row, role), "name") or None
        stored = self._ledger.rows(table).get((person_id,), {})
        if not name and not stored:
            raise UserError(f"The {role}'s name is empty. Fill it in.")
        address = row.get("email") if stored.get("email") else _address(row)
        zone = "" if stored.get("zone_chosen") else row.get("time_zone")
        more |= {"email": address and fields.email(address), "time_zone": zone and zone_named(zone).key}
        self._put(
            row, table, id=person_id, name=name, **{field: value or None for field, value in more.items()}
        )
        return person_id

    def _put(self, row: Row, table: sa.Table, **values: Any) -> None:
        """Two rows may repeat each other, but not disagree: which of them is right cannot be known."""
        key = tuple(values[column.name] for column in table.primary_key)
        for field, value in values.items():
            if value is not None:
                earlier, place = self._given.setdefault((table.name, key, field), (value, row.place))
                if earlier != value:
                    what = f"{field.removesuffix('_id')} of {' / '.join(key)}"
                    raise UserError(f"The {what} is {value} here and {earlier} in {place}. Keep one.")
        self._ledger.put(table, **values)
        if table in self._aliases:
            self._add_aliases(table, self._ledger.rows(table)[key])

    def _student(self, row: Row) -> str:
        named = row.get("student_id", "id", "email") or _name(row, "student")
        student_id = self._find(tables.students, "student", fields.required_line(named, "student's id"))
        self._check_name(row, student_id)
        return student_id

    def _teachers(self, row: Row) -> list[str]:
        named = row.get("teacher_id", "teacher")
        if folded(named) in ("", "tba", "tbd", "tbc", "staff"):
            return []
        return [
            self._find(tables.teachers, "teacher", each) for each in self._several(tables.teachers, named)
        ]

    def _group(self, named: str) -> str | None:
        if not named:
            return None
        group_id = self._id(tables.groups, fields.line(named, "group"))
        self._ledger.put(tables.groups, id=group_id)
        return group_id

    def _disciplines(self, row: Row) -> list[str]:
        """Those that the row names. One that is new is added, if the row gives its code and name."""
        code, name = row.optional("discipline_id"), row.optional("discipline") or row.optional("course")
        if self._scope:
            written = code or name or ""
            return [self._scope.discipline(written, self._fitting(tables.disciplines, written))]
        if code and name and not self._fitting(tables.disciplines, code):
            code = self._id(tables.disciplines, code)
            self._put(row, tables.disciplines, id=code, name=name, course=self._course_called(code, name))
        if not (named := code or name):
            return [self._ledger.discipline_of(self.course)] if self.course else []
        return [self._discipline(each) for each in self._several(tables.disciplines, named)]

    def _discipline(self, named: str) -> str:
        if not self._fitting(tables.disciplines, named) and (course := self._course_called(named)):
            return self._ledger.discipline_of(course)
        return self._find(tables.disciplines, "discipline", named)

    def _required_disciplines(self, row: Row) -> list[str]:
        if found := self._disciplines(row):
            return found
        raise UserError("It names no discipline. Add a Discipline column, or give --course.")

    def _one_discipline(self, row: Row) -> str:
        found = self._required_disciplines(row)
        if len(found) > 1:
            raise UserError("It names several disciplines. Give each its own row.")
        return found[0]

    def _course_called(self, *names: str) -> str | None:
        return next((self._courses[folded(name)] for name in names if folded(name) in self._courses), None)

    def _several(self, table: sa.Table, named: str) -> list[str]:
        """A cell may list several, unless the whole of it is one name, such as "Okafor, Miriam"."""
        if self._fitting(table, named):
            return [named]
        return [part.strip() for part in named.split(";" if ";" in named else ",") if part.strip()]

    def _id(self, table: sa.Table, typed: str) -> str:
        """The id as it was first written, whatever its case here."""
        return self._known_ids(table).setdefault(typed.casefold(), typed)

    def _known_ids(self, table: sa.Table) -> dict[str, str]:
        if table not in self._ids:
            self._ids[table] = {known.casefold(): known for (known,) in self._ledger.rows(table)}
        return self._ids[table]

    def _find(self, table: sa.Table, what: str, named: str) -> str:
        fitting = self._fitting(table, named)
        if not fitting:
            if padded := [known for known in self._known_ids(table) if known.lstrip("0") == named]:
                raise UserError(
                    f"No {what} {named!r} is on record, but {padded[0]!r} is. Format that column as text."
                )
            raise UserError(
                f"No {what} {named!r} is on record. Correct it, or import the {what}s with this file."
            )
        if len(fitting) > 1:
            raise UserError(f"{named!r} could be {' or '.join(sorted(fitting))}. Use the {what}'s id.")
        return next(iter(fitting))

    def _fitting(self, table: sa.Table, named: str) -> set[str]:
        """By id, else by a whole name or address. A grade is never given to a near match."""
        if known := self._known_ids(table).get(named.casefold()):
            return {known}
        if table not in self._aliases:
            self._aliases[table] = defaultdict(set)
            for record in self._ledger.rows(table).values():
                self._add_aliases(table, record)
        return self._aliases[table].get(_alias(named), set())

    def _add_aliases(self, table: sa.Table, record: dict[str, Any]) -> None:
        for field in ("name", "email", "course"):
            if record.get(field):
                self._aliases[table][_alias(record[field])].add(record["id"])


def _address(row: Row) -> str:
    """Many platforms export no address but the one that people log in with."""
    return row.get("email") or (row.get("login") if "@" in row.get("login") else "")


def _name(row: Row, role: str) -> str:
    if row.get("first_name") or row.get("last_name"):
        return f"{row.get('first_name', 'name')} {row.get('last_name')}".strip()
    whole = row.get("name", role)
    surname_first = re.fullmatch(r"([^,]+), ?(?!(?:jr|sr|ii+|iv|phd)\b)([^,]+)", whole, re.IGNORECASE)
    return f"{surname_first[2]} {surname_first[1]}" if surname_first else whole


def _alias(name: str) -> str:
    if "@" in name:
        return name.casefold()
    return " ".join(sorted(word for word in folded(name).split() if word not in TITLES))
