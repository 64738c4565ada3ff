"""Scanned pages read by RapidOCR, from the `ocr` extra. Its weights come in its wheel."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from os import cpu_count
from statistics import median
from threading import Lock
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from rag_lib.documents import Block, Box, Word
from rag_lib.readers.pdf_maths.atoms import CELL_GAP, union
from rag_lib.readers.pdf_rows import Page, Row
from rag_lib.text.words import clean, word_count

PIXELS_LONG = 1300  # About 120 dpi on a letter page, at which 8-point type is still read.
LEAST_CONFIDENCE = 0.85  # Over a page. Below it is handwriting, another script, or a page upside down.
STAMP_WORDS = 12  # As much text as a scanner or a library stamps on a scan.
PROSE_LINES = 4


@dataclass(frozen=True)
class Scan:
    """`words` are placed as a viewer shows the page."""

    page: Page
    words: list[Word]

    def with_words(self, block: Block) -> Block:
        """The page has no text layer, so a block keeps what a highlight needs."""
        area = pymupdf.Rect(block.box)
        inside = (w for w in self.words if ((w.box[0] + w.box[2]) / 2, (w.box[1] + w.box[3]) / 2) in area)
        return replace(block, words=tuple(inside))


@dataclass(frozen=True)
class _Line:
    text: str
    box: Box
    confidence: float
    words: list[tuple[str, Box]]

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]


def read_scans(pdf: pymupdf.Document, pages: list[Page]) -> dict[int, Scan]:
    """By page number. Among pages of text, one without is read only if it looks like text: a figure
    is not worth the seconds that the engine takes."""
    all_scanned = 2 * sum(not page.rows for page in pages) > len(pages)
    wanted = [
        page.number
        for page in pages
        if (not page.rows or _is_stamped_picture(page, pdf))
        and ((all_scanned and not page.rows) or _looks_like_prose(pdf[page.number - 1]))
    ]
    if wanted and _has_been_read(pdf, pages):
        wanted = [number for number in wanted if not pages[number - 1].rows]
    if not wanted:
        return {}
    engine, rendering = _engine(), Lock()
    with ThreadPoolExecutor(cpu_count()) as cores:
        scans = cores.map(lambda number: _read(engine, pdf, number, rendering), wanted)
        return {
            scan.page.number: scan
            for scan in scans
            if scan and (len(scan.words) > STAMP_WORDS or not pages[scan.page.number - 1].rows)
        }


def _is_stamped_picture(page: Page, pdf: pymupdf.Document) -> bool:
    return _words_on(page) <= STAMP_WORDS and _is_a_picture(pdf[page.number - 1])


def _has_been_read(pdf: pymupdf.Document, pages: list[Page]) -> bool:
    """A scan that came with a text layer. Its pages with few words are figures, and not stamped prose."""
    wordiest = max(pages, key=_words_on)
    return _words_on(wordiest) > 10 * STAMP_WORDS and _is_a_picture(pdf[wordiest.number - 1])


def _words_on(page: Page) -> int:
    return sum(len(row.text.split()) for row in page.rows)


def _is_a_picture(sheet: pymupdf.Page) -> bool:
    pictures = sheet.get_image_info() if sheet.get_images() else []
    return any(pymupdf.Rect(picture["bbox"]).get_area() > 0.7 * sheet.rect.get_area() for picture in pictures)


def _looks_like_prose(page: pymupdf.Page) -> bool:
    """Lines of text are thin bands of broken ink. Narrow strips keep them apart on a skewed page."""
    zoom = 800 / max(page.rect.width, page.rect.height)
    picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
    grey = np.frombuffer(picture.samples, np.uint8).reshape(picture.h, picture.w).astype(np.int16)
    ink = np.abs(grey - np.median(grey)) > 50
    strips_of_lines = 0
    for strip in np.array_split(ink, 10, axis=1):
        broken = np.count_nonzero(strip[:, 1:] != strip[:, :-1], axis=1) >= 8
        heights = np.diff(np.flatnonzero(np.diff(broken, prepend=False, append=False)))[::2]
        strips_of_lines += int(np.count_nonzero((heights >= 3) & (heights <= 24)) >= PROSE_LINES)
    return strips_of_lines >= 4


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.text_score": 0,
            "Global.return_word_box": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # A page for each core instead.
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "Det.limit_type": "max",
            "Rec.rec_batch_num": 1,  # A batch is padded to its longest line.
        }
    )


def _read(engine: Any, pdf: pymupdf.Document, number: int, rendering: Lock) -> Scan | None:
    """A page may have gone through the scanner sideways or upside down."""
    turns = [0, 180]
    while turns:
        turn = turns.pop(0)
        with rendering:
            picture, zoom, to_viewer = _render(pdf[number - 1], turn)
        lines = _recognise(engine, picture, zoom)
        if not any(word_count(line.text) for line in lines) and len(lines) < PROSE_LINES:
            return None
        lengths = [len(line.text) for line in lines]
        if np.average([line.height > 1.5 * line.width for line in lines], weights=lengths) > 0.5:
            turns = [90, 270] if turn == 0 else turns
        elif np.average([line.confidence for line in lines], weights=lengths) >= LEAST_CONFIDENCE:
            lines = _in_reading_order(
                [line for line in lines if line.confidence > 0.6], picture.shape[1] / zoom
            )
            words = [
                Word(text, _rounded(pymupdf.Rect(box) * to_viewer), index)
                for index, line in enumerate(lines)
                for text, box in line.words
            ]
            return Scan(Page(number, _rows(lines), picture.shape[0] / zoom, to_viewer), words)
    return None


def _render(page: pymupdf.Page, turn: int) -> tuple[NDArray[np.uint8], float, pymupdf.Matrix]:
    zoom = PIXELS_LONG / max(page.rect.width, page.rect.height)
    picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom).prerotate(turn), colorspace=pymupdf.csGRAY)
    turned = page.rect * pymupdf.Matrix(turn)
    to_viewer = pymupdf.Matrix(1, 0, 0, 1, turned.x0, turned.y0) * pymupdf.Matrix(-turn)
    return np.frombuffer(picture.samples, np.uint8).reshape(picture.h, picture.w), zoom, to_viewer


def _recognise(engine: Any, picture: NDArray[np.uint8], zoom: float) -> list[_Line]:
    found = engine(picture)
    if not getattr(found, "txts", None):
        return []
    return [
        _Line(
            clean(text).strip(),
            _levelled(np.asarray(corners) / zoom),
            confidence,
            [(word, _levelled(np.asarray(box) / zoom)) for word, _, box in words if box is not None],
        )
        for text, corners, confidence, words in zip(
            found.txts, found.boxes, found.scores, found.word_results, strict=False
        )
        if clean(text).strip()
    ]


def _levelled(corners: NDArray[np.float64]) -> Box:
    """A slanted box as an upright one of the same height. Its corners run clockwise from the top left."""
    xs, ys = corners.T.tolist()
    return min(xs), (ys[0] + ys[1]) / 2, max(xs), (ys[2] + ys[3]) / 2


def _rounded(box: pymupdf.Rect) -> Box:
    return round(box.x0), round(box.y0), round(box.x1), round(box.y1)


def _in_reading_order(lines: list[_Line], width: float) -> list[_Line]:
    """The engine reads straight across. Two columns go one after the other, between lines that span both."""
    prose = [line for line in lines if line.width > 0.25 * width]

    def in_the_thinner_column(gutter: float) -> int:
        return min(sum(line.box[2] < gutter for line in prose), sum(line.box[0] > gutter for line in prose))

    gutter = max(np.linspace(0.35 * width, 0.65 * width, 61).tolist(), key=in_the_thinner_column)
    if in_the_thinner_column(gutter) < PROSE_LINES:
        return lines
    ordered: list[_Line] = []
    right: list[_Line] = []
    for line in lines:
        if line.box[0] < gutter < line.box[2]:
            ordered, right = ordered + right, []
        (right if line.box[0] >= gutter else ordered).append(line)
    return ordered + right


def _rows(lines: list[_Line]) -> list[Row]:
    """A box's height varies with its letters, so type counts as larger only if it is also wider."""
    prose = sorted(lines, key=lambda line: -len(line.text))[: (len(lines) + 1) // 2]
    height = median(line.height for line in prose)
    advance = median(line.width / len(line.text) for line in prose)
    rows: list[Row] = []
    for line in lines:
        scale = line.width / len(line.text) / advance
        size = round(0.8 * height) * (scale if scale > 1.2 and line.height > 0.98 * height else 1)
        middle = (line.box[1] + line.box[3]) / 2
        box = line.box[0], min(line.box[1], middle - height / 2), line.box[2], middle + height / 2
        last = rows[-1] if rows else None
        if last and last.box[1] < middle < last.box[3] and box[0] > last.box[2] - size:
            if box[0] - last.box[2] > CELL_GAP * size:
                last.cells.append((len(last.text) + 1, box[0]))
            last.text, last.box = f"{last.text} {line.text}", union([last.box, box])
        else:
            rows.append(Row(line.text, box, box[3], size, bold=False, block=len(rows)))
    return rows
