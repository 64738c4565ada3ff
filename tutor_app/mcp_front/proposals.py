"""Side effects that wait for a yes. They are in SQL, so any worker can take the answer."""

from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID, uuid4

import sqlalchemy as sa
from pydantic import BaseModel, Field

from core_lib.clock import Clock
from core_lib.database import UtcDateTime, migrate, writing
from core_lib.errors import NotFoundError, UserError
from core_lib.identity import Caller

LIFETIME = timedelta(minutes=30)
KEPT = timedelta(days=1)  # So that a repeated confirmation is told how things stand.
MAX_KEPT = 100

Kind = Literal["calendar", "email"]

metadata = sa.MetaData()
proposals = sa.Table(
    "proposals",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False, index=True),
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),
    sa.Column("action", sa.JSON, nullable=False),
    sa.Column("expires_at", UtcDateTime, nullable=False, index=True),
    sa.Column("done", sa.Boolean, nullable=False),
)


class Proposal(BaseModel):
    """Nothing has been done yet. Show the user the summary, and confirm it only if they agree."""

    proposal_id: UUID
    summary: str = Field(description="Exactly what confirming will do, in plain text.")
    expires_at: datetime


class Pending(BaseModel):
    """A proposal as it is stored. The action never leaves the server, so no client can alter it."""

    id: str
    summary: str
    action: dict[str, Any]
    expires_at: datetime
    done: bool


class Proposals:
    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        migrate(engine, "tutor_app.mcp_front")
        self._engine, self._clock = engine, clock

    def add(self, caller: Caller, kind: Kind, summary: str, action: BaseModel) -> Proposal:
        proposal = Proposal(proposal_id=uuid4(), summary=summary, expires_at=self._clock() + LIFETIME)
        row = proposal.model_dump(exclude={"proposal_id"}) | {"id": str(proposal.proposal_id), "done": False}
        row |= {"owner": caller.key, "kind": kind, "action": action.model_dump(mode="json")}
        with writing(self._engine, "proposals") as connection:
            connection.execute(proposals.delete().where(proposals.c.expires_at < self._clock() - KEPT))
            own = sa.select(sa.func.count()).where(proposals.c.owner == caller.key)
            if connection.execute(own).scalar_one() >= MAX_KEPT:
                raise UserError(f"You may make {MAX_KEPT} proposals a day. Try again tomorrow.")
            connection.execute(proposals.insert(), row)
        return proposal

    def find(self, caller: Caller, kind: Kind, proposal_id: UUID, summary: str) -> Pending:
        """`summary` must be the proposal's own, so a client that shows a call's arguments shows the truth."""
        query = proposals.select().filter_by(id=str(proposal_id), owner=caller.key, kind=kind)
        with self._engine.connect() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise NotFoundError(f"You have no such {kind} proposal. Propose it again.")
        found = Pending(**row._mapping)
        if found.expires_at <= self._clock() and not found.done:
            raise UserError("That proposal has expired. Propose it again.")
        if summary.split() != found.summary.split():
            raise UserError("That is not the proposal's summary, so nothing was done. Copy it exactly.")
        return found

    def mark_done(self, pending: Pending) -> None:
        with writing(self._engine, "proposals") as connection:
            connection.execute(proposals.update().filter_by(id=pending.id).values(done=True))

    def withdraw(self, pending: Pending) -> None:
        with writing(self._engine, "proposals") as connection:
            connection.execute(proposals.delete().filter_by(id=pending.id, done=False))
