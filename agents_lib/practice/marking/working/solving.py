"""Values that satisfy the equations which a working starts from. They are never shown."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice

from agents_lib.practice.marking.evaluate import Point, UndefinedError, evaluate, mp
from agents_lib.practice.marking.roots import roots
from agents_lib.practice.marking.sampling import scattered
from agents_lib.practice.marking.tree import Expression, Number, apply, nodes, substituted, variables

MAX_SOLUTIONS = 12
MAX_NODES = 1200


def solutions(margins: list[Expression]) -> list[list[Point]]:
    """Where every margin is zero: a list for each of a few choices of the variables that they leave free."""
    found = []
    for spare in scattered(*margins, signed=False)[2:5]:
        with suppress(UndefinedError):
            found.append(list(islice(_solved(margins, Point(), spare), MAX_SOLUTIONS)))
        if len(margins) == len(spare.values) == 1:
            break
    return [each for each in found if each]


def _solved(margins: list[Expression], point: Point, spare: Point) -> Iterator[Point]:
    if not margins:
        yield Point({**spare.values, **point.values})
        return

    def difficulty(margin: Expression) -> tuple[int, int]:
        unknown = variables(margin) - set(point.values)
        return min(2, len(unknown)), -sum(_is_linear(margin, name, spare) for name in unknown)

    margin, *rest = sorted(margins, key=difficulty)
    unknown = sorted(variables(margin) - set(point.values))
    if not unknown:
        if abs(evaluate(margin, point)) < 1e-20:
            yield from _solved(rest, point, spare)
    elif len(unknown) == 1:
        for root in roots(margin, unknown[0], point):
            yield from _solved(rest, point.moved(unknown[0], root), spare)
    elif name := next((each for each in unknown if _is_linear(margin, each, spare)), None):
        at_zero, at_one = (substituted(margin, {name: Number(Decimal(x))}) for x in (0, 1))
        formula = apply("/", at_zero, apply("-", at_zero, at_one))
        rest = [substituted(each, {name: formula}) for each in rest]
        if not any(islice(nodes(*rest), MAX_NODES, None)):
            yield from (each.moved(name, evaluate(formula, each)) for each in _solved(rest, point, spare))
    elif not rest:
        yield from _solved(margins, point.moved(unknown[0], spare.values[unknown[0]]), spare)


def _is_linear(margin: Expression, name: str, spare: Point) -> bool:
    try:
        zero, one, far = (evaluate(margin, spare.moved(name, mp.mpf(x))) for x in (0, 1, -7))
    except UndefinedError:
        return False
    return bool(one != zero and abs(far - zero + 7 * (one - zero)) < 1e-30 * abs(one - zero))
