"""Cuts one sheet's blocks into problems."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rag_lib.documents import Block
from rag_lib.problems.answer_keys import with_keys_as_lists
from rag_lib.problems.asking import heads_no_problems
from rag_lib.problems.numbering import Start, is_key_heading, is_title, problem_starts
from rag_lib.problems.parts import PART, SOLUTION, Part, Piece, parts_of, stretch

_NOTICE = re.compile(r"©|terms of use|all rights reserved|creative commons", re.IGNORECASE)
_THE_END = re.compile(r"\W*(end of (the )?\w+( paper)?|good luck)\W*", re.IGNORECASE)
_OF_A_PROBLEM = re.compile(
    rf"{SOLUTION.pattern}|{PART.pattern}|part|step|hint|required|fig|table|data", re.IGNORECASE
)
_SECTION = re.compile(r"(?:Section|Part) ([A-F]|[IVX]{1,3})(?:$|\s*[:.(—–-].{0,80}$)", re.IGNORECASE)


@dataclass(frozen=True)
class SheetProblem:
    """Blocks `first` to `last` of its sheet. The text of its `stem` and `parts` is without their labels."""

    number: str
    first: int
    last: int
    stem: Part
    parts: list[Part]
    is_named: bool = False  # It is called a problem, a question or the like.

    @property
    def marks(self) -> int | None:
        return self.stem.marks or sum(part.marks for part in self.parts) or None

    @property
    def pieces(self) -> list[Piece]:
        return [piece for part in (self.stem, *self.parts) for piece in part.pieces]

    @property
    def blocks(self) -> list[Block]:
        return [block for part in (self.stem, *self.parts) for block in part.blocks]

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    @property
    def holds_its_solution(self) -> bool:
        return any(part.solution for part in (self.stem, *self.parts))


def cut(blocks: Sequence[Block]) -> list[SheetProblem]:
    places, read, _ = zip(*with_keys_as_lists(blocks), strict=True) if blocks else ((), (), ())

    def in_place(part: Part) -> Part:
        return Part(part.label, [each._replace(place=places[each.place]) for each in part.pieces])

    return [
        replace(
            each,
            first=places[each.first],
            last=places[each.last],
            stem=in_place(each.stem),
            parts=list(map(in_place, each.parts)),
        )
        for each in _with_answers(read)
    ]


def _with_answers(blocks: Sequence[Block]) -> list[SheetProblem]:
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
        labelled = [piece for part in (answer.stem, *answer.parts) for piece in part.labelled]
        return replace(problem, stem=_solved(problem.stem, labelled))
    pairs = zip((problem.stem, *problem.parts), (answer.stem, *answer.parts), strict=True)
    stem, *parts = (_solved(part, given.pieces) for part, given in pairs)
    return replace(problem, stem=stem, parts=parts)


def _solved(part: Part, solution: list[Piece]) -> Part:
    return Part(part.label, part.pieces + [each._replace(solves=True) for each in solution])


def _end(blocks: Sequence[Block], last: Start) -> int:
    """The last problem stops at "End of exam", or at a final page that is only a copyright notice."""
    after = range(last.block + 1, len(blocks))
    final_page = [
        index for index in after if blocks[index].page == blocks[-1].page != blocks[last.block].page
    ]
    notice = " ".join(blocks[index].text for index in final_page)
    end = (
        final_page[0]
        if len(notice) < 800 and _NOTICE.search(notice) and not PART.match(notice)
        else len(blocks)
    )
    return next(
        (index for index in range(last.block + 1, end) if _THE_END.fullmatch(blocks[index].text)), end
    )


def _problem(blocks: Sequence[Block], start: Start, end: int) -> SheetProblem:
    end = next(
        (index for index in range(start.block + 1, end) if _stands_apart(blocks, index, start, end)), end
    )
    while end - 1 > start.block and _opens_a_section(blocks[end - 1]):
        end -= 1
    own = [stretch(blocks[start.block], start.label_end), *blocks[start.block + 1 : end]]
    stem, *parts = parts_of([Piece(*each) for each in enumerate(own, start.block)])
    return SheetProblem(start.number, start.block, end - 1, stem, parts, start.is_named)


def _stands_apart(blocks: Sequence[Block], index: int, start: Start, end: int) -> bool:
    """Whether a heading ends the problem: it is over references or rules, or is the last problem's equal."""
    block, opening, is_last = blocks[index], blocks[start.block], end == len(blocks)
    if is_title(block) and heads_no_problems(block.text):
        return is_last or not start.is_named
    if not is_last or block.kind != "heading" or block.box or _OF_A_PROBLEM.match(block.text):
        return False
    heads_a_list = any(each.text.startswith("1. ") for each in blocks[index + 1 : index + 2])
    return block.level <= opening.level if opening.kind == "heading" else heads_a_list


def _opens_a_section(block: Block) -> bool:
    """A heading such as "Optional problems" belongs to what follows it; a figure's caption does not."""
    return bool(_SECTION.match(block.text)) or (
        block.kind == "heading" and block.level <= 2 and not re.match(r"fig|table", block.text, re.IGNORECASE)
    )
