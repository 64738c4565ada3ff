"""Decides what kind of thing the key is, and hands the pair to the module that knows that kind."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agents_lib.practice.marking.asking import YES_AND_NO, as_asked
from agents_lib.practice.marking.brackets import is_too_deep, split_outside_brackets
from agents_lib.practice.marking.chatter import without_chatter
from agents_lib.practice.marking.choices import mark_among_options, mark_lettered
from agents_lib.practice.marking.evaluate import mp
from agents_lib.practice.marking.expressions import mark_expression
from agents_lib.practice.marking.forms import fault_of_form, left_unsolved
from agents_lib.practice.marking.lists import Collection, mark_collection, read_collection
from agents_lib.practice.marking.logic import mark_logic
from agents_lib.practice.marking.notation import GREEK, plain
from agents_lib.practice.marking.numerals import comma_readings, in_digits, in_signs
from agents_lib.practice.marking.parser import has_words
from agents_lib.practice.marking.parts import labelled_parts
from agents_lib.practice.marking.quantities import mark_quantity, read_quantity, unit_named
from agents_lib.practice.marking.relations import INEQUALITY, mark_equation, mark_inequality
from agents_lib.practice.marking.terms import mark_term
from agents_lib.practice.marking.verdict import (
    Mark,
    UnreadableError,
    agreed,
    correct,
    incorrect,
    unsure,
    worst,
)

MAX_LENGTH = 500
MAX_QUESTION = 2000

_LEAD_IN = re.compile(
    r"^(?:(?:i think|i guess|maybe|probably|i choose|i pick|i got|i get|i'd say|so"
    r"|(?:(?:my|the|final) )*ans(?:wer)?(?: is)?|it'?s|it is|they are"
    r"|that'?s|is it|about|approx(?:imately|\.)?|roughly)\b[:,.]? |[=~] ?)+",
    re.I,
)
_SUBJECT = re.compile(r"^(?:(?:the|this) (?:(?!not )[a-z]+ ){1,2}(?:is|are)|it) (?=\S)", re.I)
_REASON = re.compile(r",? (?:because|since) .*|(?<=[a-z]{2})!+$|(?:, right|(?<=\d) right)?\?+$", re.I)
_CONFIRMED = re.compile(
    r"(yes|yeah|yep|yup),? (?:it is|it'?s|it does|they are)(?: (?!no|un|in|never)[a-z-]+)?"
    r"|(no|nope|nah),? it(?:'?s| is| does) ?n[o']?t(?: [a-z-]+)?",
    re.I,
)
_REMARKED = re.compile(r"([^()]+) \(([^()]+)\)")
_LABEL_NOT_SUM = re.compile(
    r"\d{3,4} ?- ?\d{2,4}|\d+([-/.])\d+\1\d{2,4}|\d{4}-\d\d-\d\d|\d\d?:[0-5]\d|0[xb]\w+"
)
_SEVERAL_UNITS = re.compile(r"\d ?[A-Za-z]+ \d+ ?[A-Za-z]+$")
_SPACED_NUMBERS = re.compile(r"[(\[{]?-?[\d./]+(?: -?[\d./]+)+[)\]}]?")
_RATIO = re.compile(r"[\d.]+(?: ?: ?[\d.]+)+")
_TOLERANCE = re.compile(r"(-?\d*\.?\d+) ?± ?(\d*\.\d+)(?: ([^\d ij].*))?")


def mark(key: str, answer: str, options: Sequence[str] = (), question: str = "") -> Mark:
    """Mark an answer. For multiple choice, give the `options`; the key is then one's letter or text.

    The `question` may ask for a form, such as factors, or name the unit.
    """
    if max(len(key), len(answer)) > MAX_LENGTH:
        return unsure(f"It is longer than the {MAX_LENGTH} characters that I can mark.")
    lines = [plain(line).rstrip(",;") for line in answer.splitlines() if line.strip()]
    key, answer = plain(key), plain(answer)
    if not (key and answer):
        return unsure("There is no answer to mark." if key else "There is no key to mark it by.")
    if is_too_deep(key) or is_too_deep(answer):
        return unsure("Its brackets are nested too deeply.")
    if not options and key != answer and (by_parts := _mark_parts(key, answer, lines, question)):
        return by_parts
    if key != answer and answer not in options and not _LEAD_IN.match(key):
        answer = without_chatter(answer) if without_chatter(key) == key else answer
        if (confirmed := _CONFIRMED.fullmatch(answer)) and key.lower() in YES_AND_NO:
            answer = confirmed[1] or confirmed[2]
        answer = _LEAD_IN.sub("", answer if _REASON.search(key) else _REASON.sub("", answer))
        answer = answer if _SUBJECT.match(key) else _SUBJECT.sub("", answer)
        answer = answer if has_words(key) else in_signs(answer)
    if options:
        return mark_among_options(key, answer, [plain(option) for option in options], _mark_any_reading)
    question = plain(question[:MAX_QUESTION])
    key, answer = as_asked(key, answer, question)
    result = mark_lettered(key, answer, _mark_any_reading) or _mark_any_reading(key, answer)
    if key == answer:
        return result
    if result.is_correct:
        return left_unsolved(key, answer, question) or fault_of_form(key, answer, question) or result
    if (remarked := _REMARKED.fullmatch(answer)) and (
        bare := mark(key, remarked[1], question=question)
    ).is_correct:
        restated = not has_words(remarked[2]) and _mark_any_reading(key, remarked[2]).is_correct
        return bare if restated else unsure("It may be right. Give it without the remark in brackets.")
    return result if result.is_incorrect else left_unsolved(key, answer, question) or result


def _mark_parts(key: str, answer: str, lines: list[str], question: str) -> Mark | None:
    """Where either side has its parts labelled, or the answer has one on each line."""
    wanted, given = labelled_parts(key), labelled_parts(answer)
    if not wanted:
        items = given or lines
        is_list = len(items) > 1 and read_collection(key) and not re.search(r"\\|[\[(]$", " ".join(lines))
        as_list = mark(key, ", ".join(items), question=question) if is_list else None
        return as_list if as_list and (given or as_list.is_correct) else None
    given = given or (lines if len(lines) > 1 else split_outside_brackets(answer, r"[,;]? and |;|, ")[::2])
    if len(given) != len(wanted):
        return unsure(f"The key has {len(wanted)} parts. Label yours (a), (b) and so on.")
    return worst(mark(*pair) for pair in zip(wanted, given, strict=True))


def _mark_any_reading(key: str, answer: str) -> Mark:
    """Commas are read the likeliest way; but an answer that another way makes right is never wrong."""
    keys, answers = comma_readings(in_digits(key)), comma_readings(in_digits(answer))
    if read_collection(keys[0]):
        answers.sort(key=lambda reading: read_collection(reading) is None)
    likeliest = _compare(keys[0], answers[0])
    as_lists = read_collection(key) and read_collection(answer) and not read_collection(keys[0])
    doubted = likeliest.is_incorrect and as_lists and not _compare(key, answer).is_incorrect
    if doubted or (
        not likeliest.is_correct and any(_compare(k, a).is_correct for k in keys for a in answers)
    ):
        return unsure(
            "It depends on what the comma or point means. Write 1500 or 1.5, and a space between items."
        )
    return likeliest


@lru_cache(maxsize=4096)
def _compare(key: str, answer: str) -> Mark:
    if key.replace(", ", ",") == answer.replace(", ", ",") and ("(" in key or key == answer):
        return correct()
    try:
        return mark_logic(key, answer) or _compare_structures(key, answer) or _compare_single(key, answer)
    except UnreadableError as error:
        return unsure(str(error))


def _compare_structures(key: str, answer: str) -> Mark | None:
    if INEQUALITY.search(key + answer) or re.search("[∪∈]", key + answer):
        return mark_inequality(key, answer)
    if (tolerance := _TOLERANCE.fullmatch(key)) and not read_collection(answer):
        return _within(tolerance, answer.rpartition("=")[2].strip())
    if (estimate := _TOLERANCE.fullmatch(answer)) and not read_collection(key):
        return (
            middle
            if (middle := _compare(key, f"{estimate[1]} {estimate[3] or ''}".strip())).is_correct
            else unsure()
        )
    wanted, given = read_collection(key), read_collection(answer)
    if wanted and not given and _SPACED_NUMBERS.fullmatch(answer):
        spaced = _compare(key, ", ".join(answer.split()))
        if spaced.is_correct:  # "1 -2" may be a difference, so this reading never fails an answer.
            return spaced
    if wanted and (given or wanted.unordered):
        return mark_collection(wanted, given or Collection((answer,)), _compare)
    if wanted:
        return unsure("The key has several items. Separate yours with commas.")
    if given:
        return _several_for_one(key, answer, given)
    if any(len(split_outside_brackets(text, "=")) > 1 for text in (key, answer)):
        return mark_equation(key, answer, _compare)
    return None


def _several_for_one(key: str, answer: str, given: Collection) -> Mark:
    if re.match(r"(yes|no|true|false),", answer, re.I) and not re.search(
        r"\b(or|but|yes|no)\b", answer[3:], re.I
    ):
        return mark_term(key, given.items[0])
    marks = [_compare(key, item) for item in given.items]
    if not marks or (given.brackets and len(marks) > 1):
        return unsure()
    one_answer = "It gives several answers where the key has one."
    return unsure(one_answer) if len(marks) > 1 and marks[0].is_correct else agreed(marks, one_answer)


def _within(tolerance: re.Match[str], answer: str) -> Mark:
    if not (given := read_quantity(answer)):
        return unsure("I cannot read it as a number.")
    unit = tolerance[3] or ""
    if given.unit != unit and not (given.unit and unit and unit_named(given.unit) == unit_named(unit)):
        return unsure("Give it in the question's unit." if unit else "Give the number alone.")
    inside = abs(given.amount.value - mp.mpf(tolerance[1])) <= mp.mpf(tolerance[2]) * (1 + 1e-12)
    return correct("It is within the key's tolerance.") if inside else incorrect()


def _compare_single(key: str, answer: str) -> Mark:
    if _LABEL_NOT_SUM.fullmatch(key) or re.fullmatch(r"0[xb]\w+", answer):  # Dates, times, spans, codes.
        return correct() if key.replace(" ", "").lower() == answer.replace(" ", "").lower() else unsure()
    if (
        re.fullmatch("[A-Z]{2}|[a-h]{2}", key + answer) and len(key) == 1
    ):  # Names of options, moves or states.
        return incorrect()
    if _RATIO.fullmatch(key) and _RATIO.fullmatch(answer):
        return mark_collection(_shares(key), _shares(answer), _compare)
    if re.search(r"[\dπ]|pi\b", key) and (wanted := read_quantity(key)) and (given := read_quantity(answer)):
        return mark_quantity(wanted, given) if wanted.unit or given.unit else mark_expression(key, answer)
    if re.fullmatch(r"[\d.]+ ?k", answer) and read_quantity(key):
        return unsure("The k may mean a thousand. Write the number in full, with its unit.")
    if _is_maths(key, answer):
        as_maths = mark_expression(key, answer)
        # The letters of "1 h 30 min" are units that could not be read, and no variables.
        if not (as_maths.is_incorrect and _SEVERAL_UNITS.search(key)):
            return as_maths
    return mark_term(key, answer)


def _shares(ratio: str) -> Collection:
    terms = ratio.split(":")
    return Collection(tuple(f"{term}/({'+'.join(terms)})" for term in terms), "()")


def _is_maths(key: str, answer: str) -> bool:
    """Letters alone are a word, unless the other side shows them to be a product, as `m*a` does `ma`."""
    if has_words(key):
        return False
    if key in GREEK or len(key) == len(answer) == 1:
        return True
    return bool(
        re.search(r"[\d+*/^(|!π∞α-ω]|(?<![a-z]{2})-|\b(sin|cos|tan|ln|log|sqrt|inf)x?\b", f"{key} {answer}")
    )
