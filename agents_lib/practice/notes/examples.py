"""Finish the example. Its result is asked for only if it can be made from the numbers that the example gives."""

import re
from collections.abc import Iterator
from itertools import groupby, permutations
from math import isclose

from agents_lib.practice.notes.asking import question, setting
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.statements import Statement
from agents_lib.practice.notes.wording import GAP, capitalised, masked, points_elsewhere, quoted, words_in

MOST_GIVENS, MOST_WORDS = 4, 70
_OPENS = re.compile(
    r"(?:(?:For (?:example|instance)|As an example|E\.g\.),? )(?=(?:if|for|suppose|say|when|an?) )|"
    r"(?=Suppose |Consider an? |If )"
)
_CONCLUDES = re.compile(
    r"(?:\b(?:so|then|thus|hence|therefore|gives?|giving|we (?:have|get))\b|^If [^,]*,|, (?=(?:the|its) ))",
    re.IGNORECASE,
)
_VALUE = r"\d[\d,]*(?:\.\d+)?"
_RESULT = re.compile(
    rf"(?:\b(?:is|be|are|equals?) |= ?)(?P<number>\$?{_VALUE}%?)(?P<close>\$)?(?P<unit> [A-Za-z]{{1,9}})?\.$|"
    r"= ?(?P<set>\\\{[\w, ]+\\\})\$\.?$"
)


def example_questions(statements: list[Statement]) -> Iterator[Made]:
    for _, group in groupby(statements, key=lambda each: each.first):
        paragraph = list(group)
        for place, first in enumerate(paragraph):
            opening = _OPENS.match(first.text)
            if (
                first.role == "aside"
                or first.is_spoken
                or not (opening or (first.role == "example" and not first.place))
            ):
                continue
            text = ""
            for each in paragraph[place : place + 3]:
                text = (
                    f"{text} {each.text}"
                    if text
                    else capitalised(each.text[opening.end() if opening else 0 :])
                )
                if made := _finished(first, text, each.text):
                    yield made
                    break


def _finished(statement: Statement, text: str, last: str) -> Made | None:
    result = _RESULT.search(text)
    if (
        not (result and _CONCLUDES.search(masked(last)))
        or points_elsewhere(text)
        or words_in(text) > MOST_WORDS
    ):
        return None
    start = result.start("set" if result["set"] else "number")
    given, key = text[:start], result["set"] or result["number"]
    if result["set"]:
        key = key.replace("\\", "")
        follows = (
            all(re.search(rf"\b{each}\b", given) for each in re.findall(r"\w+", key))
            and statement.role == "definition"
        )
    else:
        # What is left to do must be more than arithmetic that is already written out.
        is_worked = re.search(r"[\d)|] ?[-+×/*–] ?\$?[\d(][^=]*= ?$", given)
        follows = not is_worked and _follows(_numbers(key)[0], _numbers(given))
    if not follows:
        return None
    is_maths = bool(result["set"] or result["close"])
    stem = f"{given.rstrip()}{'$' * is_maths} {GAP}{result['unit'] or ''}."
    asks = f"Finish the example.\n\n{setting(statement)}{quoted(stem)}"
    return question("example", text, statement, asks, key.lstrip("$"), passage=text)


def _numbers(text: str) -> list[float]:
    return [float(each.replace(",", "")) for each in re.findall(rf"(?<![\w^.]){_VALUE}", text)]


def _follows(result: float, given: list[float]) -> bool:
    """By one operation on two of them, or by doubling or halving one. It is not itself among them."""
    if result in given or not 0 < len(set(given)) <= MOST_GIVENS:
        return False
    values = [
        value
        for a, b in permutations(given, 2)
        if b
        for value in (a + b, a - b, a * b, a / b, a * b / 100, 100 * a / b)
    ]
    return any(isclose(result, value) for value in [*values, *(2 * each for each in given)])
