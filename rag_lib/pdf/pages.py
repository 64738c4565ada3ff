"""A PDF page as a picture, with a quote highlighted."""

from collections.abc import Sequence
from typing import Any

import pymupdf
from rapidfuzz import fuzz

from core_lib.errors import NotFoundError
from rag_lib.documents import Box, Word
from rag_lib.pdf.access import open_pdf
from rag_lib.pdf.handout import without_comments
from rag_lib.readers.pdf_maths.glyphs import printed_words
from rag_lib.text.words import letters

PIXELS_WIDE = 1200
MAX_PIXELS_LONG = 4000
LEAST_LIKENESS = 90
HIGHLIGHT = (1, 0.93, 0.5)


def render_page(
    pdf: bytes,
    number: int,
    quote: str | Sequence[str] | None = None,
    box: Box | None = None,
    scanned: Sequence[Word] = (),
) -> bytes:
    """A PNG of the page, or of `box` on it, with one quote or several highlighted."""
    quotes = [quote] if isinstance(quote, str) else quote or []
    with open_pdf(pdf) as document:
        if not 1 <= number <= document.page_count:
            raise NotFoundError(f"There is no page {number}: the file has pages 1 to {document.page_count}.")
        page = without_comments(document[number - 1])
        words = _words(page, scanned) if quotes else []
        for line in dict.fromkeys(line for each in quotes for line in _lines_of(each, words)):
            marker = page.add_rect_annot(line)
            marker.set_border(width=0)
            marker.update(fill_color=HIGHLIGHT, blend_mode=pymupdf.PDF_BM_Multiply, opacity=0.9)
        zoom = min(PIXELS_WIDE / page.rect.width, MAX_PIXELS_LONG / page.rect.height)
        return page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=box).tobytes("png")


def quote_boxes(page: pymupdf.Page, quote: str, scanned: Sequence[Word] = ()) -> list[pymupdf.Rect]:
    """A box for each line of the quote. Letters alone are compared, so hyphens and ligatures do not matter."""
    return _lines_of(quote, _words(page, scanned))


def _words(page: pymupdf.Page, scanned: Sequence[Word]) -> list[tuple[Any, str]]:
    """Each as PyMuPDF gives a word, and its letters."""
    placed: list[Any] = [
        (*(pymupdf.Rect(w.box) * page.derotation_matrix), w.text, 0, w.line, 0) for w in scanned
    ]
    return [(word, letters(word[4])) for word in placed or list(printed_words(page))]


def _lines_of(quote: str, words: list[tuple[Any, str]]) -> list[pymupdf.Rect]:
    stream, wanted = "".join(text for _, text in words), letters(quote)
    found = fuzz.partial_ratio_alignment(wanted, stream, score_cutoff=LEAST_LIKENESS) if wanted else None
    if not found:
        return []
    lines: dict[tuple[int, int], pymupdf.Rect] = {}
    position = 0
    for (left, top, right, bottom, _, block, line, _), text in words:
        if position < found.dest_end and position + len(text) > found.dest_start:
            box = pymupdf.Rect(left, top, right, bottom)
            lines[block, line] = lines.get((block, line), box) | box
        position += len(text)
    return list(lines.values())
