"""Traces as JSON Lines, kept in the database so that any worker can show any of them."""

from contextlib import nullcontext
from datetime import timedelta

import sqlalchemy as sa
from pydantic import BaseModel

from agents_lib.stores.tracing.tracer import Span
from core_lib.clock import Clock
from core_lib.database import UtcDateTime, migrate, writing
from core_lib.errors import NotFoundError
from core_lib.identity import Caller

metadata = sa.MetaData()

traces = sa.Table(
    "traces",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False),
    sa.Column("course", sa.String, nullable=False),
    sa.Column("at", UtcDateTime, nullable=False, index=True),
    sa.Column("lines", sa.Text, nullable=False),
)
# On PostgreSQL, rows that another turn is deleting are left to it.
_EXPIRED = (
    sa.select(traces.c.id).where(traces.c.at <= sa.bindparam("before")).with_for_update(skip_locked=True)
)
_SAVE, _EXPIRE = traces.insert(), traces.delete().where(traces.c.id.in_(_EXPIRED))


class Trace(BaseModel):
    id: str
    owner: str
    course: str
    spans: list[Span]

    def as_seen_by(self, caller: Caller) -> "Trace":
        """Staff are shown the steps, and neither who took them nor their words."""
        if caller.role == "operator" or caller.key == self.owner:
            return self
        worded = ("handoff", "tool")
        spans = [
            span.model_copy(update={"detail": ""}) if span.kind in worded else span for span in self.spans
        ]
        return self.model_copy(update={"owner": "", "spans": spans})


class TraceStore:
    def __init__(self, engine: sa.Engine, clock: Clock, days: float = 30) -> None:
        migrate(engine, "agents_lib.stores.tracing")
        self.engine, self.clock, self.retention = engine, clock, timedelta(days=days)

    def save(
        self,
        trace_id: str,
        caller: Caller,
        course: str,
        spans: list[Span],
        within: sa.Connection | None = None,
    ) -> None:
        now = self.clock()
        lines = "\n".join(span.model_dump_json(exclude_defaults=True) for span in spans)
        row = {"id": trace_id, "owner": caller.key, "course": course, "at": now, "lines": lines}
        with nullcontext(within) if within else writing(self.engine, "traces") as connection:
            connection.execute(_SAVE, row)
            connection.execute(_EXPIRE, {"before": now - self.retention})

    def read(self, trace_id: str) -> Trace:
        query = traces.select().where(traces.c.id == trace_id, traces.c.at > self.clock() - self.retention)
        with self.engine.connect() as connection:
            row = connection.execute(query).first()
        if not row:
            raise self.missing(trace_id)
        spans = [Span.model_validate_json(line) for line in row.lines.split("\n") if line]
        return Trace(id=row.id, owner=row.owner, course=row.course, spans=spans)

    def missing(self, trace_id: str) -> NotFoundError:
        return NotFoundError(
            f"There is no trace {trace_id!r}. Give the trace_id of a reply "
            f"from the last {self.retention / timedelta(days=1):g} days."
        )
