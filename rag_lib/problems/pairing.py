"""Which file holds the solutions to a sheet."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from rapidfuzz.fuzz import ratio

from rag_lib.documents import Document, Metadata

_SAYS_WHICH = re.compile(
    r"solutions?|solns?|sols?|answers?|key|questions?|^[0-9a-f]{16,}|[\W_]", re.IGNORECASE
)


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
    if one.numbers or (one.category == "exam" and (one.years or one.exam_kind)):
        return True
    return _bare(PurePosixPath(sheet.path).stem) == _bare(PurePosixPath(solutions.path).stem)


def _disagree(one: Metadata, other: Metadata) -> bool:
    if one.category == "exam" and (one.years, one.exam_kind) != (other.years, other.exam_kind):
        return True
    stated = ((one.term, other.term), (one.years, other.years))
    return one.numbers != other.numbers or any(a and b and a != b for a, b in stated)


def _bare(name: str) -> str:
    return _SAYS_WHICH.sub("", name).lower()
