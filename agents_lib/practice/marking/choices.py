"""Multiple choice: `C`, `c)`, `option C` and the option's own text all name the same option."""

import re
from collections.abc import Callable, Sequence
from string import ascii_uppercase

from agents_lib.practice.marking.verdict import Mark, correct, incorrect, unsure

Compare = Callable[[str, str], Mark]

_LETTER = re.compile(r"(?:(?:option|choice|letter) )?[(\[]?([a-h])[)\].:]?", re.I)
_LETTER_AND_TEXT = re.compile(
    r"(?:(?:option|choice) )?\(?([a-h])(?:[).:]| -(?= [a-z]{3})) (?![-+*/=^] )(.+)", re.I
)
_PLACES = ("first|1st", "second|2nd", "third|3rd", "fourth|4th", "fifth|5th")
_OTHER_OPTION = incorrect("That is not the right option.")
_TWO_OPTIONS = unsure("The letter and the words name different options. Give the letter alone.")


def split_choice(text: str) -> tuple[str, str]:
    """The option's letter and its text. Either may be empty."""
    if letter := _LETTER.fullmatch(text):
        return letter[1].upper(), ""
    if both := _LETTER_AND_TEXT.fullmatch(text):
        return both[1].upper(), both[2]
    return "", text


def mark_among_options(key: str, answer: str, options: Sequence[str], compare: Compare) -> Mark:
    lettered = dict(zip(ascii_uppercase, options, strict=False))
    right = key if key in lettered else _option_named(key, lettered, compare)
    chosen = answer if answer in lettered else _option_named(answer, lettered, compare)
    chosen = chosen or _option_placed(answer, lettered)
    if not (right and chosen):
        return unsure(f"I cannot tell which option that is. Give one letter, A to {max(lettered)}.")
    return correct() if chosen == right else _OTHER_OPTION


def mark_lettered(key: str, answer: str, compare: Compare) -> Mark | None:
    """For a key such as `C` or `C) Step 6`, when the other options are not known."""
    (key_letter, key_text), (letter, text) = split_choice(key), split_choice(answer)
    if not key_letter:
        return compare(key, text) if letter and text else None
    by_text = compare(key_text, text) if key_text and text else None
    if not letter:
        return by_text
    if by_text and by_text.is_correct != (letter == key_letter):
        return _TWO_OPTIONS
    return correct() if letter == key_letter else _OTHER_OPTION


def _option_named(text: str, lettered: dict[str, str], compare: Compare) -> str | None:
    letter, words = split_choice(text)
    if letter in lettered and not words:
        return letter
    words = words or text
    matching = [each for each, option in lettered.items() if option == words] or [
        each for each, option in lettered.items() if compare(option, words).is_correct
    ]
    if letter in lettered:
        return letter if letter in matching or not matching else None
    return matching[0] if len(matching) == 1 else None


def _option_placed(text: str, lettered: dict[str, str]) -> str | None:
    """As in "the second one". An option that is itself such a word makes the phrase ambiguous."""
    if any(re.search(rf"\b({'|'.join(_PLACES)}|last)\b", option, re.I) for option in lettered.values()):
        return None
    places = [*zip(_PLACES, lettered, strict=False), ("last", max(lettered))]
    return next(
        (letter for place, letter in places if re.fullmatch(rf"(the )?({place}) (one|option)", text, re.I)),
        None,
    )
