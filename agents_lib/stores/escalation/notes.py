from datetime import datetime
from textwrap import shorten

from pydantic import BaseModel, Field, computed_field

from agents_lib.understanding.intents import NoteKind
from core_lib.markup import escape, escape_lines
from core_lib.versions import version_of


class Note(BaseModel):
    """What staff need in order to act without reading the conversation. All of it is plain text."""

    kind: NoteKind
    happened: str = Field(description="The student's own words.")
    checked: list[str] = Field(description="What the tutor looked at or said before passing it on.")
    needed: str
    summary: str = Field(default="", description="A model's one sentence, if there is a model.")
    trace_id: str


class Escalation(BaseModel):
    id: int
    course: str
    owner: str
    thread_id: str
    at: datetime
    note: Note
    answer: str | None = None
    answered_by: str | None = None
    pin_id: int | None = Field(default=None, description="The pin that gives everyone this answer.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def version(self) -> str:
        """It changes when the student adds to the note, and when it is answered."""
        return version_of(self.owner, self.note.happened, self.answer)

    def as_news(self) -> str:
        asked = escape(shorten(self.note.happened, 120, placeholder="…"))
        return f"**Course staff answered your note {self.id}** (“{asked}”):\n\n{quoted(self.answer or '')}"


def quoted(text: str) -> str:
    return "\n>\n".join(f"> {line}" for line in escape_lines(text))
