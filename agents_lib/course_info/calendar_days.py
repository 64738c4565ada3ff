"""The days that a syllabus names, which seldom come with a year."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?!:\d)"
_YEAR = r"(?:,? (?P<year>\d{4})\b)?"
_FORMS = [
    re.compile(rf"\b{form}", re.IGNORECASE)
    for form in (
        rf"{_DAY} (?:of )?(?P<month>{MONTH})(?! \d\d?\b(?!:)){_YEAR}",
        rf"(?P<month>{MONTH}) {_DAY}{_YEAR}",
        r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    )
]
_SLASHED = re.compile(r"\b(\d\d?)/(\d\d?)\b")


class Day(NamedTuple):
    month: int
    day: int
    year: int | None

    def near(self, today: date) -> date | None:
        """With no year, the nearest to today. None if there is no such day."""
        days = []
        for year in [self.year] if self.year else range(today.year - 1, today.year + 2):
            with suppress(ValueError):
                days.append(date(year, self.month, self.day))
        return min(days, key=lambda day: abs(day - today), default=None)


def certain_days(text: str) -> list[Day]:
    """In order. "10/8" is not among them, since it could be either of two."""
    matches = sorted((found for form in _FORMS for found in form.finditer(text)), key=re.Match.start)
    return [
        Day(_month(found["month"]), int(found["day"]), int(found["year"]) if found["year"] else None)
        for found in matches
    ]


def possible_days(text: str) -> set[tuple[int, int]]:
    """As months and days, with "10/8" read both ways."""
    slashed = {(int(first), int(second)) for first, second in _SLASHED.findall(text)}
    return {each[:2] for each in certain_days(text)} | slashed | {(b, a) for a, b in slashed}


def _month(name: str) -> int:
    return int(name) if name.isdigit() else _MONTHS.index(name[:3].lower()) + 1
