"""PDF to blocks, through PyMuPDF, without running headers, footers and page numbers."""

import re
from collections import Counter
from dataclasses import replace

import pymupdf

from rag_lib.documents import Block, Content
from rag_lib.pdf.access import open_pdf
from rag_lib.pdf.handout import without_comments
from rag_lib.readers import UnreadableError, has_ocr
from rag_lib.readers.ocr import read_scans
from rag_lib.readers.pdf_blocks import HEADING_SIZE, Typography, page_blocks
from rag_lib.readers.pdf_limits import check_unpacked_size
from rag_lib.readers.pdf_maths.fonts import GlyphNames
from rag_lib.readers.pdf_rows import Page, Row, lay_out
from rag_lib.readers.ruled_tables import with_ruled_tables
from rag_lib.text.words import letters, tokens

MAX_PAGES = 5000
MARGIN = 0.12  # The share of a page's height, at its top and its foot, where furniture may stand.

_COMPOUND = re.compile(r"(?<![^\W\d_])(?=([^\W\d_]+-[^\W\d_]+))")
_PAGE_NUMBER = re.compile(r"\W*(page\s*)?[A-Z]?\d+(\s*(/|-|of)\s*\d+)?\s*[-–—]?", re.IGNORECASE)
_LABEL = re.compile(
    r"(problem|question|exercise|example|solution|answer)\b(?! (set|sheet|key)\b)", re.IGNORECASE
)
_TELLING = re.compile(
    r"\b(solutions?|answers|key|mark scheme|exam(ination)?|midterm|quiz|problem set|sheet)\b", re.IGNORECASE
)


def read_pdf(data: bytes) -> Content:
    with open_pdf(data) as pdf:
        _check(pdf, data)
        stated_title = pdf.metadata.get("title") or ""
        names = GlyphNames(pdf)
        pages = [lay_out(without_comments(page), names) for page in pdf.pages()]
        scans = read_scans(pdf, pages) if has_ocr() else {}
    typeset = _typography([row for page in pages if page.number not in scans for row in page.rows])
    styles = {number: _typography(scan.page.rows) for number, scan in scans.items()}
    pages = [scans[page.number].page if page.number in scans else page for page in pages]
    margins = [_margin(page, styles.get(page.number, typeset)) for page in pages]
    running = _running(margins)
    blocks: list[Block] = []
    for page, margin in zip(pages, margins, strict=True):
        furniture = {
            id(row)
            for row in margin
            if _pattern(row) in running
            or _PAGE_NUMBER.fullmatch(row.text)
            or _is_navigation(row, page, typeset)
        }
        body = replace(page, rows=[row for row in page.rows if id(row) not in furniture])
        found = page_blocks(body, styles.get(page.number, typeset))
        blocks += map(scans[page.number].with_words, found) if page.number in scans else found
    blocks = with_ruled_tables(data, pages, blocks)
    textless = [page.number for page in pages if not page.rows]
    # A running header may be all that tells an exam or its key from a sheet, so it is then kept once.
    telling = [row for row in margins[0] if _pattern(row) in running and _TELLING.search(row.text)]
    header = [Block(row.text, page=1, box=row.box) for row in telling if 1 not in scans]
    return Content(_title(stated_title, blocks), header + blocks, len(pages), textless)


def _check(pdf: pymupdf.Document, data: bytes) -> None:
    if pdf.needs_pass:
        raise UnreadableError("it needs a password: save a copy without one")
    if not pdf.is_pdf or not pdf.page_count or (pdf.is_repaired and b"%%EOF" not in data[-4096:]):
        raise UnreadableError("it is cut short, or is not a PDF: copy it again")
    if pdf.page_count > MAX_PAGES:
        raise UnreadableError(f"it has more than {MAX_PAGES} pages: split it")
    check_unpacked_size(pdf)


def _typography(rows: list[Row]) -> Typography:
    sizes: Counter[int] = Counter()
    for row in rows:
        sizes[round(row.size)] += len(row.text) ** 2  # Long rows are prose; short ones, labels in figures.
    compounds = {word for row in rows if "-" in row.text[:-1] for word in _COMPOUND.findall(row.text.lower())}
    prose = [row for row in rows if len(row.text) > 40]
    return Typography(
        body_size=max(sizes.most_common(1)[0][0], 1) if sizes else 10,
        compounds=frozenset(compounds),
        words=Counter(tokens(" ".join(row.text for row in rows))),
        bold_body=sum(row.bold for row in prose) > 0.6 * len(prose) > 3,
        typewritten_body=sum(row.typewritten for row in prose) > 0.9 * len(prose),
    )


def _margin(page: Page, style: Typography) -> list[Row]:
    """The rows at the top and the foot, but for those of a paragraph that runs on into the page."""
    body = {row.block for row in page.rows if not _in_margin(row, page, style) and len(row.text) > 30}
    return [
        row
        for row in page.rows
        if _in_margin(row, page, style) and (row.block not in body or len(row.text) < 30)
    ]


def _in_margin(row: Row, page: Page, style: Typography) -> bool:
    """A slide's own text runs close to its edges, and recurs from one step of it to the next."""
    content = page.is_slide and row.size > 0.9 * style.body_size and not _PAGE_NUMBER.fullmatch(row.text)
    margin = page.height * (MARGIN / 3 if content else MARGIN)
    outside = row.box[3] < margin or row.box[1] > page.height - 1.5 * margin
    return outside and row.size < HEADING_SIZE * style.body_size and not _LABEL.match(row.text)


def _is_navigation(row: Row, page: Page, style: Typography) -> bool:
    """The small print along a slide's top that names its section, and so changes too often to be running."""
    return page.is_slide and row.size < 0.7 * style.body_size and row.box[3] < 0.08 * page.height


def _pattern(row: Row) -> tuple[str, int]:
    return re.sub(r"\d", "", letters(row.text)), round(row.box[1] / 30)


def _running(margins: list[list[Row]]) -> set[tuple[str, int]]:
    """What recurs at one height on a good share of the pages. Left and right pages may differ."""
    seen = Counter(pattern for rows in margins for pattern in set(map(_pattern, rows)))
    return {pattern for pattern, pages in seen.items() if pages >= max(2, min(0.3 * len(margins), 12))}


def _title(stated: str, blocks: list[Block]) -> str:
    """The first page's heading. The stated title is often a stale one, so the page must bear it out."""
    opening = [block for block in blocks[:8] if block.page == blocks[0].page]
    words = set(re.findall(r"[^\W\d_]{4,}", stated.lower()))
    shown = " ".join(block.text for block in opening[:3]).lower()
    if (
        " " in stated
        and not re.search(r"\.\w{3,4}$", stated)
        and words
        and 2 * sum(word in shown for word in words) >= len(words)
    ):
        return " ".join(stated.split())
    headings = [block for block in opening if block.kind == "heading" and not _LABEL.match(block.text)]
    return min(headings, key=lambda block: block.level).text if headings else ""
