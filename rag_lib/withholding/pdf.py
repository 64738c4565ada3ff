"""A PDF as it is drawn: text that cannot be seen, and how the rest looks."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import Any

import pymupdf

from rag_lib.pdf.access import open_pdf
from rag_lib.withholding import looks
from rag_lib.withholding.looks import BOLD, HIGHLIGHT, ITALIC, PLAIN, Line, Look
from rag_lib.withholding.suspect import Suspect

LARGEST_SIDE = 900  # Pixels.
_BOLD_FONT = re.compile(r"bold|black|cmbx|ssbx|sfbx|-medi\b", re.IGNORECASE)
_CODE_FONT = re.compile(r"mono|courier|consol|cmtt|sftt", re.IGNORECASE)
_MAY_COVER = (
    pymupdf.PDF_ANNOT_SQUARE,
    pymupdf.PDF_ANNOT_CIRCLE,
    pymupdf.PDF_ANNOT_POLYGON,
    pymupdf.PDF_ANNOT_INK,
    pymupdf.PDF_ANNOT_FREE_TEXT,
    pymupdf.PDF_ANNOT_STAMP,
    pymupdf.PDF_ANNOT_HIGHLIGHT,
)

Span = dict[str, Any]


def doubt(file: Suspect) -> str:
    """Students get pages without comments, so in any file it matters what a comment was drawn over."""
    lines: list[Line] = []
    with open_pdf(file.data) as pdf:
        for page in pdf.pages():
            kinds = {kind for _, kind, _ in page.annot_xrefs()}
            if pymupdf.PDF_ANNOT_REDACT in kinds:
                return "it has text that is marked for redaction and is still there"
            if not file.is_sheet and kinds.isdisjoint(_MAY_COVER):
                continue
            drawn = _Drawn(page)
            if file.gives_away(drawn.unseen()):
                return f"page {page.number + 1} has text that is white or covered"
            lines += drawn.lines()
    return looks.doubt(lines) if file.is_sheet else ""


class _Drawn:
    def __init__(self, page: pymupdf.Page) -> None:
        page.set_rotation(0)
        blocks = page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
        # The text under a scan is transparent, and says nothing of how the print looks.
        may_be_scan = bool(page.get_image_info())
        self._rows = [
            spans
            for block in blocks
            for row in block["lines"]
            if (
                spans := [
                    word for span in row["spans"] if span["alpha"] or not may_be_scan for word in _words(span)
                ]
            )
        ]
        self._links = [link["from"] for link in page.get_links()]
        self._scale = pymupdf.Matrix(1, 1) * (LARGEST_SIDE / max(page.rect.width, page.rect.height))
        self._picture = page.get_pixmap(matrix=self._scale) if self._rows else None
        for word in chain.from_iterable(self._rows):
            word["ground"] = self._ground(word)

    def unseen(self) -> Iterator[str]:
        for row in self._rows:
            words = (span for span in row if re.search(r"\w", span["text"]))
            for is_unseen, group in groupby(words, key=lambda span: span["ground"][0] > 0.999):
                spans = list(group)
                text = " ".join(span["text"] for span in spans)
                # A lone black letter that leaves no ink is a symbol's piece, such as the stroke through ≠.
                if is_unseen and (len(text) > 1 or spans[0]["color"]):
                    yield text

    def lines(self) -> list[Line]:
        runs: list[tuple[str, Look]] = []
        baseline = None
        for row in self._rows:
            is_beside = baseline is not None and abs(row[0]["origin"][1] - baseline) < 3
            runs.append((" " if is_beside else "\n", PLAIN))
            runs += [(span["text"], self._look(span)) for span in row]
            baseline = row[0]["origin"][1]
        return looks.line(runs)

    def _ground(self, span: Span) -> tuple[float, bytes]:
        """The commonest colour where the letters stand, and its share."""
        (left, top, right, bottom), size = span["bbox"], span["size"]
        middle = (top + bottom) / 2
        box = (pymupdf.Rect(left, middle - size / 4, right, middle + size / 4) * self._scale).irect
        if self._picture is None or (box & self._picture.irect).is_empty:
            return 0, b"\xff\xff\xff"
        return self._picture.color_topusage(clip=box)

    def _look(self, span: Span) -> Look:
        middle = (pymupdf.Point(span["bbox"][:2]) + span["bbox"][2:]) / 2
        if (
            span["text"].isspace()
            or _CODE_FONT.search(span["font"])
            or any(middle in link for link in self._links)
        ):
            return PLAIN
        look = looks.coloured(*pymupdf.sRGB_to_rgb(span["color"]))
        red, green, blue = span["ground"][1]
        look |= looks.coloured(red, green, blue, HIGHLIGHT)
        look |= {BOLD} if span["flags"] & pymupdf.TEXT_FONT_BOLD or _BOLD_FONT.search(span["font"]) else set()
        return look | ({ITALIC} if span["flags"] & pymupdf.TEXT_FONT_ITALIC else set())


def _words(span: Span) -> Iterator[Span]:
    """A highlight or a box may cover only some of a span's words."""
    for _, group in groupby(span["chars"], key=lambda each: each["c"].isspace()):
        chars = list(group)
        box = (*chars[0]["bbox"][:2], *chars[-1]["bbox"][2:])
        yield span | {"text": "".join(each["c"] for each in chars), "bbox": box}
