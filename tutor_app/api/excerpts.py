"""Where a quote stands in its document."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz import fuzz

from rag_lib.documents import Block, Box
from rag_lib.text import letters

LEAST_LIKENESS = 80
MARGIN = 18  # Points.


def quoted_blocks(blocks: Sequence[Block], quotes: Sequence[str]) -> set[int]:
    """The positions of the blocks that the quotes run through."""
    texts = [letters(block.text) for block in blocks]
    stream, edges = "".join(texts), [0, *accumulate(map(len, texts))]
    positions = set()
    for wanted in filter(None, map(letters, quotes)):
        if found := fuzz.partial_ratio_alignment(wanted, stream, score_cutoff=LEAST_LIKENESS):
            spans = enumerate(pairwise(edges))
            positions |= {n for n, (start, end) in spans if start < found.dest_end and end > found.dest_start}
    return positions


def close_up(blocks: Sequence[Block], quotes: Sequence[str], reach: float) -> Box | None:
    """The printed width of a page, from a little above the quotes to about `reach` points below them.

    It is cut between blocks, so no line is halved. None means that the whole page should be shown.
    """
    boxes = [block.box for block in blocks if block.box]
    quoted = [box for position in quoted_blocks(blocks, quotes) if (box := blocks[position].box)]
    if not quoted:
        return None
    top, bottom = min(box[1] for box in quoted) - reach / 5, max(box[3] for box in quoted) + reach
    near = [box for box in boxes if box[3] > top and box[1] < bottom]
    top, bottom = min(box[1] for box in near), max(box[3] for box in near)
    # Figures leave no text, so the gap down to the next block is taken in too.
    following = min((box[1] for box in boxes if box[1] >= bottom), default=bottom + reach)
    left, right = min(box[0] for box in boxes), max(box[2] for box in boxes)
    return left - MARGIN, top - 6, right + MARGIN, max(bottom + 2, following - 8)
