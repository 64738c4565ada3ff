"""Where to compare two expressions: at scattered points, and around every place where one of them jumps."""

from collections.abc import Iterator
from random import Random

from agents_lib.practice.marking.evaluate import (
    WHOLE_NUMBER_VARIABLES,
    Point,
    UndefinedError,
    Value,
    evaluate,
    mp,
)
from agents_lib.practice.marking.tree import Expression, applications, variables

MAX_EDGES = 8
_SCALES = (1, 1, 1, 3, 3, 3, 10, 10, 0.1, 0.01, 30, 1000)


def scattered(*expressions: Expression, signed: bool, rounds: int = 1) -> list[Point]:
    """The same points every time, so that a verdict never changes."""
    random, ordered = Random(0), sorted(variables(*expressions))
    takes_parts = any(node.name in ("Re", "Im", "abs") for node in applications(*expressions))

    def draw(name: str, scale: float, index: int) -> Value:
        sign = -1 if signed and (index % 2 or random.random() < 0.5) else 1
        if name in WHOLE_NUMBER_VARIABLES:
            return mp.mpf(sign * (index + ordered.index(name) * random.randrange(3)))
        if name in "sz" and takes_parts and signed and index % 2:  # On real numbers, Re(s) would pass for s.
            return mp.mpc(random.uniform(-scale, scale), random.uniform(-scale, scale))
        return mp.mpf(sign * scale * random.uniform(0.1, 1))

    return [
        Point({name: draw(name, scale, n) for name in ordered}) for n, scale in enumerate(_SCALES * rounds)
    ]


def around_zeros(edges: list[Expression], start: Point, *, on_the_edge: bool) -> Iterator[Point]:
    """Points on each side of where each edge, such as the `t - 2` of `u(t - 2)`, is zero."""
    crossings = [(edge, name) for edge in edges for name in sorted(variables(edge))]
    for edge, name in crossings[:MAX_EDGES]:
        if not (rise := slope(edge, name, start)):
            continue
        zero = (1 - evaluate(edge, start.moved(name, mp.one)) / rise).real
        if name in WHOLE_NUMBER_VARIABLES:
            yield from (start.moved(name, mp.nint(zero) + step) for step in (-1, 0, 1))
        else:
            steps = (-0.3, -1e-6, 1e-6, 0.3, 0) if on_the_edge else (-0.3, -1e-6, 1e-6, 0.3)
            yield from (start.moved(name, zero + step) for step in steps)


def slope(expression: Expression, name: str, start: Point) -> Value | None:
    try:
        at_one, at_two = (evaluate(expression, start.moved(name, mp.mpf(x))) for x in (1, 2))
    except UndefinedError:
        return None
    return at_two - at_one
