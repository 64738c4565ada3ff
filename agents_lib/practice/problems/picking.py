"""Which problems to set: the closest to what was asked, and none twice while others are left."""

import re
from collections.abc import Iterable
from itertools import pairwise
from zlib import crc32

from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.printed import ON_THE_PAGE
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.turn import Turn
from agents_lib.understanding.intents import OpenProblem, Practise
from rag_lib.text.words import tokens

USUAL_DIFFICULTY = 2
# What it costs a problem that no key marks it: more than it can gain by fitting the topic better.
UNMARKED = {"key": 0, "self": 4.6, "none": 5}
PASTED_PAIRS = 6
PASTED_SHARE = 0.6


def ranked(
    turn: Turn, scope: Scope, wish: Practise, last: Problem | None
) -> tuple[list[Problem], list[Problem]]:
    """Those never set, best first; and the rest, the longest ago first."""
    seen = turn.progress.problems_set()
    families = {problem.partition("?")[0] for problem in seen}
    seed = f"{turn.progress.learner}/{len(seen)}"
    level = (last.difficulty if last and wish.level else USUAL_DIFFICULTY) + wish.level
    wants_short = wish.quick or level < USUAL_DIFFICULTY or (wish.count or 1) > 3

    def order(problem: Problem) -> tuple[float, ...]:
        misses_level = (problem.difficulty - level) * wish.level < 0
        # A quiz wants short questions; otherwise recalling the notes is the least of practice.
        unsuited = problem.source is not None if wants_short else problem.origin == "notes"
        merit = (
            scope.fit(problem) - 2.5 * unsuited - 3 * (problem.family in families) - problem.lacks_its_figure
        )
        merit -= UNMARKED[turn.catalogue.marking(problem)]
        held_for_mock = problem.origin == "exam"
        return (
            misses_level,
            -merit,
            held_for_mock,
            abs(problem.difficulty - level),
            problem.statement.count(ON_THE_PAGE),
            crc32(f"{seed}{problem.id}".encode()),
        )

    def is_new(problem: Problem) -> bool:
        return (
            problem.id not in seen if problem.origin in ("bank", "notes") else problem.family not in families
        )

    offered = sorted(on_sheet(turn.catalogue.offered(scope, seen, seed), wish.sheet), key=order)
    again = sorted(
        (each for each in offered if not is_new(each)),
        key=lambda each: seen.get(each.id, turn.progress.clock()),
    )
    new: dict[str, Problem] = {}  # One of each family, since it would answer the others.
    for problem in filter(is_new, offered):
        new.setdefault(problem.family, problem)
    return list(new.values()), again


def suggested_scope(turn: Turn) -> tuple[Scope, str]:
    """For a student who names no topic: one that is due, or else the first that they have not tried."""
    for topic in turn.progress.to_revise():
        if topic.lecture in turn.catalogue.course.lectures:
            return Scope(lectures=[topic.lecture]), "the topic you most need to revise"
    tried = {topic.lecture for topic in turn.progress.topics()}
    seen = turn.progress.problems_set()
    waiting = {each.lecture for each in turn.catalogue.offered(Scope(), seen, "") if each.id not in seen}
    untried = min((lecture for lecture in waiting - tried if lecture is not None), default=None)
    return (Scope(), "") if untried is None else (Scope(lectures=[untried]), "a topic you have not tried yet")


def on_sheet(problems: Iterable[Problem], words: list[str]) -> list[Problem]:
    """ "Sheet 2" is "Tutorial 2" where there is no "Assignment 2"."""
    if not words:
        return list(problems)
    titled = [
        (problem, set(re.findall(r"\w+", problem.title.lower().rpartition(",")[0])))
        for problem in problems
        if problem.source
    ]
    found = [problem for problem, title in titled if set(words) <= title]
    if found or words[0] != "assignment":
        return found
    return [problem for problem, title in titled if problem.origin == "assignment" and words[-1] in title]


def named(catalogue: Catalogue, wish: OpenProblem) -> list[Problem]:
    """ "Problem 3 of homework 4" may be numbered 3 or 4.3."""
    numbers = {wish.number, f"{wish.sheet[-1]}.{wish.number}" if wish.sheet else None}
    problems = on_sheet(catalogue.sheet_problems.values(), wish.sheet)
    return [problem for problem in problems if problem.id.rpartition("#")[2] in numbers]


def pasted(catalogue: Catalogue, text: str) -> Problem | None:
    """The sheet's problem that the text is mostly copied from, or that it mostly holds."""
    pairs = set(pairwise(tokens(text)))
    if len(pairs) < PASTED_PAIRS:
        return None

    def overlap(problem: Problem) -> tuple[bool, int]:
        own = set(pairwise(tokens(problem.wording)))
        shared = len(pairs & own)
        return shared >= max(PASTED_PAIRS, PASTED_SHARE * min(len(pairs), len(own))), shared

    closest = max(catalogue.sheet_problems.values(), key=overlap, default=None)
    return closest if closest and overlap(closest)[0] else None
