"""Inequalities: whether one is true, or allows the same values as the one before."""

import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from agents_lib.practice.marking.evaluate import Point, UndefinedError, Value, evaluate, mp
from agents_lib.practice.marking.roots import roots
from agents_lib.practice.marking.sampling import scattered
from agents_lib.practice.marking.tree import Expression, Number, applications, nodes, variables
from agents_lib.practice.marking.verdict import Mark, incorrect, unsure
from agents_lib.practice.marking.working.equality import FOLLOWS, NO_VALUE

_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "≠": operator.ne}
# Where a letter is a probability or a size, one may multiply through by what is positive only there.
_RANGES: tuple[Callable[[Value], bool], ...] = (lambda x: 0 < x < 1, lambda x: x > 0)


@dataclass(frozen=True)
class Range:
    """It holds where, in any one clause, each margin stands to zero as its sign says."""

    clauses: tuple[tuple[tuple[Expression, str], ...], ...]

    @property
    def margins(self) -> list[Expression]:
        return [margin for clause in self.clauses for margin, _ in clause]

    def holds(self, point: Point) -> bool:
        return any(all(_holds(margin, sign, point) for margin, sign in clause) for clause in self.clauses)


def is_true(claim: Range, point: Point) -> Mark:
    try:
        return FOLLOWS if claim.holds(point) else incorrect("The inequality is not true.")
    except UndefinedError:
        return NO_VALUE


def follows(before: Range, after: Range) -> Mark:
    margins = before.margins + after.margins
    points = [*scattered(*margins, signed=False), *scattered(*margins, signed=True)]
    name = min(variables(*margins))
    is_rounded = any(isinstance(each, Number) and not each.whole for each in nodes(*after.margins))
    edges = [root for margin in margins for root in roots(margin, name, points[2]) if not root.imag]
    steps = (-0.3, -0.011, 0.011, 0.3) if is_rounded else (-0.3, -1e-6, 0, 1e-6, 0.3)
    points += [points[2].moved(name, edge + step * (abs(edge) or mp.one)) for edge in edges for step in steps]
    truths = []
    for point in points:
        with suppress(UndefinedError):
            truths.append((point, before.holds(point), after.holds(point)))
    if len({was for _, was, _ in truths}) < 2:
        return unsure("I cannot find where the inequality before it holds.")
    if all(was == now for _, was, now in truths):
        return FOLLOWS
    divides = any(each.name == "/" and variables(each.arguments[1]) for each in applications(*margins))
    for is_inside in _RANGES if divides or len(variables(*margins)) > 1 else ():
        inside = {
            (was, now) for point, was, now in truths if all(is_inside(x.real) for x in point.values.values())
        }
        if inside == {(True, True), (False, False)}:
            is_plain_unknown = variables(*margins) == {"x"}
            return (
                unsure("It follows only if what you multiplied by is positive.")
                if is_plain_unknown
                else FOLLOWS
            )
    return incorrect("It does not allow the same values as the inequality before it.")


def _holds(margin: Expression, sign: str, point: Point) -> bool:
    value = evaluate(margin, point)
    if value.imag:
        raise UndefinedError
    return bool(_SIGNS[sign](value, 0))
