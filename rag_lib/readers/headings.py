"""Headings that an author only made look like headings: a short line in bold, in capitals or on its own."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from rag_lib.documents import Block
from rag_lib.readers.runs import FIELD, is_labelled
from rag_lib.text.words import SENTENCE_END, word_count

HEADING_WORDS = 8
BLOCKS_PER_HEADING = 30  # A file with more headings than this has its own, and a plain line in it is none.
NUMBERED, CAPITALS, BOLD, ALONE = range(4)  # How a line stands out, from most to least.
# These belong to the problem or the argument around them.
_LEAD_IN = re.compile(
    r"(solution|answer|hint|proof|note|example|where|then|thus|hence|so|and|or|figure|table|source)s?\b",
    re.IGNORECASE,
)
_NO_NAME = re.compile(r"[=|@]|^(Prof|Professor|Dr)\b|^.{,3}$")
_UNIT = re.compile(
    r"(lecture|week|chapter|unit|module|session|лекция|глава) \d{1,2} ?[:.(–—-]", re.IGNORECASE
)


def with_headings(blocks: list[Block]) -> list[Block]:
    levels = [block.level for block in blocks if block.kind == "heading"]
    if _has_debris(blocks):
        return blocks
    has_its_own = len(levels) > max(2, len(blocks) / BLOCKS_PER_HEADING)
    looks = [_look(*pair) for pair in pairwise(blocks)] + [None]
    looks = [None if has_its_own and look == ALONE else look for look in looks]
    times = Counter(block.text for block in blocks)  # A speaker's name or an axis's label recurs.
    looks = [look if times[block.text] <= 2 else None for block, look in zip(blocks, looks, strict=False)]
    ranks = sorted({look for look in looks if look is not None})
    top = max(levels, default=1) + 1
    return [
        block
        if look is None
        else replace(block, kind="heading", level=min(top + ranks.index(look), 6), marks=())
        for block, look in zip(blocks, looks, strict=False)
    ]


def _has_debris(blocks: list[Block]) -> bool:
    """In a PDF, scraps of figures and formulas are short lines too."""
    scraps = sum(block.box is not None and not re.search(r"[^\W\d_]{3}", block.text) for block in blocks)
    return scraps > len(blocks) / 25


def _look(block: Block, following: Block) -> int | None:
    text, words = block.text, block.text.split()
    bold = any(mark.style == "bold" and mark.end - mark.start >= len(text) - 4 for mark in block.marks)
    if bold and text.endswith(":"):
        text = re.sub(r"^\d{1,2}\. ", "", text)
    on_a_slide = block.page and not block.box  # Which has one heading, its title.
    if block.kind != "text" or block.level or on_a_slide or block.seconds is not None or is_labelled(text):
        return None
    if (
        len(words) > HEADING_WORDS
        or SENTENCE_END.search(text)
        or text.endswith((",", ";"))
        or _LEAD_IN.match(text)
    ):
        return None
    prose = len(following.text.split()) > 2 * HEADING_WORDS and not following.text[0].islower()
    if _UNIT.match(text):
        return NUMBERED if bold or prose else None
    if (
        not text[0].isupper()
        or word_count(text) < max(1, len(words) - 2)
        or FIELD.match(text)
        or _NO_NAME.search(text)
    ):
        return None
    if text.isupper() or bold:
        return CAPITALS if text.isupper() else BOLD
    capitalised = all(word[0].isupper() for word in words if len(word) > 4)
    leads = prose or is_labelled(following.text) or following.kind == "row" or FIELD.match(following.text)
    return ALONE if capitalised and leads and not re.search(r"\d|, ", text) else None
