"""An import: any number of files, read in the order in which they depend on each other, as one change."""

import codecs
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from campus_lib import tables
from campus_lib.campus import Campus
from campus_lib.importing import cells, gradebook
from campus_lib.importing.columns import KINDS, Kind, Layout, find_layout, header_score
from campus_lib.importing.rows import Row, RowWriter
from campus_lib.importing.sheets import UNCALCULATED, read_sheets
from campus_lib.records import access
from campus_lib.records.ledger import editing
from core_lib.errors import UserError
from core_lib.identity import Caller

_SPREADSHEET_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|#+)")
_SUMMARY = re.compile(
    r"(grand )?totals?\b.*|(class )?average|mean|median|points possible|end of report", re.I
)
_ASIDE = re.compile(
    r"# .*|\x1a|page \d+( of \d+)?|\d+ (students|records|rows)\b.*|(printed|generated)\b.*", re.I
)
_LEFT = re.compile(
    r"drop(ped)?|withdr[ae]wn?|cancell?ed|(de|un)(registered|enroll?ed)|wait ?list(ed)?|inactive", re.I
)
_IDENTIFYING = ("student_id", "teacher_id", "discipline_id", "id", "email", "day")


class ImportRowError(UserError):
    """Its message is the first problem; `problems` has them all, so that one pass can mend the file."""

    def __init__(self, problems: list[str]) -> None:
        more = f" {len(problems) - 1} more row(s) have problems." if problems[1:] else ""
        super().__init__(f"{problems[0]}{more} Nothing was imported.")
        self.problems = problems


class ImportReport(BaseModel):
    sheets: dict[str, Kind]
    counts: dict[str, dict[str, int]]  # For each table: added, changed, removed, unchanged.
    notes: list[str]


def import_records(
    campus: Campus,
    caller: Caller,
    paths: Sequence[Path],
    *,
    courses: Sequence[str] = (),
    course: str | None = None,
    kind: Kind | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
) -> ImportReport:
    """Import all the files, or nothing. Importing them again changes nothing.

    A discipline named like one of `courses` is tied to it. Rows that name no discipline go to `course`.
    """
    access.require_operator(caller)
    _check_encoding(encoding)
    notes: list[str] = []
    layouts = [layout for path in paths for layout in _layouts(path, kind, encoding, notes)]
    layouts.sort(key=_order)
    # Where the files name disciplines of their own, a list of people does not put everyone in one course.
    assigns = any(layout.kind == "disciplines" or layout.names_disciplines for layout in layouts)
    problems: list[str] = []
    with editing(campus.engine, dry_run=dry_run) as ledger:
        writer = RowWriter(ledger, list(courses))
        for layout in layouts:
            writer.course = None if assigns and layout.kind in ("students", "teachers") else course
            problems += _write(writer, layout, day_first, notes)
        if problems:
            raise ImportRowError(problems)
        untied = [
            row["id"] for row in ledger.rows(tables.disciplines).values() if row["course"] not in courses
        ]
    if untied and courses:
        notes.append(
            f"Not tied to any course's documents: {', '.join(untied[:10])}. See `tutor records tie`."
        )
    counts = {table: dict(+count) for table, count in ledger.counts.items()}
    return ImportReport(sheets={each.sheet.label: each.kind for each in layouts}, counts=counts, notes=notes)


def _order(layout: Layout) -> float:
    """Teachers come before disciplines, which may name them, unless it is they who name disciplines."""
    return KINDS.index(layout.kind) + (1.5 if layout.kind == "teachers" and layout.names_disciplines else 0)


def _layouts(path: Path, kind: Kind | None, encoding: str | None, notes: list[str]) -> list[Layout]:
    found = []
    for sheet in read_sheets(path, header_score, encoding):
        if layout := find_layout(sheet, kind):
            found.append(layout)
            if layout.ignored:
                notes.append(f"{sheet.label}: columns not read: {', '.join(layout.ignored)}.")
        elif any(map(any, sheet.rows)):
            notes.append(f"{sheet.label}: not read, because it has no known headings.")
    if not found:
        raise UserError(
            f"{path.name} has no header row. It needs headings such as Student ID, Name and Email."
        )
    return found


def _write(writer: RowWriter, layout: Layout, day_first: bool | None, notes: list[str]) -> Iterator[str]:
    """Write each row, and yield the problem with each that has one."""
    above, ungraded = layout.header_row, 0
    if layout.assessments and (last := gradebook.maximums_row(layout.sheet.rows[above:])) is not None:
        above += last + 1
    heading, body = layout.sheet.rows[:above], layout.sheet.rows[above:]
    if day_first is None and (index := layout.columns.get("date")) is not None:
        day_first = cells.day_comes_first(row[index] for row in body if index < len(row))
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
            typed, marks = _values(row, layout.columns), _values(row, layout.assessments)
            getattr(writer, layout.kind)(Row(place, typed, marks, layout.maximums, day_first))
            ungraded += layout.kind == "grades" and not (marks or "grade" in typed)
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
        return f"its status is {typed['status']}. `tutor students unenrol` takes a student off a course"
    unscheduled = typed.get("day", "").upper() in ("TBA", "TBD", "TBC")
    return "its day is still to be announced" if unscheduled else ""


def _values(row: list[str], columns: dict[str, int]) -> dict[str, str]:
    values = {}
    for name, index in columns.items():
        # ="007" and '007 are how exports stop a spreadsheet from dropping the zeros.
        text = (
            re.sub(r'^="(.*)"$|^\'(\d+)$', r"\1\2", " ".join(row[index].split())) if index < len(row) else ""
        )
        if name.endswith("id"):  # One that has been through a column of floats, or through Brightspace.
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
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise UserError(f"{encoding!r} is not an encoding. Give one such as cp1251 or shift_jis.") from None
