"""Draws up a paper: a mark a minute, spread over the topics, nearly all of it marked by key."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf
from zlib import crc32

from agents_lib.practice.problems.problem import Posed, Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.turn import Turn

MAX_QUESTIONS = 40
OVERRUN = 1.1
KEYED = 0.8  # The least share of a paper's marks that a key decides, apart from released past exams.
FULL = 0.75  # A paper that fills less of its time than this is short.
LATER = 2.5

Source = tuple[Callable[[Posed], bool], float]
# Each in turn, with the share of the time that may be filled once it has been drawn on.
_SOURCES: list[Source] = [
    (lambda each: each.problem.origin == "exam" and each.scheme.marking != "none", 0.7),
    (lambda each: each.problem.origin != "notes" and each.scheme.keyed_share == 1, 1),
    (lambda each: each.problem.origin == "assignment" and each.scheme.marking != "none", 1),
    (lambda each: each.problem.origin == "notes", 1),
]


@dataclass
class _Paper:
    minutes: int
    count: int | None
    stale: set[str]  # The families that the student has met.
    order: Callable[[Posed], tuple[int, ...]]
    chosen: list[Posed] = field(default_factory=list)

    @property
    def size(self) -> float:
        """As a share of what was asked for."""
        return sum(map(self._share, self.chosen))

    def fill(self, pool: list[Posed], sources: list[Source], unkeyed: float = 1 - KEYED) -> None:
        for is_of_it, share in sources:
            left = sorted(filter(is_of_it, pool), key=self.order) if self._has_room() else []
            while self._has_room() and (found := self._next(left, share, unkeyed)):
                self.chosen.append(found)

    def drop_unkeyed(self) -> None:
        """A paper that came out short may have too little beside them."""
        while sum(map(_unkeyed, self.chosen)) > (1 - KEYED) * sum(each.problem.marks for each in self.chosen):
            self.chosen.remove(max(self.chosen, key=_unkeyed))

    def _has_room(self) -> bool:
        return round(self.size, 6) < 1 and len(self.chosen) < MAX_QUESTIONS

    def _share(self, posed: Posed) -> float:
        return 1 / self.count if self.count else posed.problem.marks / self.minutes

    def _next(self, left: list[Posed], share: float, unkeyed: float) -> Posed | None:
        families = {each.problem.family for each in self.chosen}
        asked = Counter(each.problem.topic for each in self.chosen)
        room = share * (1 if self.count else OVERRUN) - self.size + 1e-9
        spare = unkeyed * self.minutes - sum(map(_unkeyed, self.chosen))
        fitting = (
            each
            for each in left
            if self._share(each) <= room and _unkeyed(each) <= spare and each.problem.family not in families
        )
        return min(
            fitting,
            key=lambda each: (each.problem.family in self.stale, asked[each.problem.topic]),
            default=None,
        )


def draw_up(turn: Turn, scope: Scope, minutes: int, count: int | None) -> list[Problem]:
    """`count` questions if that is given, else as many as fill the time. In the order of the lectures."""
    catalogue, seen = turn.catalogue, turn.progress.problems_set()
    seed = f"{turn.progress.learner}/{len(seen)}"

    def offered_on(scope: Scope) -> list[Posed]:
        return [posed for each in catalogue.offered(scope, seen, seed) if (posed := catalogue.posed(each.id))]

    def order(posed: Posed) -> tuple[int, ...]:
        problem = posed.problem
        return problem.lacks_its_figure, -scope.fit(problem), crc32(f"{seed}{problem.id}".encode())

    offered, paper = (
        offered_on(scope),
        _Paper(minutes, count, {each.partition("?")[0] for each in seen}, order),
    )
    # Another lecture's problem that mentions the topic may need what has not been revised, so it comes later.
    for pool in ([each for each in offered if each.problem.lecture in scope.lectures], offered):
        paper.fill(pool, _SOURCES)
    if offered and scope.lectures and paper.size < FULL and not (count or scope.only_these):
        for pool in _around(scope.lectures, offered_on(Scope())):
            paper.fill(pool, _SOURCES[1:])
    paper.drop_unkeyed()
    if not paper.chosen:  # There is nothing to mark by, and the student is told so.
        paper.fill(offered, [(bool, 1)], unkeyed=inf)
    chosen = paper.chosen or sorted(offered, key=lambda each: each.problem.marks)[:1]
    return sorted((each.problem for each in chosen), key=lambda each: (each.lecture or 0, each.difficulty))


def _around(lectures: list[int], everything: list[Posed]) -> Iterator[list[Posed]]:
    """Each other lecture's problems, the nearest first. One that comes before counts as nearer than one after."""

    def distance(lecture: int) -> float:
        return min(own - lecture if lecture <= own else LATER * (lecture - own) for own in lectures)

    others = {each.problem.lecture for each in everything if each.problem.lecture is not None} - set(lectures)
    for lecture in sorted(others, key=distance):
        yield [each for each in everything if each.problem.lecture == lecture]


def _unkeyed(posed: Posed) -> float:
    """Its marks that a key may not decide. A past exam is released to be sat, so it is not held to that."""
    problem, scheme = posed
    if (
        problem.origin == "notes" and not problem.options
    ):  # A typed word that is not the key may be a synonym.
        return problem.marks
    return 0 if problem.origin == "exam" and scheme.solutions else problem.marks * (1 - scheme.keyed_share)
