"""A course's files, for its staff: import, correct, release, lock and delete."""

from datetime import datetime, timedelta
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from core_lib.errors import NotFoundError, UserError
from rag_lib.documents import Category, Status
from rag_lib.file_states import FileState
from rag_lib.ingest.corrections import Correction
from rag_lib.ingest.intake import MAX_FILE_MB
from tutor_app.api.parameters import COUNTED, Moment, Name, TaughtCourse, Text, TheHome
from tutor_app.home import Home
from tutor_app.imports.runner import ImportStatus
from tutor_app.imports.work import add_files, scan_folder

router = APIRouter(tags=["material"])

MAX_UPLOAD_BYTES = (MAX_FILE_MB + 1) * 2**20
SLIP = timedelta(days=2)  # A release from longer ago than this has a wrong month or year.


class File(BaseModel):
    path: str
    title: str
    status: Status
    reason: str
    category: Category
    numbers: list[int]
    is_solution: bool
    locked: bool
    opens: datetime | None = Field(description="When a release that is still to come takes effect.")
    why_locked: str = Field(description="Empty if staff locked it.")
    doubt: str = Field(description="Why staff should check it. A release or a lock settles that.")
    pages: int | None
    order: int | None = Field(description="Its place in the platform's export.")
    document_id: str | None = Field(description="Its document's other files have the same.")
    is_in_use: bool = Field(description="Students get this very file, unless it is locked.")
    version: str = Field(description="It changes with the file's content.")

    @classmethod
    def of(cls, state: FileState) -> "File":
        own = {"is_in_use": state.is_in_use, "version": state.entry.key}
        return cls.model_validate(vars(state.entry) | vars(state.entry.metadata) | vars(state) | own)


class CourseImport(ImportStatus):
    has_folder: bool = Field(description="The course has a folder to re-scan.")


class Chosen(BaseModel):
    patterns: list[Name] = Field(
        min_length=1,
        max_length=2000,
        description="Paths, document ids, file or folder names, or wildcards such as *hw3*.",
    )


class Release(Chosen):
    starts: Moment | None = Field(None, description="Left out, they open at once.")
    seen: list[Name] | None = Field(
        None, max_length=2000, description="The files' `version`s. If one has changed, nothing is released."
    )


class FileCorrection(BaseModel):
    """Only what is given is changed."""

    model_config = ConfigDict(extra="forbid")

    title: Name | None = None
    category: Category | None = None
    numbers: list[Annotated[int, Field(ge=0, le=9999)]] | None = Field(None, max_length=200)
    is_solution: bool | None = None
    skip: bool | None = Field(None, description="Leave it out of the index, even after a re-scan.")


@router.get("/files")
def list_files(course: TaughtCourse, home: TheHome) -> list[File]:
    """Every file that was found, and what was made of it."""
    return [File.of(state) for state in home.library.files(course)]


@router.post("/files", status_code=202, dependencies=COUNTED, max_body_size=MAX_UPLOAD_BYTES)
def upload(
    files: list[UploadFile],
    course: TaughtCourse,
    home: TheHome,
    folder: Annotated[Text, Form(description="Where they go within the course.")] = "",
    replaces: Annotated[Text, Form(description="The path of the file that the one upload replaces.")] = "",
) -> ImportStatus:
    """Add files or archives, in the background. A new version of a file replaces the old one."""
    if replaces:
        _require_file(home, course, replaces)
    work = partial(add_files, home.library, course, by_path(files, folder), replaces or None)
    return home.imports.start(course, work)


@router.post("/files/rescan", status_code=202, dependencies=COUNTED)
def rescan(course: TaughtCourse, home: TheHome) -> ImportStatus:
    """Make the course match its folder again, in the background."""
    folder = home.library.folder(course)
    if not (folder and folder.is_dir()):
        raise UserError("This server cannot see the course's folder. Upload the files that have changed.")
    return home.imports.start(course, partial(scan_folder, home.library, course, folder, home.path))


@router.get("/files/import")
def latest_import(course: TaughtCourse, home: TheHome) -> CourseImport:
    """The progress or the outcome of the latest upload or re-scan."""
    return CourseImport(**dict(home.imports.latest(course)), has_folder=bool(home.library.folder(course)))


@router.delete("/files/import", status_code=204, dependencies=COUNTED)
def dismiss_import(course: TaughtCourse, home: TheHome) -> None:
    """Forget the latest outcome, and the uploads that were refused."""
    home.imports.dismiss(course)


@router.patch("/files", status_code=204, dependencies=COUNTED)
def correct(path: Name, body: FileCorrection, course: TaughtCourse, home: TheHome) -> None:
    """Correct what was guessed about a file's document. It may lock it, and never opens it."""
    _require_file(home, course, path)
    home.library.correct(Correction(match=path, **body.model_dump()), course)


@router.delete("/files", dependencies=COUNTED)
def delete(path: Name, course: TaughtCourse, home: TheHome) -> list[str]:
    """Take an indexed file out with its copies, or a copy alone. The course folder is not touched."""
    _require_file(home, course, path)
    return home.library.remove(path, course)


@router.post("/files/release", dependencies=COUNTED)
def release(body: Release, course: TaughtCourse, home: TheHome) -> list[File]:
    """Open documents to students, now or from a date. Returns all their files."""
    if body.starts and body.starts < home.clock() - SLIP:
        raise UserError(
            f"{body.starts.day} {body.starts:%B %Y} has passed, so nothing was released. "
            "Correct the date, or leave it out to open them now."
        )
    return [File.of(s) for s in home.library.release(body.patterns, course, body.starts, seen=body.seen)]


@router.post("/files/lock", dependencies=COUNTED)
def lock(body: Chosen, course: TaughtCourse, home: TheHome) -> list[File]:
    """Withhold documents from students. Returns all their files."""
    return [File.of(state) for state in home.library.lock(body.patterns, course)]


def by_path(files: list[UploadFile], folder: str = "") -> dict[str, bytes]:
    named = {f"{folder.strip()}/{file.filename}".lstrip("/"): file.file.read() for file in files}
    if len(named) < len(files):
        raise UserError("Two of those files have the same name. Rename one, or put it in another folder.")
    return named


def _require_file(home: Home, course: str, path: str) -> None:
    """The library would take anything else for a pattern, and change every file that it matched."""
    if path not in (state.entry.path for state in home.library.files(course)):
        raise NotFoundError(f"The course has no file {path!r}. Give its whole path.")
