"""Cuts one problem into its parts, and tells each part's question from a solution printed under it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from core_lib.markup import MATHS
from rag_lib.documents import Block, Mark
from rag_lib.problems.asking import sets_a_task
from rag_lib.problems.numbering import INDENT

FAR_IN = 60  # Points. A bare label so much further in than the first stands under a figure.

_LETTERS = tuple("abcdefghijklmnopqrstuvwxyz")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_SERIES = (_LETTERS, tuple("ABCDEFGH"), _ROMAN, tuple(map(str, range(1, 21))))
_LABEL = r"(?P<open>\(?)(?P<label>[a-zA-H]|[ivx]{2,4}|\d{1,2})(?P<close>[.):])(?: |$)"
PART = re.compile(
    rf"(?:• )?(?:\[ \] )?(?:Part (?=\(?\w\b)(?P<named>[a-hA-H1-9])(?: |$)|"
    rf"(?:Part |\d{{1,2}}[ .]?(?=\(?[a-z][.)]))?{_LABEL})"
)
_RUN_IN = re.compile(rf"(?<![^\s]){_LABEL}")
_REFERS = re.compile(
    r"\b(?:parts?|in|of|from|to|see|and|or|fig\w*\.?(?: \S+)?|question|problem) $", re.IGNORECASE
)
_SAYS_SOLUTION = r"(?:(?:model|worked|correct|final|show) )?(?:solutions?|answer|ans|soln?|решение|ответ)"
SOLUTION = re.compile(
    rf"\W*{_SAYS_SOLUTION}\s*(?:[:.]\s*(?:\[[\d.]+ ?(?:in|cm|mm|pt|e[mx])\]\s*)?|$)", re.IGNORECASE
)
_RUN_IN_SOLUTION = re.compile(rf"(?<=[.?$)] )(?=[A-Z])(?i:{_SAYS_SOLUTION}) ?: ")
_LEFT_BLANK = re.compile(rf"{SOLUTION.pattern}[_.…\s]{{3,}}\S{{0,8}}", re.IGNORECASE)
_MARKS = re.compile(
    r"[(\[](\d{1,3}) ?(?:marks?|points?|pts?)\.?[)\]]|(?:^|(?<=[\s.?]))\[(\d{1,2})\]$", re.IGNORECASE
)

Span = tuple[int, int]  # A sheet's first and last block.


class Piece(NamedTuple):
    """A block, or a stretch of one, and its number in the sheet."""

    place: int
    block: Block
    solves: bool = False


@dataclass(frozen=True)
class Part:
    """A part of a problem, or the stem before its parts, whose label is empty.

    `solution` is filled only on a sheet that sets each solution, so labelled, under its question.
    """

    label: str
    pieces: list[Piece] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [each.block for each in self.pieces if each.block.text and not each.solves]

    @property
    def solution(self) -> list[Block]:
        return [each.block for each in self.pieces if each.block.text and each.solves]

    @property
    def labelled(self) -> list[Piece]:
        """Its pieces with the label put back, to be run together with other parts."""
        if not (self.label and self.pieces):
            return self.pieces
        first, label = self.pieces[0].block, f"({self.label}) "
        marks = tuple(Mark(style, start + len(label), end + len(label)) for style, start, end in first.marks)
        block = replace(
            first, text=label + first.text, marks=marks, written=first.written and label + first.written
        )
        return [self.pieces[0]._replace(block=block), *self.pieces[1:]]

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    @property
    def marks(self) -> int:
        return sum(
            int(found[1] or found[2]) for block in self.blocks for found in _MARKS.finditer(block.text)
        )


def spans_of(pieces: Sequence[Piece]) -> list[Span]:
    """The runs of blocks that they stand in."""
    places = sorted({each.place for each in pieces})
    runs = (list(run) for _, run in groupby(enumerate(places), key=lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1]) for run in runs]


def parts_of(pieces: list[Piece]) -> list[Part]:
    """The stem, and then the parts. Labels that run on within a paragraph count if there are no others."""
    pieces = [each for piece in pieces for each in _apart_from_its_answer(piece)]
    run_in = [each for piece in pieces for each in _by_its_labels(piece)]
    plain, finer = _starts(pieces), _starts(run_in)
    opens_alike = not plain or (finer and run_in[finer[0]].place == pieces[plain[0]].place)
    pieces, starts = (run_in, finer) if len(finer) > len(plain) and opens_alike else (pieces, plain)
    parts = [Part("", pieces[: starts[0]] if starts else pieces)]
    for start, end in pairwise([*starts, len(pieces)]):
        label, length = _label(pieces[start].block)
        opening = pieces[start]._replace(block=stretch(pieces[start].block, length))
        parts.append(Part(label, [opening, *pieces[start + 1 : end]]))
    return list(_with_lead_ins([Part(part.label, list(_solving(part.pieces))) for part in parts]))


def stretch(block: Block, start: int, end: int | None = None) -> Block:
    """Some of its text, with its marks and as much of its LaTeX as can be told to go with that."""
    text = block.text[start:end]
    text = text if re.match(r" ?\.\d", text) else text.lstrip(" .:—–|")
    start = len(block.text[:end]) - len(text)
    marks = (
        Mark(each.style, max(0, each.start - start), min(each.end - start, len(text))) for each in block.marks
    )
    kept = tuple(mark for mark in marks if mark.end > mark.start)
    return replace(block, text=text.strip(), marks=kept, written=_written(block, start, end))


def _written(block: Block, start: int, end: int | None) -> str:
    """It is cut at the same labels as the text, which are prose and so stand in both."""
    before, after = block.text[:start].split()[-1:], block.text[end:].split()[:1] if end else []
    rest = block.written
    for word in before:
        _, found, rest = f" {rest} ".partition(f" {word} ")
        if not found or f" {block.text[:start]} ".count(f" {word} ") > 1:
            return ""
    for word in after:
        rest, found, _ = f" {rest} ".partition(f" {word} ")
        if not found or f" {word} " in f" {block.text[start:end]} ":
            return ""
    return "" if rest.count("$") % 2 else rest.strip()


def _label(block: Block) -> tuple[str, int]:
    found = None if block.kind == "code" else PART.match(block.text)
    return (found["label"] or found["named"], found.end()) if found else ("", 0)


def _starts(pieces: list[Piece]) -> list[int]:
    """Letters win over numerals, which are then a list of facts, unless they start again under each numeral."""
    runs = [run for series in _SERIES if len((run := _run(pieces, series))[0]) > 1]
    if not runs:
        return []
    if (
        _label(pieces[runs[0][0][0]].block)[0] == "A"
    ):  # Capitals may be the options of each numeral's question.
        runs.sort(key=lambda run: not sets_a_task(pieces[run[0][0]].block.text))
    (starts, restarts), earliest = runs[0], min(runs)
    if not restarts:
        return starts
    return [] if earliest[1] else earliest[0]


def _run(pieces: list[Piece], series: tuple[str, ...]) -> tuple[list[int], bool]:
    """Where each label of the series stands, and whether the series starts again beside them."""
    starts: list[int] = []
    passed, inner, restarts = 0, None, False
    for place, (_, block, _) in enumerate(pieces):
        label, length = _label(block)
        if label not in series or _is_in_a_figure(
            block, length, pieces[starts[-1] if starts else place].block
        ):
            continue
        if starts and label == series[0]:
            outer = _depth(pieces[starts[-1]].block)
            inner = _depth(block) if _depth(block) > outer + 1 else inner
            is_solved = sum(bool(SOLUTION.match(each.block.text)) for each in pieces[:place]) == 1
            restarts |= (
                abs(_depth(block) - outer) <= 1 and passed > 1 and sets_a_task(block.text) and not is_solved
            )
        elif inner is not None and abs(_depth(block) - inner) <= 1:
            continue
        # One label may be lost in a figure, but (i) after (g) is a numeral.
        elif label in series[passed : passed + 1 + (passed > 0 and label != "i")]:
            starts.append(place)
            passed, inner = series.index(label) + 1, None
    return starts, restarts


def _depth(block: Block) -> float:
    return block.box[0] / INDENT if block.box else 2 * block.level


def _is_in_a_figure(block: Block, length: int, last: Block) -> bool:
    """As the labels of its panels are."""
    rest = block.text[length:]
    if (beside := PART.fullmatch(rest)) and beside["label"] in _LETTERS[1:8]:
        return True
    return bool(block.box and last.box and not rest and block.box[0] > last.box[0] + FAR_IN)


def _by_its_labels(piece: Piece) -> list[Piece]:
    """As in "Find (a) its speed and (b) its height"."""
    text = MATHS.sub(lambda found: "x" * len(found[0]), piece.block.text)
    run: list[re.Match[str]] = []
    for found in _RUN_IN.finditer(text) if piece.block.kind in ("text", "row", "formula") else ():
        if not run:
            opens = found.start() <= 2 or (
                found["label"] in "aiA" and not _REFERS.search(text, 0, found.start())
            )
            run += [found] * (opens and not found["label"].isdigit())
            continue
        last, between = run[-1], text[run[-1].end() : found.start()]
        follows = any((last["label"], found["label"]) in pairwise(series) for series in _SERIES)
        alike = last.group("open", "close") == found.group("open", "close")
        if follows and alike and not _REFERS.search(re.sub(r"(?<=\S) (?:and|or) $", "", between) or "and "):
            run.append(found)
    edges = (
        sorted({0, *(each.start() for each in run if each.start() > 2), len(text)}) if len(run) > 1 else []
    )
    return [piece._replace(block=stretch(piece.block, *edge)) for edge in pairwise(edges)] or [piece]


def _apart_from_its_answer(piece: Piece) -> list[Piece]:
    found = _RUN_IN_SOLUTION.search(piece.block.text)
    if not found or not sets_a_task(piece.block.text[: found.start()]):
        return [piece]
    halves = stretch(piece.block, 0, found.start()), stretch(piece.block, found.start())
    return [piece._replace(block=each) for each in halves]


def _solving(pieces: list[Piece]) -> Iterator[Piece]:
    """A solution runs on until a labelled question that has a solution of its own."""
    opens = [
        bool(SOLUTION.match(each.block.text)) and not _LEFT_BLANK.fullmatch(each.block.text)
        for each in pieces
    ]
    solves = False
    for place, piece in enumerate(pieces):
        if solves and any(opens[place + 1 :]) and PART.match(piece.block.text):
            solves = not sets_a_task(piece.block.text)
        solves = solves or opens[place]
        yield piece._replace(solves=solves)


def _with_lead_ins(parts: list[Part]) -> Iterator[Part]:
    """Prose that follows a solution, outside its list, leads into the next part."""
    carried: list[Piece] = []
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        own, first = part.pieces, next((each.block for each in part.pieces if each.solves), None)
        end = len(own)
        while following and first and not first.box and own[end - 1].block.level < first.level:
            end -= 1
        leads_in = any(
            re.match(r"(Now|Next|Suppose|Assume|Consider|For the)\b", each.block.text) for each in own[end:]
        )
        end = end if leads_in else len(own)
        yield Part(part.label, carried + own[:end])
        carried = [each._replace(solves=False) for each in own[end:]]
