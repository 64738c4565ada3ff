"""Whether a text puts one of the course's problems whose solution the student may not see."""

import re

from agents_lib.practice.problems import picking
from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.problem import Problem
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import terms

CHARACTERS = 2000
HITS = 3
# How much nearer a sheet must be than any lecture, as a cosine. A question that brings its own data is
# one to be worked out, and its symbols blur the search, so it needs less.
LEAD, LEAD_WITH_DATA = 0.1, -0.1

_DATA = re.compile(r"[\w)\]] ?[=<>] ?[-\w(\\].{0,40}?[\d(\[]|[(\[]-?[\d.]+, ?-?[\d.]+")
_NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+")


def has_data(text: str) -> bool:
    """A formula, a tuple or several numbers."""
    return bool(_DATA.search(text)) or len(_NUMBER.findall(text)) > 2


def is_held(catalogue: Catalogue, problem: Problem) -> bool:
    """Homework whose solutions were never given to the tutor is as live as any that is locked."""
    posed = catalogue.posed(problem.id)
    return posed is not None and not posed.scheme.solutions


def restated(catalogue: Catalogue, text: str, *, copied_only: bool = False) -> Problem | None:
    """Copied from its sheet, or put in other words. A mistake costs little: the reply quotes the course."""
    text = text[:CHARACTERS]
    problem = picking.pasted(catalogue, text) or (None if copied_only else _retold(catalogue, text))
    return problem if problem and is_held(catalogue, problem) else None


def _retold(catalogue: Catalogue, text: str) -> Problem | None:
    course = catalogue.course
    on_sheets = course.search(text, HITS, matching(category=["assignment", "exam"], is_solution=False))
    if not (hit := max(on_sheets, key=lambda each: each.similarity, default=None)):
        return None
    taught = max(
        (each.similarity for each in course.search(text, HITS, matching(category="lecture"))), default=0
    )
    if hit.similarity - taught < (LEAD_WITH_DATA if has_data(text) else LEAD):
        return None
    said, found = set(terms(text)), set(terms(hit.chunk.text))

    def overlap(problem: Problem) -> tuple[int, int]:
        own = set(terms(problem.wording))
        return len(own & found & said), len(own & found)

    on_its_sheet = [each for each in catalogue.sheet_problems.values() if each.sheet == hit.document.path]
    return max(on_its_sheet, key=overlap, default=None)
