"""When two numbers are the same but for rounding."""

from dataclasses import dataclass, replace
from decimal import Decimal

from agents_lib.practice.marking.evaluate import NOISE, Point, Value, evaluate, mp
from agents_lib.practice.marking.tree import Apply, Expression, Number, nodes, variables
from agents_lib.practice.marking.verdict import Mark, correct, incorrect, unsure

ENOUGH_DIGITS = 3
MAX_ROUNDED_LITERALS = 8
_EDGE = 1 + mp.mpf("1e-9")  # So that a half may be rounded either way.
_ROUNDED = correct("It matches the key, to the digits given.")
_TOO_ROUGH = unsure("It is close. Give at least three significant figures, or the exact value.")
_CLOSE = unsure("It is very close to the key, but not the same. Check the rounding.")


@dataclass(frozen=True)
class Measured:
    """A value, and how finely it was written."""

    value: Value
    slack: Value = 0  # How far rounding could have moved it.
    digits: int = 0
    whole: bool = False  # A bare integer, which may be a count and not rounded at all.
    constant: bool = True
    noise: Value = NOISE

    def converted(self, factor: float, offset: float = 0) -> "Measured":
        return replace(self, value=self.value * factor + offset, slack=self.slack * factor, noise=1e-12)


def measure(expression: Expression, point: Point) -> Measured:
    value = evaluate(expression, point)
    literals = _maybe_rounded(expression)
    nudges = [{literal: 5 * mp.mpf(10) ** (_last_place(literal.value) - 1)} for literal in literals]
    return Measured(
        value,
        slack=sum(abs(evaluate(expression, Point(point.values, nudge)) - value) for nudge in nudges),
        digits=min((_significant_digits(literal) for literal in literals), default=0),
        whole=any(literal.whole for literal in literals),
        constant=not variables(expression),
    )


def compare_values(key: Measured, answer: Measured) -> Mark:
    gap = abs(key.value - answer.value)
    if gap <= max(key.noise, answer.noise) * abs(key.value):
        return correct()
    if not key.value:
        return incorrect()
    error = gap / abs(key.value)
    if mark := _rounded_answer(key, answer, gap, error) or _rounded_key(key, answer, gap, error):
        return mark
    # A student who rounds along the way ends a little off a key that is itself no round number.
    inexact_key = _never_ends(key.value) or (key.digits >= ENOUGH_DIGITS and not _is_round(key.value))
    if key.constant and answer.slack and not answer.whole and error < (0.005 if inexact_key else 0.0001):
        return _CLOSE
    return incorrect("Check the sign.") if abs(key.value + answer.value) <= NOISE * gap else incorrect()


def _rounded_answer(key: Measured, answer: Measured, gap: Value, error: Value) -> Mark | None:
    rounded = gap <= answer.slack * _EDGE
    endless = key.constant and _never_ends(key.value)
    cut_short = endless and abs(answer.value) < abs(key.value) and gap < 2 * answer.slack
    if not (rounded or cut_short):
        return None
    if answer.digits >= ENOUGH_DIGITS:
        return _ROUNDED
    if answer.digits == 2:
        return _ROUNDED if rounded and endless and answer.slack <= 0.005 * _EDGE else _TOO_ROUGH
    return _TOO_ROUGH if error < 0.01 else None


def _rounded_key(key: Measured, answer: Measured, gap: Value, error: Value) -> Mark | None:
    if gap > key.slack * _EDGE:
        cut_short = key.constant and key.digits >= ENOUGH_DIGITS and not key.whole and gap < 2 * key.slack
        return _CLOSE if cut_short and _never_ends(answer.value) else None
    if key.whole or key.digits < 2:
        return _CLOSE if error < 0.001 or (key.digits > 1 and _never_ends(answer.value)) else None
    if _is_round(key.value) or gap * _EDGE > key.slack:
        return _CLOSE
    exact_answer = answer.constant and not answer.slack and key.slack <= 0.005 * _EDGE
    return _ROUNDED if key.digits >= ENOUGH_DIGITS or exact_answer else _CLOSE


def _maybe_rounded(expression: Expression) -> list[Number]:
    """A number on its own, or the decimals of a formula other than the likes of 0.5 and 0.25."""
    match expression:
        case Number():
            return [expression]
        case Apply("negate" | "degrees", (operand,)):
            return _maybe_rounded(operand)
        case Apply("*", (Number() as mantissa, Apply("^", (Number(base), _)))) if base == 10:
            return [mantissa]
    literals = [node for node in nodes(expression) if isinstance(node, Number)]
    rounded = [each for each in literals if _significant_digits(each) > 1 and not _is_round(each.value)]
    return rounded[:MAX_ROUNDED_LITERALS]


def _last_place(number: Decimal) -> int:
    return int(number.as_tuple().exponent)


def _significant_digits(number: Number) -> int:
    digits = "".join(map(str, number.value.as_tuple().digits))
    return len(digits.rstrip("0") if number.whole else digits)


def _is_round(value: Value) -> bool:
    """A whole number of eighths, which is more likely exact than rounded."""
    eighths = 8 * abs(mp.mpf(str(value)) if isinstance(value, Decimal) else value)
    return bool(eighths < 1e9 and abs(eighths - mp.nint(eighths)) <= 1e-12 * eighths)


def _never_ends(value: Value) -> bool:
    """Whether it takes more decimals than anyone would write, as a third does."""
    size = abs(value)
    return bool(abs(mp.mpf(mp.nstr(size, 9)) - size) > 1e-12 * size)
