"""What students ask, for staff. It names no student. The front checks that the caller teaches the course."""

from datetime import datetime

import sqlalchemy as sa
from pydantic import BaseModel

from agents_lib.state import Route
from agents_lib.stores.threads.tables import turn_findings, turns


class TopicCount(BaseModel):
    topic: str
    asked: int
    unanswered: int
    students: int


class Unanswered(BaseModel):
    at: datetime
    message: str
    route: Route
    trace_id: str


def asked_by_topic(engine: sa.Engine, course: str, limit: int = 50) -> list[TopicCount]:
    topic, asked = sa.func.lower(turn_findings.c.topic).label("topic"), sa.func.count().label("asked")
    unanswered = sa.func.count().filter(~turn_findings.c.answered).label("unanswered")
    query = (
        sa.select(topic, asked, unanswered, sa.func.count(turns.c.owner.distinct()).label("students"))
        .join_from(turns, turn_findings)
        .where(turns.c.course == course, turn_findings.c.topic != "")
        .group_by(topic)
        .order_by(asked.desc(), topic)
    )
    with engine.connect() as connection:
        return [TopicCount(**row._mapping) for row in connection.execute(query.limit(limit))]


def unanswered(engine: sa.Engine, course: str, limit: int = 100) -> list[Unanswered]:
    """Newest first."""
    query = (
        sa.select(turns.c.at, turns.c.message, turn_findings.c.route, turns.c.trace_id)
        .join_from(turns, turn_findings)
        .where(turns.c.course == course, ~turn_findings.c.answered)
        .order_by(turns.c.at.desc(), turns.c.id.desc())  # As the index has them.
    )
    with engine.connect() as connection:
        return [Unanswered(**row._mapping) for row in connection.execute(query.limit(limit))]
