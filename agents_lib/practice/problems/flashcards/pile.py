"""What a thread remembers of the cards in front of the student: their ids, and none of their text."""

from pydantic import BaseModel, Field

from agents_lib.practice.problems.selection import Scope
from agents_lib.state import Task, new_id

NOTE = "flashcards"


class Pile(BaseModel):
    id: str = Field(default_factory=new_id)
    scope: Scope = Scope()
    cards: list[str] = Field(description="Those that are left, the top one first.")
    turned: bool = False
    graded: int = Field(default=0, description="A card that comes round again counts each time.")
    known: int = 0

    @classmethod
    def recalled(cls, task: Task) -> "Pile | None":
        return cls.model_validate(task.memory[NOTE]) if NOTE in task.memory else None

    def take_top(self) -> str:
        self.turned = False
        return self.cards.pop(0)

    def notes(self) -> dict[str, object]:
        return {NOTE: self.model_dump(mode="json")}
