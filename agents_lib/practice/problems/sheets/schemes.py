"""A sheet's problem as it is answered: its solution part by part, and the keys that can be drafted from that."""

from collections.abc import Sequence
from string import ascii_uppercase

from agents_lib.practice.problems.problem import WHOLE, DraftKey, Scheme, Solution
from agents_lib.practice.problems.sheets import choices
from agents_lib.practice.problems.sheets.asked import Asked
from agents_lib.practice.problems.sheets.keys import draft_key
from agents_lib.practice.problems.sheets.paper import Paper
from agents_lib.practice.problems.sheets.values import Draft
from agents_lib.practice.problems.sheets.worked import Worked
from rag_lib.documents import Block
from rag_lib.problems import Part, SheetProblem, spans_of


def scheme_of(
    problem: SheetProblem, parts: Sequence[Part], worked: dict[str, Worked], paper: Paper, *, is_sure: bool
) -> Scheme:
    """`worked` goes by part, or is one whole. `is_sure` says that it is the solution of this very problem."""
    stem = _written(problem.stem.blocks)
    asked = {part.label.lower(): Asked.of(_written(part.blocks), stem) for part in parts}
    asked |= {} if parts else {WHOLE: Asked.of(_written(problem.blocks))}
    drafts = {
        label: _stored(draft, paper, is_sure and each.is_its_own)
        for label, each in worked.items()
        if label in asked and (draft := draft_key(asked[label], each.blocks, scanned=paper.is_scan))
    }
    return Scheme(
        solutions={label: _solution(each, paper) for label, each in worked.items()},
        drafts=drafts,
        in_parts=[] if WHOLE in worked else list(filter(None, asked)),
        path=paper.document.path,
    )


def choice_scheme(
    options: list[str], answer: SheetProblem, worked: Worked, paper: Paper, *, is_sure: bool
) -> Scheme:
    repeats_them = len(answer.parts) == len(options)
    said = [each.block for each in answer.pieces if each.solves] if repeats_them else worked.blocks
    found = [choices.letter_named(said), choices.letter_quoted(options, worked.blocks)]
    letters = {*found, choices.letter_marked(answer.parts) * repeats_them} - {""}
    solution = _solution(worked, paper)
    if len(letters) != 1 or (letter := letters.pop()) not in ascii_uppercase[: len(options)]:
        return Scheme(solutions={WHOLE: solution} if worked.blocks else {}, path=paper.document.path)
    if not any(found):  # The text has lost what marks it.
        solution = solution.model_copy(update={"text": f"The solution marks option {letter}."})
    draft = Draft([letter], "the chosen option", not paper.is_scan, (said or answer.blocks)[0])
    drafts = {WHOLE: _stored(draft, paper, is_sure and (worked.is_its_own or repeats_them))}
    solution.source = solution.source or drafts[WHOLE].source
    return Scheme(solutions={WHOLE: solution}, drafts=drafts, path=paper.document.path)


def _solution(worked: Worked, paper: Paper) -> Solution:
    spans = spans_of(worked.pieces)
    return Solution(**dict(paper.excerpt([("", worked.blocks)], spans)))


def _stored(draft: Draft, paper: Paper, is_sure: bool) -> DraftKey:
    return DraftKey(
        accepted=draft.accepted,
        basis=draft.basis,
        certain=draft.certain and is_sure,
        source=paper.cite([draft.block], last=draft.basis in ("its final value", "an answer line")),
    )


def _written(blocks: Sequence[Block]) -> str:
    return " ".join(block.written or block.text for block in blocks if block.kind != "figure")
