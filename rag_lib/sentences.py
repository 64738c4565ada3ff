"""A block's whole sentences, each as it stands on the page and as it can be shown."""

import re
from dataclasses import dataclass
from itertools import groupby

from core_lib.markup import MATHS
from rag_lib.documents import Block, Mark
from rag_lib.text import BULLET, word_count, wordiness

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
# A PDF's text often loses the space on one side of an operator.
_LOPSIDED_OPERATOR = re.compile(r"(?<=\S)[=+−<>≤≥≠∈∪∩∗⋅×→] | [=<>≤≥≠∈∪∩∗⋅×→](?=\S)|(?<=[\d)\]]) −(?=\w)")
_EQUATION_THEN_PROSE = re.compile(
    r"(?P<equation>\S[^=≡]{0,40}[=≡].{1,120}?) (?=[A-Z][a-z]{2,}:?(?: [A-Za-z-]{2,}){3})"
)
_RAISED = dict(zip("0123456789+-−()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789+-−()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎", strict=True))


@dataclass(frozen=True)
class Sentence:
    """`shown` has its exponents and subscripts back, and a placeholder for what is `garbled`."""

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
    spans = [part for span in spans for part in _after_formula(block, *span)] if block.box else spans
    bullet = BULLET.match(block.text) if block.kind == "text" else None
    return [_sentence(block, max(start, bullet.end() if bullet else 0), end) for start, end in spans]


def _after_formula(block: Block, start: int, end: int) -> list[tuple[int, int]]:
    """On a slide, a sentence may follow a displayed equation with no full stop between them."""
    found = _EQUATION_THEN_PROSE.match(block.text, start, end)
    if not found or wordiness(found["equation"]) > 0.5 or word_count(found["equation"].split()[0]):
        return [(start, end)]
    return [(start, found.end("equation")), (found.end(), end)]


def _sentence(block: Block, start: int, end: int) -> Sentence:
    text = block.text[start:end]
    marks = [
        Mark(mark.style, max(mark.start, start) - start, min(mark.end, end) - start)
        for mark in block.marks
        if mark.start < end and mark.end > start
    ]
    shown = text
    for mark in sorted(marks, key=lambda mark: -mark.start):
        if mark.style == "stacked":
            shown = shown[: mark.start] + "\ufffd" * (mark.end - mark.start) + shown[mark.end :]
        elif mark.style != "bold":
            space = " " * shown[mark.end : mark.end + 1].isalpha()
            shown = (
                shown[: mark.start] + _script(text[mark.start : mark.end], mark) + space + shown[mark.end :]
            )
    if block.box:
        shown = re.sub("\u0338 ?=", " ≠", shown)  # TeX strikes the stroke before the sign.
        shown = _LOPSIDED_OPERATOR.sub(lambda operator: f" {operator[0].strip()} ", shown)
    garbled = bool(_GARBAGE.search(shown))
    bold = tuple(text[mark.start : mark.end] for mark in marks if mark.style == "bold")
    return Sentence(text, _without_garbage(shown) if garbled else shown, garbled, bold)


def _without_garbage(text: str) -> str:
    """Each run of symbols with garbage in it becomes the placeholder: half a formula would mislead."""
    parts = []
    for wordy, pieces in groupby(text.split(), key=lambda piece: len(piece) > 1 and bool(word_count(piece))):
        run = " ".join(pieces)
        parts.append(
            run if wordy or not _GARBAGE.search(run) else PLACEHOLDER + re.sub(r".*?([.,;:]?)$", r"\1", run)
        )
    return " ".join(parts)


def _script(text: str, mark: Mark) -> str:
    glyphs, sign = (_RAISED, "^") if mark.style == "raised" else (_LOWERED, "_")
    if all(character in glyphs for character in text):
        return "".join(glyphs[character] for character in text)
    if text in ("′", "′′", "∗", "*", "th", "st", "nd", "rd"):
        return text
    return f"{sign}{text}" if len(text) == 1 else f"{sign}({text})"
