"""A PDF page as rows: the runs of text that a reader sees as one line."""

import logging
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pymupdf

from rag_lib.documents import Box, Mark
from rag_lib.readers.pdf_drawings import Drawing, drawing_of
from rag_lib.readers.pdf_maths import fonts
from rag_lib.readers.pdf_maths.atoms import AXIS, CELL_GAP, SCRIPT_SIZE, SPACE, Atom, gap, spelt, union
from rag_lib.readers.pdf_maths.glyphs import is_placeholder, is_upright, page_atoms
from rag_lib.readers.pdf_maths.runs import typeset_lines
from rag_lib.text.words import clean

_log = logging.getLogger(__name__)

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
_TYPEWRITER_FONT = re.compile(r"mono|courier|consol|menlo|CMTT|SFTT|NimbusMon", re.IGNORECASE)

Line = tuple[int, dict[str, Any]]  # As PyMuPDF gives it, with the number of its paragraph.


class Maths(NamedTuple):
    """A stretch of a row's text as LaTeX, which is empty where its layout is not understood."""

    start: int
    end: int
    tex: str


@dataclass(slots=True)
class Span:
    """`tex` is None for prose."""

    text: str
    box: Box
    baseline: float
    size: float
    bold: bool
    tex: str | None = None


@dataclass(slots=True)
class Row:
    """`block` is PyMuPDF's paragraph. `cells` holds the offset and left edge of each part after a wide gap.

    `display` is all of the row as one formula, should it turn out to be one.
    """

    text: str
    box: Box
    baseline: float
    size: float
    bold: bool
    block: int
    marks: list[Mark] = field(default_factory=list)
    cells: list[tuple[int, float]] = field(default_factory=list)
    maths: list[Maths] = field(default_factory=list)
    display: str = ""
    sideways: bool = False
    typewritten: bool = False


@dataclass(frozen=True)
class Page:
    """Its rows are laid out so that text runs left to right. `to_viewer` turns them as a viewer does."""

    number: int
    rows: list[Row]
    height: float
    to_viewer: pymupdf.Matrix
    drawing: Drawing = field(default_factory=Drawing)
    is_typeset: bool = False  # Not a scan, whose fonts and baselines are an OCR engine's guesses.
    is_slide: bool = False


def lay_out(page: pymupdf.Page, names: fonts.GlyphNames) -> Page:
    lines = [
        (number, line)
        for number, block in enumerate(page.get_text("dict", flags=_FLAGS)["blocks"])
        for line in block["lines"]
    ]
    turned = page.rotation and 2 * sum(line["dir"][0] < 0.9 for _, line in lines) > len(lines)
    turn = page.rotation_matrix if turned else None
    typeset = _is_typeset([span for _, line in lines for span in line["spans"] if not is_placeholder(span)])
    drawing = drawing_of(page, turn) if typeset else Drawing()
    rows = None
    if typeset and any(_has_maths(line) for _, line in lines):
        try:
            sideways = [(number, line) for number, line in lines if not is_upright(line, turn)]
            rows = _typeset_rows(page, names, turn, drawing) + _plain_rows(sideways, turn)
        except (
            ArithmeticError,
            LookupError,
            ValueError,
            RecursionError,
        ):  # It must not cost the page's words.
            _log.warning("The formulas on page %d of a PDF could not be read", page.number + 1, exc_info=True)
    rows = _plain_rows(lines, turn) if rows is None else rows
    _mark_typewritten(rows, lines if typeset else [])
    text = "".join(row.text for row in rows)
    if 2 * text.count(fonts.UNKNOWN) > len(text):  # Its fonts do not say which letters they draw.
        rows = []
    to_viewer = pymupdf.Matrix(1, 1) if turned else page.rotation_matrix
    sheet = page.rect * ~to_viewer
    return Page(
        page.number + 1,
        rows,
        sheet.height,
        to_viewer,
        drawing,
        typeset,
        typeset and sheet.width > sheet.height,
    )


def _is_typeset(spans: list[dict[str, Any]]) -> bool:
    """Not the text layer of a scan, which is invisible, or has an OCR engine's guess for each line's size."""
    sizes = {round(span["size"], 2) for span in spans if len(span["text"]) > 25}
    return len(sizes) <= 8 and 2 * sum(not span["alpha"] for span in spans) < len(spans)


def _has_maths(line: dict[str, Any]) -> bool:
    """Only such a page is worth reading glyph by glyph."""
    spans = line["spans"]
    largest = max(span["size"] for span in spans)
    return any(
        span["size"] < SCRIPT_SIZE * largest or fonts.is_maths(span["font"]) or "↵" in span["text"]
        for span in spans
    )


def _mark_typewritten(rows: list[Row], lines: list[Line]) -> None:
    spans = [span for _, line in lines for span in line["spans"] if _TYPEWRITER_FONT.search(span["font"])]
    for row in rows if spans else ():
        typed = "".join(
            span["text"] for span in spans if abs(span["origin"][1] - row.baseline) < AXIS * row.size
        )
        remark = row.cells[-1][0] if row.cells and row.text[row.cells[-1][0]] == "(" else None
        row.typewritten = len(typed.replace(" ", "")) > 0.6 * len(row.text[:remark].replace(" ", ""))


def _typeset_rows(
    page: pymupdf.Page, names: fonts.GlyphNames, turn: pymupdf.Matrix | None, drawing: Drawing
) -> list[Row]:
    atoms, strokes = page_atoms(page, names, turn)
    drawing.curved += strokes
    return list(map(_typeset_row, typeset_lines(atoms, drawing)))


def _typeset_row(atoms: list[Atom]) -> Row:
    spans: list[Span] = []
    for index, atom in enumerate(atoms):
        width = gap(atoms[index - 1], atom) if index else 0
        text, baseline = " " * (width > SPACE) + atom.text, atom.axis + AXIS * atom.size
        box = (
            atom.left,
            min(atom.top, baseline - 0.8 * atom.size),
            atom.right,
            max(atom.bottom, baseline + 0.25 * atom.size),
        )
        last = spans[-1] if spans else None
        if atom.role == "maths":
            spans.append(Span(text, box, baseline, atom.size, atom.bold, atom.tex * atom.sure))
        elif (
            last
            and last.tex is None
            and (last.bold, last.size) == (atom.bold, atom.size)
            and width < CELL_GAP
        ):
            last.text += text
            last.box = last.box[0], min(last.box[1], box[1]), box[2], max(last.box[3], box[3])
        else:
            spans.append(Span(text, box, baseline, atom.size, atom.bold))
    row = _row(atoms[0].block, spans)
    if row.maths and (whole := spelt(atoms)).sure:
        row.display = whole.tex
    return row


def _plain_rows(lines: list[Line], turn: pymupdf.Matrix | None) -> list[Row]:
    groups: list[tuple[int, bool, list[Span]]] = []
    for number, line in lines:
        spans, upright = (
            [_span(s, turn) for s in line["spans"] if not is_placeholder(s)],
            is_upright(line, turn, 0.9),
        )
        if not any(span.text.strip() for span in spans):
            continue
        if groups and upright and groups[-1][1] and _same_row(groups[-1][2], spans[0]):
            spans[0].text = " " + spans[0].text
            groups[-1][2].extend(spans)
        else:
            groups.append((number, upright, spans))
    return [_row(number, spans, sideways=not upright) for number, upright, spans in groups]


def _span(span: dict[str, Any], turn: pymupdf.Matrix | None) -> Span:
    box, origin = span["bbox"], span["origin"]
    if turn is not None:
        box, origin = tuple(pymupdf.Rect(box) * turn), pymupdf.Point(origin) * turn
    return Span(clean(span["text"]), box, origin[1], span["size"], fonts.is_bold(span["font"], span["flags"]))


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


def _row(block: int, spans: list[Span], *, sideways: bool = False) -> Row:
    main = _main(spans)
    row = Row(
        "", union([span.box for span in spans]), main.baseline, main.size, False, block, sideways=sideways
    )
    bold_characters, characters, previous = 0, 0, None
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
        if span.tex is not None:
            row.maths.append(Maths(start, len(row.text), span.tex))
        else:
            characters += len(words.replace(" ", ""))
            bold_characters += len(words.replace(" ", "")) * span.bold
        if span.bold or span.tex == "":
            _mark(row, Mark("stacked" if span.tex == "" else "bold", start, len(row.text)))
        row.text += " " * span.text[-1].isspace()
        previous = span
    row.text = row.text.rstrip()
    row.bold = bold_characters >= 0.85 * characters > 0
    return row


def _mark(row: Row, mark: Mark) -> None:
    if row.marks and row.marks[-1].style == mark.style and mark.start - row.marks[-1].end <= 1:
        row.marks[-1] = row.marks[-1]._replace(end=mark.end)
    else:
        row.marks.append(mark)
