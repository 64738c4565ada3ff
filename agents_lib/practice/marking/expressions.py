"""Whether two expressions are equivalent.

One point where they differ refutes it. Agreement everywhere is confirmed by SymPy where its work can be
bounded, and otherwise rests on 45 digits at each of some two dozen points.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

from agents_lib.practice.marking.algebra import identical
from agents_lib.practice.marking.evaluate import (
    NOISE,
    WHOLE_NUMBER_VARIABLES,
    Point,
    UndefinedError,
    evaluate,
    leaves_the_reals,
    mp,
)
from agents_lib.practice.marking.logic import MAX_LETTERS
from agents_lib.practice.marking.parser import Reading, parse
from agents_lib.practice.marking.rounding import compare_values, measure
from agents_lib.practice.marking.sampling import around_zeros, scattered, slope
from agents_lib.practice.marking.tree import Apply, Expression, Symbol, applications, apply, nodes, variables
from agents_lib.practice.marking.verdict import Mark, UnreadableError, correct, incorrect, unsure, worst

MIN_POINTS = 4
NO_VALUE = unsure("It has no value that I can work out.")
_PIECEWISE = ("step", "impulse", "abs", "sign")
_BY_CONVENTION = {"sinc", "rect", "Var", "E", "O", "Θ", "Γ", "acot", "asec", "acsc"}
_OTHER_READINGS = {
    Reading(tight=True): "It depends on how the terms are grouped. Add brackets.",
    Reading(
        swap_calls=True
    ): "It depends on whether a letter before a bracket is a function. Write * to multiply.",
    Reading(log_base="10"): "It depends on the base of the logarithm. Write ln or log10.",
    Reading(log_base="2"): "It depends on the base of the logarithm. Write ln or log2.",
    Reading(degrees=True): "It depends on whether the angle is in degrees. Write ° if it is.",
    Reading(ignore_case=True): "It differs from the key in its capital letters, which may matter.",
}


def mark_expression(key: str, answer: str) -> Mark:
    """Under the usual reading; but an answer that another reading makes right is never called wrong."""
    usual = compare_expressions(parse(key), parse(answer))
    if usual.is_correct:
        return usual
    for reading, why in _OTHER_READINGS.items():
        with suppress(UnreadableError):
            other_key, other_answer = parse(key, reading), parse(answer, reading)
            for pair in ((parse(key), other_answer), (other_key, parse(answer)), (other_key, other_answer)):
                reread = repr(pair) != repr((parse(key), parse(answer)))
                if reread and compare_expressions(*pair).is_correct:
                    return unsure(why)
    if (
        Symbol("π") in nodes(parse(key))
        and compare_expressions(parse(key), apply("degrees", parse(answer))).is_correct
    ):
        return unsure(_OTHER_READINGS[Reading(degrees=True)])
    return usual


def compare_expressions(key: Expression, answer: Expression) -> Mark:
    if infinity(key) or infinity(answer):
        if variables(key, answer):
            return unsure()
        return correct() if infinity(key) == infinity(answer) else incorrect()
    if not variables(key, answer):
        return next(_marks_at([Point()], key, answer), NO_VALUE)
    mark = _compare_functions(key, answer)
    if mark == correct() and identical(key, answer) is False:
        return incorrect()
    return (_reason_to_doubt(key, answer) or mark) if mark.is_incorrect else mark


def proportion(key: Expression, answer: Expression) -> float | None:
    """The real constant by which the key multiplies to give the answer, if there is one."""
    ratios = []
    for point in scattered(key, answer, signed=True):
        with suppress(UndefinedError):
            ratios.append(evaluate(apply("/", answer, key), point))
    if len(ratios) < MIN_POINTS or any(abs(each - ratios[0].real) > NOISE * abs(each) for each in ratios):
        return None
    return float(ratios[0].real) or None


def _compare_functions(key: Expression, answer: Expression) -> Mark:
    points = scattered(key, answer, signed=False)
    positive = list(_marks_at(points, key, answer))
    if len(positive) < MIN_POINTS and not worst(positive).is_incorrect:  # The domain is narrow.
        positive = list(_marks_at(scattered(key, answer, signed=False, rounds=5), key, answer))
    if len(positive) < MIN_POINTS and not worst(positive).is_incorrect:
        return NO_VALUE
    jumps = [node for node in applications(key, answer) if node.name in _PIECEWISE]
    has_impulse = any(jump.name == "impulse" for jump in jumps)
    edges = around_zeros([jump.arguments[0] for jump in jumps], points[1], on_the_edge=has_impulse)
    elsewhere = worst(_marks_at([*scattered(key, answer, signed=True), *edges], key, answer))
    if worst(positive).is_correct and elsewhere.is_incorrect and not jumps:
        return unsure("It matches the key only where the variables are positive.")
    if worst([*positive, elsewhere]).is_correct and _bars_widen_one(key, answer):
        return unsure("It matches the key only where both are defined. Check the absolute value.")
    # A match that owes something to rounding is reported as one, and is not SymPy's to confirm.
    return worst(sorted([*positive, elsewhere], key=lambda mark: mark == correct()))


def _bars_widen_one(key: Expression, answer: Expression) -> bool:
    """As they do ln|x| beside ln(x)."""
    if len({any(node.name == "abs" for node in applications(each)) for each in (key, answer)}) == 1:
        return False
    for point in scattered(key, answer, signed=True):
        with suppress(UndefinedError):
            if leaves_the_reals(key, point) != leaves_the_reals(answer, point):
                return True
    return False


def _marks_at(points: Iterable[Point], key: Expression, answer: Expression) -> Iterator[Mark]:
    """A mark for each point where both have a value, up to the first that is wrong."""
    for point in points:
        try:
            mark = compare_values(measure(key, point), measure(answer, point))
        except UndefinedError:
            continue
        if not mark.is_correct and (leaves_the_reals(key, point) or leaves_the_reals(answer, point)):
            continue
        yield mark
        if mark.is_incorrect:
            return


def _reason_to_doubt(key: Expression, answer: Expression) -> Mark | None:
    """Why two expressions that differ as functions might still be the same answer."""
    if variables(answer) - variables(key):
        return unsure("It uses a symbol that the key does not.")
    key_calls, answer_calls = ({node.name for node in applications(each)} for each in (key, answer))
    if (key_calls | answer_calls) & _BY_CONVENTION:
        return unsure()
    if "C" in variables(key) & variables(answer) and _differ_by_a_constant(key, answer):
        return unsure("It differs from the key by a constant, which C may absorb.")
    if _may_be_boolean(key, answer):
        return unsure("It matches the key in Boolean algebra, but not as numbers.")
    start = scattered(key, signed=False)[0]
    for impulse in (node.arguments[0] for node in applications(key, answer) if node.name == "impulse"):
        slopes = [slope(impulse, name, start) for name in variables(impulse) - WHOLE_NUMBER_VARIABLES]
        if slopes and not any(each and abs(abs(each) - 1) < NOISE for each in slopes):
            return unsure("I cannot compare impulses whose argument is scaled.")
    return None


def _may_be_boolean(key: Expression, answer: Expression) -> bool:
    """Whether they are sums of products of capitals, and agree where + is "or"."""
    names = sorted(variables(key, answer))
    is_plain = all(
        node.name in ("+", "*")
        if isinstance(node, Apply)
        else isinstance(node, Symbol) and node.name.isupper()
        for node in nodes(key, answer)
    )
    if not is_plain or len(names) > MAX_LETTERS:
        return False
    rows = (
        Point(dict(zip(names, row, strict=True))) for row in product((mp.zero, mp.one), repeat=len(names))
    )
    return all(bool(evaluate(key, row)) == bool(evaluate(answer, row)) for row in rows)


def _differ_by_a_constant(key: Expression, answer: Expression) -> bool:
    return proportion(Symbol("π"), apply("-", key, answer)) is not None


def infinity(expression: Expression) -> int:
    match expression:
        case Symbol("∞"):
            return 1
        case Apply("negate", (operand,)):
            return -infinity(operand)
    return 0
