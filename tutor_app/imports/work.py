"""What an import does."""

from pathlib import Path

from core_lib.errors import UserError
from rag_lib.library import Library
from rag_lib.progress import Progress


def add_files(library: Library, course: str, files: dict[str, bytes], progress: Progress) -> list[str]:
    """One file that cannot be read keeps out no other."""
    problems = []
    for done, (path, data) in enumerate(files.items()):
        progress(f"Reading {path}", done, len(files))
        try:
            library.add(path, data, course)
        except UserError as error:
            problems.append(str(error))
    if len(problems) == len(files):
        raise UserError(" ".join(problems))
    return problems


def scan_folder(library: Library, course: str, folder: Path, home: Path, progress: Progress) -> list[str]:
    library.ingest(folder, course, progress, exclude=home)
    failed = (state.entry for state in library.files(course) if state.entry.status == "failed")
    return [f"{entry.path} was not read: {entry.reason}." for entry in failed]
