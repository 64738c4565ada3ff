"""A PDF page's rows gathered into headings, paragraphs, table rows and formulas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import pymupdf

from rag_lib.documents import CELL_SEPARATOR, Block, Kind, Mark
from rag_lib.readers.pdf_rows import Page, Row, union
from rag_lib.text import BULLET, ENUMERATOR, SENTENCE_END, SOFT_HYPHEN, word_count, wordiness

HEADING_SIZE = 1.15
HEADING_WORDS = 16
_LAST_WORD = re.compile(r"([^\W\d_]+)[-‐]$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_MARGIN_LABEL = re.compile(r"[A-Z5] ?[\dlIO]{1,2} ?\. ?[\dlIO]{1,2}\*?")  # "P4.1", as OCR may spell it.
_OPENS_PROBLEM = re.compile(r"\d{1,2}\. \(a\)|(Problem|Question|Exercise) \d+[.:]")
_SECTION_NUMBER = re.compile(r"^\d+(\.\d+)*\.?\s+")


@dataclass(frozen=True)
class Typography:
    """What the whole document tells about one page."""

    body_size: float
    compounds: frozenset[str]  # Spelt with a hyphen within a line, so a line-end hyphen in them stays.
    styles_known: bool  # Not in a scan, whose fonts and baselines are an OCR engine's guesses.
    bold_body: bool


def page_blocks(page: Page, style: Typography) -> Iterator[Block]:
    rows, to_viewer = page.rows, page.to_viewer
    groups: list[tuple[Kind, list[Row]]] = []
    for index, row in enumerate(rows):
        kind = _kind(row, rows[max(0, index - 3) : index + 4], style)
        if groups and _continues(*groups[-1], kind, row):
            groups[-1][1].append(row)
        else:
            groups.append((kind, [row]))
    for kind, group in groups:
        text, marks = (_cells(group), []) if kind == "row" else _joined(group, style)
        if not style.styles_known:
            marks = []
        if kind == "formula" and (len(group) > 1 or not style.styles_known):
            marks = [Mark("stacked", 0, len(text))]
        box = union([row.box for row in group])
        left, top, right, bottom = box if to_viewer.a == 1 else pymupdf.Rect(box) * to_viewer
        level = _heading_level(group[0], style) if kind == "heading" else 0
        yield Block(
            text,
            kind,
            page.number,
            level,
            (round(left), round(top), round(right), round(bottom)),
            tuple(marks),
        )


def _kind(row: Row, neighbours: list[Row], style: Typography) -> Kind:
    text = BULLET.sub("", _SECTION_NUMBER.sub("", row.text))
    words, pieces = word_count(text), len(text.split())
    listed = BULLET.match(row.text) or (ENUMERATOR.match(row.text) and not row.bold)
    tabular = row.cells and words and not listed and not (row.bold and _SECTION_NUMBER.match(row.text))
    if tabular and any(other is not row and _aligned(row, other) for other in neighbours):
        return "row"
    large = row.size >= HEADING_SIZE * style.body_size
    emphasised = row.bold and not style.bold_body and not text.endswith((".", ":", ","))
    bold = emphasised and row.size >= 0.95 * style.body_size and (style.styles_known or pieces < 7)
    titled = text[:1].isalpha() and 2 * words >= pieces and pieces <= HEADING_WORDS and len(text) > 3
    if (large or (bold and text[:1].isupper())) and titled and not listed:
        return "heading"
    return (
        "text"
        if (words >= 3 and 4 * words >= pieces)
        or (words and 2 * words >= pieces)
        or ENUMERATOR.match(row.text)
        else "formula"
    )


def _aligned(row: Row, other: Row) -> bool:
    """Two rows of one table: their gaps end at the same columns."""
    pairs = zip(row.cells, other.cells, strict=False)
    same = len(row.cells) == len(other.cells) and all(abs(a[1] - b[1]) < 2.5 * row.size for a, b in pairs)
    return same and wordiness(row.text + " " + other.text) > 0.3 and _short_cells(row)


def _short_cells(row: Row) -> bool:
    """Not a speaker's name, or marks in the margin, beside a line of running prose."""
    return len(row.cells) > 1 or (row.box[2] - row.cells[0][1] > 2.5 * row.size and len(row.text) < 70)


def _continues(group_kind: Kind, group: list[Row], kind: Kind, row: Row) -> bool:
    last = group[-1]
    step = (row.box[3] - last.box[3]) / max(last.size, 1)
    if (
        _MARGIN_LABEL.fullmatch(row.text)
        or _MARGIN_LABEL.fullmatch(last.text)
        or _OPENS_PROBLEM.match(row.text)
    ):
        return False
    if group_kind == "formula":
        return kind == "formula" and abs(step) < 6
    if not 0 < step < 2.3 or abs(row.size - last.size) > 0.14 * last.size or BULLET.match(row.text):
        return False
    if group_kind == "row":
        return kind != "row" and step < 1.45 and row.box[0] > group[0].box[0] + 2 * row.size
    if last.text.endswith(("-", SOFT_HYPHEN)) and row.text[0].islower():
        return True
    if group_kind == "heading":
        return kind == "heading" and step < 1.5 and not _SECTION_NUMBER.match(row.text) and _wraps(group, row)
    in_list = not row.text[0].isdigit() or ENUMERATOR.match(group[0].text)
    if kind == "row" or (ENUMERATOR.match(row.text) and in_list):
        return False
    return _same_paragraph(group, kind, row, step)


def _same_paragraph(group: list[Row], kind: Kind, row: Row, step: float) -> bool:
    last = group[-1]
    indented = row.box[0] > last.box[0] + 1.2 * row.size and len(group) > 1
    if SENTENCE_END.search(last.text) or last.text.endswith(":"):
        pitch = (last.box[3] - group[-2].box[3]) / last.size if len(group) > 1 else 1.3
        close = step < pitch + 0.2
        return (
            kind == "text"
            and close
            and _wraps(group, row)
            and not indented
            and not ENUMERATOR.match(row.text)
        )
    if kind == "formula":  # The tail of a sentence that ends in symbols, and not a displayed formula.
        return _wraps(group, row) and step < 1.6 and row.box[0] < last.box[0] + 2.5 * row.size
    if kind == "heading":
        return row.block == last.block and _wraps(group, row) and len(last.text) > 40
    return row.text[0].islower() or (_wraps(group, row) and len(last.text) > 30 and not indented)


def _wraps(group: list[Row], row: Row) -> bool:
    """Whether the last row ended because this row's first word did not fit on it."""
    margin = max(other.box[2] for other in [*group, row])
    return margin - group[-1].box[2] < (len(row.text.split()[0]) + 3) * 0.55 * row.size


def _joined(rows: list[Row], style: Typography) -> tuple[str, list[Mark]]:
    text = ""
    marks: list[Mark] = []
    for row in rows:
        text = _ready_for(text, row.text, style)
        kept = row.text[:-1].replace(SOFT_HYPHEN, "") + row.text[-1]
        if len(kept) == len(row.text):
            marks += [
                Mark(mark.style, mark.start + len(text), mark.end + len(text))
                for mark in row.marks
                if not (mark.style == "bold" and style.bold_body)
            ]
        text += kept
    return text.removesuffix(SOFT_HYPHEN), marks


def _ready_for(text: str, following: str, style: Typography) -> str:
    """`text` with the space, hyphen or nothing that belongs before the next row."""
    if not text or text.endswith(SOFT_HYPHEN):
        return text[:-1]
    head, tail = _LAST_WORD.search(text[-40:]), _FIRST_WORD.match(following)
    if not head or not tail:
        return text + " "
    compound = f"{head[1]}-{tail[0]}".lower() in style.compounds or len(head[1]) == 1
    return text if compound or (tail[0][0].isupper() and not head[1].isupper()) else text[:-1]


def _cells(rows: list[Row]) -> str:
    first, *overflow = rows
    starts = [0, *(offset for offset, _ in first.cells), len(first.text)]
    cells = [first.text[start:end].strip() for start, end in pairwise(starts)]
    return " ".join([CELL_SEPARATOR.join(cells), *(row.text for row in overflow)]).replace(SOFT_HYPHEN, "")


def _heading_level(row: Row, style: Typography) -> int:
    if number := _SECTION_NUMBER.match(row.text):
        return 2 + number[0].strip(". ").count(".")
    scale = row.size / style.body_size
    return 1 if scale >= 1.55 else 2 if scale >= HEADING_SIZE else 3
