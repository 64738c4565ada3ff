"""A block's whole sentences, each as it stands on the page and as it can be shown."""

import re
from dataclasses import dataclass
from itertools import groupby

from core_lib.markup import MATHS
from rag_lib.documents import Block
from rag_lib.text.words import BULLET, word_count

PLACEHOLDER = "[formula]"

_BOUNDARY = re.compile(r"[.?!…][\"'”’)\]]*\s+(?=[\"'“‘(«$]*[^\W_])|。")
_ABBREVIATION = re.compile(
    r"(^|[\s(])(e\.g|i\.e|eg|ie|cf|vs|al|approx|figs?|eqs?|eqn|sec|ch|pp?|no|vol|dr|prof|mrs?|ms|st|u\.s|т\.[едп])$"
    r"|^\W*(\d{1,2}|[a-z])$",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"(^|[A-Z]\.\s?|[A-Z][a-z]+\s|\b(by|and)\s)[A-Z]$")
# Replacement marks, private glyphs, and the arrows and pieces that TeX fonts give for Greek and brackets.
_GARBAGE = re.compile(
    "[\ufffd\ue000-\uf8ff\u21e0-\u21ff\u2318\u2326\u2327\u239b-\u23b3\u2713\u270f\u21b5]|\\(cid:|\\bj[!⌦]"
)


@dataclass(frozen=True)
class Sentence:
    """`shown` has a placeholder for what is `garbled`."""

    text: str
    shown: str
    garbled: bool
    bold: tuple[str, ...]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    maths = [match.span() for match in MATHS.finditer(text)] if "$" in text else []
    spans, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        before = text[max(start, boundary.start() - 30) : boundary.start()]
        abbreviated = boundary[0][0] == "." and (_ABBREVIATION.search(before) or _INITIAL.search(before))
        runs_on = text[boundary.end() : boundary.end() + 1].islower()
        if abbreviated or runs_on or any(first <= boundary.start() < last for first, last in maths):
            continue
        spans.append((start, boundary.start() + len(boundary[0].rstrip())))
        start = boundary.end()
    return [*spans, (start, len(text))] if text[start:].strip() else spans


def sentences(block: Block) -> list[Sentence]:
    spans = sentence_spans(block.text) if block.kind == "text" else [(0, len(block.text))]
    bullet = BULLET.match(block.text) if block.kind == "text" else None
    return [_sentence(block, max(start, bullet.end() if bullet else 0), end) for start, end in spans]


def is_garbled(text: str) -> bool:
    return bool(_GARBAGE.search(text))


def without_garbage(block: Block, start: int, end: int) -> str:
    """Each run of symbols with garbage in it becomes the placeholder: half a formula would mislead."""
    text = block.text[start:end]
    for mark in block.marks:
        first, last = max(mark.start, start) - start, min(mark.end, end) - start
        if mark.style == "stacked" and first < last:
            text = text[:first] + "\ufffd" * (last - first) + text[last:]
    if not is_garbled(text):
        return text
    parts = []
    for wordy, pieces in groupby(text.split(), key=lambda piece: len(piece) > 1 and bool(word_count(piece))):
        run = " ".join(pieces)
        parts.append(run if wordy or not is_garbled(run) else PLACEHOLDER + run[-1] * (run[-1] in ".,;:"))
    return " ".join(parts)


def _sentence(block: Block, start: int, end: int) -> Sentence:
    text, shown = block.text[start:end], without_garbage(block, start, end)
    marks = (mark for mark in block.marks if mark.style == "bold" and mark.start < end and mark.end > start)
    bold = tuple(block.text[max(mark.start, start) : min(mark.end, end)] for mark in marks)
    return Sentence(text, shown, shown != text, bold)
