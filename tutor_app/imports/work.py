"""What an import does."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath

from rag_lib.file_states import news
from rag_lib.library import Library
from rag_lib.progress import Progress
from rag_lib.storing.manifest import LEFT_OUT
from tutor_app.imports.runner import Outcome


def add_files(
    library: Library, course: str, files: dict[str, bytes], replaces: str | None, progress: Progress
) -> Outcome:
    before = library.files(course)
    refused = library.upload(files, course, progress, replaces=replaces)
    after, names = library.files(course), {PurePosixPath(name).name for name in files.keys() - refused}
    said = news(before, after) + [
        f"{state.entry.path} is not shown to students: it is {LEFT_OUT}."
        for state in after
        if state.entry.reason == LEFT_OUT and PurePosixPath(state.entry.path).name in names
    ]
    return Outcome(
        list(refused.values()), said, refused, taken=[name for name in files if name not in refused]
    )


def found_course(
    library: Library, course: str, files: dict[str, bytes], appoint: Callable[[], object], progress: Progress
) -> Outcome:
    """`appoint` gives the course its instructor, once it is there."""
    refused = library.upload(files, course, progress, founds=True)
    appoint()
    return Outcome(list(refused.values()), [f"The course {course} is made."], refused, course=course)


def scan_folder(library: Library, course: str, folder: Path, home: Path, progress: Progress) -> Outcome:
    before = library.files(course)
    library.ingest(folder, course, progress, exclude=home)
    after = library.files(course)
    failed = (state.entry for state in after if state.entry.status == "failed")
    return Outcome([f"{entry.path} was not read: {entry.reason}." for entry in failed], news(before, after))
