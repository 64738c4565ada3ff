"""For staff: importing a roster and grades, taking either back, and sign-in links."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from pydantic import BaseModel, Field

from campus_lib.importing import remedies
from campus_lib.importing.columns import Kind
from campus_lib.importing.importer import ImportReport, ImportRowError, import_records
from campus_lib.importing.sheets import MAX_BYTES, Upload
from campus_lib.records.models import Assessment, Student
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from tutor_app.access.links import Invitation, invite_by_mail, links_to_hand_out
from tutor_app.api.parameters import COUNTED, Name, Staff, TaughtCourse, TheHome

router = APIRouter(tags=["records"])

PROBLEMS_LISTED = 100


class ImportForm(BaseModel):
    files: list[UploadFile]
    check: bool = Field(False, description="Report what would happen, and change nothing.")
    publish: list[Name] = Field([], description="Columns to take as grades after all.")
    withhold: list[Name] = Field([], description="Columns that students must not see.")
    kind: Kind | None = None
    day_first: bool | None = None
    encoding: Name | None = None
    extra_credit: bool = False


class ImportOutcome(ImportReport):
    problems: list[str] = Field(
        [], description="The first rows that would stop the import. Only a check has any."
    )


class Invitees(BaseModel):
    student: Name | None = Field(None, description="Left out, every student of the course.")
    mail: bool = Field(False, description="Mail each link to the address on record, and do not show it.")


@router.post("/records/import", dependencies=COUNTED, max_body_size=MAX_BYTES + 2**20)
def import_files(
    form: Annotated[ImportForm, Form(media_type="multipart/form-data")],
    course: TaughtCourse,
    staff: Staff,
    home: TheHome,
) -> ImportOutcome:
    """Import a course's roster, gradebook or timetable: all of it, or nothing."""
    files = [Upload(file.filename or "The file", file.file.read()) for file in form.files]
    options = form.model_dump(exclude={"files", "check"})
    try:
        report = import_records(home.campus, staff, files, course=course, dry_run=form.check, **options)
    except ForbiddenError:
        raise
    except UserError as error:
        if not (form.check and isinstance(error, ImportRowError)):
            raise UserError(remedies.for_a_form(str(error))) from None
        problems = [remedies.for_a_form(each) for each in error.problems[:PROBLEMS_LISTED]]
        return ImportOutcome(**dict(error.report), problems=problems)
    return ImportOutcome(**dict(report))


@router.get("/assessments")
def assessments(course: TaughtCourse, staff: Staff, home: TheHome) -> list[Assessment]:
    """What the course's students have grades for."""
    return home.campus.records.assessments(staff, course)


@router.delete("/assessments", dependencies=COUNTED)
def remove_grades(
    name: Name, discipline: Name, staff: Staff, home: TheHome, student: Name | None = None
) -> int:
    """Remove everyone's grade for an assessment, or one student's. Returns how many there were."""
    return home.campus.registry.remove_grades(staff, name, discipline, student)


@router.get("/unenrolments")
def unenrolled(course: TaughtCourse, staff: Staff, home: TheHome) -> list[Student]:
    return home.campus.records.unenrolled(staff, course)


@router.post("/unenrolments", status_code=204, dependencies=COUNTED)
def unenrol(student: Name, course: TaughtCourse, staff: Staff, home: TheHome) -> None:
    """Take a student off the course. Their grades stay, and no import enrols them again."""
    home.campus.registry.unenrol(staff, student, course)


@router.delete("/unenrolments", status_code=204, dependencies=COUNTED)
def enrol_again(student: Name, course: TaughtCourse, staff: Staff, home: TheHome) -> None:
    home.campus.registry.enrol_again(staff, student, course)


@router.get("/links")
def how_links_can_go(staff: Staff, home: TheHome) -> dict[str, bool]:
    """Whether this tutor can mail them."""
    return {"mail": not home.campus.post.is_local}


@router.post("/links", dependencies=COUNTED)
def make_links(
    body: Invitees, request: Request, course: TaughtCourse, staff: Staff, home: TheHome
) -> list[Invitation]:
    """One-time sign-in links for the course's students. A class's mail leaves in the background."""
    url, students = request.app.state.url, home.campus.records.students(staff, course=course)
    if body.student and not (students := [each for each in students if each.id == body.student]):
        raise NotFoundError(f"No student of {course} has the id {body.student!r}. Check the id.")
    if not body.mail:
        return links_to_hand_out(home, url, staff, students)
    if home.campus.post.is_local:
        raise UserError("This tutor sends no mail. Make the links and hand them out.")
    return [invite_by_mail(home, url, student, now=bool(body.student)) for student in students]
