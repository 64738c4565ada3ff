"""Equations, inequalities and intervals."""

import re
from contextlib import suppress
from dataclasses import dataclass

from agents_lib.practice.marking.brackets import split_outside_brackets, unwrap
from agents_lib.practice.marking.choices import Compare
from agents_lib.practice.marking.evaluate import Point, UndefinedError, Value, evaluate
from agents_lib.practice.marking.expressions import compare_expressions, proportion
from agents_lib.practice.marking.parser import parse
from agents_lib.practice.marking.roots import roots
from agents_lib.practice.marking.sampling import around_zeros, scattered
from agents_lib.practice.marking.tree import Expression, Symbol, apply, variables
from agents_lib.practice.marking.verdict import Mark, UnreadableError, agreed, correct, incorrect, unsure

MAX_RELATIONS = 6
MAX_UNKNOWNS = 4
INEQUALITY = re.compile(r"<=|>=|[<>≠]")
_LABEL = re.compile(r"[^\W\d][\w' {}]*(?:[(\[][^=]{1,12}[)\]])?|\|[^|]+\||d\w/d\w")
_NAMED_RANGE = re.compile(r"^(?:[A-Za-z]{3,}(?::| is) ?|(?:for|if|when|all) )+", re.I)
_UNSOLVED = unsure("It is an equation that is still to be solved. Give the value alone.")
_INFINITE = re.compile(r"[+-]? ?(∞|inf|infinity|oo)")


@dataclass(frozen=True)
class _Relation:
    """`smaller < larger`, or the same with `<=` or `≠`."""

    smaller: Expression
    sign: str
    larger: Expression

    @property
    def margin(self) -> Expression:
        return apply("-", self.larger, self.smaller)

    def holds(self, point: Point) -> bool:
        margin = evaluate(self.margin, point)
        if margin.imag:
            raise UndefinedError
        return bool({"<": margin > 0, "<=": margin >= 0, "≠": margin != 0}[self.sign])


_Condition = list[list[_Relation]]  # It holds where all of any one inner list hold.


def mark_equation(key: str, answer: str, compare: Compare) -> Mark:
    """Either side may name its value, as in `H(s) = ...`, and the answer may show its working."""
    key_sides, sides = (split_outside_brackets(text, "=")[::2] for text in (key, answer))
    if len(key_sides) == 1:
        values = sides[1:] if _LABEL.fullmatch(sides[0]) else sides
        if len(sides) == 2 and _LABEL.fullmatch(sides[1]) and not _LABEL.fullmatch(sides[0]):
            values = sides if compare(key, sides[1]).is_correct else sides[:1]
        if values is sides and _has_unknown(sides[0], key):
            return _UNSOLVED
        return _mark_steps(key, values, compare)
    if _LABEL.fullmatch(key_sides[0]):
        if len(sides) == 1:
            return compare(key_sides[-1], answer)
        is_value = not _has_unknown(key_sides[-1], "0")
        if _same_label(key_sides[0], sides[0]) or (is_value and _same_letter(key_sides[0], sides[0])):
            return _mark_steps(key_sides[-1], sides[1:], compare)
        if is_value and not any(map(_LABEL.fullmatch, sides)):
            return _UNSOLVED
    if len(key_sides) != 2 or len(sides) != 2:
        return unsure()
    return _compare_equations([parse(side) for side in key_sides], [parse(side) for side in sides])


def mark_inequality(key: str, answer: str) -> Mark:
    key, answer = (_NAMED_RANGE.sub("", text) for text in (key, answer))
    letters = [set(re.findall(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])", text)) for text in (key, answer)]
    if len(letters[0]) == len(letters[1]) == 1 and _same_letter(*letters[0], *letters[1]):
        answer = re.sub(rf"(?<![A-Za-z]){min(letters[1])}(?![A-Za-z])", min(letters[0]), answer)
    subject = _subject(key if INEQUALITY.search(key) else answer)
    wanted, given = _read_condition(key, subject), _read_condition(answer, subject)
    if _covers(wanted, given) and _covers(given, wanted):
        return correct()
    margins, given_margins = ([each.margin for clause in side for each in clause] for side in (wanted, given))
    if variables(*margins) != variables(*given_margins):
        return unsure("It is not about the same variables as the key.")
    points = [*scattered(*margins, signed=False), *scattered(*margins, signed=True)]
    for point in [*points, *around_zeros(margins + given_margins, points[1], on_the_edge=True)]:
        with suppress(UndefinedError):
            if _holds(wanted, point) != _holds(given, point):
                return (
                    unsure()
                    if _nearly_covers(wanted, given)
                    else incorrect("It allows other values than the key.")
                )
    return unsure()


def _mark_steps(key: str, steps: list[str], compare: Compare) -> Mark:
    marks = [compare(key, step) for step in steps]
    if marks[-1].is_correct and not any(mark.is_incorrect for mark in marks):
        return marks[-1]
    return agreed(marks, "Its sides are not all equal. Give the final value alone.")


def _has_unknown(side: str, key: str) -> bool:
    """Whether it has a variable that the key lacks, as the `2x` of `2x = 5` has."""
    try:
        return bool(variables(parse(side)) - variables(parse(key))) and not re.search(r"\d [A-Za-z]", side)
    except UnreadableError:
        return False


def _same_letter(one: str, other: str) -> bool:
    """Few people reach for the shift key. Greek capitals are chosen, so they count."""
    return one.isascii() and one.lower() == other.lower()


def _same_label(one: str, other: str) -> bool:
    one, other = (re.sub(r"[ _{}]", "", label) for label in (one, other))
    return one == other or one.partition("(")[0] == other or other.partition("(")[0] == one


def _compare_equations(key: list[Expression], answer: list[Expression]) -> Mark:
    key_margin, answer_margin = apply("-", *key), apply("-", *answer)
    if proportion(key_margin, answer_margin):
        return correct("It is the key's equation, rearranged.")
    if variables(key_margin) != variables(answer_margin):
        same_value = isinstance(key[0], Symbol) and isinstance(answer[0], Symbol)
        return incorrect() if same_value and compare_expressions(key[1], answer[1]).is_incorrect else unsure()
    residues = [_residues(key_margin, answer_margin), _residues(answer_margin, key_margin)]
    # A small residue may come of a rounded coefficient, and a negative value may be out of the question.
    if any(is_positive and residue > 0.05 for each in residues for is_positive, residue in each):
        return incorrect("It has other solutions than the key's equation.")
    if not all(residues):
        return unsure()
    if any(residue > 1e-15 for each in residues for _, residue in each):
        return unsure("It does not have quite the same solutions as the key's equation.")
    return correct("It is the key's equation, rearranged.")


def _residues(margin: Expression, other: Expression) -> list[tuple[bool, Value]]:
    """At each place where `margin` is found to be zero: whether all is positive there, and the size of `other`."""
    residues = []
    for start in (*scattered(margin, signed=False)[2:4], *scattered(margin, signed=True)[3:5]):
        for name in sorted(variables(margin))[:MAX_UNKNOWNS]:
            for point in (start.moved(name, root) for root in roots(margin, name, start) if not root.imag):
                is_positive = len(point.values) == 1 or all(x.real > 0 for x in point.values.values())
                with suppress(UndefinedError):
                    residues.append((is_positive, abs(evaluate(other, point))))
    return residues


def _subject(inequality: str) -> str:
    """What an interval is about: the `x` of `0 < x < 1`."""
    sides = re.split(rf"{INEQUALITY.pattern}| and | or |,", inequality)
    return next((side for side in sides if variables(parse(side.strip()))), "x")


def _read_condition(text: str, subject: str) -> _Condition:
    condition = [
        [
            relation
            for part in split_outside_brackets(clause, ",? and |,")[::2]
            for relation in _read(part, subject)
        ]
        for clause in split_outside_brackets(text, r",? or |∪|(?<=[)\]]) ?U ?(?=[(\[])")[::2]
    ]
    if sum(map(len, condition)) > MAX_RELATIONS:
        raise UnreadableError("It has too many inequalities.")
    if (
        split_outside_brackets(text, ",")[1:]
        and " or " not in text
        and len(variables(*(r.margin for r in condition[0]))) == 1
    ):
        raise UnreadableError('A comma may mean "and" or "or". Write the word.')
    return condition


def _read(text: str, subject: str) -> list[_Relation]:
    """A chain such as `0 < x <= 1`, or the interval `(0, 1]`."""
    if member := re.fullmatch(r"(.+?)(?:∈| in )(.+)", text):
        subject, text = member[1], member[2].strip()
    brackets, inside = unwrap(text)
    ends = split_outside_brackets(inside, "[,;]")[::2]
    if brackets and "{" not in brackets and len(ends) == 2:
        lower, upper = ("<=" if bracket in "[]" else "<" for bracket in brackets)
        inside = f"{ends[0]} {lower} {subject} {upper} {ends[1]}"
    parts = split_outside_brackets(inside, INEQUALITY.pattern)
    if len(parts) < 3:
        raise UnreadableError("The key is a range of values. Give an inequality or an interval.")
    return [
        _Relation(parse(right), sign.replace(">", "<"), parse(left))
        if ">" in sign
        else _Relation(parse(left), sign, parse(right))
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False)
        if not (_INFINITE.fullmatch(left) or _INFINITE.fullmatch(right))
    ]


def _holds(condition: _Condition, point: Point) -> bool:
    return any(all(relation.holds(point) for relation in clause) for clause in condition)


def _covers(one: _Condition, other: _Condition) -> bool:
    def within(clause: list[_Relation], match: list[_Relation]) -> bool:
        return all(any(_match(relation, each).is_correct for each in match) for relation in clause)

    return all(any(within(clause, match) and within(match, clause) for match in other) for clause in one)


def _nearly_covers(key: _Condition, answer: _Condition) -> bool:
    """Whether they differ only in a bound that may have been rounded."""
    wanted, given = ([relation for clause in side for relation in clause] for side in (key, answer))
    if len(wanted) != len(given):
        return False
    marks = [_match(*pair) for pair in zip(wanted, given, strict=True)]
    return not any(mark.is_incorrect for mark in marks) and not all(mark.is_correct for mark in marks)


def _match(key: _Relation, answer: _Relation) -> Mark:
    if key.sign != answer.sign:
        return incorrect()
    ratio = proportion(key.margin, answer.margin)
    if ratio and (ratio > 0 or key.sign == "≠"):
        return correct()
    sides = [compare_expressions(key.smaller, answer.smaller), compare_expressions(key.larger, answer.larger)]
    if sides[0].is_correct or sides[1].is_correct:
        return sides[1] if sides[0].is_correct else sides[0]
    return incorrect()
