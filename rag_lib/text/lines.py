"""A document as lines: the sentences, list items, formulas and rows of which chunks and passages are made."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby
from math import ceil
from typing import NamedTuple

from core_lib.markup import escape
from rag_lib.documents import CELL_SEPARATOR, Block, Line
from rag_lib.text import traits
from rag_lib.text.sentences import PLACEHOLDER, is_garbled, sentence_spans, without_garbage
from rag_lib.text.traits import Trait
from rag_lib.text.words import BULLET, ENUMERATOR, SENTENCE_END, tokens, word_count

LONGEST, PIECE = 420, 220  # Characters. Longer text, such as captions with no stops, is cut in even pieces.
LABEL_WORDS, SCRAP_WORDS = 3, 5
LONGEST_ROW, TALLEST_TABLE = 800, 150
SHORT_WHOLE = 480  # A slide, section or list that is no longer than this is never shown in part.
_PAUSE = re.compile(r"(?<=[,;:])\s|(?<=--)\s|\n")
_SPACE = re.compile(r"\s")
_WORKED_OUT = re.compile(r"[(\[].*=|=.*[(\[]")


class Bond(IntEnum):
    """How much is lost by parting a line from the one before it."""

    SECTION = 0
    PARAGRAPH = 1
    SENTENCE = 2
    THOUGHT = 3
    STEP = 4  # Of a numbered list.
    WHOLE = 5


class Piece(NamedTuple):
    """Characters `start` to `end` of a block, and their Markdown."""

    start: int
    end: int
    markdown: str


def lines_of(blocks: list[Block]) -> list[Line]:
    lines: list[Line] = []
    voice, section = Trait.SPOKEN * traits.is_speech(blocks), 0
    before = ""
    for index, block in enumerate(blocks):
        section = traits.under(block.text) if block.kind == "heading" else section
        is_scrap = _is_scrap(block)
        shared = (
            Trait.SCRAP * is_scrap
            | voice
            | _of_kind(block)
            | (traits.under(traits.label_of(block)) or section)
        )
        for position, piece in enumerate(pieces(blocks, index)):
            text = block.text[piece.start : piece.end]
            bare = ENUMERATOR.sub("", BULLET.sub("", text))
            found = shared | traits.of_line(bare, set(tokens(bare))) | Trait.OPENS_PARAGRAPH * (not position)
            found |= Trait.UNSHOWN * (piece.markdown in ("", PLACEHOLDER))
            found |= Trait.BOLD * any(
                m.style == "bold" and piece.start <= m.start < piece.end for m in block.marks
            )
            line = Line(index, piece.start, piece.end, len(piece.markdown), 0, word_count(text), int(found))
            bond = _bond(blocks, lines[-1], before, line, bare) if lines else Bond.SECTION
            lines.append(line._replace(bond=int(bond)))
            before = text
    return _kept_whole(lines)


def pieces(blocks: list[Block], index: int) -> list[Piece]:
    block, text = blocks[index], blocks[index].text
    if block.kind == "row" and len(text) <= LONGEST_ROW:
        return [Piece(0, len(text), escape(with_column_names(blocks, index)))]
    neighbours = blocks[max(0, index - 1) : index + 2]
    if block.kind == "figure" or (_is_scrap(block) and _labels_a_figure(block, neighbours)):
        return [Piece(0, len(text), "")]
    if block.kind == "formula":
        return [Piece(0, len(text), _formula(block))]
    spans = statements(text) if block.kind == "text" else [(0, len(text))]
    if block.written:
        written = [block.written[start:end] for start, end in statements(block.written)]
        if len(written) != len(spans):
            return [Piece(0, len(text), block.written)]
        return [Piece(*span, markdown) for span, markdown in zip(spans, written, strict=True)]
    return [Piece(*each, _shown(block, *each)) for span in spans for each in _cut(text, *span)]


def _is_scrap(block: Block) -> bool:
    is_loose = block.kind == "text" and not block.level and not ENUMERATOR.match(block.text)
    is_short = len(block.text) < 60 and len(block.text.split()) <= SCRAP_WORDS
    return is_loose and is_short and not re.search(r"[.?!:=]", block.text)


def _labels_a_figure(block: Block, neighbours: list[Block]) -> bool:
    return any(each.kind == "figure" and each.page == block.page for each in neighbours)


def statements(text: str) -> list[tuple[int, int]]:
    """A label such as "Definition (limit)." or "Prerequisites." stays with the sentence after it."""
    spans = sentence_spans(text)
    if len(spans) > 1 and len(re.sub(r"\(.*\)", "", text[: spans[0][1]]).split()) <= LABEL_WORDS:
        return [(0, spans[1][1]), *spans[2:]]
    return spans


def with_column_names(blocks: list[Block], index: int) -> str:
    """A table's row as it can be read alone."""
    first = index
    while first > max(0, index - TALLEST_TABLE) and blocks[first - 1].kind == "row":
        first -= 1
    names, cells = (blocks[each].text.split(CELL_SEPARATOR) for each in (first, index))
    if first == index or len(names) != len(cells) or len(names) < 3 or re.search(r"\d|@", blocks[first].text):
        return "; ".join(filter(None, cells)) if len(cells) > 2 else ": ".join(filter(None, cells))
    return "; ".join(
        f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=True) if cell
    )


def _formula(block: Block) -> str:
    if block.written or not block.box:
        return " ".join((block.written or escape(block.text)).replace("$$", "$").split())
    # Dates and marks look like formulas too, but a scan's equation is never to be trusted.
    is_stacked = any(mark.style == "stacked" for mark in block.marks)
    unsure = is_stacked or is_garbled(block.text) or _WORKED_OUT.search(block.text)
    return PLACEHOLDER if unsure else escape(block.text)


def _shown(block: Block, start: int, end: int) -> str:
    if block.kind == "code":
        return block.text[start:end]
    text = without_garbage(block, start, end)
    return escape(text if start else BULLET.sub("", text))


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for left in range(ceil((end - start) / PIECE) if end - start > LONGEST else 1, 1, -1):
        aim = start + (end - start) // left
        near = max(start + 1, aim - PIECE // 3), min(end - 1, aim + PIECE // 3)
        gaps = [*_PAUSE.finditer(text, *near)] or [*_SPACE.finditer(text, *near)]
        cut, resume = min((gap.span() for gap in gaps), key=lambda gap: abs(gap[0] - aim), default=(aim, aim))
        yield start, cut
        start = resume
    yield start, end


def _of_kind(block: Block) -> int:
    if block.kind == "heading":
        return Trait.HEADING
    listed = block.kind == "row" or block.level or BULLET.match(block.text) or ENUMERATOR.match(block.text)
    return Trait.FORMULA * (block.kind in ("formula", "code")) | Trait.ITEM * bool(listed)


def _bond(blocks: list[Block], last: Line, before: str, line: Line, text: str) -> Bond:
    above, block = blocks[last.block], blocks[line.block]
    if last.traits & Trait.HEADING:
        return Bond.WHOLE if above.page == block.page or block.kind != "heading" else Bond.SECTION
    if block.kind == "heading":
        return Bond.SECTION
    if not (line.size and last.size):
        return Bond.PARAGRAPH
    unfinished = not SENTENCE_END.search(before)
    if unfinished and (above is block or block.seconds is not None):
        return Bond.THOUGHT if last.start and above is block else Bond.SENTENCE  # It was cut for its length.
    completes = block.kind in ("formula", "code") or (text[:1].islower() and not line.traits & Trait.ITEM)
    if last.traits & Trait.INTRODUCES or (unfinished and completes):
        return Bond.THOUGHT if last.traits & line.traits & Trait.FORMULA else Bond.WHOLE
    if last.traits & Trait.ITEM and not line.start and ENUMERATOR.match(block.text) and block.text[0] != "1":
        return Bond.STEP
    both_listed = last.traits & line.traits & Trait.ITEM and not (block.kind == "row" and above is not block)
    if both_listed or completes or line.traits & Trait.LEANS_BACK or last.traits & Trait.ASKS:
        return Bond.THOUGHT
    return Bond.SENTENCE if above is block else Bond.PARAGRAPH


def _kept_whole(lines: list[Line]) -> list[Line]:
    """Short sections, and then short lists and trains of thought, are bound from end to end."""
    for weakest in (Bond.PARAGRAPH, Bond.THOUGHT):
        starts = 0
        numbered = [(starts := starts + (line.bond < weakest), line) for line in lines]
        lines = []
        for _, group in groupby(numbered, key=lambda pair: pair[0]):
            first, *rest = run = [line for _, line in group]
            is_short = sum(line.size for line in run) <= SHORT_WHOLE
            binds = is_short and (weakest == Bond.PARAGRAPH or run[-1].traits & Trait.ITEM)
            lines += [first, *(line._replace(bond=int(Bond.WHOLE)) for line in rest)] if binds else run
    return lines
