"""What the question lets a student leave out of an answer, or add to it."""

import re

from agents_lib.practice.marking.lists import read_collection
from agents_lib.practice.marking.numerals import in_digits
from agents_lib.practice.marking.quantities import read_quantity, unit_named
from agents_lib.practice.marking.terms import mark_term, words

YES_AND_NO = ("yes", "no", "true", "false")
_NUMBER = r"-?[\d.,/]+"
_LETTERS = re.compile(r"(?:[a-h]|[ ,;&()]| and )+", re.I)
_COUNTED = re.compile(rf"(?:\w+ ?= ?)?({_NUMBER}) ((?:[a-z]{{3,}} )?([a-z]{{3,}}))", re.I)
# Words after a number that change its value.
_NO_NOUN = re.compile(
    r"\b(\w*[^n]ths|\w*(?:ten|teen|seven|nin|illion|sand)ths|halves|thirds|quarters|tens|dozens?|hundreds|pairs?"
    r"|scores|lakhs?|crores?|\w*illions|thousands|plus|minus|less|fewer|more|extra|cos|abs|yes|perhaps|not|per"
    r"|percentages?|points|squares|cubes|roots|was|this|guess|kilo\w*|mega\w*|giga\w*|milli\w*|micro\w*)\b",
    re.I,
)
_ASKED_UNIT = re.compile(r"\b(?:in|how many) (?:units of )?([^\s,.?:;()]+)", re.I)
_YES_OR_NO = re.compile(r"(?:^|[.?:,] )(?:is|are|was|were) ([^.?]+)\?", re.I)
_ROOTS = re.compile(
    r"^(?!.*\b(?:and|order|first|respectively)\b).*\b(?:roots|poles|zeros|eigenvalues)\b", re.I
)
_DENIAL = re.compile(r"(?:not |non[- ]?|isn't )[a-z -]+(?:al|ble|ear|ic|ive|ous|iant|dent|gent|ary|less|ded)")


def as_asked(key: str, answer: str, question: str) -> tuple[str, str]:
    """The pair, made alike in what the question already says."""
    if key.lower() in YES_AND_NO:
        return key, _yes_or_no(key, answer, question) or answer
    if re.fullmatch(r"[A-H](?:, [A-H])+", key) and "letters" in question and _LETTERS.fullmatch(answer):
        return key, ", ".join(re.findall("[A-H]", answer.upper().replace("AND", "")))
    if re.fullmatch(rf"{_NUMBER}(?: ± {_NUMBER})?", key) and (count := _count(in_digits(answer), question)):
        return key, count
    if re.fullmatch(_NUMBER, answer) and (count := _count(in_digits(key), question)):
        return count, answer
    if (
        _ROOTS.search(question)
        and (listed := read_collection(key))
        and not listed.brackets
        and "=" not in key
    ):
        return " and ".join(listed.items), answer
    if re.search(r"\+ ?C$", key) and "c" not in re.findall(r"[A-Za-z]+", key):
        return key, re.sub(r"\+ ?c$", "+ C", answer)
    units = {unit for unit in _ASKED_UNIT.findall(question) if unit_named(unit)}
    if len(units) == 1 and (wanted := read_quantity(key)) and (given := read_quantity(answer)):
        if wanted.unit and re.fullmatch(_NUMBER, answer) and unit_named(wanted.unit) == unit_named(*units):
            return key, f"{answer} {wanted.unit}"
        if given.unit and re.fullmatch(_NUMBER, key):
            return f"{key} {units.pop()}", answer
    return key, answer


def _count(text: str, question: str) -> str:
    """The 79 of `79 samples`."""
    if not (counted := _COUNTED.fullmatch(text)):
        return ""
    number, things, noun = counted.groups()
    if re.search(rf"\bhow many (?:\w+ )?{re.escape(things.removesuffix('s'))}s?\b", question, re.I):
        return number
    is_plural = noun.endswith("s") or noun in ("people", "children", "men", "women", "equilibria")
    return (
        number if is_plural and not (_NO_NOUN.search(things) or any(map(unit_named, things.split()))) else ""
    )


def _yes_or_no(key: str, answer: str, question: str) -> str:
    """ "Not causal" says no to "Is it causal?". With no question to go by, it can pass and never fails."""
    if not question:
        return key if key.lower() == "no" and _DENIAL.fullmatch(answer.lower()) else ""
    asked = _YES_OR_NO.findall(question)
    if len(asked) != 1 or {"and", "or", "not"} & set(words(asked[0])):
        return ""
    ending = asked[0].split()
    for length in range(1, min(4, len(ending))):
        said = mark_term(" ".join(ending[-length:]), answer)
        # "Stable" does not say whether it is "marginally stable".
        qualified = ending[-length - 1].endswith("ly") or ending[-length - 1] in ("non", "anti")
        if said.verdict != "unsure" and not qualified:
            return "yes" if said.is_correct else "no"
    return ""
