"""What every format is read into: a choice, a short answer or a number."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from random import Random
from string import ascii_uppercase

from agents_lib.practice.marking.answers import MAX_LENGTH

MAX_OPTIONS = 8
BLANK = "_____"
BY_A_PERSON = "only a person can mark it"
NO_QUESTION = "it is text, and asks nothing"
_IN_PLACE = re.compile(
    r"\b(?:above|below|both|neither|[A-H] (?:and|or|&) [A-H])\b|^(?:true|false|yes|no|[A-H])$", re.I
)


class LeftOutError(ValueError):
    """Why a question cannot be set."""


@dataclass(frozen=True)
class Question:
    """Any one of the `keys` is right. `answer` says the first in words."""

    text: str
    keys: list[str]
    answer: str
    options: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Found:
    """An item of a file. `read` gives its questions, or raises `LeftOutError`."""

    name: str
    topic: str
    read: Callable[[], list[Question]]
    feedback: Callable[[], str] = str


def choice(text: str, options: Sequence[tuple[str, bool]], *, several: bool = False) -> Question:
    """With `several`, all the right options are wanted. Authors tend to write the right one first."""
    options = [(" ".join(option.split()), is_right) for option, is_right in options]
    if len(options) > MAX_OPTIONS:
        raise LeftOutError(f"it has more than {MAX_OPTIONS} options")
    if len(options) < 2 or not all(option for option, _ in options):
        raise LeftOutError("it lacks options, or one is empty")
    if all(re.fullmatch(r"-?\d+(?:\.\d+)?", option) for option, _ in options):
        options.sort(key=lambda each: Decimal(each[0]))
    elif not any(_IN_PLACE.search(option) for option, _ in options):
        options.sort()
        Random(repr((text, options))).shuffle(options)
    lettered = dict(zip(ascii_uppercase, options, strict=False))
    right = [letter for letter, (_, is_right) in lettered.items() if is_right]
    if not right:
        raise LeftOutError("no option is marked as right")
    if several and len(right) > 1:
        listed = (f"{letter}) {option}" for letter, (option, _) in lettered.items())
        key = ", ".join(right)
        return Question("\n\n".join([text, *listed, "Give the letters of all that apply."]), [key], key)
    return Question(text, right, f"{right[0]}) {lettered[right[0]][0]}", [option for option, _ in options])


def true_or_false(text: str, is_true: bool) -> Question:
    return choice(text, [("True", is_true), ("False", not is_true)])


def matching(text: str, pairs: Sequence[tuple[str, str]]) -> list[Question]:
    """One choice for each prompt. A pair with no prompt is a distractor."""
    answers = list(dict.fromkeys(answer for _, answer in pairs))
    return [
        choice(f"{text}\n\nWhich goes with “{prompt}”?", [(each, each == answer) for each in answers])
        for prompt, answer in pairs
        if prompt
    ]


def short_answer(text: str, answers: Iterable[str]) -> Question:
    keys = [answer.strip() for answer in answers if 0 < len(answer.strip()) <= MAX_LENGTH]
    if not keys:
        raise LeftOutError("it has no answer that earns full marks and can be written out")
    return Question(text, keys, keys[0])


def without_wildcards(answers: Iterable[str]) -> list[str]:
    """Moodle's * matches anything, and the marker has no such thing."""
    return [answer.replace("\\*", "*") for answer in answers if not re.search(r"(?<!\\)\*", answer)]


def within(value: str, tolerance: str = "", unit: str = "") -> str:
    """As a key. The point in a tolerance tells it from a pair of roots."""
    middle, margin = (
        f"{number(each).normalize():f}" for each in (value, tolerance.strip().lstrip("-") or "0")
    )
    spread = "" if margin == "0" else f" ± {margin}{'.0' * ('.' not in margin)}"
    return f"{middle}{spread} {unit}".strip()


def between(least: str, most: str) -> str:
    low, high = number(least), number(most)
    return within(str((low + high) / 2), str((high - low) / 2))


def number(text: str) -> Decimal:
    try:
        value = Decimal(text)
    except InvalidOperation:
        value = Decimal("NaN")
    if not value.is_finite() or abs(value.adjusted()) > 100:
        raise LeftOutError(f"“{text.strip()[:20]}” stands where a number should, written with a point")
    return value
