"""Finding a record by what a person calls it."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from rapidfuzz.distance import OSA

from campus_lib.fields import folded

T = TypeVar("T")

TITLES = frozenset({"dr", "prof", "professor", "doctor", "mr", "mrs", "ms", "miss", "mx"})


def best_named(query: str, records: Iterable[T], names: Callable[[T], Iterable[str | None]]) -> list[T]:
    """The records that fit best: a whole name, else its words in any order, else their starts or typos."""
    words = [word for word in folded(query).split() if word not in TITLES]
    if not words:
        return []
    fits = [(max(_fit(words, name) for name in names(record) if name), record) for record in records]
    best = max((fit for fit, _ in fits), default=0)
    return [record for fit, record in fits if fit == best > 0]


def resembles(word: str, other: str) -> bool:
    """Whether `word` is the start of `other`, or `other` with one slip. Codes must match exactly."""
    if not word.isalpha():
        return word == other
    starts = len(word) >= 3 and other.startswith(word)
    return word == other or starts or (len(word) >= 5 and OSA.distance(word, other, score_cutoff=1) <= 1)


def could_be_one_person(name: str, other: str) -> bool:
    """They share a word, give or take a slip: a nickname or a new surname leaves the other one."""
    words, others = ([word for word in folded(each).split() if word not in TITLES] for each in (name, other))
    alike = any(resembles(word, part) or resembles(part, word) for word in words for part in others)
    return alike or sorted("".join(words)) == sorted("".join(others))  # Some scripts use no spaces.


def counting_order(name: str) -> list[str | int]:
    """A sort key that puts HW 2 before HW 10."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if place % 2 else part.strip() for place, part in enumerate(parts)]


def _fit(words: list[str], name: str) -> int:
    parts = [part for part in folded(name).split() if part not in TITLES]
    if "".join(words) == "".join(parts):
        return 3
    if set(words) <= set(parts):
        return 2
    return int(all(any(resembles(word, part) for part in parts) for word in words))
