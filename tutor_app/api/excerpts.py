"""Where a quote stands in its document."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from rag_lib.documents import Block, Box
from rag_lib.text import letters

LEAST_LIKENESS = 80
MARGIN = 18  # Points.


def quoted_blocks(blocks: Sequence[Block], quote: str) -> list[int]:
    """The positions of the blocks that the quote runs through."""
    texts, wanted = [letters(block.text) for block in blocks], letters(quote)
    found = fuzz.partial_ratio_alignment(wanted, "".join(texts), score_cutoff=LEAST_LIKENESS)
    if not (wanted and found):
        return []
    positions, start = [], 0
    for position, text in enumerate(texts):
        if start < found.dest_end and start + len(text) > found.dest_start:
            positions.append(position)
        start += len(text)
    return positions


def close_up(blocks: Sequence[Block], quote: str, reach: float) -> Box | None:
    """The printed width of a page, from about `reach` points above the quote to as far below it.

    It is cut between blocks, so no line is halved. None means that the whole page should be shown.
    """
    boxes = [block.box for block in blocks if block.box]
    quoted = [box for position in quoted_blocks(blocks, quote) if (box := blocks[position].box)]
    if not quoted:
        return None
    top, bottom = min(box[1] for box in quoted) - reach, max(box[3] for box in quoted) + reach
    near = [box for box in boxes if box[3] > top and box[1] < bottom]
    top, bottom = min(box[1] for box in near), max(box[3] for box in near)
    # Figures leave no text, so the gap down to the next block is taken in too.
    following = min((box[1] for box in boxes if box[1] >= bottom), default=bottom + reach)
    left, right = min(box[0] for box in boxes), max(box[2] for box in boxes)
    return left - MARGIN, top - 4, right + MARGIN, max(bottom + 2, min(following - 2, bottom + 2 * reach))
