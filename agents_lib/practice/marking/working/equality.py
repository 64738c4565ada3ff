"""Whether two sides are equal, allowing for the rounding and the units of a calculation."""

from collections.abc import Iterable
from contextlib import suppress

from agents_lib.practice.marking.evaluate import Point, UndefinedError, evaluate, leaves_the_reals, mp
from agents_lib.practice.marking.quantities import Quantity, mark_quantity, unit_named
from agents_lib.practice.marking.rounding import Measured, compare_values, measure
from agents_lib.practice.marking.sampling import scattered
from agents_lib.practice.marking.tree import Apply, Expression, Number, applications, apply, variables
from agents_lib.practice.marking.verdict import Mark, correct, incorrect, unsure, worst
from agents_lib.practice.marking.working.calculus import derivative
from agents_lib.practice.marking.working.sides import Side

MIN_POINTS = 3
FOLLOWS = correct("It follows.")
UNEQUAL = incorrect("Its two sides are not equal.")
NO_VALUE = unsure("It has no value that I can work out.")
_ROUGH = unsure("Its sides are close, and may differ only by rounding.")
UNITS = unsure("It depends on its units, which I cannot follow here.")


def always_equal(left: Side, right: Side, roughly: bool) -> Mark:
    if left.integrated_over and not right.integrated_over:
        right = Side((derivative(right.entries[0], left.integrated_over),), numerical=True)
    elif left.integrated_over != right.integrated_over:
        return NO_VALUE
    if not (left.variables or right.variables):
        return equal_at(left, right, Point(), roughly)
    entries = (*left.entries, *right.entries)
    positive = list(_where_defined(left, right, scattered(*entries, signed=False)[:10], roughly))
    if not worst(positive).is_correct:
        return worst(positive)
    if len(positive) < MIN_POINTS:
        return NO_VALUE
    signed = worst(_where_defined(left, right, scattered(*entries, signed=True)[:8], roughly))
    return FOLLOWS if signed.is_correct else unsure("It holds only where the variables are positive.")


def _where_defined(left: Side, right: Side, points: list[Point], roughly: bool) -> Iterable[Mark]:
    for point in points:
        if (mark := equal_at(left, right, point, roughly)) == NO_VALUE:
            continue
        if mark.is_correct or not any(leaves_the_reals(each, point) for each in left.entries + right.entries):
            yield mark


def equal_at(left: Side, right: Side, point: Point, roughly: bool) -> Mark:
    if left.size != right.size and not (1 in left.size and left.size == right.size[::-1]):
        return unsure("Its sides are not of the same size.")
    noise = 1e-11 if left.numerical or right.numerical else 1e-22
    try:
        pairs = zip(left.entries, right.entries, strict=True)
        as_written = worst([_same(*pair, point, roughly, noise) for pair in pairs])
        return _in_units(left, right, point, as_written) if left.units or right.units else as_written
    except UndefinedError:
        return NO_VALUE


def _same(left: Expression, right: Expression, point: Point, roughly: bool, noise: float) -> Mark:
    """What is calculated is taken as exact, and its result as perhaps rounded."""
    if _is_number(left) and not _is_number(right):
        left, right = right, left
    exact, result = Measured(evaluate(left, point), noise=noise), measure(right, point)
    gap = abs(exact.value - result.value)
    if (noise > 1e-20 or point.values) and not (exact.value and result.value) and gap < 1e-20:
        return FOLLOWS
    mark = compare_values(exact, result)
    is_rounded = gap <= result.slack * 1.000001 and (roughly or not result.whole)
    if mark.is_correct or (is_rounded and (roughly or result.digits > 1)):
        return FOLLOWS
    if _is_rescaled(left, right, exact, result):
        return FOLLOWS
    is_near = gap < (0.1 if roughly else 0) * abs(exact.value)
    return UNEQUAL if mark.is_incorrect and not (is_rounded or is_near) else _ROUGH


def _is_rescaled(left: Expression, right: Expression, exact: Measured, result: Measured) -> bool:
    """As people write `3/4 * 100 = 75%` and `atan(1) = 45`."""
    match left, right:
        case _, Apply("/", (Number() as share, Number(hundred))) if hundred == 100 and _has_hundred(left):
            return compare_values(exact, measure(share, Point())).is_correct
    is_angle = any(node.name in ("asin", "acos", "atan") for node in applications(left))
    return is_angle and compare_values(exact.converted(180 / mp.pi), result).is_correct


def _has_hundred(expression: Expression) -> bool:
    is_product = isinstance(expression, Apply) and expression.name == "*"
    return is_product and any(
        isinstance(each, Number) and each.value == 100 for each in applications(expression)[0].arguments
    )


def _in_units(left: Side, right: Side, point: Point, as_written: Mark) -> Mark:
    units = {unit_named(each) for each in left.units + right.units}
    if not (left.units and right.units):
        if as_written.is_correct:
            return as_written if len(units) == 1 else UNITS
        amounts = [
            Quantity(measure(side.entries[0], point), "".join(side.units[:1])) for side in (left, right)
        ]
        one, other = (each.in_base_units or each.entries[0] for each in (left, right))
        in_base = _same(one, other, point, False, 1e-11)
        return UNEQUAL if mark_quantity(*amounts).is_incorrect and in_base.is_incorrect else UNITS
    if len(units) == 1:
        return as_written
    if all(len(side.units) == 1 and _is_number(side.entries[0]) for side in (left, right)):
        if len({str(each.dimensionality) for each in units}) > 1:  # A rate of exchange, or a bit's duration.
            return UNITS
        mark = mark_quantity(
            *(Quantity(measure(side.entries[0], point), side.units[0]) for side in (left, right))
        )
        return {"correct": FOLLOWS, "incorrect": UNEQUAL, "unsure": UNITS}[mark.verdict]
    assert left.in_base_units and right.in_base_units
    converted = left.in_base_units
    with suppress(UndefinedError):  # In the result's own unit, so that its rounding still shows.
        converted = apply("/", converted, apply("/", right.in_base_units, right.entries[0]))
    in_base = _same(converted, right.entries[0], point, False, 1e-11)
    return in_base if in_base.is_correct or as_written.is_incorrect else UNITS


def _is_number(expression: Expression) -> bool:
    is_signed = isinstance(expression, Apply) and expression.name == "negate"
    return isinstance(applications(expression)[0].arguments[0] if is_signed else expression, Number)


def is_number(side: Side) -> bool:
    """Whether it is one number as written, with nothing to work out."""
    return (
        not side.numerical
        and len(side.entries) == 1
        and _is_number(side.entries[0])
        and not variables(*side.entries)
    )
