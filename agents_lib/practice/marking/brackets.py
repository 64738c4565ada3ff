"""Splits text where brackets allow."""

import re
from itertools import accumulate

MAX_NESTING = 12


def is_too_deep(text: str) -> bool:
    return max(_depths(text), default=0) > MAX_NESTING


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Like `re.split` with one group: the parts, with the separators between them."""
    depths, parts, start = _depths(text), [], 0
    for found in re.finditer(separator, text):
        if depths[found.start()] == 0:
            parts += [text[start : found.start()].strip(), found[0].strip()]
            start = found.end()
    return [*parts, text[start:].strip()]


def unwrap(text: str) -> tuple[str, str]:
    """The pair of brackets that encloses all of the text, if any, and what is inside. `[)` is a pair."""
    if len(text) > 1 and text[0] in "([{" and text[-1] in ")]}" and 0 not in _depths(text)[:-1]:
        return text[0] + text[-1], text[1:-1].strip()
    return "", text


def _depths(text: str) -> list[int]:
    return list(accumulate((character in "([{") - (character in ")]}") for character in text))
