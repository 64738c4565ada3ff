"""What a thread remembers of the problems in front of the student.

It holds ids, never the course's text or keys: each turn looks them up again, behind that turn's locks.
"""

from pydantic import BaseModel, Field

from agents_lib.practice.problems.bank import Written
from agents_lib.practice.problems.selection import Scope
from agents_lib.state import Task, new_id

NOTE = "practice"


class Item(BaseModel):
    """One problem, and how far the student has got with each of its parts."""

    problem: str
    written: Written | None = Field(default=None, description="A generated or pasted one is kept here.")
    part: str = Field(default="", description="The one that the student turned to, if any.")
    hints: int = Field(default=0, description="Given on the part that is open.")
    wrong: dict[str, int] = {}
    attempted: list[str] = []
    waiting: dict[str, str] = Field(default={}, description="Answers that are marked after a comparison.")
    settled: list[str] = []
    closed: bool = False


class Sitting(BaseModel):
    id: str = Field(default_factory=new_id)
    scope: Scope = Scope()
    items: list[Item]
    current: int = 0
    just_closed: int | None = Field(default=None, description="The one that the last answer finished.")
    comparing: str | None = Field(
        default=None, description="The part that the student is marking themselves."
    )

    @classmethod
    def recalled(cls, task: Task) -> "Sitting | None":
        return cls.model_validate(task.memory[NOTE]) if NOTE in task.memory else None

    @property
    def item(self) -> Item:
        return self.items[self.current]

    @property
    def is_open(self) -> bool:
        return not all(item.closed for item in self.items)

    def open_part(self, labels: list[str]) -> str:
        """The one turned to or, failing that, the first left after the last that was dealt with."""
        left = [label for label in labels if label not in self.item.settled] or labels[-1:]
        last = max((labels.index(each) for each in self.item.settled[-1:] if each in labels), default=0)
        return (
            self.item.part
            if self.item.part in left
            else min(left, key=lambda each: labels.index(each) < last)
        )

    def turn_to(self, question: int | None, part: str = "") -> bool:
        """From 1, and -1 is the last. False if there is no such question."""
        if question and not -1 <= question <= len(self.items):
            return False
        if question and (place := question - 1 if question > 0 else len(self.items) - 1) != self.current:
            self.current, self.comparing = place, None
        if part and part != self.item.part:
            self.item.part, self.item.hints, self.comparing = part, 0, None
        return True

    def settle(self, label: str, labels: list[str]) -> None:
        self.item.settled.append(label)
        self.item.closed = set(labels) <= set(self.item.settled)
        self.item.part, self.item.hints, self.comparing = "", 0, None

    def move_on(self) -> None:
        """To the next problem that is still open, if this one is not."""
        order = [*range(self.current, len(self.items)), *range(self.current)]
        self.current = next((place for place in order if not self.items[place].closed), self.current)

    def notes(self) -> dict[str, object]:
        return {NOTE: self.model_dump(mode="json")}
