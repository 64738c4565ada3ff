"""An instructor's formulas, worked out by the marker's own parser, so a bank can no more run code."""

import operator
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from agents_lib.practice.marking.brackets import split_outside_brackets
from agents_lib.practice.marking.evaluate import NOISE, Point, UndefinedError, Value, evaluate, mp
from agents_lib.practice.marking.notation import plain
from agents_lib.practice.marking.parser import parse
from agents_lib.practice.marking.tree import CONSTANTS, Symbol, variables
from agents_lib.practice.marking.verdict import UnreadableError

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "≠": operator.ne}


def is_variable(name: str) -> bool:
    try:
        symbol = parse(name)
    except UnreadableError:
        return False
    return isinstance(symbol, Symbol) and symbol.name not in CONSTANTS


def worked_out(formula: str, values: Mapping[str, str], *, exactly: bool = False) -> str:
    """Its value as a person would write it or, `exactly`, in a form that can stand anywhere in a key."""
    value = _value(formula, values)
    ratio = Fraction(mp.nstr(value, 50)).limit_denominator(10**9)
    if abs(value - mp.mpf(ratio.numerator) / ratio.denominator) > NOISE * abs(value):
        return f"({mp.nstr(value, 12)})" if exactly else mp.nstr(value, 4)
    if exactly:
        return str(ratio) if ratio.denominator == 1 and ratio >= 0 else f"({ratio})"
    ends = ratio.denominator > 1 and 10**6 % ratio.denominator == 0
    return format(Decimal(ratio.numerator) / ratio.denominator, "f") if ends else str(ratio)


def holds(condition: str, values: Mapping[str, str]) -> bool:
    """Whether a chain such as `0 < a < b` or `a != b` is true."""
    parts = split_outside_brackets(plain(condition), "<=|>=|[<>≠]")
    if len(parts) < 3:
        raise ValueError(f"{condition!r} is no comparison: use <, <=, >, >= or !=")
    sides = [mp.mpf(mp.nstr(_value(side, values), 40)) for side in parts[::2]]
    return all(_COMPARISONS[sign](*sides[n : n + 2]) for n, sign in enumerate(parts[1::2]))


def _value(formula: str, values: Mapping[str, str]) -> Value:
    given = ", ".join(f"{name} = {value}" for name, value in values.items())
    try:
        expression = parse(plain(formula))
        point = Point({variables(parse(name)).pop(): _value(value, {}) for name, value in values.items()})
        if unknown := variables(expression) - set(point.values):
            raise ValueError(f"{formula!r} uses {min(unknown)}, which is not in `vary`")
        value = evaluate(expression, point)
    except UnreadableError as error:
        raise ValueError(f"{formula!r} is not a formula that can be read") from error
    except UndefinedError as error:
        raise ValueError(f"{formula!r} has no value for {given or 'any values'}") from error
    if value.imag:
        raise ValueError(f"{formula!r} is not a real number for {given or 'any values'}")
    return value
