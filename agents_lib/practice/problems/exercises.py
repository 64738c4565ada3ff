"""What each of the exerciser's steps returns."""

from typing import Any

from pydantic import BaseModel, Field

from agents_lib.practice.problems.presenting import (
    Card,
    focus_on,
    invite,
)
from agents_lib.practice.problems.problem import Excerpt, Solution
from agents_lib.practice.problems.sitting import Sitting
from agents_lib.practice.problems.turn import Turn

Update = dict[str, Any]


class Exercises(BaseModel):
    cards: list[Card] = []
    hint: int | None = None
    part: str = Field(default="", description="The one that an answer would be to.")
    excerpt: Excerpt | None = Field(default=None, description="That part, if it was shown alone.")
    solution: Solution | None = None


def reported(
    turn: Turn, sitting: Sitting | None, exercises: Exercises | None = None, answered: bool = True
) -> Update:
    exercises = exercises or Exercises()
    is_open = sitting is not None and sitting.is_open and turn.catalogue.problem(sitting.item) is not None
    if sitting and answered and (is_open or not sitting.is_open):
        exercises.part = invite(turn, sitting)
    topic = exercises.cards[0].problem.topic if exercises.cards else ""
    finding = turn.finding(
        "exercise", exercises, awaits="mark" if is_open else None, answered=answered, topic=topic
    )
    kept = {"notes": sitting.notes(), "focus": focus_on(turn, sitting.item)} if sitting else {}
    return {"finding": finding, "exercises": exercises, **kept}
