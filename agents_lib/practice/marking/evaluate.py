"""The value of an expression at a point. Each step is checked for size before it is taken."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from mpmath import MPContext

from agents_lib.practice.marking.tree import Expression, Number, Symbol, applications, variables

Value = Any  # A real or complex number of `mp`. mpmath has no type annotations.

mp = MPContext()  # Our own, since the global one's precision is anyone's to change.
mp.dps = 60
NOISE = mp.mpf("1e-45")  # A relative difference this small comes from our own arithmetic.
MAX_EXPONENT = 2500  # Of e, so values reach about 10^1085.
WHOLE_NUMBER_VARIABLES = frozenset("nk")


class UndefinedError(ArithmeticError):
    """The expression has no value here, or one too large to work out."""


@dataclass(frozen=True)
class Point:
    values: Mapping[str, Value] = field(default_factory=dict)
    nudged: Mapping[Number, Value] = field(default_factory=dict)  # Added to these literals.

    def moved(self, name: str, value: Value) -> "Point":
        return Point({**self.values, name: value})


def _tidy(value: Value, scale: Value) -> Value:
    """Without the residue that leaves sin(π) not quite zero."""
    real, imaginary = (part if abs(part) > NOISE * scale else mp.zero for part in (value.real, value.imag))
    return mp.mpc(real, imaginary) if imaginary else real


def _small(value: Value, limit: float = MAX_EXPONENT) -> Value:
    if abs(value) > limit:
        raise UndefinedError
    return value


def _power(base: Value, exponent: Value) -> Value:
    if base.real < 0 and not base.imag and not mp.isint(2 * exponent):
        raise UndefinedError  # The cube root of -8 is -2 to a student, and complex to mpmath.
    if base:
        _small(exponent * mp.ln(base))
    return mp.power(base, _small(exponent, 1e9))


def _periodic(function: Callable[[Value], Value]) -> Callable[[Value], Value]:
    return lambda angle: _tidy(
        function(mp.mpc(_small(angle.real, 1e12), _small(angle.imag))), min(1, abs(angle))
    )


_sin, _cos = _periodic(mp.sin), _periodic(mp.cos)
_CONSTANTS = {"π": +mp.pi, "e": +mp.e, "i": mp.mpc(0, 1), "j": mp.mpc(0, 1)}
OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": lambda a, b: _tidy(a + b, abs(a)),
    "-": lambda a, b: _tidy(a - b, abs(a)),
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "negate": operator.neg,
    "degrees": lambda angle: angle * mp.pi / 180,
    "sqrt": mp.sqrt,
    "cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)),
    "exp": lambda x: mp.exp(_small(x)),
    "ln": mp.ln,
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: _sin(x) / _cos(x),
    "cot": lambda x: _cos(x) / _sin(x),
    "sec": lambda x: 1 / _cos(x),
    "csc": lambda x: 1 / _sin(x),
    "asin": mp.asin,
    "acos": mp.acos,
    "atan": mp.atan,
    "sinh": lambda x: mp.sinh(_small(x)),
    "cosh": lambda x: mp.cosh(_small(x)),
    "tanh": lambda x: mp.tanh(_small(x)),
    "asinh": mp.asinh,
    "acosh": mp.acosh,
    "atanh": mp.atanh,
    "abs": abs,
    "sign": mp.sign,
    "floor": lambda x: mp.floor(x + NOISE),
    "ceil": lambda x: mp.ceil(x - NOISE),
    "Re": mp.re,
    "Im": mp.im,
    "factorial": lambda x: mp.factorial(_small(x, 400)),
    "binomial": lambda n, k: mp.binomial(_small(n, 1000), _small(k, 1000)),
    "step": lambda x: mp.mpf(x.real >= 0),
    "impulse": lambda x: mp.mpf(x == 0),
}


def evaluate(expression: Expression, point: Point) -> Value:
    if isinstance(expression, Number):
        return mp.mpf(str(expression.value)) + point.nudged.get(expression, 0)
    if isinstance(expression, Symbol):
        if expression.name == "∞":
            raise UndefinedError
        return (
            point.values[expression.name] if expression.name in point.values else _CONSTANTS[expression.name]
        )

    arguments = [evaluate(argument, point) for argument in expression.arguments]
    operation = OPERATIONS.get(expression.name) or _arbitrary_function(expression.name)
    try:
        value = operation(*arguments)
    except (ZeroDivisionError, ValueError) as error:  # mpmath's ValueError is a pole of the factorial.
        raise UndefinedError from error
    if not mp.isfinite(value) or (value and abs(mp.mag(value)) > 2 * MAX_EXPONENT):
        raise UndefinedError
    return _tidy(value, abs(value))


def leaves_the_reals(expression: Expression, point: Point) -> bool:
    """Whether it takes the likes of the logarithm or root of a negative variable, where it is not defined."""
    return any(
        evaluate(node, point).imag and not any(evaluate(each, point).imag for each in node.arguments)
        for node in applications(expression)
        if node.name in ("ln", "sqrt", "^", "asin", "acos", "acosh", "atanh") and variables(node)
    )


def _arbitrary_function(name: str) -> Callable[[Value], Value]:
    """Stands for the `x` of `x(t)`. It has no symmetry, so what holds for it holds for any function."""
    seed = mp.mpf(crc32(name.encode()) % 997) / 997
    return lambda x: mp.atan(x / 3 + seed + 0.1) + x * x / (7 + seed) + 2
