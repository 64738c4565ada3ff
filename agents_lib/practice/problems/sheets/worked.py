"""Finds a problem's solution, and the stretch of it that belongs to each part."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from rapidfuzz import fuzz

from rag_lib.documents import Block
from rag_lib.problems import Part, Piece, SheetProblem
from rag_lib.problems.parts import SOLUTION, parts_of, stretch
from rag_lib.text.words import letters

ALIKE = 85  # Per cent.
TELLING = 25  # Letters. A shorter line may be the same in two problems.
_PUTS_A_QUESTION = re.compile(r"(?:^|[.,] )(?:find|compute|calculate|determine|evaluate)\b|\?", re.IGNORECASE)


@dataclass(frozen=True)
class Worked:
    """`pieces` are all that is printed for it, and `blocks` those that do not repeat the question."""

    pieces: list[Piece]
    blocks: list[Block]
    is_its_own: bool = True  # It is surely of this very problem and part, and of no other.


def answer_to(
    problem: SheetProblem, sheet: Sequence[SheetProblem], key: Sequence[SheetProblem]
) -> SheetProblem | None:
    """By its number, unless the solutions repeat the questions and show that they count differently."""
    numbered = next((each for each in key if each.number == problem.number), None)
    if numbered and _repeats(numbered, problem):
        return numbered
    if len(repeating := [each for each in key if _repeats(each, problem)]) == 1 and not any(
        other.number == repeating[0].number and _repeats(repeating[0], other) for other in sheet
    ):
        return repeating[0]
    return None if numbered and any(_repeats(numbered, other) for other in sheet) else numbered


def is_surely_paired(
    problem: SheetProblem, answer: SheetProblem, sheet: Sequence[SheetProblem], key: Sequence[SheetProblem]
) -> bool:
    """Solutions that stop short may have closed up a gap. If one is to another question, so may any be."""
    asked, answered = ([each.number for each in cuts] for cuts in (sheet, key))
    counts_alike = asked == answered or (set(answered) < set(asked) and answered[-1] == asked[-1])
    pairs = ((one, other) for one in sheet for other in key if one.number == other.number)
    is_in_step = counts_alike and not any(_recalls_another(*pair) for pair in pairs)
    return _repeats(answer, problem) or (is_in_step and answer.number == problem.number)


def _recalls_another(problem: SheetProblem, answer: SheetProblem) -> bool:
    """Whether it opens with a question that is not the problem's."""
    recalled = re.match(r"[^?]{10,150}\?", answer.stem.text)
    return (
        bool(recalled)
        and fuzz.partial_ratio(letters(answer.stem.text.partition("?")[0])[-40:], letters(problem.text))
        < ALIKE
    )


def by_part(problem: SheetProblem, answer: SheetProblem) -> dict[str, Worked]:
    """By the label of each part. Empty if the solution is not in the problem's parts."""
    is_own, labels = answer is problem, [part.label for part in problem.parts]
    parts = answer.parts
    if answer.holds_its_solution and not any(
        part.solution for part in parts[:-1]
    ):  # One, after all the parts.
        inner = parts_of(_unlabelled([each._replace(solves=False) for each in answer.pieces if each.solves]))
        return _matched(problem, inner[0], inner[1:], is_own=False)
    if len(parts) == len(labels) and all(
        map(_is_restated, parts, problem.parts)
    ):  # Numbered in another style.
        parts = [Part(label, part.pieces) for label, part in zip(labels, parts, strict=True)]
    return _matched(problem, answer.stem, parts, is_own)


def as_a_whole(problem: SheetProblem, answer: SheetProblem) -> Worked:
    pieces = [piece for part in (answer.stem, *answer.parts) for piece in part.labelled]
    return _worked(problem, pieces, is_own=answer is problem)


def _matched(problem: SheetProblem, stem: Part, parts: Sequence[Part], is_own: bool) -> dict[str, Worked]:
    labels, found = (
        [part.label.lower() for part in problem.parts],
        {part.label.lower(): part for part in parts},
    )
    if not (found and found.keys() <= set(labels) and 2 * len(found) >= len(labels)):
        return {}
    worked: dict[str, Worked] = {}
    shared = _worked(problem, stem.pieces, is_own)
    for label in labels:
        if label in found:
            own = _worked(problem, found[label].pieces, is_own)
            worked[label] = Worked(own.pieces, own.blocks, own.is_its_own and len(found) == len(labels))
        elif worked and found[next(iter(found))].pieces[0].block.box:  # Its label is lost, so it runs on.
            worked[label] = worked[next(reversed(worked))]
    if (
        shared.blocks
        and shared.blocks[-1].kind != "heading"
        and sum(len(each.text) for each in shared.blocks) > 60
    ):
        label, first = next(iter(worked.items()))  # Working that comes before the parts.
        worked[label] = Worked(shared.pieces + first.pieces, shared.blocks + first.blocks, first.is_its_own)
    return {
        label: each
        for label, each in worked.items()
        if each.blocks or (each.pieces and each.pieces[0].block.box)
    }


def _worked(problem: SheetProblem, pieces: list[Piece], is_own: bool) -> Worked:
    solving = list(dropwhile(lambda each: not each.solves, pieces))
    if is_own:
        solving = list(dropwhile(lambda each: not each.solves, solving[::-1]))[::-1]
        # A second solution within it is that of a question which was not told apart.
        is_one = not any(
            re.match(r"Solution\b", each.block.text)
            for each in solving[1:]
            if not solving[0].block.text.startswith("Answer")
        )
        return Worked(solving, _blocks(_unlabelled(solving)), is_one)
    asked = letters(problem.text)
    kept = list(dropwhile(lambda each: not each.solves and _stands_in(each.block.text, asked), pieces))
    if (
        solving
        and SOLUTION.match(solving[0].block.text)
        and not re.match(r"\W*(final|ans)", solving[0].block.text, re.I)
    ):
        kept = solving if len(kept) < len(pieces) or _PUTS_A_QUESTION.search(pieces[0].block.text) else kept
    restated = " ".join(
        block.text for block in _blocks(pieces[: len(pieces) - len(kept)]) if block.kind != "heading"
    )
    has_other_values = not _figures(restated) <= _figures(problem.text)
    asks_another = any(
        _PUTS_A_QUESTION.match(each.text) and len(each.text) > 2 * TELLING for each in _blocks(kept)[:1]
    )
    return Worked(pieces, _blocks(_unlabelled(kept)), not (has_other_values or asks_another))


def _unlabelled(pieces: list[Piece]) -> list[Piece]:
    """Without an opening "Solution:". An "Answer:" stays, as it says where the key is."""
    label = SOLUTION.match(pieces[0].block.text) if pieces else None
    if not label or re.search("ans|ответ", label[0], re.IGNORECASE):
        return pieces
    return [pieces[0]._replace(block=stretch(pieces[0].block, label.end())), *pieces[1:]]


def _blocks(pieces: Iterable[Piece]) -> list[Block]:
    return [each.block for each in pieces if each.block.text]


def _stands_in(text: str, asked: str) -> bool:
    own = letters(text)
    if len(own) < TELLING:
        return not own or (len(own) > 8 and own in asked and text.endswith((":", "?", ".")))
    return len(own) <= 1.1 * len(asked) and fuzz.partial_ratio(own[:400], asked, score_cutoff=ALIKE) > 0


def _is_restated(answer: Part, part: Part) -> bool:
    return _opens_with(answer.text, part.text)


def _repeats(answer: SheetProblem, problem: SheetProblem) -> bool:
    return _opens_with(answer.text, problem.stem.text or problem.text)


def _opens_with(text: str, opening: str) -> bool:
    wanted = letters(opening)[:200]
    return len(wanted) >= TELLING and fuzz.ratio(letters(text[:600])[: len(wanted)], wanted) >= ALIKE


def _figures(text: str) -> set[str]:
    return set(re.findall(r"\d+", re.sub(r"[(\[]\d+(?: (?:points?|marks?|pts))?[)\]]", "", text)))
