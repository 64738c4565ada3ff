"""A syllabus as single sentences and table rows, each with the words around it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rag_lib.course import Course
from rag_lib.documents import CELL_SEPARATOR, Block, Document
from rag_lib.problems import assignment_name
from rag_lib.sentences import sentences
from rag_lib.text import word_count

SHEET_HEAD_BLOCKS = 8
LABEL_CHARACTERS = 80
_DUE = re.compile(r"\b(due(?! to)|deadline)\b", re.IGNORECASE)


class Line(NamedTuple):
    """`heading` includes a label above the line, such as "Grading:". `paragraph` is all of its block."""

    path: str
    title: str
    page: int | None
    text: str
    shown: str
    heading: str
    paragraph: str


def syllabus_lines(course: Course) -> tuple[Line, ...]:
    """A line that several files repeat is there once."""
    lines = [line for each in course.documents("syllabus") for line in _read(each, course.blocks(each.path))]
    distinct: dict[tuple[str, str], Line] = {}
    for line in lines:
        distinct.setdefault((line.heading, line.text), line)
    return (*distinct.values(), *_due_dates(course))


def _due_dates(course: Course) -> Iterator[Line]:
    """Many courses print a deadline only at the head of the sheet."""
    for sheet in course.documents("assignment"):
        if sheet.metadata.numbers and not sheet.metadata.is_solution:
            for line in _read(sheet, course.blocks(sheet.path)[:SHEET_HEAD_BLOCKS]):
                if _DUE.search(line.text):
                    yield line._replace(heading=assignment_name(sheet), paragraph=line.text)


def _read(document: Document, blocks: list[Block]) -> Iterator[Line]:
    heading, label, columns = "", "", list[str]()
    for block in blocks:
        cells = block.text.split(CELL_SEPARATOR) if block.kind == "row" else []
        if block.kind == "heading":
            heading, label = block.text, ""
        elif block.text.endswith(":") and len(block.text) < LABEL_CHARACTERS:
            label = block.text
        elif cells and not columns and not re.search(r"\d|@", block.text) and len(cells) > 2:
            columns = cells
        else:
            for text, shown in _pieces(block, cells, columns):
                yield Line(
                    document.path,
                    document.title,
                    block.page,
                    text,
                    shown,
                    f"{heading} {label}".strip(),
                    block.text,
                )
            label = label if block.level else ""
        columns = columns if cells else []


def _pieces(block: Block, cells: list[str], columns: list[str]) -> list[tuple[str, str]]:
    """Each as it stands on the page, and as it is shown: a row's cells with their columns' names."""
    if cells and len(cells) == len(columns):
        return [
            (
                block.text,
                "; ".join(f"{name}: {cell}" for name, cell in zip(columns, cells, strict=True) if cell),
            )
        ]
    found = sentences(block)
    # "Prerequisites. One year of calculus." says nothing if it is cut in two.
    if len(found) > 1 and word_count(found[0].text) < 4:
        opening = block.text[
            block.text.index(found[0].text) : block.text.index(found[1].text) + len(found[1].text)
        ]
        return [
            (opening, f"{found[0].shown} {found[1].shown}"),
            *((each.text, each.shown) for each in found[2:]),
        ]
    return [(each.text, each.shown) for each in found]
