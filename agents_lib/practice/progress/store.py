from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

import sqlalchemy as sa
from fsrs import Card
from pydantic import BaseModel

from agents_lib.practice.progress import tables
from agents_lib.practice.progress.mastery import Attempt, TopicMastery, mastery_by_topic
from agents_lib.practice.progress.results import Results, results_by
from agents_lib.practice.progress.reviews import CardReview, schedule
from core_lib.clock import Clock
from core_lib.database import migrate, writing
from core_lib.errors import UserError
from core_lib.identity import Caller


class Kept(BaseModel):
    """A plan that the student kept, or an exam that they handed in. `markdown` quotes no course text."""

    id: str
    at: datetime
    title: str
    markdown: str
    data: dict[str, Any]


class ProgressStore:
    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        migrate(engine, "agents_lib.practice.progress")
        self._engine = engine
        self._clock = clock

    def of(self, caller: Caller, course: str) -> "Progress":
        return Progress(self._engine, self._clock, course, caller.key)

    def results(self, course: str, item: Callable[[str], str]) -> dict[str, Results]:
        return results_by(item, self._engine, course)


@dataclass(frozen=True)
class Progress:
    """One learner's progress in one course. Every write is safe to repeat."""

    engine: sa.Engine
    clock: Clock
    course: str
    learner: str

    def record(self, *attempts: Attempt) -> None:
        """Store all of these or none. An attempt replaces the one that has its id."""
        with writing(self.engine, self._subject) as connection:
            for attempt in attempts:
                connection.execute(tables.attempts.delete().filter_by(**self._owner, id=attempt.id))
                connection.execute(tables.attempts.insert().values(**self._owner, **attempt.model_dump()))

    def attempts(self) -> list[Attempt]:
        """Oldest first."""
        query = self._select(tables.attempts).order_by(tables.attempts.c.at, tables.attempts.c.id)
        with self.engine.connect() as connection:
            return [Attempt.model_validate(dict(row)) for row in connection.execute(query).mappings()]

    def topics(self) -> list[TopicMastery]:
        """Every topic attempted, the one most worth revising first."""
        return mastery_by_topic(self.attempts(), self.clock(), self.exam_date())

    def to_revise(self) -> list[TopicMastery]:
        return [topic for topic in self.topics() if topic.needs_revision]

    def record_review(self, review: CardReview) -> None:
        """It replaces the one that has its id."""
        with writing(self.engine, self._subject) as connection:
            connection.execute(tables.card_reviews.delete().filter_by(**self._owner, id=review.id))
            connection.execute(tables.card_reviews.insert().values(**self._owner, **review.model_dump()))

    def cards(self, only: str | None = None) -> dict[str, Card]:
        """FSRS's state of each flashcard that has been graded, or of `only` that one."""
        table = tables.card_reviews
        query = self._select(table).order_by(table.c.at, table.c.id)
        with self.engine.connect() as connection:
            rows = connection.execute(query.filter_by(card=only) if only else query).mappings()
            return schedule(CardReview.model_validate(dict(row)) for row in rows)

    def note_set(self, *problems: str) -> None:
        """Remember that these problems were set, answered or not, so that others come first."""
        table = tables.problems_set
        with writing(self.engine, self._subject) as connection:
            connection.execute(table.delete().filter_by(**self._owner).where(table.c.problem.in_(problems)))
            for problem in set(problems):
                connection.execute(table.insert().values(**self._owner, problem=problem, at=self.clock()))

    def problems_set(self) -> dict[str, datetime]:
        """When each problem was last set."""
        with self.engine.connect() as connection:
            return {row.problem: row.at for row in connection.execute(self._select(tables.problems_set))}

    def exam_date(self) -> date | None:
        """The day of the learner's exam, until it has passed."""
        with self.engine.connect() as connection:
            row = connection.execute(self._select(tables.exam_dates)).first()
        return row.day if row and row.day >= self.clock().date() else None

    def set_exam_date(self, day: date | None) -> None:
        if day and day < self.clock().date():
            raise UserError(f"{day.isoformat()} has passed. Give the date of an exam that is still to come.")
        with writing(self.engine, self._subject) as connection:
            connection.execute(tables.exam_dates.delete().filter_by(**self._owner))
            if day:
                connection.execute(tables.exam_dates.insert().values(**self._owner, day=day))

    def keep(self, kind: Literal["plan", "exam"], kept: Kept) -> None:
        """It replaces the one that has its id."""
        with writing(self.engine, self._subject) as connection:
            connection.execute(tables.kept.delete().filter_by(**self._owner, id=kept.id))
            connection.execute(tables.kept.insert().values(**self._owner, kind=kind, **kept.model_dump()))

    def plans(self) -> list[Kept]:
        """Newest first."""
        return self._kept("plan")

    def exams(self) -> list[Kept]:
        """Newest first."""
        return self._kept("exam")

    def _kept(self, kind: str) -> list[Kept]:
        query = self._select(tables.kept).filter_by(kind=kind).order_by(tables.kept.c.at.desc())
        with self.engine.connect() as connection:
            return [Kept.model_validate(dict(row)) for row in connection.execute(query).mappings()]

    @property
    def _owner(self) -> dict[str, str]:
        return {"course": self.course, "learner": self.learner}

    @property
    def _subject(self) -> str:
        return f"progress:{self.course}:{self.learner}"

    def _select(self, table: sa.Table) -> sa.Select:
        return table.select().filter_by(**self._owner)
