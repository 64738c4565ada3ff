"""Lines of equations: whether each holds wherever those that the working starts from do."""

from dataclasses import dataclass, field, replace
from itertools import chain

from agents_lib.practice.marking.algebra import polynomial_roots
from agents_lib.practice.marking.evaluate import Point
from agents_lib.practice.marking.tree import Expression, Symbol, applications, apply
from agents_lib.practice.marking.verdict import Mark, incorrect, unsure
from agents_lib.practice.marking.working.equality import FOLLOWS, NO_VALUE, UNITS, equal_at
from agents_lib.practice.marking.working.sides import Side
from agents_lib.practice.marking.working.solving import solutions

MAX_GIVENS = 8
DOES_NOT_FOLLOW = incorrect("It does not follow from what comes before it.")
_UNSOLVED = unsure("I cannot solve the equations that it comes from.")
_SPURIOUS = unsure("It solves the line before, but not the first equation. Check each value there.")
_CARRIED = unsure("It may differ only because an earlier value was rounded.")
_PERIODIC = {"sin", "cos", "tan", "sec", "csc", "cot"}


@dataclass(eq=False)
class Equation:
    left: Side
    right: Side
    roughly: bool = False
    ends_in: str = ""  # The plain number that its line ends in, if any.
    is_used: bool = False  # A later line was checked against it.
    lost: list[Point] = field(default_factory=list)  # Solutions that it drops, and no other line takes up.

    @property
    def margin(self) -> Expression:
        return apply("-", self.left.entries[0], self.right.entries[0])

    @property
    def variables(self) -> set[str]:
        return self.left.variables | self.right.variables

    @property
    def is_solved(self) -> bool:
        pairs = ((self.left, self.right), (self.right, self.left))
        return any(
            isinstance(one.entries[0], Symbol) and one.variables and not other.variables
            for one, other in pairs
        )

    def at(self, point: Point) -> Mark:
        return equal_at(self.left, self.right, point, self.roughly)


@dataclass
class Givens:
    """A given is a list of equations, of which one holds: `x = 2 or x = 3`."""

    givens: list[list[Equation]] = field(default_factory=list)
    derived: list[Equation] = field(default_factory=list)

    def take(self, equation: Equation, as_alternative: bool) -> None:
        if as_alternative and self.givens and self.givens[-1][0].variables == equation.variables:
            self.givens[-1].append(equation)
        else:
            self.givens = [*self.givens, [equation]][-MAX_GIVENS:]

    def judge(self, equation: Equation, inferred: bool) -> Mark | None:
        """None if it says something new. It is `inferred` if the student says that it follows."""
        givens = self._bearing_on(equation.variables)
        if not equation.variables <= {name for given in givens for name in given[0].variables}:
            return None
        draws = solutions([_either(given) for given in givens])
        if not draws:
            return _UNSOLVED
        mark = self._judged(equation, givens, draws, inferred)
        for given in givens if mark else []:
            for each in given:
                each.is_used = True
        if mark and mark.is_correct:
            self.derived.append(equation)
        return mark

    def values(self, names: set[str]) -> Point | None:
        """The one value that each of these has, if the givens fix them."""
        givens = self._bearing_on(names)
        points = (
            [point for draw in solutions([_either(each) for each in givens]) for point in draw]
            if givens
            else []
        )
        is_known = (
            points and names <= set(points[0].values) and _are_fixed(names, [[each] for each in points])
        )
        return points[0] if is_known else None

    def _judged(
        self, equation: Equation, givens: list[list[Equation]], draws: list[list[Point]], inferred: bool
    ) -> Mark | None:
        marks = [(point, equation.at(point)) for draw in draws for point in draw]
        marks = [(point, mark) for point, mark in marks if mark != NO_VALUE]
        if not marks:
            return NO_VALUE
        if any(mark.is_correct for _, mark in marks):
            return self._kept(equation, givens, marks)
        if doubt := next((mark for _, mark in marks if not mark.is_incorrect), None):
            return doubt
        if not _are_fixed(equation.variables, draws):
            rearranged = len(givens) == 1 and givens[0][0].variables == equation.variables
            is_under_way = any(each.variables == equation.variables for each in self.derived)
            return DOES_NOT_FOLLOW if rearranged and (inferred or is_under_way) else None
        if self._starts_afresh(equation, givens, inferred):
            self.givens = [given for given in self.givens if not given[0].variables & equation.variables]
            self.derived = [each for each in self.derived if not each.variables & equation.variables]
            return None
        sides = (side for each in (equation, *chain(*givens)) for side in (each.left, each.right))
        if len({unit for side in sides for unit in side.units}) > 1:
            return UNITS
        if any("." in each.ends_in for each in chain(*givens, self.derived)) and not equation.is_solved:
            rough = replace(equation, roughly=True)
            if not all(rough.at(point).is_incorrect for point, _ in marks):
                return _CARRIED
        if any(node.name in _PERIODIC for given in givens for node in applications(given[0].margin)):
            return self._substituted(equation, givens[0][0]) if len(givens) == 1 else _UNSOLVED
        before = next((each for each in self.derived[::-1] if not each.is_solved), None)
        if (
            before
            and before.variables == equation.variables
            and self._substituted(equation, before).is_correct
        ):
            return _SPURIOUS
        return DOES_NOT_FOLLOW

    def _kept(
        self, equation: Equation, givens: list[list[Equation]], marks: list[tuple[Point, Mark]]
    ) -> Mark:
        """It holds for some solution. Those that it drops may be another line's."""
        lost = [point for point, mark in marks if not mark.is_correct]
        if any(not x.imag for point, mark in marks if mark.is_correct for x in point.values.values()):
            lost = [point for point in lost if not any(x.imag for x in point.values.values())]
        if lost and len(equation.variables) == 1:
            (name,) = equation.variables
            own = polynomial_roots(equation.margin, name, Point()) or []
            if len(own) > sum(mark.is_correct for _, mark in marks) and not equation.is_solved:
                return (
                    DOES_NOT_FOLLOW if len(givens) == 1 and self._is_polynomial(givens[0][0]) else _UNSOLVED
                )
        narrower = [each for each in self.derived if each.variables & equation.variables]
        for each in narrower if lost else []:
            each.lost = [
                p
                for p in each.lost
                if not (equation.variables <= set(p.values) and equation.at(p).is_correct)
            ]
        taken_up = [each for each in narrower if each.is_solved or each.variables == equation.variables]
        is_branch = [each for each in taken_up if any(_fails(each, point) for point, _ in marks)]
        equation.lost = [] if is_branch else lost
        return FOLLOWS

    def _is_polynomial(self, equation: Equation) -> bool:
        names = equation.variables
        return len(names) == 1 and polynomial_roots(equation.margin, min(names), Point()) is not None

    def _substituted(self, equation: Equation, earlier: Equation) -> Mark:
        """Whether a value that solves it solves the earlier one."""
        if len(equation.variables) > 1 or earlier.variables != equation.variables:
            return _UNSOLVED
        marks = [earlier.at(point) for draw in solutions([equation.margin]) for point in draw]
        if any(mark.is_correct for mark in marks):
            return FOLLOWS
        return DOES_NOT_FOLLOW if marks and all(mark.is_incorrect for mark in marks) else _UNSOLVED

    def _starts_afresh(self, equation: Equation, givens: list[list[Equation]], inferred: bool) -> bool:
        """A letter that has been solved for, or only given a value, may be put to a new use."""
        earlier = [*(each for given in givens for each in given), *self.derived]
        if equation.is_solved or (
            isinstance(equation.left.entries[0], Symbol) and len(equation.variables) == 1
        ):
            own = [each for each in earlier if each.variables & equation.variables]
            return all(each.is_solved for each in own) and any(each.ends_in for each in own)
        solved = {name for each in self.derived if each.is_solved for name in each.variables}
        return not inferred and equation.variables <= solved

    def _bearing_on(self, names: set[str]) -> list[list[Equation]]:
        for _ in self.givens:
            names = names.union(*(given[0].variables for given in self.givens if given[0].variables & names))
        return [given for given in self.givens if given[0].variables & names]


def _fails(equation: Equation, point: Point) -> bool:
    return equation.variables <= set(point.values) and equation.at(point).is_incorrect


def _either(given: list[Equation]) -> Expression:
    margin, *others = (each.margin for each in given)
    return apply("*", margin, _either(given[1:])) if others else margin


def _are_fixed(names: set[str], draws: list[list[Point]]) -> bool:
    """Whether these take the same values however the free variables are chosen."""
    first, *others = ([point.values[name] for point in draw for name in sorted(names)] for draw in draws)
    if not others:
        return len(draws[0][0].values) == 1
    return all(
        len(other) == len(first)
        and all(abs(a - b) <= 1e-20 * abs(a) for a, b in zip(first, other, strict=True))
        for other in others
    )
