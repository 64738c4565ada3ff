"""Whether a text puts a problem whose solution the student may not see."""

import re

from rapidfuzz.fuzz import partial_ratio

from agents_lib.practice.coaching.guard import compact, values
from agents_lib.practice.problems import picking
from agents_lib.practice.problems.bank import Written
from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.written import written_out
from rag_lib.searching.filters import matching

CHARACTERS = 2000
HITS = 5
NEAR, LEAD = 0.35, 0.1  # How near a sheet must be, from 0 to 1, and how much nearer than any lecture.
AS_TAUGHT = 90  # How like a lecture's a formula must be, out of 100.

_FORMULA = re.compile(r"(?=.*[^\w\s.,?!%'’\"“”$-])(?=.*[\d=<>+^]).{5,}")
_NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+")
_PLACE = re.compile(
    r"\b(?:lectures?|chapters?|weeks?|sections?|slides?|pages?)\W+(?:\d+\W+(?:and |to )?)+", re.I
)


def data_in(text: str) -> list[str]:
    """Its formulas or, if it has only several numbers, the whole of it. "Lecture 3" is no number."""
    numbers = _NUMBER.findall(text := _PLACE.sub("", f"{text} "))
    has_several = len(numbers) > 1 and len("".join(numbers)) > 2  # Not "type 1 or type 2".
    return [each for each in values(text) if _FORMULA.match(each)] or [text] * has_several


def copied(catalogue: Catalogue, text: str) -> Problem | None:
    problem = picking.pasted(catalogue, text[:CHARACTERS])
    return problem if problem and _is_held(catalogue, problem) else None


def homework(catalogue: Catalogue, text: str) -> Problem | None:
    """The sheet's problem that it copies, or else the text itself if it could be one in other words.

    A mistake costs little, as the reply then quotes the course.
    """
    if problem := copied(catalogue, text):
        return problem
    is_live = any(_is_held(catalogue, each) for each in catalogue.sheet_problems.values())
    if is_live and text.strip() and _could_be_set(catalogue, text[:CHARACTERS]):
        return written_out(catalogue.course, "pasted:", Written(question=text), None).problem
    return None


def _is_held(catalogue: Catalogue, problem: Problem) -> bool:
    """Homework whose solutions were never given to the tutor is as live as any that is locked."""
    posed = catalogue.posed(problem.id)
    return posed is not None and not posed.scheme.solutions


def _could_be_set(catalogue: Catalogue, text: str) -> bool:
    """Neither a search nor a scan can match symbols to a sheet's, so any that no lecture has will do."""
    course = catalogue.course
    lectures = course.search(text, HITS, matching(category="lecture"))
    taught = compact(" ".join(hit.chunk.text for hit in lectures))
    if any(partial_ratio(compact(each), taught) < AS_TAUGHT for each in data_in(text)):
        return True
    sheets = course.search(text, HITS, matching(category=["assignment", "exam"], is_solution=False))
    on_a_sheet, in_a_lecture = (
        max((hit.similarity for hit in hits), default=0) for hits in (sheets, lectures)
    )
    floor = course.embedder.background
    return on_a_sheet - floor >= NEAR * (1 - floor) and on_a_sheet - in_a_lecture >= LEAD * (1 - floor)
