"""Whether a model's answer about records may be shown."""

import re

from campus_lib.fields import folded

MAX_CHARACTERS = 600
# These tools only read, so any word of having done something is false.
_DEED = re.compile(
    r"\b(booked|reserved|cancell?ed|saved|sent|e-?mailed|updated|changed|rescheduled|confirmed|submitted)\b",
    re.I,
)
_NUMBER = re.compile(r"\d+(?:[.:]\d+)?")
_NAME = re.compile(r"(?<![.!?:] )(?<!^)\b(?!I\b)[A-Z][\w+-]*|\S+@[\w.-]*\w", re.MULTILINE)


def is_grounded(answer: str, results: str) -> bool:
    """It claims no deed, and each number, name and address in it is in what the tools returned."""
    numbers = {number.lstrip("0") for number in _NUMBER.findall(results)}
    words = set(folded(results).split())
    return (
        0 < len(answer) <= MAX_CHARACTERS
        and not _DEED.search(answer)
        and all(number.lstrip("0") in numbers for number in _NUMBER.findall(answer))
        and all(set(folded(name).split()) <= words for name in _NAME.findall(answer))
    )
