from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["correct", "incorrect", "unsure"]


@dataclass(frozen=True)
class Mark:
    """A verdict and its reason. The reason never gives the key away, and never repeats the answer."""

    verdict: Verdict
    why: str

    @property
    def is_correct(self) -> bool:
        return self.verdict == "correct"

    @property
    def is_incorrect(self) -> bool:
        return self.verdict == "incorrect"


class UnreadableError(ValueError):
    """The text is not mathematics that the marker can read within its limits."""


def correct(why: str = "It matches the key.") -> Mark:
    return Mark("correct", why)


def incorrect(why: str = "It does not match the key.") -> Mark:
    return Mark("incorrect", why)


def unsure(why: str = "I cannot tell whether it means the same as the key.") -> Mark:
    return Mark("unsure", why)


def worst(marks: Iterable[Mark]) -> Mark:
    """The mark of a whole that needs every one of its parts to be right."""
    return min(
        marks, key=lambda mark: ("incorrect", "unsure", "correct").index(mark.verdict), default=correct()
    )


def best(marks: Iterable[Mark]) -> Mark:
    """The mark of an answer that needs to match any one of several keys."""
    return min(marks, key=lambda mark: ("correct", "unsure", "incorrect").index(mark.verdict))


def agreed(marks: Iterable[Mark], otherwise: str) -> Mark:
    """The verdict that all the marks share, if they do."""
    first, *rest = marks
    return first if all(mark.verdict == first.verdict for mark in rest) else unsure(otherwise)
