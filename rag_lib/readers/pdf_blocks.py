"""A PDF page's rows gathered into headings, paragraphs, table rows and formulas."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import pymupdf

from core_lib.markup import escape
from rag_lib.documents import CELL_SEPARATOR, Block, Box, Kind, Mark
from rag_lib.formulas.symbols import RELATIONS
from rag_lib.readers.pdf_figures import figures
from rag_lib.readers.pdf_maths.atoms import union
from rag_lib.readers.pdf_rows import Maths, Page, Row
from rag_lib.readers.runs import FIELD
from rag_lib.text.words import BULLET, ENUMERATOR, SENTENCE_END, SOFT_HYPHEN, word_count, wordiness

HEADING_SIZE = 1.15
HEADING_WORDS = 16
TITLE_BAND = 0.2  # The share of a slide's height, from its top, in which its title starts.
_BREAKS = RELATIONS | set("+−×⋅·")
_EQUATION = re.compile(r"(?<!\S)[^\s=]{1,12} = ")
_CAPTION = re.compile(r"(Figure|Fig\.|Table) \S*\d")
_MISREAD = re.compile(
    r"[a-z][A-Z]{2}|\b[a-z][A-Z]|\w[(\[]|[<>=~\\%]"
)  # As OCR reads handwriting and formulas.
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
    words: Counter[str]
    bold_body: bool
    typewritten_body: bool


def page_blocks(page: Page, style: Typography) -> Iterator[Block]:
    title = _slide_title(page, style)
    drawn = figures(replace(page, rows=[row for row in page.rows if row not in title]), style.body_size)
    labels = {id(row) for _, own in drawn for row in own}
    rows = [row for row in page.rows if id(row) not in labels and row not in title]
    groups: list[tuple[Kind, list[Row]]] = []
    for index, row in enumerate(rows):
        kind = _kind(row, rows[max(0, index - 3) : index + 4], page, style)
        if (
            groups
            and not _has_drawn_bullet(row, page)
            and _continues(*groups[-1], kind, row, on_slide=page.is_slide)
        ):
            groups[-1][1].append(row)
        else:
            groups.append((kind, [row]))
    groups += [("figure", own) for _, own in drawn]
    order = {id(row): index for index, row in enumerate(page.rows)}
    groups.sort(key=lambda group: order[id(group[1][0])])
    areas = {id(own): area for area, own in drawn}
    indents: list[float] = []
    if title:
        yield _block("heading", title, page, style, 1 if page.number == 1 else 2)
    for kind, group in groups:
        level = _heading_level(group[0], page, style) if kind == "heading" else 0
        if kind in ("heading", "text"):
            level = _depth(group[0], page, indents) or level
        yield _block(kind, group, page, style, level, areas.get(id(group)))


def _block(
    kind: Kind, rows: list[Row], page: Page, style: Typography, level: int, area: Box | None = None
) -> Block:
    text, marks, maths = (
        _cells(rows) if kind == "row" else _joined(rows, style, "\n" if kind == "code" else " ")
    )
    written = "" if kind in ("code", "figure") else _written(text, maths)
    if kind == "formula":
        written = "\n".join(f"$${row.display}$$" for row in rows) * all(row.display for row in rows)
    if not page.is_typeset:
        marks = []
    if kind == "formula" and not written and (len(rows) > 1 or not page.is_typeset):
        marks = [Mark("stacked", 0, len(text))]
    box = area or union([row.box for row in rows])
    left, top, right, bottom = box if page.to_viewer.a == 1 else pymupdf.Rect(box) * page.to_viewer
    box = round(left), round(top), round(right), round(bottom)
    return Block(text, kind, page.number, level, box, tuple(marks), written=written)


def _written(text: str, maths: list[Maths]) -> str:
    if not maths or not all(run.tex for run in maths):
        return ""
    position = bullet.end() if (bullet := BULLET.match(text)) and bullet.end() <= maths[0].start else 0
    written = ""
    for run in maths:
        between = text[position : run.start]
        if written.endswith("$") and (not between or (between == " " and text[position - 1] in _BREAKS)):
            written = f"{written[:-1]} {run.tex}$"  # One formula, broken at the end of a line.
        else:
            written += _escaped(between) + " " * between[-1:].isdigit() + f"${run.tex}$"
        written += " " * text[run.end : run.end + 1].isdigit()  # A dollar beside a digit is read as money.
        position = run.end
    return written + _escaped(text[position:])


def _escaped(prose: str) -> str:
    """Amid a line, with the spaces at its ends."""
    return escape(f"x{prose}x")[1:-1]


def _slide_title(page: Page, style: Typography) -> list[Row]:
    """The largest type at the top of a slide, whenever it was drawn and whatever it says."""
    top = [row for row in page.rows if row.baseline < TITLE_BAND * page.height and not row.sideways]
    if not page.is_slide or not top:
        return []
    first = max(top, key=lambda row: (round(row.size), -row.baseline))
    if first.size < 1.08 * style.body_size or not word_count(first.text) or BULLET.match(first.text):
        return []
    title = [first]
    for row in page.rows[page.rows.index(first) + 1 :][:2]:
        if row.size == first.size and 0 < row.baseline - title[-1].baseline < 1.35 * row.size:
            title.append(row)
    return title if sum(len(row.text.split()) for row in title) <= HEADING_WORDS else []


def _has_drawn_bullet(row: Row, page: Page) -> bool:
    drawing = page.drawing
    return any(
        0.2 * row.size < row.box[0] - right < 1.5 * row.size
        and row.baseline - 0.9 * row.size < top
        and bottom < row.baseline + 0.2 * row.size
        and 0.2 * row.size < min(right - left, bottom - top)
        and 0.8 < (right - left) / (bottom - top) < 1.25
        for left, top, right, bottom in (drawing.curved + drawing.pictures + drawing.square)[:300]
    )


def _depth(row: Row, page: Page, indents: list[float]) -> int:
    """A list item's depth, or 0. `indents` holds the left edges of the lists that are open."""
    edge = row.box[0]
    listed = BULLET.match(row.text) or (ENUMERATOR.match(row.text) and not row.bold)
    if not listed and not _has_drawn_bullet(row, page):
        indents[:] = [indent for indent in indents if indent < edge - 0.5 * row.size]
        return 0
    indents[:] = [
        *(indent for indent in indents if edge - 8 * row.size < indent < edge - 0.7 * row.size),
        edge,
    ]
    return len(indents)


def _kind(row: Row, neighbours: list[Row], page: Page, style: Typography) -> Kind:
    text = BULLET.sub("", _SECTION_NUMBER.sub("", row.text))
    words, pieces = word_count(text), len(text.split())
    listed = BULLET.match(row.text) or (ENUMERATOR.match(row.text) and not row.bold)
    line_number = row.text.isdigit() and row.size < style.body_size and any(o.typewritten for o in neighbours)
    if (row.typewritten or line_number) and not style.typewritten_body and not listed:
        return "code"
    if row.maths and not listed and _is_displayed(row):
        return "formula"
    tabular = row.cells and words and not listed and not (row.bold and _SECTION_NUMBER.match(row.text))
    if tabular and any(other is not row and _aligned(row, other) for other in neighbours):
        return "row"
    large = row.size >= HEADING_SIZE * style.body_size
    emphasised = row.bold and not style.bold_body and not text.endswith((".", ":", ","))
    bold = emphasised and row.size >= 0.95 * style.body_size and (page.is_typeset or pieces < 7)
    titled = text[:1].isalpha() and 2 * words >= pieces and pieces <= HEADING_WORDS and len(text) > 3
    titled = titled and not _CAPTION.match(text) and (page.is_typeset or not _MISREAD.search(text))
    if (large or (bold and text[:1].isupper())) and titled and not listed:
        return "heading"
    wordy = (words >= 3 and 4 * words >= pieces) or 2 * words >= max(pieces, 1)
    wordy = wordy or (page.is_typeset and bool(listed or not _EQUATION.search(text)))
    return "text" if wordy or row.maths or ENUMERATOR.match(row.text) else "formula"


def _is_displayed(row: Row) -> bool:
    """Maths with a word or two in it, and perhaps a remark in brackets at the margin."""
    remarks = [offset for offset, _ in row.cells if row.text[offset] == "(" and row.text.endswith(")")]
    end = remarks[0] if remarks else len(row.text)
    prose = list(row.text[:end])
    for run in row.maths:
        prose[run.start : run.end] = " " * len(prose[run.start : run.end])
    words = word_count("".join(prose))
    opens_with_word = word_count(row.text[: row.maths[0].start]) and row.text[row.maths[0].start - 1] == " "
    named = row.text[row.maths[0].start] in RELATIONS
    share = sum(run.end - run.start for run in row.maths if run.start < end) / end
    return not words or (share > 0.5 and words <= 3 and (named or not opens_with_word))


def _aligned(row: Row, other: Row) -> bool:
    """Two rows of one table: their gaps end at the same columns."""
    pairs = zip(row.cells, other.cells, strict=False)
    same = len(row.cells) == len(other.cells) and all(abs(a[1] - b[1]) < 2.5 * row.size for a, b in pairs)
    return same and wordiness(row.text + " " + other.text) > 0.3 and _short_cells(row)


def _short_cells(row: Row) -> bool:
    """Not a speaker's name, or marks in the margin, beside a line of running prose."""
    return len(row.cells) > 1 or (row.box[2] - row.cells[0][1] > 2.5 * row.size and len(row.text) < 70)


def _continues(group_kind: Kind, group: list[Row], kind: Kind, row: Row, *, on_slide: bool) -> bool:
    last = group[-1]
    step = (row.baseline - last.baseline) / max(last.size, 1)
    if (
        _MARGIN_LABEL.fullmatch(row.text)
        or _MARGIN_LABEL.fullmatch(last.text)
        or _OPENS_PROBLEM.match(row.text)
    ):
        return False
    if group_kind == "formula":
        return kind == "formula" and abs(step) < 6 and _same_formula(last, row)
    if "code" in (group_kind, kind):
        return group_kind == kind and 0 < step < 4
    if not 0 < step < 2.3 or abs(row.size - last.size) > 0.14 * last.size or BULLET.match(row.text):
        return False
    if group_kind == "row":
        return kind != "row" and step < 1.45 and row.box[0] > group[0].box[0] + 2 * row.size
    if last.text.endswith(("-", SOFT_HYPHEN)) and row.text[0].islower():
        return True
    if group_kind == "heading":
        return kind == "heading" and step < 1.5 and not _SECTION_NUMBER.match(row.text) and _wraps(group, row)
    return (
        kind != "row"
        and not _opens_paragraph(group, row, step, on_slide)
        and _same_paragraph(group, kind, row, step)
    )


def _opens_paragraph(group: list[Row], row: Row, step: float, on_slide: bool) -> bool:
    first, last = group[0], group[-1]
    in_list = not row.text[0].isdigit() or ENUMERATOR.match(first.text) or row.box[0] > last.box[0] + 2
    item = ENUMERATOR.match(row.text) and in_list
    after_list = BULLET.match(first.text) and row.box[0] < first.box[0] - 2 and row.text[0].isupper()
    field = FIELD.match(row.text) and (FIELD.match(first.text) or SENTENCE_END.search(last.text))
    set_off = on_slide and step > 1.33 and row.text[0].isupper()  # Slides leave out full stops.
    return bool(item or after_list or field or set_off)


def _same_formula(last: Row, row: Row) -> bool:
    """Scraps stay together. A line that is understood stands alone, unless it goes on from the one above."""
    goes_on = row.text[0] in _BREAKS or last.text[-1] in _BREAKS
    return goes_on or not (last.display or row.display)


def _same_paragraph(group: list[Row], kind: Kind, row: Row, step: float) -> bool:
    last = group[-1]
    indented = row.box[0] > last.box[0] + 1.2 * row.size and len(group) > 1
    if SENTENCE_END.search(last.text) or last.text.endswith(":"):
        pitch = (last.baseline - group[-2].baseline) / last.size if len(group) > 1 else 1.3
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
    runs_on = row.text[0].islower() and (word_count(last.text) or last.box[0] < row.box[0] + 4 * row.size)
    return bool(runs_on) or (_wraps(group, row) and len(last.text) > 30 and not indented)


def _wraps(group: list[Row], row: Row) -> bool:
    """Whether the last row ended because this row's first word did not fit on it."""
    margin = max(other.box[2] for other in [*group, row])
    return margin - group[-1].box[2] < (len(row.text.split()[0]) + 3) * 0.55 * row.size


def _joined(rows: list[Row], style: Typography, separator: str) -> tuple[str, list[Mark], list[Maths]]:
    text = ""
    marks: list[Mark] = []
    maths: list[Maths] = []
    for row in rows:
        text = _ready_for(text, row.text, style) if separator == " " or not text else text + separator

        def moved(offset: int, row: Row = row, start: int = len(text)) -> int:
            return start + offset - row.text.count(SOFT_HYPHEN, 0, offset)

        shown = [mark for mark in row.marks if not (mark.style == "bold" and style.bold_body)]
        marks += [Mark(mark.style, moved(mark.start), moved(mark.end)) for mark in shown]
        maths += [Maths(moved(run.start), moved(run.end), run.tex) for run in row.maths]
        text += row.text[:-1].replace(SOFT_HYPHEN, "") + row.text[-1]
    return text.removesuffix(SOFT_HYPHEN), marks, maths


def _ready_for(text: str, following: str, style: Typography) -> str:
    """`text` with the space, hyphen or nothing that belongs before the next row."""
    if not text or text.endswith(SOFT_HYPHEN):
        return text[:-1]
    head, tail = _LAST_WORD.search(text[-40:]), _FIRST_WORD.match(following)
    if not head or not tail:
        return text + " "
    first, second = head[1].lower(), tail[0].lower()
    two_words = min(style.words[first], style.words[second]) > 1 and not style.words[first + second]
    address = "/" in text[-200:].split()[-1]
    compound = (
        f"{first}-{second}" in style.compounds
        or len(first) == 1
        or address
        or (two_words and len(first) > 3 < len(second))
    )
    return text if compound or (tail[0][0].isupper() and not head[1].isupper()) else text[:-1]


def _cells(rows: list[Row]) -> tuple[str, list[Mark], list[Maths]]:
    text = ""
    maths: list[Maths] = []
    for row in rows:  # After the first come the lines on which a cell runs over.
        starts = [0, *(offset for offset, _ in row.cells if row is rows[0]), len(row.text)]
        for start, end in pairwise(starts):
            text += (CELL_SEPARATOR if start else " ") * bool(text)
            shift = len(text) - start
            maths += [
                Maths(m.start + shift, m.end + shift, m.tex) for m in row.maths if start <= m.start < end
            ]
            text += row.text[start:end].replace(SOFT_HYPHEN, "").rstrip()
    return text, [], maths


def _heading_level(row: Row, page: Page, style: Typography) -> int:
    if page.is_slide and page.number > 1:
        return 3  # Under the slide's title.
    if number := _SECTION_NUMBER.match(row.text):
        return 2 + number[0].strip(". ").count(".")
    scale = row.size / style.body_size
    return 1 if scale >= 1.55 else 2 if scale >= HEADING_SIZE else 3
