"""An import: any number of files, read in the order in which they depend on each other, as one change."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from campus_lib import fields, tables
from campus_lib.campus import Campus
from campus_lib.importing import cells, gradebook, remedies
from campus_lib.importing.columns import KINDS, Kind, Layout, find_layout, header_score
from campus_lib.importing.gradebook import GradeColumn
from campus_lib.importing.permission import Scope
from campus_lib.importing.posting import Posting
from campus_lib.importing.rows import Row, RowWriter
from campus_lib.importing.sheets import UNCALCULATED, Upload, read_sheets
from campus_lib.records import access
from campus_lib.records.ledger import editing
from campus_lib.records.models import Student
from core_lib.errors import UserError
from core_lib.identity import Caller

LISTED = 10

_SPREADSHEET_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|#+)")
_SUMMARY = re.compile(
    r"(grand )?totals?\b.*|(class )?average|mean|median|points possible|end of report", re.I
)
_ASIDE = re.compile(
    r"# .*|```\w*|\x1a|page \d+( of \d+)?|\d+ (students|records|rows)\b.*|(printed|generated)\b.*", re.I
)
_LEFT = re.compile(
    r"drop(ped)?|withdr[ae]wn?|cancell?ed|(de|un)(registered|enroll?ed)|wait ?list(ed)?|inactive", re.I
)
_IDENTIFYING = ("student_id", "teacher_id", "discipline_id", "id", "email", "day")


class ImportReport(BaseModel):
    sheets: dict[str, Kind]
    counts: dict[str, dict[str, int]]  # For each table: added, changed, removed, unchanged.
    notes: list[str]
    columns: dict[str, list[GradeColumn]]  # By sheet: what students will see, and what they will not.
    students: list[Student]  # The first few that were added or changed, as they were read.


class ImportRowError(UserError):
    """Its message is the first problem; `problems` has them all, so that one pass can mend the file."""

    def __init__(self, problems: list[str], report: ImportReport) -> None:
        more = f" {len(problems) - 1} more row(s) have problems." if problems[1:] else ""
        super().__init__(f"{problems[0]}{more} Nothing was imported.")
        self.problems, self.report = problems, report


def import_records(
    campus: Campus,
    caller: Caller,
    paths: Sequence[Path | Upload],
    *,
    courses: Sequence[str] = (),
    course: str | None = None,
    kind: Kind | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    publish: Sequence[str] = (),
    withhold: Sequence[str] = (),
    extra_credit: bool = False,
    dry_run: bool = False,
) -> ImportReport:
    """Import all the files, or nothing. Importing them again changes nothing.

    A discipline named like one of `courses` is tied to it. Rows that name no discipline go to `course`, which
    is the only one that staff can import into. `publish` and `withhold` overrule which columns are grades.
    """
    with campus.engine.connect() as connection:
        access.require_teacher(connection, caller, course)
    _check_encoding(encoding)
    notes: list[str] = []
    layouts = sorted((each for path in paths for each in _layouts(path, kind, encoding, notes)), key=_order)
    _overrule([column for layout in layouts for column in layout.grades], publish, withhold)
    # Where the files name disciplines of their own, a list of people does not put everyone in one course.
    assigns = any(layout.kind == "disciplines" or layout.names_disciplines for layout in layouts)
    problems: list[str] = []
    with editing(campus.engine, dry_run=dry_run) as ledger:
        scope = Scope(ledger, caller, course, layouts) if course and caller.role == "staff" else None
        writer, before = (
            RowWriter(ledger, list(courses), scope, extra_credit),
            dict(ledger.rows(tables.students)),
        )
        for layout in layouts:
            writer.course = None if assigns and layout.kind in ("students", "teachers") else course
            problems += [*_nothing_to_take(layout, layouts), *_write(writer, layout, day_first, notes)]
        notes += [f"{remark}: {_some(list(about))}." for remark, about in writer.notes.items()]
        changed = (row for key, row in ledger.rows(tables.students).items() if row != before.get(key))
        report = ImportReport(
            sheets={each.sheet.label: each.kind for each in layouts},
            counts={},
            notes=notes,
            columns={each.sheet.label: each.grades for each in layouts if each.kind == "grades"},
            students=[Student(**row, group=row["group_id"]) for row in islice(changed, LISTED)],
        )
        if problems:
            raise ImportRowError(problems, report)
        untied = [
            row["id"] for row in ledger.rows(tables.disciplines).values() if row["course"] not in courses
        ]
    if untied and courses and not scope:
        report.notes.append(f"Not tied to any course's documents: {_some(untied)}. See `tutor records tie`.")
    report.counts = {table: dict(+count) for table, count in ledger.counts.items()}
    return report


def _some(names: list[str]) -> str:
    return ", ".join(names[:LISTED]) + f" and {len(names) - LISTED} more" * (len(names) > LISTED)


def _overrule(columns: list[GradeColumn], publish: Sequence[str], withhold: Sequence[str]) -> None:
    for names, published in ((publish, True), (withhold, False)):
        for name in names:
            spellings = {name.casefold(), gradebook.name_and_maximum(name)[0].casefold()}
            if not (named := [column for column in columns if column.name.casefold() in spellings]):
                known = ", ".join(column.name for column in columns) or "none"
                raise UserError(f"No column of grades is called {name!r}. Those found are: {known}.")
            for column in named:
                column.published = published


def _order(layout: Layout) -> float:
    """Teachers come before disciplines, which may name them, unless it is they who name disciplines."""
    return KINDS.index(layout.kind) + (1.5 if layout.kind == "teachers" and layout.names_disciplines else 0)


def _layouts(path: Path | Upload, kind: Kind | None, encoding: str | None, notes: list[str]) -> list[Layout]:
    found = []
    for sheet in read_sheets(path, header_score, encoding):
        if layout := find_layout(sheet, kind):
            found.append(layout)
            if sheet.is_guessed and (cells := [c for row in sheet.rows for c in row if not c.isascii()]):
                notes.append(
                    f"{sheet.label} is not Unicode, so its encoding was guessed. Check that these are spelt "
                    f"right: {'; '.join(list(dict.fromkeys(cells))[:5])}. If not, save it as UTF-8 and import it again."
                )
            if layout.ignored:
                notes.append(f"{sheet.label}: columns not read: {', '.join(layout.ignored)}.")
        elif any(map(any, sheet.rows)):
            notes.append(f"{sheet.label}: not read, because it has no known headings.")
    if not found:
        raise UserError(
            f"{path.name} has no header row. It needs headings such as Student ID, Name and Email."
        )
    return found


def _nothing_to_take(layout: Layout, layouts: list[Layout]) -> Iterator[str]:
    """A workbook may have an empty sheet, but an import that succeeds must have taken something."""
    if not any(any(row) for each in layouts for row in each.body):
        yield f"{layout.sheet.label} has headings and no rows. Export it again."
    elif layout.gradebook and not layout.adds_students and not any(each.published for each in layout.grades):
        yield f"{layout.sheet.label}: none of {', '.join(layout.gradebook)} is taken as grades. {remedies.PUBLISH}"


def _write(writer: RowWriter, layout: Layout, day_first: bool | None, notes: list[str]) -> Iterator[str]:
    """Write each row, and yield the problem with each that has one."""
    above, body, ungraded = layout.header_row, layout.body, 0
    heading = [*layout.sheet.rows[:above], gradebook.maximums_row(body), gradebook.posting_row(body)]
    if day_first is None and (index := layout.columns.get("date")) is not None:
        day_first = cells.day_comes_first(row[index] for row in body if index < len(row))
    maximums = {column.name: column.out_of for column in layout.grades if column.published}
    withheld = [column.name[: fields.MAX_LINE] for column in layout.grades if not column.published]
    places = {name: index for name, index in layout.gradebook.items() if name in maximums}
    numeric = [
        *places.values(),
        *(layout.columns[name] for name in ("grade", "out_of") if name in layout.columns),
    ]
    decimal = cells.decimal_sign(row[index] for row in body for index in numeric if index < len(row))
    posting = Posting(layout)
    for number, row in enumerate(body, above + 1):
        place = f"{layout.sheet.label}, row {number}"
        if not any(row) or row in heading:  # A printed report repeats its title and header on each page.
            continue
        if reason := _left_out(row, layout):
            notes.append(f"{place}: not read, because {reason}.")
            continue
        try:
            if any(row[len(layout.header) :]):
                raise UserError(
                    "It has more cells than the header. Put quotes round a value with a separator."
                )
            typed, marks = _values(row, layout.columns), _values(row, places)
            if "grade" in typed and (listed := typed.get("assessment", gradebook.UNNAMED)) in maximums:
                marks[listed] = typed["grade"]
            ungraded += layout.kind == "grades" and not (marks or "grade" in typed)
            for name in posting.unposted(row):
                if marks.pop(name, None):
                    writer.notes["Not posted in Canvas for some students, who will not see it"][name] = None
            getattr(writer, layout.kind)(
                Row(place, typed, marks, maximums, withheld, day_first, decimal, layout.adds_students)
            )
        except UserError as error:
            yield f"{place}: {error}"
    if ungraded:
        notes.append(f"{layout.sheet.label}: {ungraded} row(s) have no grade, and change none on record.")


def _left_out(row: list[str], layout: Layout) -> str:
    """Why a row holds no record, if it does not."""
    first, *others = filter(None, row)
    typed = {name: row[index] for name, index in layout.columns.items() if index < len(row)}
    # Mean is also a surname, and "Total Quality Management" a discipline.
    identified = len(others) > 1 and any(typed.get(name) not in (None, "", first) for name in _IDENTIFYING)
    if (_SUMMARY.fullmatch(first.rstrip(":")) and not identified) or (not others and _ASIDE.fullmatch(first)):
        return f"it is a summary or comment ({first})"
    if typed.get("student") == "Student, Test":
        return "it is Canvas's test student"
    if _LEFT.fullmatch(typed.get("status", "")):
        return f"its status is {typed['status']}. It unenrols nobody"
    unscheduled = typed.get("day", "").upper() in ("TBA", "TBD", "TBC")
    return "its day is still to be announced" if unscheduled else ""


def _values(row: list[str], columns: dict[str, int]) -> dict[str, str]:
    values = {}
    for name, index in columns.items():
        # ="007" and '007 are how exports stop a spreadsheet from dropping the zeros.
        text = (
            re.sub(r'^="(.*)"$|^\'(\d+)$', r"\1\2", " ".join(row[index].split())) if index < len(row) else ""
        )
        if name == "id" or name.endswith(
            "_id"
        ):  # One that has been through a column of floats, or through Brightspace.
            text = re.sub(r"^(\d+)\.0$|^#(\w+)$", r"\1\2", text)
        if name == "email":
            text = re.sub(r"^[^<>@]*<([^<>]+)>$", r"\1", text)
        if text == UNCALCULATED:
            raise UserError(
                f"The formula under {name} has no saved value. Open the workbook and save it again."
            )
        if _SPREADSHEET_ERROR.fullmatch(text):
            raise UserError(f"The cell under {name} shows the error {text}. Mend it.")
        if text.casefold() not in cells.BLANKS or text in ("Nan", "Null"):  # So spelt, they are names.
            values[name] = text
    return values


def _check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UserError(f"{encoding!r} is not an encoding. Give one such as cp1251 or shift_jis.") from None
