"""A PDF page as rows: the runs of text that a reader sees as one line."""

import re
from dataclasses import dataclass, field
from typing import Any

import pymupdf

from rag_lib.documents import Box, Mark
from rag_lib.text import clean

SCRIPT_SIZE = 0.86  # Smaller than this beside the row's text, and off its baseline, is a script.
CELL_GAP = 0.85  # In ems. Wider than a space between words.
_BOLD_FONT = re.compile(r"bold|black|cmbx|ssbx|sfbx|-medi\b", re.IGNORECASE)
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP


@dataclass(slots=True)
class Span:
    text: str
    box: Box
    baseline: float
    size: float
    bold: bool


@dataclass(slots=True)
class Row:
    """`block` is PyMuPDF's paragraph. `cells` holds the offset and left edge of each part after a wide gap."""

    text: str
    box: Box
    size: float
    bold: bool
    block: int
    marks: list[Mark] = field(default_factory=list)
    cells: list[tuple[int, float]] = field(default_factory=list)


@dataclass(frozen=True)
class Page:
    """Its rows are laid out so that text runs left to right. `to_viewer` turns them as a viewer does."""

    number: int
    rows: list[Row]
    height: float
    to_viewer: pymupdf.Matrix


def union(boxes: list[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)


def lay_out(page: pymupdf.Page) -> Page:
    lines = [
        (number, line)
        for number, block in enumerate(page.get_text("dict", flags=_FLAGS)["blocks"])
        for line in block["lines"]
    ]
    turned = page.rotation and 2 * sum(line["dir"][0] < 0.9 for _, line in lines) > len(lines)
    groups: list[tuple[int, list[Span]]] = []
    for number, line in lines:
        spans = [_span(span, page.rotation_matrix if turned else None) for span in line["spans"]]
        if not any(span.text.strip() for span in spans):
            continue
        if groups and _same_row(groups[-1][1], spans[0]):
            spans[0].text = " " + spans[0].text
            groups[-1][1].extend(spans)
        else:
            groups.append((number, spans))
    rows = [_row(number, spans) for number, spans in groups]
    text = "".join(row.text for row in rows)
    if 2 * text.count("\ufffd") > len(text):  # Its fonts do not say which letters they draw.
        rows = []
    to_viewer = pymupdf.Matrix(1, 1) if turned else page.rotation_matrix
    return Page(page.number + 1, rows, (page.rect * ~to_viewer).height, to_viewer)


def _span(span: dict[str, Any], turn: pymupdf.Matrix | None) -> Span:
    box, origin = span["bbox"], span["origin"]
    if turn is not None:
        box, origin = tuple(pymupdf.Rect(box) * turn), pymupdf.Point(origin) * turn
    bold = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD or _BOLD_FONT.search(span["font"]))
    return Span(clean(span["text"]), box, origin[1], span["size"], bold)


def _main(spans: list[Span]) -> Span:
    """The span that sets a row's size and baseline. Squaring keeps a long exponent from winning."""
    if len(spans) == 1:
        return spans[0]
    return max(spans, key=lambda span: min(len(span.text.strip()), 12) * span.size**2)


def _same_row(row: list[Span], span: Span) -> bool:
    if span.box[0] <= row[0].box[0]:
        return False
    main = _main(row)
    level = abs(span.baseline - main.baseline) < 0.75 * max(main.size, span.size)
    return level and span.box[0] > row[-1].box[0] - 3 * main.size


def _row(block: int, spans: list[Span]) -> Row:
    main = _main(spans)
    row = Row("", union([span.box for span in spans]), main.size, False, block)
    bold_characters, previous = 0, None
    for span in spans:
        words = " ".join(span.text.split())
        if row.text and span.text[:1].isspace() and not row.text.endswith(" "):
            row.text += " "
        if not words:
            continue
        start = len(row.text)
        if previous and span.box[0] - previous.box[2] > CELL_GAP * main.size:
            row.cells.append((start, span.box[0]))
        row.text += words
        _mark(row, Mark("bold", start, len(row.text)) if span.bold else None)
        _mark(row, _script(span, previous, main, start, len(row.text)))
        bold_characters += len(words.replace(" ", "")) * span.bold
        row.text += " " * span.text[-1].isspace()
        previous = span
    row.text = row.text.rstrip()
    row.bold = bold_characters >= 0.85 * len(row.text.replace(" ", ""))
    return row


def _script(span: Span, previous: Span | None, main: Span, start: int, end: int) -> Mark | None:
    rise = (main.baseline - span.baseline) / main.size if main.size else 0
    if abs(rise) < 0.12:
        return None
    overlaps = (
        previous and span.box[0] < previous.box[2] - 0.3 * span.size and previous.baseline != span.baseline
    )
    if overlaps or (span.size > SCRIPT_SIZE * main.size and abs(rise) > 0.4):
        return Mark("stacked", start, end)
    if span.size > SCRIPT_SIZE * main.size:
        return None
    if (
        span.size < 0.58 * main.size
        or (previous and previous.text.endswith(" "))
        or span.text.startswith(" ")
    ):
        return Mark("stacked", start, end)  # A script on a script, or half of a fraction.
    return Mark("raised" if rise > 0 else "lowered", start, end)


def _mark(row: Row, mark: Mark | None) -> None:
    if mark is None:
        return
    if row.marks and row.marks[-1].style == mark.style and mark.start - row.marks[-1].end <= 1:
        row.marks[-1] = row.marks[-1]._replace(end=mark.end)
    else:
        row.marks.append(mark)
