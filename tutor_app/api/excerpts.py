"""Where a quote stands in its document."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz import fuzz

from rag_lib.documents import Block, Box
from rag_lib.text.words import letters

LEAST_LIKENESS = 80
MARGIN = 18  # Points.


def quoted_blocks(blocks: Sequence[Block], quotes: Sequence[str]) -> set[int]:
    """The positions of the blocks that the quotes run through."""
    texts = [letters(block.text) for block in blocks]
    stream, edges = "".join(texts), [0, *accumulate(map(len, texts))]
    spans = [span for wanted in filter(None, map(letters, quotes)) for span in _spans(wanted, stream)]
    return {
        position
        for position, (start, end) in enumerate(pairwise(edges))
        if any(start < last and end > first for first, last in spans)
    }


def _spans(wanted: str, stream: str) -> list[tuple[int, int]]:
    """Words that stand twice could mean either place, so both are given."""
    if exact := [found.span() for found in re.finditer(re.escape(wanted), stream)]:
        return exact
    near = fuzz.partial_ratio_alignment(wanted, stream, score_cutoff=LEAST_LIKENESS)
    return [(near.dest_start, near.dest_end)] if near else []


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
    following = min((box[1] for box in boxes if box[1] >= bottom), default=bottom + 2 * MARGIN)
    left, right = min(box[0] for box in boxes), max(box[2] for box in boxes)
    return left - MARGIN, top - 6, right + MARGIN, max(bottom + 2, following - 8)
