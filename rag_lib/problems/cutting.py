"""Cuts one sheet's blocks into problems, and each problem into its parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rag_lib.documents import Block, Mark
from rag_lib.problems.numbering import Start, is_key_heading, problem_starts

_LETTERS = tuple("abcdefghijklmnopqrstuvwxyz")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_DIGITS = tuple(map(str, range(1, 21)))
_PART = re.compile(r"(?:• )?(?:Part |\d{1,2} ?(?=\(?[a-z][.)]))?\(?([a-z]|[ivx]{2,4}|\d{1,2})[.):](?: |$)")
_SOLUTION = re.compile(
    r"\W*(?:(?:model |worked )?solutions?|answer|решение|ответ)\s*(?:[:.]\s*|$)", re.IGNORECASE
)
_ASKS = re.compile(
    r"\?|(?:^|[.:,;)] |\s(?=(?-i:[A-Z])))"
    r"(?:analy[sz]e|calculate|choose|compare|compute|define|derive|describe|"
    r"design|determine|discuss|draw|estimate|evaluate|explain|express|find|give|identify|implement|list|obtain|"
    r"plot|prove|provide|represent|show|simplify|sketch|solve|state|use|verify|write|decide|convert)\b",
    re.IGNORECASE,
)
_NOTICE = re.compile(r"©|terms of use|all rights reserved|creative commons", re.IGNORECASE)
_THE_END = re.compile(r"\W*(end of (the )?\w+( paper)?|good luck)\W*", re.IGNORECASE)
_SECTION = re.compile(r"(?:Section|Part) ([A-F]|[IVX]{1,3})(?:$|\s*[:.(—–-].{0,80}$)", re.IGNORECASE)
_MARKS = re.compile(
    r"[(\[](\d{1,3}) ?(?:marks?|points?|pts?)\.?[)\]]|(?:^|(?<=[\s.?]))\[(\d{1,2})\]$", re.IGNORECASE
)


Span = tuple[int, int]  # A sheet's first and last block.


@dataclass(frozen=True)
class Part:
    """A part of a problem, or the stem before its parts, whose label is empty.

    `solution` is filled only on a sheet that sets each solution, so labelled, under its question.
    """

    label: str
    blocks: list[Block] = field(default_factory=list)
    solution: list[Block] = field(default_factory=list)

    @property
    def marks(self) -> int:
        return sum(
            int(found[1] or found[2]) for block in self.blocks for found in _MARKS.finditer(block.text)
        )


@dataclass(frozen=True)
class SheetProblem:
    """Blocks `first` to `last` of its sheet. The text of its `stem` and `parts` is without their labels."""

    number: str
    first: int
    last: int
    stem: Part
    parts: list[Part]

    @property
    def marks(self) -> int | None:
        return self.stem.marks or sum(part.marks for part in self.parts) or None

    @property
    def blocks(self) -> list[Block]:
        return [block for part in (self.stem, *self.parts) for block in part.blocks]

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    @property
    def holds_its_solution(self) -> bool:
        return any(part.solution for part in (self.stem, *self.parts))


def asks_something(text: str) -> bool:
    """Whether it has a question or an order. What is not in English is taken to."""
    return bool(_ASKS.search(text)) or not re.search(r"\b(the|this|and)\b", text, re.IGNORECASE)


def cut(blocks: Sequence[Block]) -> list[SheetProblem]:
    """A key at the sheet's end is shared out among the problems that it answers."""
    for key in (index for index in range(len(blocks)) if is_key_heading(blocks, index)):
        problems = _by_section(blocks, 0, key)
        answers = {each.number: each for each in _by_section(blocks, key + 1, len(blocks))}
        if len(problems) > 1 and len(answers) > 1 and answers.keys() <= {each.number for each in problems}:
            return [_answered(each, answers.get(each.number)) for each in problems]
    return _by_section(blocks, 0, len(blocks))


def _by_section(blocks: Sequence[Block], begin: int, end: int) -> list[SheetProblem]:
    """Where each section counts from 1, the later ones' labels are part of the number: 1, 2, B1."""
    heads = {i: found[1] for i in range(begin, end) if (found := _SECTION.match(blocks[i].text))}
    whole = _between(blocks, begin, end)
    sections = {heads[first]: _between(blocks, first, last) for first, last in pairwise([*heads, end])}
    restarts = sum(problems[0].number == "1" for problems in sections.values() if problems) > 1
    if not restarts or len(sections) < len(heads) or (whole and whole[0].first < min(heads)):
        return whole
    return [
        replace(each, number=f"{label * bool(place)}{each.number}")
        for place, (label, problems) in enumerate(sections.items())
        for each in problems
    ]


def _between(blocks: Sequence[Block], begin: int, end: int) -> list[SheetProblem]:
    starts = [replace(start, block=start.block + begin) for start in problem_starts(blocks[begin:end])]
    ends = [start.block for start in starts[1:]] + [_end(blocks[:end], start) for start in starts[-1:]]
    return [_problem(blocks, start, stop) for start, stop in zip(starts, ends, strict=False)]


def _answered(problem: SheetProblem, answer: SheetProblem | None) -> SheetProblem:
    if not answer:
        return problem
    if [part.label for part in problem.parts] != [part.label for part in answer.parts]:
        return replace(problem, stem=replace(problem.stem, solution=answer.blocks))
    stem, *parts = (
        replace(part, solution=given.blocks + given.solution)
        for part, given in zip((problem.stem, *problem.parts), (answer.stem, *answer.parts), strict=True)
    )
    return replace(problem, stem=stem, parts=parts)


def _end(blocks: Sequence[Block], last: Start) -> int:
    """The last problem stops at "End of exam", or at a final page that is only a copyright notice."""
    after = range(last.block + 1, len(blocks))
    final_page = [
        index for index in after if blocks[index].page == blocks[-1].page != blocks[last.block].page
    ]
    notice = " ".join(blocks[index].text for index in final_page)
    end = (
        final_page[0]
        if len(notice) < 800 and _NOTICE.search(notice) and not _PART.match(notice)
        else len(blocks)
    )
    return next(
        (index for index in range(last.block + 1, end) if _THE_END.fullmatch(blocks[index].text)), end
    )


def _problem(blocks: Sequence[Block], start: Start, end: int) -> SheetProblem:
    while end - 1 > start.block and _opens_a_section(blocks[end - 1]):
        end -= 1
    own = [_without_label(blocks[start.block], start.label_end), *blocks[start.block + 1 : end]]
    stem, *parts = _parts([block for block in own if block.text])
    return SheetProblem(start.number, start.block, end - 1, stem, parts)


def _opens_a_section(block: Block) -> bool:
    """A heading such as "Optional problems" belongs to what follows it; a figure's caption does not."""
    return bool(_SECTION.match(block.text)) or (
        block.kind == "heading" and block.level <= 2 and not re.match(r"fig|table", block.text, re.IGNORECASE)
    )


def _parts(blocks: list[Block]) -> Iterator[Part]:
    labels = [found[1] if (found := _PART.match(block.text)) else None for block in blocks]
    series = next(
        (each for each in (_LETTERS, _ROMAN, _DIGITS) if each[0] in labels and each[1] in labels), ()
    )
    part, solving = Part(""), False
    for block, label in zip(blocks, labels, strict=True):
        passed = series.index(part.label) + 1 if part.label else 0
        # One label may be lost in a figure, but (i) after (g) is a numeral.
        if label in series[passed : passed + 1 + (passed > 0 and label != "i")]:
            yield part
            part, solving = Part(str(label)), False
            block = _without_label(block, _PART.match(block.text).end())  # type: ignore[union-attr]
        solving = solving or bool(_SOLUTION.match(block.text))
        if block.text:
            (part.solution if solving else part.blocks).append(block)
    yield part


def _without_label(block: Block, length: int) -> Block:
    text = block.text[length:].lstrip(" .:—–")
    shift = len(block.text) - len(text)
    marks = (Mark(mark.style, max(0, mark.start - shift), mark.end - shift) for mark in block.marks)
    return replace(block, text=text, marks=tuple(mark for mark in marks if mark.end > 0))
