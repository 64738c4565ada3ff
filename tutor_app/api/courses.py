"""Making a course from an upload."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from core_lib.errors import UserError
from core_lib.identity import OPERATOR, Caller
from tutor_app.api.material import MAX_UPLOAD_BYTES, by_path
from tutor_app.api.parameters import COUNTED, Name, Staff, TheHome
from tutor_app.home import Home
from tutor_app.imports.runner import ImportStatus
from tutor_app.imports.work import found_course

router = APIRouter(tags=["material"])


@router.post("/courses", status_code=202, dependencies=COUNTED, max_body_size=MAX_UPLOAD_BYTES)
def create_course(
    name: Annotated[Name, Form()], files: list[UploadFile], staff: Staff, home: TheHome
) -> ImportStatus:
    """Make a course of files, a ZIP or a platform's export, in the background. The caller will teach it."""
    course = home.library.name_for(name)
    if course in home.library.course_names() or _is_another_teachers(home, staff, course):
        raise UserError(f"The name {course!r} is taken. Give another.")
    teacher = home.campus.records.teacher(staff, staff.id)
    appoint = partial(
        home.campus.registry.add_teacher, OPERATOR, teacher.id, name=teacher.name, course=course
    )
    work = partial(found_course, home.library, course, by_path(files), appoint)
    home.imports.dismiss(_workplace(staff))
    return home.imports.start(_workplace(staff), work)


@router.get("/courses/import")
def latest_creation(staff: Staff, home: TheHome) -> ImportStatus:
    """The progress or the outcome of the caller's latest new course."""
    return home.imports.latest(_workplace(staff))


def _workplace(staff: Caller) -> str:
    """Where progress is kept until there is a course. No course's name has a tab."""
    return f"\t{staff.key}"


def _is_another_teachers(home: Home, staff: Caller, course: str) -> bool:
    """To teach a discipline that is on record under that name would be to see its students."""
    records = home.campus.records
    own = {discipline.id for discipline in records.disciplines(staff)}
    return any(
        course in (each.id, each.course) and each.id not in own for each in records.disciplines(OPERATOR)
    )
