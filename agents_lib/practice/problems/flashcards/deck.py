"""A course's flashcards as one student has them: which are due, and which are still new."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.progress import Progress


class CardCounts(BaseModel):
    due: int
    new: int
    total: int
    next_due: datetime | None = Field(description="Of those that are not due yet.")


@dataclass(frozen=True)
class Deck:
    """`due` has the longest overdue first, `new` the closest to the topic, and `later` the soonest."""

    due: list[Problem]
    new: list[Problem]
    later: list[Problem]
    next_due: datetime | None

    @classmethod
    def of(cls, catalogue: Catalogue, progress: Progress, scope: Scope) -> "Deck":
        cards, states, now = cards_in(catalogue, scope), progress.cards(), progress.clock()
        seen = sorted((each for each in cards if each.id in states), key=lambda each: states[each.id].due)
        later = [each for each in seen if states[each.id].due > now]
        return cls(
            due=seen[: len(seen) - len(later)],
            new=[each for each in cards if each.id not in states],
            later=later,
            next_due=states[later[0].id].due if later else None,
        )

    @property
    def cards(self) -> list[Problem]:
        return [*self.due, *self.new, *self.later]

    @property
    def counts(self) -> CardCounts:
        return CardCounts(due=len(self.due), new=len(self.new), total=len(self.cards), next_due=self.next_due)


def cards_in(catalogue: Catalogue, scope: Scope) -> list[Problem]:
    """The closest to the topic first, and otherwise in the course's order."""
    cards = (posed.problem for posed in map(catalogue.posed, catalogue.stock.notes.cards) if posed)
    return sorted(
        filter(scope.fit, cards), key=lambda card: (-scope.fit(card), not scope.is_named_in(card.wording))
    )
