"""What a course calls an assignment. It may count labs, tutorials and homework each from 1."""

from pathlib import PurePosixPath

from rag_lib.documents import Document
from rag_lib.ingest.labels import read_labels


def series_of(path: str) -> str | None:
    """By the file's name, or else its nearest folder's."""
    file = PurePosixPath(path)
    named = (read_labels(name).series for name in (file.stem, *reversed(file.parent.parts)))
    return next(filter(None, named), None)


def assignment_name(sheet: Document) -> str:
    if not sheet.metadata.numbers:
        return sheet.title
    series = series_of(sheet.path)
    kind = series.capitalize() if series and series != "homework" else "Assignment"
    return f"{kind} {sheet.metadata.numbers[0]}"
