"""An exam under way. It lives in the thread's notes, so any worker can carry it on after a restart."""

from datetime import datetime

from pydantic import BaseModel, Field

from agents_lib.practice.problems.sitting import Item
from agents_lib.state import Task, new_id

NOTE = "mock_exam"
FINISHED = "finished_mock_exam"


class Question(BaseModel):
    item: Item
    topic: str
    marks: int
    answers: dict[str, str] = Field(default={}, description="By the label of the part.")
    scores: dict[str, float | None] = Field(
        default={}, description="From 0 to 1 for each part, once handed in. None until someone can tell."
    )
    self_marked: bool = False

    @property
    def marks_decided(self) -> float:
        return self.marks * sum(score is not None for score in self.scores.values()) / len(self.scores)

    @property
    def marks_earned(self) -> float:
        return self.marks * sum(score or 0 for score in self.scores.values()) / len(self.scores)


class Exam(BaseModel):
    id: str = Field(default_factory=new_id)
    started: datetime
    minutes: int
    questions: list[Question]
    current: int = 0
    past_the_end: bool = Field(
        default=False, description="No question is on show, so an answer needs its number."
    )
    handed_in: datetime | None = None
    to_compare: list[tuple[int, str]] = Field(default=[], description="Question and part, in turn.")

    @classmethod
    def recalled(cls, task: Task) -> "Exam | None":
        return cls.model_validate(task.memory[NOTE]) if NOTE in task.memory else None

    @classmethod
    def last_finished(cls, task: Task) -> "Exam | None":
        return cls.model_validate(task.memory[FINISHED]) if FINISHED in task.memory else None

    @property
    def is_over(self) -> bool:
        return self.handed_in is not None and not self.to_compare

    @property
    def unanswered(self) -> list[int]:
        return [place for place, question in enumerate(self.questions) if not question.answers]

    def minutes_left(self, now: datetime) -> int:
        return self.minutes - int(((self.handed_in or now) - self.started).total_seconds() // 60)

    def place_of(self, question: int) -> int | None:
        """From 0, for a number from 1, where -1 is the last."""
        count = len(self.questions)
        return count - 1 if question == -1 else question - 1 if 0 < question <= count else None

    def notes(self) -> dict[str, object]:
        saved = self.model_dump(mode="json")
        return {NOTE: None, FINISHED: saved} if self.is_over else {NOTE: saved}
