"""Where a problem stands on its pages. Figures leave no text, so the extent is taken from the ink."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rag_lib.documents import Block, Box

PADDING = 5  # Points, as are the rest.
FURNITURE_HEIGHT = 24  # A running head or a page number is no taller.
INK = 200  # Of 255. Darker than this is print, and not the grain of a scan.


class Region(NamedTuple):
    page: int
    box: Box


def regions(pdf: bytes, blocks: Sequence[Block], first: int, last: int) -> list[Region]:
    """One box for each page, from the top of block `first` down to the block after `last`."""
    import pymupdf

    from rag_lib.pdf.access import open_pdf

    start, following = blocks[first], blocks[last + 1] if last + 1 < len(blocks) else None
    if not (start.page and start.box):
        return []
    found = []
    with open_pdf(pdf) as document:
        for page in range(start.page, (following or blocks[last]).page + 1):  # type: ignore[operator]
            picture = document[page - 1].get_pixmap(colorspace=pymupdf.csGRAY)  # A pixel is a point.
            ink = np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width) < INK
            own = [block.box for block in blocks[first : last + 1] if block.page == page and block.box]
            top = max(0, int(start.box[1]) - PADDING) if page == start.page else 0
            bottom = (
                int(following.box[1]) if following and following.box and following.page == page else len(ink)
            )
            if own and bottom <= top:  # The next problem heads another column.
                bottom = int(max(box[3] for box in own))
            if box := _inked(ink, top, bottom, own):
                found.append(Region(page, box))
    return found


def _inked(ink: np.ndarray, top: int, bottom: int, own: list[Box]) -> Box | None:
    """The box around the ink between two heights, less the page's furniture."""
    from rag_lib.readers.pdf import MARGIN

    height, width = ink.shape
    edges = np.flatnonzero(np.diff(ink[top:bottom].any(axis=1), prepend=False, append=False)) + top
    bands = [
        (upper, lower)
        for upper, lower in edges.reshape(-1, 2).tolist()
        if any(box[1] < lower and upper < box[3] for box in own)
        or lower - upper > FURNITURE_HEIGHT
        or (own and MARGIN * height < upper and lower < (1 - 1.5 * MARGIN) * height and lower < bottom)
    ]
    if not bands:
        return None
    upper, lower = bands[0][0], bands[-1][1]
    columns = np.flatnonzero(ink[upper:lower].any(axis=0)).tolist()
    return (
        max(0, columns[0] - PADDING),
        max(top, upper - PADDING),
        min(width, columns[-1] + PADDING),
        min(bottom, lower + PADDING),
    )
