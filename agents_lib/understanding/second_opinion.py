"""Where the classifier is unsure, a model chooses among its readings. Code still finds the arguments."""

from typing import Any, Literal

from pydantic import create_model

from agents_lib.model import Model
from agents_lib.understanding.clause import clipped
from agents_lib.understanding.families import FAMILIES, Guess
from agents_lib.understanding.situation import Situation

MOST_READINGS = 5
POSSIBLE = 0.02
LINES_SHOWN = 2


def chosen_by(model: Model, text: str, guesses: list[Guess], situation: Situation, course: str) -> Guess:
    """The readings are spelt out in the prompt, since a local server never shows a model the schema."""
    possible = guesses[:2] + [each for each in guesses[2:MOST_READINGS] if each.confidence > POSSIBLE]
    readings = {each.family: each for each in possible}
    one_of: Any = Literal[tuple(readings)]
    choice = model.decide(
        "understand",
        create_model("Choice", reading=(one_of, ...)),
        course=course,
        conversation="\n".join(map(clipped, situation.conversation[-LINES_SHOWN:])) or "It has not begun.",
        waiting=f"A {situation.open} is open." if situation.open else "",
        message=clipped(text),
        readings="\n".join(f"- {family}: {FAMILIES[family].offered_as}" for family in readings),
    )
    return readings[choice.model_dump()["reading"]]
