"""Draws up a paper: a mark a minute, spread over the topics, from the best sources first."""

from collections import Counter
from itertools import product
from zlib import crc32

from agents_lib.practice.problems.problem import Origin, Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.turn import Turn

MAX_QUESTIONS = 40
OVERRUN = 1.1
# Each source in turn, and the share of the time that may be filled once it has been drawn on.
_SOURCES: list[tuple[Origin, float]] = [
    ("exam", 0.7),
    ("bank", 1),
    ("exam", 1),
    ("definition", 0.3),
    ("assignment", 1),
    ("definition", 1),
]


def draw_up(turn: Turn, scope: Scope, minutes: int, count: int | None) -> list[Problem]:
    """`count` questions if that is given, else as many as fill the time. In the order of the lectures."""
    seen = turn.progress.problems_set()
    families, seed = {problem.partition("?")[0] for problem in seen}, f"{turn.progress.learner}/{len(seen)}"
    offered = turn.catalogue.offered(scope, seen, seed)
    # Another lecture's problem that mentions the topic may need what has not been revised, so it comes last.
    own = [problem for problem in offered if problem.lecture in scope.lectures]
    paper: list[Problem] = []

    def order(problem: Problem) -> tuple[int, ...]:
        asked = Counter(each.topic for each in paper)
        return (
            problem.family in families,
            problem.lacks_its_figure,
            asked[problem.topic],
            -scope.fit(problem),
            crc32(f"{seed}{problem.id}".encode()),
        )

    def size(problems: list[Problem]) -> float:
        return len(problems) / count if count else sum(each.marks for each in problems) / (OVERRUN * minutes)

    for pool, (origin, share) in product((own, offered), _SOURCES):
        while len(paper) < MAX_QUESTIONS and size(paper) < 1 / (1 if count else OVERRUN):
            fitting = [
                each
                for each in pool
                if each.origin == origin and each not in paper and size([*paper, each]) <= share
            ]
            if not fitting:
                break
            paper.append(min(fitting, key=order))
    paper = paper or sorted(offered, key=lambda problem: problem.marks)[:1]
    return sorted(paper, key=lambda problem: (problem.lecture or 0, problem.difficulty))
