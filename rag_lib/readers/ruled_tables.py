"""The ruled tables of a syllabus in PDF, as rows. Read line by line, cells of several lines get mixed up."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import pymupdf

from rag_lib.documents import Block, Box
from rag_lib.pdf.access import open_pdf
from rag_lib.readers.pdf_rows import Page
from rag_lib.readers.runs import Run, one_block, row
from rag_lib.text.words import letters

# Finding tables takes a hundred times as long as reading a page, so few pages are searched.
MAX_PAGES = 15
MAX_DRAWINGS = 2000
_RUNS_A_COURSE = re.compile(
    r"\b(syllabus|office hours|course (schedule|outline|description|calendar))\b", re.IGNORECASE
)


def with_ruled_tables(data: bytes, pages: list[Page], blocks: list[Block]) -> list[Block]:
    if not any(_RUNS_A_COURSE.search(block.text) for block in blocks[:60]):
        return blocks
    with open_pdf(data) as pdf:
        for page in (pdf[each.number - 1] for each in islice(filter(_has_a_grid, pages), MAX_PAGES)):
            for table in page.find_tables(strategy="lines_strict").tables:
                blocks = _replaced(blocks, page.number + 1, table.bbox, list(_rows(page, table)))
    return blocks


def _has_a_grid(page: Page) -> bool:
    shapes = page.drawing.square
    uprights = {
        round(edge / 5) for left, top, right, bottom in shapes if bottom - top > 8 for edge in (left, right)
    }
    return len(uprights) > 2 and len(shapes) + len(page.drawing.curved) <= MAX_DRAWINGS


def _rows(page: pymupdf.Page, table: Any) -> Iterator[Block]:
    words = page.get_text("words", flags=pymupdf.TEXT_MEDIABOX_CLIP)
    for line in table.rows:
        cells = ([word[4] for word in words if _within(word[:4], cell)] for cell in line.cells if cell)
        made = row(([one_block([Run(" ".join(cell))])] for cell in cells), page.number + 1)
        yield from (replace(block, box=tuple(line.bbox)) for block in made)


def _replaced(blocks: list[Block], page: int, box: Box, rows: list[Block]) -> list[Block]:
    """Only if the rows have just the same letters, so that no formula or exponent is lost."""
    inside = [
        at for at, block in enumerate(blocks) if block.page == page and block.box and _within(block.box, box)
    ]
    had = _letters(blocks[at] for at in inside)
    rows = (
        rows if _letters(rows) == had else rows[1:]
    )  # Its head, repeated on each page, may have been dropped.
    if not inside or _letters(rows) != had:
        return blocks
    after = [block for at, block in enumerate(blocks) if at > inside[0] and at not in inside]
    return [*blocks[: inside[0]], *rows, *after]


def _letters(blocks: Iterable[Block]) -> Counter[str]:
    return Counter(letters("".join(block.text for block in blocks)))


def _within(box: Box, area: Box) -> bool:
    return area[0] <= (box[0] + box[2]) / 2 < area[2] and area[1] <= (box[1] + box[3]) / 2 < area[3]
