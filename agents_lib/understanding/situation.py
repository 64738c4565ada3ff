"""What the reader knows of a conversation, and what it gives back."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from agents_lib.understanding.intents import Control, Intent
from core_lib.clock import system_clock

State = Literal[
    "start",
    "explained",
    "info",
    "records",
    "problem",
    "solved",
    "compare",
    "exam",
    "examined",
    "plan",
    "slots",
    "confirm",
    "booked",
    "offer",
    "noted",
]
ANSWERING: tuple[State, ...] = ("problem", "compare", "exam")


class Situation(BaseModel):
    course: str | None = Field(default=None, description="None is the only course, and empty is none.")
    now: datetime = Field(default_factory=system_clock, description="On the student's clock.")
    last: State = Field(default="start", description="What the tutor last did.")
    open: State | None = Field(default=None, description="The problem or exam that is still open.")
    asked: State | None = Field(default=None, description="The kind of approval that waits.")
    deed: str = Field(default="", description="The verbs for what a yes would do, such as 'book'.")
    questions: int = Field(default=1, description="How many the open set or exam has.")
    options: list[str] = Field(default=[], description="Of the question that was just put.")
    card: Literal["front", "back", "over"] | None = Field(
        default=None, description="The side of the open flashcard, or that the last turn was about cards."
    )
    problems: list[str] = Field(default=[], description="The ids of the latest set, exam or card.")
    current: int = Field(default=0, description="Which of them is in hand, from 0.")
    topic: str = ""
    course_question: str = Field(default="", description="The last one that was put to the syllabus.")
    has_plan: bool = False
    exam_in_view: bool = Field(default=False, description="“Question 2” is that of a finished exam.")
    choices: list[Control] = Field(default=[], description="The readings that were just offered.")
    conversation: list[str] = []
    quoted: bool = False

    @property
    def states(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.last, self.open, self.asked])))


class Understood(BaseModel):
    """Either what the message asks for, or the readings of it for the student to choose from."""

    intents: list[Intent] = []
    choices: list[Control] = []
    by: Literal["rule", "classifier", "model", "control"] = "rule"
    confidence: float = 1.0
    model_failed: bool = False
