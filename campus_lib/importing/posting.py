"""Canvas exports marks that students have not been shown. Only its two sets of totals give that away."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import combinations

from campus_lib.importing import cells, gradebook
from campus_lib.importing.columns import Layout
from core_lib.errors import UserError

MOST_TRIED = 10  # Every subset of the marks in doubt is tried, so the time doubles with each.
ROUNDING = 0.006  # Totals are percentages with two decimals.


class Posting:
    def __init__(self, layout: Layout) -> None:
        self._places = places = {heading: index for index, heading in enumerate(layout.header)}
        twins = (
            (heading, re.sub(r"\bUnposted ", "", heading)) for heading in places if "Unposted " in heading
        )
        self._totals = [(places[unposted], places[posted]) for unposted, posted in twins if posted in places]
        self._maximums = {each.name: _number(each.out_of) for each in layout.grades if each.out_of}
        self._work = {name: index for name, index in layout.gradebook.items() if name in self._maximums}
        by_hand = gradebook.posting_row(layout.body)
        self._by_hand = [name for name, index in self._work.items() if _cell(by_hand, index)]

    def unposted(self, row: list[str]) -> list[str]:
        """The assessments whose mark in this row may be one that the student has not been shown."""
        if all(_cell(row, unposted) == _cell(row, posted) for unposted, posted in self._totals):
            return []
        marked = [name for name, index in self._work.items() if _cell(row, index)]
        # An assignment that is posted automatically can still be hidden afterwards.
        by_hand = [name for name in marked if name in self._by_hand]
        shown, whole = (
            _number(_cell(row, self._places.get(f"{prefix}Current Score"))) for prefix in ("", "Unposted ")
        )
        if not self._adds_up(row, marked, whole):  # The course has weights, which the file does not give.
            return by_hand or marked
        return (
            self._explaining(row, marked, by_hand, shown)
            or self._explaining(row, marked, marked, shown)
            or marked
        )

    def _explaining(
        self, row: list[str], marked: list[str], doubted: list[str], shown: float | None
    ) -> list[str]:
        """Each of `doubted` that is in some set without which the marks give the total that is shown."""
        if len(doubted) > MOST_TRIED:
            return doubted
        subsets = (each for size in range(len(doubted)) for each in combinations(doubted, size + 1))
        fitting = (
            each for each in subsets if self._adds_up(row, [n for n in marked if n not in each], shown)
        )
        return sorted({name for subset in fitting for name in subset})

    def _adds_up(self, row: list[str], names: list[str], percentage: float | None) -> bool:
        points = {name: _number(row[self._work[name]]) for name in names}
        possible = sum(self._maximums[name] or 0 for name in names if points[name] is not None)
        if percentage is None or not possible:
            return percentage is None and not possible
        return abs(100 * sum(filter(None, points.values())) / possible - percentage) < ROUNDING


def _cell(row: list[str], index: int | None) -> str:
    return row[index] if index is not None and index < len(row) else ""


@lru_cache(maxsize=4096)
def _number(text: str) -> float | None:
    with suppress(UserError):
        return cells.number_in(cells.mark(text))
    return None
