"""Stores what the instructor has ruled on a course's items, what a model proposes, and students' flags."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from pydantic import BaseModel

from agents_lib.practice.problems.problem import DraftKey, Problem
from agents_lib.practice.problems.ruling import Proposal, Ruling
from agents_lib.state import Citation
from core_lib.clock import Clock
from core_lib.database import UtcDateTime, writing
from core_lib.versions import version_of

REASON_CHARACTERS = 1000

_metadata = sa.MetaData()
_rulings = sa.Table(
    "practice_rulings",
    _metadata,
    sa.Column("course", sa.Text, primary_key=True),
    sa.Column("item", sa.Text, primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),  # Rises with each change in the course.
    sa.Column("ruling", sa.JSON, nullable=False),
)
_flags = sa.Table(
    "practice_flags",
    _metadata,
    sa.Column("course", sa.Text, primary_key=True),
    sa.Column("item", sa.Text, primary_key=True),
    sa.Column("learner", sa.Text, primary_key=True),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("at", UtcDateTime, nullable=False),
)
_REVISION = sa.select(sa.func.max(_rulings.c.revision)).where(_rulings.c.course == sa.bindparam("course"))


class Flagged(BaseModel):
    """It names no student."""

    reason: str
    at: datetime


@dataclass(frozen=True)
class Review:
    """Of one course. Items go by `Problem.item`. Every write is safe to repeat."""

    engine: sa.Engine
    clock: Clock
    course: str

    def revision(self) -> int:
        with self.engine.connect() as connection:
            return connection.scalar(_REVISION, {"course": self.course}) or 0

    def rulings(self) -> dict[str, Ruling]:
        with self.engine.connect() as connection:
            rows = connection.execute(_rulings.select().filter_by(course=self.course))
            return {row.item: Ruling.model_validate(row.ruling) for row in rows}

    @contextmanager
    def changing(self, items: Collection[str], *, clears_flags: bool = False) -> Iterator[dict[str, Ruling]]:
        """Stores all of the rulings as the block leaves them, or none if it raises."""
        with writing(self.engine, f"review:{self.course}") as connection:
            revision = (connection.scalar(_REVISION, {"course": self.course}) or 0) + 1
            own = {item: {"course": self.course, "item": item} for item in items}
            stored = sa.select(_rulings.c.ruling)
            rulings = {
                item: Ruling.model_validate(connection.scalar(stored.filter_by(**own[item])) or {})
                for item in items
            }
            yield rulings
            for item, ruling in rulings.items():
                for table in (_rulings, _flags) if clears_flags else (_rulings,):
                    connection.execute(table.delete().filter_by(**own[item]))
                written = ruling.model_dump(mode="json", exclude_defaults=True)
                connection.execute(_rulings.insert().values(**own[item], revision=revision, ruling=written))

    def propose_question(self, proposal: Proposal) -> str:
        """Returns its id. It is set only once it is approved."""
        item = f"drafted:{version_of(proposal.question, *proposal.options)}"
        with self.changing([item]) as rulings:
            rulings[item].proposal = rulings[item].proposal or proposal
        return item

    def propose_key(self, problem: Problem, part: str, key: str, source: Citation | None) -> None:
        """For a part of a sheet's problem. It marks only once it is approved."""
        with self.changing([problem.item]) as rulings:
            draft = DraftKey(accepted=[key], basis="a language model", source=source)
            rulings[problem.item].drafts.setdefault(part, draft)

    def flag(self, item: str, learner: str, reason: str) -> None:
        """A student has one flag on an item. To raise it again with no reason keeps the earlier one."""
        own = {"course": self.course, "item": item, "learner": learner}
        with writing(self.engine, f"review:{self.course}") as connection:
            reason = reason or connection.scalar(sa.select(_flags.c.reason).filter_by(**own)) or ""
            connection.execute(_flags.delete().filter_by(**own))
            connection.execute(
                _flags.insert().values(**own, reason=reason[:REASON_CHARACTERS], at=self.clock())
            )

    def flags(self) -> dict[str, list[Flagged]]:
        """Those raised since the instructor last ruled on each item, oldest first."""
        found = defaultdict(list)
        with self.engine.connect() as connection:
            for row in connection.execute(_flags.select().filter_by(course=self.course).order_by("at")):
                found[row.item].append(Flagged(reason=row.reason, at=row.at))
        return dict(found)
