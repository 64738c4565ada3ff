"""A study plan: typed for other agents, and in Markdown for the student."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from agents_lib.sources import reference
from agents_lib.state import Citation
from core_lib.markup import escape

Activity = Literal["read", "examples", "practise", "study", "break", "recap"]


class Unit(BaseModel):
    """A lecture or, in a course without numbered lectures, one file."""

    title: str
    lecture: int | None = None
    path: str
    weak: bool = Field(default=False, description="The student's attempts show that it needs revising.")
    stressed: bool = Field(default=False, description="The student asked for more time on it.")

    @property
    def label(self) -> str:
        numbered = self.lecture is not None and self.title != f"Lecture {self.lecture}"
        return f"{self.title} (lecture {self.lecture})" if numbered else self.title


class Concept(BaseModel):
    term: str
    meaning: str = Field(default="", description="The course's own sentence, if it defines the term.")
    citation: Citation | None = None


class Reading(BaseModel):
    citation: Citation
    last_page: int | None = None


class AgendaBlock(BaseModel):
    start: int = Field(description="Minutes from the beginning.")
    minutes: int = Field(gt=0)
    day: int = Field(default=1, description="From 1.")
    activity: Activity
    unit: Unit | None = None

    @property
    def end(self) -> int:
        return self.start + self.minutes


class Brief(BaseModel):
    """What the student has asked of a plan, kept so that a change leaves the rest as it was."""

    topic: str
    units: list[Unit]
    minutes: int | None = None
    practice: Literal["none", "usual", "more"] = "usual"
    breaks: bool = True
    break_minutes: int | None = Field(default=None, description="If the student asked for a break.")
    days: int = 1
    order: list[str] = Field(default=[], description="The units' labels, if the student has reordered them.")


class StudyPlan(BaseModel):
    topic: str
    minutes: int
    days: int = 1
    lectures: list[int]
    objectives: list[str]
    concepts: list[Concept]
    readings: list[Reading]
    agenda: list[AgendaBlock]
    remarks: list[str] = []

    @model_validator(mode="after")
    def agenda_adds_up(self) -> Self:
        gaps = any(before.end != after.start for before, after in pairwise(self.agenda))
        if gaps or not self.agenda or self.agenda[0].start or self.agenda[-1].end != self.minutes:
            raise ValueError("An agenda's blocks are contiguous and add up to the plan's length.")
        return self

    @property
    def citations(self) -> list[Citation]:
        return [each.citation for each in self.readings] + [c.citation for c in self.concepts if c.citation]

    def markdown(self) -> str:
        sections = {
            "Objectives": [escape(objective) for objective in self.objectives],
            "Key concepts": [_concept(concept) for concept in self.concepts],
            "Readings": [_reading(reading) for reading in self.readings],
        }
        parts = [f"### Study plan: {escape(self.title)}", *map(escape, self.remarks)]
        for heading, items in sections.items():
            parts += [f"**{heading}**", "\n".join(f"- {item}" for item in items)] if items else []
        return "\n\n".join([*parts, "**Agenda**", self.timetable()])

    @property
    def title(self) -> str:
        return f"{self.topic} ({in_words(self.minutes)}{f' over {self.days} days' * (self.days > 1)})"

    def timetable(self) -> str:
        """Each day's clock starts at 0:00."""
        starts = {block.day: block.start for block in reversed(self.agenda)}
        rows = [
            f"| Day {b.day} " * (self.days > 1)
            + f"| {_clock(b.start - starts[b.day])}–{_clock(b.end - starts[b.day])} | {b.minutes} | {_activity(b)} |"
            for b in self.agenda
        ]
        head = ("| Day ", "|---") if self.days > 1 else ("", "")
        return "\n".join([f"{head[0]}| Time | Minutes | What |", f"{head[1]}|---|--:|---|", *rows])


def in_words(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    parts = [
        f"{count} {unit}{'s' * (count != 1)}" for count, unit in ((hours, "hour"), (rest, "minute")) if count
    ]
    return " ".join(parts)


def _clock(minutes: int) -> str:
    return f"{minutes // 60}:{minutes % 60:02}"


def _concept(concept: Concept) -> str:
    if not concept.citation:
        return f"**{escape(concept.term)}**"
    return f"**{escape(concept.term)}**: {escape(concept.meaning)} *({reference(concept.citation)})*"


def _reading(reading: Reading) -> str:
    reads_on = reading.last_page and reading.last_page != reading.citation.page
    first = f"p. {reading.citation.page}"
    return reference(reading.citation).replace(first, f"{first}–{reading.last_page}" if reads_on else first)


def _activity(block: AgendaBlock) -> str:
    unit = escape(block.unit.label) if block.unit else ""
    return {
        "read": f"Read {unit}",
        "examples": "Cover up its examples and work through them yourself",
        "practise": f"Practise: say “quiz me on {_quiz_subject(block.unit)}”",
        "study": f"Go through {unit}",
        "break": "Break",
        "recap": "Recap: explain each key concept without your notes",
    }[block.activity]


def _quiz_subject(unit: Unit | None) -> str:
    return "" if not unit else escape(unit.title) if unit.lecture is None else f"lecture {unit.lecture}"
