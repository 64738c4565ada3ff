"""A question's answer: the course's likeliest passages, and whether they are the answer or only near it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from langchain_core.structured_query import FilterDirective

from rag_lib.answers.certainty import evidence
from rag_lib.answers.excerpts import Excerpt, excerpt
from rag_lib.answers.joining import CUTS, WHOLE_ITEMS, join
from rag_lib.answers.question import read_question, sides_of
from rag_lib.answers.scoring import Scored, gather, score
from rag_lib.answers.signals import Candidates
from rag_lib.answers.weights import Material, weighted
from rag_lib.course import Course
from rag_lib.documents import Found, Hit
from rag_lib.scope import coverage
from rag_lib.searching.keywords import Positions
from rag_lib.word_scores import Floats

ROOM = 1540  # Characters, with the citations.
SIDE_HITS, SIDE_SHARE = 4, 0.12
STRESSED, MOST_STRESSED = 0.45, 2  # Of the likeliest line's chance, and lines to a passage.
SURE_ODDS, FOCUS = 1.5, 1.4  # A sure answer gets less around it: its chances are raised to this power.
HOPELESS = -4.0  # Log odds of holding the answer, below which a passage is not worth showing.


@dataclass(frozen=True)
class Answer:
    """`excerpts` are best first."""

    found: Found
    excerpts: list[Excerpt] = field(default_factory=list)


def look_for(
    course: Course, text: str, where: FilterDirective | None = None, beside: Sequence[Hit] = ()
) -> tuple[Scored | None, list[Hit]]:
    """It also reads in and `beside` these hits. A comparison gives a share of the chance to each of its sides."""
    covered = coverage(course, text, where)
    if not covered.hits:
        return None, []
    words = course.words(covered.where)
    sides = sides_of(covered.question)
    found = [course.search(side, SIDE_HITS, covered.where) for side in sides]
    read = [*covered.hits[: len(beside)], *beside, *covered.hits[len(beside) :]]
    also = [hit.number for hits in found for hit in hits]
    question, candidates = gather(course, covered.question, read, covered.where, also=also)
    scored = score(course, question, candidates.ranked_by(covered.hits))
    chances = (1 - SIDE_SHARE * len(sides)) * scored.chances
    for side, hits in zip(sides, found, strict=True):
        own = candidates.ranked_by([*hits, *covered.hits])
        chances += SIDE_SHARE * score(course, read_question(side, words), own).chances
    return replace(scored, chances=chances), covered.hits


def answer(course: Course, text: str, where: FilterDirective | None = None, room: int = ROOM) -> Answer:
    scored, _ = look_for(course, text, where)
    return settle(course, scored, room) if scored else Answer("nothing")


def settle(course: Course, scored: Scored, room: int = ROOM, material: Material = "subject") -> Answer:
    scored, cuts = scored.without_repeats(), WHOLE_ITEMS if material == "syllabus" else CUTS
    runs = join(scored.candidates, scored.chances, room, cuts=cuts)
    odds = weighted(evidence(scored, runs), material, "found")
    if odds < HOPELESS and material == "syllabus":
        return Answer("nothing")
    if (odds > SURE_ODDS or (odds > 0 and "define" in scored.question.kinds)) and scored.chances.min() >= 0:
        scored = scored.favouring((FOCUS - 1) * np.log(scored.chances + 1e-12))
        runs = join(scored.candidates, scored.chances, room, cuts=cuts)
    runs.sort(key=lambda run: -_standing(scored.chances[run]))
    excerpts = [excerpt_of(course, scored.candidates, run, scored.chances) for run in runs]
    # A heading alone is shown only for want of anything else.
    shown = [each for each in excerpts if each.plain] or [each for each in excerpts if each.markdown]
    return Answer("answer" if odds >= 0 else "nearest", shown)


def excerpt_of(
    course: Course, candidates: Candidates, run: Positions, chances: Floats, *, stress: bool = True
) -> Excerpt:
    corpus, lines, own = candidates.corpus, candidates.lines[run], chances[run]
    unit = corpus.units[corpus.owner[corpus.chunk_of_line[lines[0]]]]
    # Stressing most of a passage stresses nothing.
    best = np.argsort(-own, kind="stable")[: min(MOST_STRESSED, len(run) // 2) * stress]
    stressed = [place for place in best.tolist() if own[place] >= STRESSED * chances.max()]
    return excerpt(unit, course.blocks(unit.path), list(map(corpus.line, lines)), own.tolist(), stressed)


def _standing(chances: Floats) -> float:
    """A passage leads by its best line more than by its length."""
    return float(chances.max() + 0.3 * chances.sum())
