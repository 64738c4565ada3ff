"""Whether an answer of the right value is in the form that the question asks for."""

import re
from collections.abc import Callable
from contextlib import suppress
from math import gcd

from agents_lib.practice.marking.brackets import split_outside_brackets
from agents_lib.practice.marking.parser import parse
from agents_lib.practice.marking.tree import Apply, Expression, Number, Symbol, nodes, variables
from agents_lib.practice.marking.verdict import Mark, UnreadableError, incorrect, unsure

_RELATION = r"<=|>=|[=<>≠]"
_ORDER = r"(?:^|[.?!:;,)] |\b(?:and|then|fully|completely|please|hence|now|to) )"
_SOLVE = re.compile(rf"{_ORDER}(?:solve|rearrange|isolate)\b|\bthe subject\b|\bfind (?:all )?\w\b", re.I)
_WORK_OUT = re.compile(rf"{_ORDER}(?:evaluate|calculate|compute|work out|rationali[sz]e)\b", re.I)
_UNSOLVED = incorrect("It is not yet solved. Get the unknown alone on one side.")
_REPEATED = incorrect("It has the right value, but only repeats the question.")


def left_unsolved(key: str, answer: str, question: str) -> Mark | None:
    """Where the key has an unknown alone on one side and on no other, and the answer has not."""
    if not _SOLVE.search(question) or not (wanted := _subjects(key)):
        return None
    given = _subjects(answer)
    return (
        _UNSOLVED
        if given is not None and not given & wanted and wanted <= variables(*_sides(answer))
        else None
    )


def fault_of_form(key: str, answer: str, question: str) -> Mark | None:
    """A form is asked for only if the key has it: "the discount factor" asks for no factors."""
    key_value, value = (split_outside_brackets(text, "=")[-1] for text in (key, answer))
    asked = [check for cue, check in _FORMS if cue.search(question)]
    with suppress(UnreadableError):
        wanted, given = parse(key_value), parse(value)
        if (
            (asked or _WORK_OUT.search(question))
            and _is_copied(value, question)
            and repr(wanted) != repr(given)
        ):
            return _REPEATED
        return next(filter(None, (check(wanted, given) for check in asked)), None)
    return None


def _subjects(text: str) -> set[str] | None:
    """The symbols that stand alone on a side, and are on no other. None if it is no single relation."""
    sides = _sides(text)
    if len(sides) not in (2, 3) or (len(sides) == 3 and "=" in re.sub("[<>]=", "", text)):
        return None
    return {each.name for each in sides if isinstance(each, Symbol) and list(nodes(*sides)).count(each) == 1}


def _sides(text: str) -> list[Expression]:
    try:
        return [parse(side) for side in split_outside_brackets(text, _RELATION)[::2]]
    except UnreadableError:
        return []


def _is_copied(value: str, question: str) -> bool:
    """Whether it is a whole formula of the question, with something left to do in it."""
    spaced = r"[ *]*".join(map(re.escape, re.sub(r"[ *]", "", value)))
    whole = re.search(rf"(?:^|(?<=[A-Za-z:,] )){spaced}(?=$|[.,?](?!\d)| [A-Za-z]{{2}})", question)
    return bool(whole) and len(list(nodes(parse(value)))) > 2


def _factorised(key: Expression, answer: Expression) -> Mark | None:
    wanted, given = _factors(key), _factors(answer)
    if len(wanted) < 2:
        return None
    if len(given) < 2:
        return incorrect("It has the right value, but is not factorised.")
    if variables(key) and sum(map(_varies, given)) >= sum(map(_varies, wanted)):
        lacks_number = all(map(_varies, given)) and not all(map(_varies, wanted))
        return unsure("It has the right value, but a number may still come out.") if lacks_number else None
    further = variables(key) or len(given) < len(wanted)
    return incorrect("It has the right value, but can be factorised further.") if further else None


def _expanded(key: Expression, answer: Expression) -> Mark | None:
    wanted, given = _terms(key), _terms(answer)
    if len(wanted) < 2 or any(map(_has_bracket, wanted)):
        return None
    if isinstance(answer, Apply) and answer.name == "/" and not variables(answer.arguments[1]):
        given = _terms(answer.arguments[0])
    if len(given) < len(wanted) or any(map(_has_bracket, given)):
        return incorrect("It has the right value, but is not fully expanded.")
    return unsure("It has the right value. Collect its like terms.") if len(given) > len(wanted) else None


def _in_partial_fractions(key: Expression, answer: Expression) -> Mark | None:
    is_split = len(_terms(answer)) >= min(2, len(_terms(key)))
    return None if is_split else incorrect("It has the right value, but is not in partial fractions.")


def _simplified(key: Expression, answer: Expression) -> Mark | None:
    if _cancels(answer) and not _cancels(key):
        return incorrect("It has the right value, but its fraction is not in lowest terms.")
    longer = any(ours > theirs for ours, theirs in zip(_bulk(answer), _bulk(key), strict=True))
    return unsure("It has the right value, but may simplify further.") if longer else None


def _bulk(expression: Expression) -> tuple[int, int]:
    """How often it has a variable, and how many terms it adds."""
    every = list(nodes(expression))
    return (
        sum(isinstance(node, Symbol) and _varies(node) for node in every),
        sum(isinstance(node, Apply) and node.name in ("+", "-") for node in every),
    )


def _cancels(expression: Expression) -> bool:
    def coefficient(term: Expression) -> int:
        numbers = (each for each in _factors(term) if isinstance(each, Number) and each.whole)
        return next((int(each.value) for each in numbers), 1)

    fractions = (node for node in nodes(expression) if isinstance(node, Apply) and node.name == "/")
    return any(gcd(*map(coefficient, fraction.arguments)) > 1 for fraction in fractions)


def _varies(expression: Expression) -> bool:
    return bool(variables(expression))


def _factors(expression: Expression) -> list[Expression]:
    match expression:
        case Apply("*" | "/" | "negate", arguments):
            return [factor for argument in arguments for factor in _factors(argument)]
        case Apply("^", (base, Number(power))) if power in range(1, 65) and len(_factors(base)) < 65:
            return _factors(base) * int(power)
    return [expression]


def _terms(expression: Expression) -> list[Expression]:
    match expression:
        case Apply("+" | "-", arguments):
            return [term for argument in arguments for term in _terms(argument)]
    return [expression]


def _has_bracket(term: Expression) -> bool:
    return any(len(_terms(factor)) > 1 and _varies(factor) for factor in _factors(term))


_FORMS: list[tuple[re.Pattern[str], Callable[[Expression, Expression], Mark | None]]] = [
    (re.compile(cue, re.I), check)
    for cue, check in (
        (rf"\bfactori[sz]|{_ORDER}factor\b|\bfactored\b|\bas a product\b", _factorised),
        (rf"{_ORDER}(?:expand|multiply out)\b(?!.*\bfactor)|\bexpanded form\b", _expanded),
        (r"\b(?:in|into|as|the) partial[ -]fraction(?!.*\b(?:inverse|integra))", _in_partial_fractions),
        (r"\bsimplif(?:y|ied)\b|\b(?:simplest form|lowest terms)\b", _simplified),
    )
]
