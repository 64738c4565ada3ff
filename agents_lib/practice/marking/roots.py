"""Where an expression is zero, as one of its variables moves."""

from contextlib import suppress
from itertools import pairwise

from agents_lib.practice.marking.algebra import polynomial_roots
from agents_lib.practice.marking.evaluate import Point, UndefinedError, Value, evaluate, mp
from agents_lib.practice.marking.tree import Expression

MAX_ROOTS = 12
_STEPS = sorted({*(n / 4 for n in range(41)), *(1.5**n for n in range(-24, 40))})
_GRID = [mp.mpf(x) for x in (*(-x for x in _STEPS[:0:-1]), *_STEPS)]


def roots(expression: Expression, name: str, point: Point) -> list[Value]:
    """All of them for a ratio of polynomials. For anything else, the real ones that a search finds."""
    found = polynomial_roots(expression, name, point)
    if found is None:
        return _searched(expression, name, point)
    return [root for root in found if _value(expression, point.moved(name, root)) is not None]


def _searched(expression: Expression, name: str, point: Point) -> list[Value]:
    def height(x: Value) -> Value:
        value = _value(expression, point.moved(name, x))
        return None if value is None or value.imag else value

    heights = [(x, height(x)) for x in _GRID]
    found = [x for x, y in heights if y == 0]
    crossings = [(a, b, abs(y - z)) for (a, y), (b, z) in pairwise(heights) if y and z and y * z < 0]
    for low, high, rise in sorted(crossings, key=lambda each: abs(each[0]))[:MAX_ROOTS]:
        with suppress(TypeError, ZeroDivisionError):  # It has no value somewhere between.
            root = mp.findroot(height, (low, high), solver="ridder", verify=False, maxsteps=20)
            if abs(height(root)) < rise * 1e-25:  # Otherwise the sign changed at a pole or a jump.
                found.append(root)
    return sorted(found, key=abs)[:MAX_ROOTS]


def _value(expression: Expression, point: Point) -> Value | None:
    try:
        return evaluate(expression, point)
    except UndefinedError:
        return None
