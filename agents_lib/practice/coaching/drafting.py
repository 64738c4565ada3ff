"""A model's questions and keys, filed for the instructor. No student meets one before it is approved."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel, Field

from agents_lib.model import Model
from agents_lib.practice.marking import mark
from agents_lib.practice.problems.advising import CHARACTERS
from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.generating import write_problem
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.ruling import Proposal
from agents_lib.sources import citations_of
from rag_lib.answers.digest import digest, main_unit
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import terms

ROOM = 6000  # Characters of a lecture's main passages.
LONGEST_KEY = 80
_NUMBER = re.compile(r"\d*\.?\d+")


class Drafted(NamedTuple):
    """With no `key`, the model's draft did not pass, and nothing was filed."""

    id: str = ""
    part: str = ""
    question: str = ""
    key: str = ""


class Key(BaseModel):
    """The final answer that a solution reaches."""

    answer: str = Field(
        description="A number with its unit, an expression or a term. Empty if there is none."
    )


def draft_questions(model: Model, catalogue: Catalogue, lecture: int) -> Iterator[Drafted]:
    """One call for each of the lecture's main passages that has no draft yet, the fullest first."""
    course = catalogue.course
    if not (units := course.units("lecture", matching(lecture=lecture))):
        return
    used = [each.proposal.source for each in catalogue.rulings.values() if each.proposal]
    for excerpt in sorted(digest(course, main_unit(course, units), ROOM), key=lambda each: -len(each.plain)):
        if (source := citations_of(excerpt)[0]) in used:
            continue
        written = write_problem(model, course.lectures[lecture], excerpt.markdown, [])
        if not written or not _can_mark(written.key) or _gives_away(written.question, written.key):
            yield Drafted()
            continue
        id = catalogue.review.propose_question(Proposal(**dict(written), lecture=lecture, source=source))
        yield Drafted(id, "", written.question, written.key)


def draft_keys(model: Model, catalogue: Catalogue, problem: Problem) -> Iterator[Drafted]:
    """One call for each part that has a released solution, and neither a key nor a draft of one."""
    posed = catalogue.posed(problem.id)
    for part, solution in posed.scheme.solutions.items() if posed else ():
        if posed and (part in posed.scheme.keys or part in posed.scheme.drafts):
            continue
        question = problem.parts.get(part, problem.wording)
        texts = {"problem": question[:CHARACTERS], "solution": solution.text[-CHARACTERS:]}
        key = model.decide("draft_key", Key, **texts).answer.strip()
        if not (_can_mark(key) and _is_read_from(key, solution.text)):
            yield Drafted()
            continue
        catalogue.review.propose_key(problem, part, key, solution.source)
        yield Drafted(problem.id, part, question, key)


def _can_mark(key: str) -> bool:
    return 0 < len(key) <= LONGEST_KEY and mark(key, key).is_correct


def _gives_away(question: str, key: str) -> bool:
    """A number may well be among the data, and "stable or unstable?" must name its answer."""
    own = set(terms(key))
    return bool(own) and own <= set(terms(question)) and not _NUMBER.search(key) and " or " not in question


def _is_read_from(key: str, solution: str) -> bool:
    """And not worked out afresh."""
    return set(_NUMBER.findall(key)) <= set(_NUMBER.findall(solution))
