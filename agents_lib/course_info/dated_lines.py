"""The lines that may give a date: a syllabus's sentences and rows, and the heads of the sheets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rag_lib.course import Course
from rag_lib.documents import Block, Document
from rag_lib.problems import assignment_name
from rag_lib.text.lines import with_column_names
from rag_lib.text.sentences import sentences

SHEET_HEAD_BLOCKS = 8
_DUE = re.compile(r"\b(due(?! to)|deadline)\b", re.IGNORECASE)


class Line(NamedTuple):
    path: str
    title: str
    page: int | None
    text: str
    shown: str
    heading: str


def syllabus_lines(course: Course) -> list[Line]:
    """A line that several files repeat is there once."""
    distinct: dict[tuple[str, str], Line] = {}
    for unit in course.units("syllabus"):
        for line in _read(unit, course.blocks(unit.path)[unit.block_range]):
            distinct.setdefault((line.heading, line.text), line)
    return [*distinct.values(), *due_dates(course)]


def due_dates(course: Course) -> Iterator[Line]:
    """Many courses print a deadline only at the head of the sheet."""
    for sheet in course.documents("assignment"):
        if sheet.metadata.numbers and not sheet.metadata.is_solution:
            for line in _read(sheet, course.blocks(sheet.path)[:SHEET_HEAD_BLOCKS]):
                if _DUE.search(line.text):
                    yield line._replace(heading=assignment_name(sheet))


def _read(document: Document, blocks: list[Block]) -> Iterator[Line]:
    heading, label = "", ""
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            heading, label = block.text, ""
        elif block.text.endswith(":"):
            label = block.text[-80:]
        else:
            for each in sentences(block):
                shown = with_column_names(blocks, index) if block.kind == "row" else each.shown
                yield Line(
                    document.path, document.title, block.page, each.text, shown, f"{heading} {label}".strip()
                )
            label = label if block.level else ""
