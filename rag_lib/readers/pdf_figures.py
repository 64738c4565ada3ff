"""The labels of a page's drawings and plots, told from its prose."""

from collections.abc import Iterable

from rag_lib.documents import Box
from rag_lib.formulas.symbols import RELATIONS
from rag_lib.readers.pdf_maths.atoms import union
from rag_lib.readers.pdf_rows import Page, Row
from rag_lib.text.words import BULLET, ENUMERATOR, word_count

LABEL_WORDS = 6
LEAST_TICKS = 8  # They tell a bar chart from a table.


def figures(page: Page, em: float) -> list[tuple[Box, list[Row]]]:
    """Each figure's box, with the rows that are its labels."""
    if not page.rows:
        return []
    prose = _prose(page.rows)
    curved = [box for box in page.drawing.curved + page.drawing.pictures if _is_shape(box, page, prose, em)]
    curved += page.drawing.ticks * (len(page.drawing.ticks) >= LEAST_TICKS)
    if not curved:
        return []
    square = [box for box in page.drawing.square + page.drawing.rules if _is_shape(box, page, prose, em)]
    found, taken = [], set(map(id, prose))
    for area in _clusters(curved + square, 0.6 * em):
        width, height = area[2] - area[0], area[3] - area[1]
        if width < 4 * em or height < 1.5 * em or not any(_meets(box, area, 0) for box in curved):
            continue
        labels = [row for row in page.rows if id(row) not in taken and _is_label(row, area, em)]
        if labels:
            taken.update(map(id, labels))
            found.append((union([area, *(row.box for row in labels)]), labels))
    return found


def _prose(rows: list[Row]) -> list[Row]:
    """Long lines, and the lines of a paragraph however narrow it is or short its last one."""
    paragraphs: list[list[Row]] = []
    for row in rows:
        last = paragraphs[-1][-1] if paragraphs else row
        follows = last.block == row.block and 0.9 < (row.baseline - last.baseline) / max(row.size, 1) < 1.6
        if not follows or not word_count(row.text):
            paragraphs.append([])
        paragraphs[-1].append(row)
    found = []
    for paragraph in paragraphs:
        words = [word_count(row.text) / (1 + len(row.cells)) for row in paragraph]
        if max(words) > LABEL_WORDS or sum(words) > 3 * LABEL_WORDS:
            found += paragraph
    return found


def _is_shape(box: Box, page: Page, prose: list[Row], em: float) -> bool:
    """Not the page's background, a frame around text, or an underline."""
    if box[3] - box[1] > 0.9 * page.height or box[3] < 0.12 * page.height or box[1] > 0.94 * page.height:
        return False
    if box[3] - box[1] < 0.5 * em or box[2] - box[0] < 4 * em:
        return not any(_holds(row.box, box, 0.2 * em) for row in prose)
    framed = [row for row in page.rows if _holds(box, row.box, 0.2 * em)]
    filled = any(row.box[2] - row.box[0] > max(0.6 * (box[2] - box[0]), 8 * em) for row in framed)
    return not filled and not any(row in prose for row in framed) and not _is_wide_panel(box, framed, page)


def _is_wide_panel(box: Box, framed: list[Row], page: Page) -> bool:
    """As beamer's blocks are: as wide as the text, with a few lines in it that start at its edge."""
    wide = box[2] - box[0] > max(row.box[2] - row.box[0] for row in page.rows)
    return wide and any(row.box[0] - box[0] < row.size and word_count(row.text) for row in framed)


def _clusters(boxes: Iterable[Box], reach: float) -> list[Box]:
    clusters: list[Box] = []
    for box in boxes:
        while near := [other for other in clusters if _meets(box, other, reach)]:
            clusters = [other for other in clusters if other not in near]
            box = union([box, *near])
        clusters.append(box)
    return clusters


def _is_label(row: Row, area: Box, em: float) -> bool:
    if BULLET.match(row.text) or ENUMERATOR.match(row.text) or row.text.endswith(":"):
        return False
    words = word_count(row.text) / (1 + len(row.cells))
    middle = (row.box[0] + row.box[2]) / 2, (row.box[1] + row.box[3]) / 2
    if _holds(area, (*middle, *middle), 0.1 * em) and _holds(area, row.box, 5 * em):
        return True
    if row.sideways:
        return _meets(row.box, area, 4 * em)
    statement = row.text.endswith((".", "?")) or (len(row.text) > 14 and not RELATIONS.isdisjoint(row.text))
    heading = row.bold or (words and row.size > 1.15 * em)
    small = row.size < 0.9 * em or not words
    near = _meets(row.box, area, (2.2 if small else 0.8) * em) and _holds(area, row.box, 7 * em)
    return near and words <= (4 if small else 2) and not statement and not heading


def _meets(one: Box, other: Box, reach: float) -> bool:
    across = one[0] - reach <= other[2] and other[0] - reach <= one[2]
    return across and one[1] - reach <= other[3] and other[1] - reach <= one[3]


def _holds(outer: Box, inner: Box, slack: float) -> bool:
    across = outer[0] - slack <= inner[0] and inner[2] <= outer[2] + slack
    return across and outer[1] - slack <= inner[1] and inner[3] <= outer[3] + slack
