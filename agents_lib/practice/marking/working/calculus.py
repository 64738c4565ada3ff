"""Sums, derivatives and integrals, as plain expressions that have the same values."""

from decimal import Decimal
from functools import reduce

from agents_lib.practice.marking.evaluate import Point, UndefinedError, Value, evaluate, mp
from agents_lib.practice.marking.expressions import infinity
from agents_lib.practice.marking.tree import Expression, Number, Symbol, apply, substituted, variables

MAX_TERMS = 1000
MAX_WRITTEN_OUT = 12
_STEP = Number(Decimal("1e-15"), whole=False)


def derivative(body: Expression, name: str) -> Expression:
    """A central difference, which at the marker's precision is right to some 30 digits."""
    above, below = (substituted(body, {name: apply(sign, Symbol(name), _STEP)}) for sign in "+-")
    return apply("/", apply("-", above, below), apply("+", _STEP, _STEP))


def total(body: Expression, name: str, first: Expression, last: Expression) -> Expression:
    if variables(first, last):
        raise UndefinedError
    start, end = (_bound(each) for each in (first, last))
    if (
        not mp.isint(start)
        or start > end
        or not (end == mp.inf or (mp.isint(end) and end - start <= MAX_TERMS))
    ):
        raise UndefinedError
    if variables(body) - {name}:
        if end - start > MAX_WRITTEN_OUT:
            raise UndefinedError
        terms = (substituted(body, {name: Number(Decimal(n))}) for n in range(int(start), int(end) + 1))
        return reduce(lambda left, right: apply("+", left, right), terms)

    def term(n: Value) -> Value:
        return evaluate(body, Point({name: mp.mpf(n)}))

    if end < mp.inf:
        return _number(mp.fsum(map(term, range(int(start), int(end) + 1))))
    # Extrapolation gives even a divergent series a value, so the terms must be seen to die away.
    if abs(term(start + 400)) > 0.45 * abs(term(start + 200)):
        raise UndefinedError
    rough, fine = (mp.nsum(term, [start, end], maxterms=count, tol=1e-18) for count in (40, 60))
    return _settled(fine, abs(fine - rough))


def integral(body: Expression, name: str, lower: Expression, upper: Expression) -> Expression:
    if variables(body) - {name} or variables(lower, upper):
        raise UndefinedError

    def height(x: Value) -> Value:
        return evaluate(body, Point({name: x}))

    ends = [_bound(lower), _bound(upper)]
    if any(map(mp.isinf, ends)):  # It is cut off where the body has died away, if it does.
        ends = [mp.sign(end) * 200 if mp.isinf(end) else end for end in ends]
        if any(abs(height(end)) > 1e-20 for end in ends if abs(end) == 200):
            raise UndefinedError
    return _settled(*mp.quad(height, mp.linspace(*ends, 4), error=True, maxdegree=4))


def _bound(expression: Expression) -> Value:
    return mp.inf * infinity(expression) if infinity(expression) else evaluate(expression, Point()).real


def _settled(value: Value, error: Value) -> Number:
    if error > 1e-13 * max(abs(value), 1e-9):
        raise UndefinedError
    return _number(value)


def _number(value: Value) -> Number:
    if value.imag:
        raise UndefinedError
    return Number(Decimal(mp.nstr(value.real, 40)), whole=False)
