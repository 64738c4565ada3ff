"""Exact equivalence by SymPy, for the expressions on which its work can be bounded beforehand."""

import operator
from fractions import Fraction
from math import comb
from typing import Any

from agents_lib.practice.marking.evaluate import Point, UndefinedError, Value, evaluate, mp
from agents_lib.practice.marking.tree import CONSTANTS, Apply, Expression, Number, Symbol, variables

MAX_TERMS = 300
MAX_DEGREE = 24
MAX_SOLVED_DEGREE = 8
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def identical(key: Expression, answer: Expression) -> bool | None:
    """Whether two ratios of polynomials are the same. None if they are anything else, or too large."""
    names = sorted(variables(key, answer))
    degree = _degree(key) + _degree(answer)
    if not names or degree > MAX_DEGREE or comb(int(degree) + len(names), len(names)) > MAX_TERMS:
        return None

    import sympy  # Slow to import, and numbers and words do without it.

    field, *generators = sympy.field([sympy.Symbol(name) for name in names], sympy.QQ)

    def build(expression: Expression) -> Any:
        match expression:
            case Number(value):
                return field(sympy.QQ(*Fraction(value).as_integer_ratio()))
            case Symbol(name):
                return generators[names.index(name)]
            case Apply("negate", (operand,)):
                return -build(operand)
            case Apply("^", (base, exponent)):
                return build(base) ** _whole_number(exponent)
        return _ARITHMETIC[expression.name](*map(build, expression.arguments))

    return not build(key) - build(answer)


def polynomial_roots(expression: Expression, name: str, point: Point) -> list[Value] | None:
    """Where a ratio of polynomials in one variable is zero. None if it is anything else, or too large."""
    import sympy

    field, unknown = sympy.field([sympy.Symbol(name)], sympy.QQ)

    def build(node: Expression) -> Any:
        if name not in variables(node):
            value = evaluate(node, point)
            if value.imag or (value and abs(mp.mag(value)) > 200):
                raise UndefinedError
            exact = Fraction(mp.nstr(value, 50))
            near = exact.limit_denominator(10**9)  # So that a third is one, and a double root stays double.
            return field(
                sympy.QQ(*(near if abs(near - exact) < abs(exact) / 10**45 else exact).as_integer_ratio())
            )
        match node:
            case Symbol():
                return unknown
            case Apply("negate", (operand,)):
                return -build(operand)
            case Apply("^", (base, exponent)) if 0 < abs(_whole_number(exponent)) <= MAX_SOLVED_DEGREE:
                built = build(base) ** _whole_number(exponent)
            case Apply(operation, arguments) if operation in _ARITHMETIC:
                built = _ARITHMETIC[operation](*map(build, arguments))
            case _:
                raise UndefinedError
        if max(built.numer.degree(), built.denom.degree()) > MAX_SOLVED_DEGREE:
            raise UndefinedError
        return built

    try:
        terms = build(expression).numer.sqf_part().to_dense()
        coefficients = [mp.mpf(int(each.numerator)) / int(each.denominator) for each in terms]
        return list(mp.polyroots(coefficients, maxsteps=200, extraprec=200)) if len(terms) > 1 else []
    except (UndefinedError, ZeroDivisionError, mp.NoConvergence):
        return None


def _degree(expression: Expression) -> float:
    """No less than the degree of its numerator or denominator; infinite if it has none."""
    match expression:
        case Number():
            return 0
        case Symbol(name) if name not in CONSTANTS:
            return 1
        case Apply("^", (base, exponent)) if power := _whole_number(exponent):
            return abs(power) * max(1, _degree(base))
        case Apply(name, arguments) if name in _ARITHMETIC or name == "negate":
            return sum(map(_degree, arguments))
    return float("inf")


def _whole_number(expression: Expression) -> int:
    """Its value if it is a small integer literal, else zero."""
    match expression:
        case Number(value) if value <= MAX_DEGREE and value == int(value):
            return int(value)
        case Apply("negate", (operand,)):
            return -_whole_number(operand)
    return 0
