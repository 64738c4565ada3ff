"""Which file holds the solutions to a sheet."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath

from rapidfuzz.fuzz import ratio

from rag_lib.documents import Document, Metadata
from rag_lib.ingest.labels import read_labels
from rag_lib.problems.naming import series_of

_SAYS_WHICH = re.compile(
    r"solutions?|solns?|sols?|answers?|key|questions?|^[0-9a-f]{16,}|[\W_]", re.IGNORECASE
)
_VERSION = re.compile(r"(?:\d|\b(?:version|form|exam|midterm|quiz|test|final)) ?([a-d])\b")


def solutions_for(sheet: Document, documents: Iterable[Document]) -> Document | None:
    """Pass only what the reader may see. A near miss is never taken, as the right file may be locked."""
    candidates = [
        document
        for document in documents
        if document.metadata.is_solution and document.id != sheet.id and _same_paper(sheet, document)
    ]
    return max(candidates, key=lambda document: ratio(_bare(sheet.path), _bare(document.path)), default=None)


def _same_paper(sheet: Document, solutions: Document) -> bool:
    one, other = sheet.metadata, solutions.metadata
    if one.category != other.category or _disagree(one, other):
        return False
    marks = zip(_told_by(sheet.path), _told_by(solutions.path), strict=True)
    if any(a and b and a != b for a, b in marks):
        return False
    if one.numbers or (one.category == "exam" and (one.years or one.exam_kind)):
        return True
    return _bare(PurePosixPath(sheet.path).stem) == _bare(PurePosixPath(solutions.path).stem)


def _disagree(one: Metadata, other: Metadata) -> bool:
    if one.category == "exam" and (one.years, one.exam_kind) != (other.years, other.exam_kind):
        return True
    stated = ((one.term, other.term), (one.years, other.years))
    return one.numbers != other.numbers or any(a and b and a != b for a, b in stated)


@lru_cache(maxsize=4096)
def _told_by(path: str) -> tuple[object, ...]:
    """What tells apart sheets with one number: lab or homework, the week, and version A or B."""
    file = PurePosixPath(path)
    names = [read_labels(name) for name in (file.stem, *reversed(file.parent.parts))]
    weeks = (labels.loose_numbers for labels in names[1:] if labels.guess == "lecture")
    version = _VERSION.search(re.sub(r"^[0-9a-f]{16,}|[\W_]+", " ", file.stem.lower()))
    # Solutions are often posted with the next week's files, so a week counts only for want of a number.
    return series_of(path), None if names[0].numbers else next(weeks, None), version and version[1]


def _bare(name: str) -> str:
    return _SAYS_WHICH.sub("", name).lower()
