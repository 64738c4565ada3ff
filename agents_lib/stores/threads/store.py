"""Threads and the log of their turns, in SQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, time
from typing import Any

import sqlalchemy as sa

from agents_lib.stores.threads.replies import Exchange, Reply, Thread, ThreadSummary
from agents_lib.stores.threads.tables import preferences, threads, tokens_of_deleted, turn_findings, turns
from core_lib.clock import Clock
from core_lib.database import migrate, read_rows, writing
from core_lib.errors import NotFoundError
from core_lib.identity import Caller

TITLE_CHARACTERS = 80
_THIS = threads.c.id == sa.bindparam("thread")
_FIND, _TOUCH = threads.select().where(_THIS), threads.update().where(_THIS)
_CLAIM, _LOG, _LOG_FINDINGS = threads.insert(), turns.insert().returning(turns.c.id), turn_findings.insert()
_LOGGED = sa.select(turns.c.id).filter_by(thread_id=sa.bindparam("thread"), trace_id=sa.bindparam("trace"))
_CHOSEN = sa.select(preferences.c.chosen).filter_by(owner=sa.bindparam("owner"))


class ThreadStore:
    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        migrate(engine, "agents_lib.stores.threads")
        self.engine, self.clock = engine, clock

    def find(self, thread_id: str, caller: Caller) -> ThreadSummary | None:
        """None if the id is free. Another caller's thread is refused."""
        row = next(iter(read_rows(self.engine, _FIND, thread=thread_id)), None)
        if row and row.owner != caller.key:
            raise _not_yours(thread_id)
        return ThreadSummary(**row._mapping) if row else None

    def claim(self, thread_id: str, caller: Caller, course: str, first_message: str) -> None:
        """Give a free id its owner, before anything is stored under it. The caller holds its lock."""
        title = " ".join(first_message.split())[:TITLE_CHARACTERS]
        row = {"id": thread_id, "owner": caller.key, "course": course, "title": title}
        with writing(self.engine, f"thread {thread_id}") as connection:
            connection.execute(_CLAIM, row | {"updated_at": self.clock()})

    def recent(self, caller: Caller, course: str | None = None, limit: int = 50) -> list[ThreadSummary]:
        query = threads.select().where(threads.c.owner == caller.key)
        if course:
            query = query.where(threads.c.course == course)
        newest = query.order_by(threads.c.updated_at.desc()).limit(limit)
        return [ThreadSummary(**row._mapping) for row in read_rows(self.engine, newest)]

    def read(self, thread_id: str, caller: Caller, limit: int = 200, before: int | None = None) -> Thread:
        """The thread with the last `limit` of its exchanges, or of its first `before` exchanges."""
        if not (summary := self.find(thread_id, caller)):
            raise _not_yours(thread_id)
        own = turns.c.thread_id == thread_id
        with self.engine.connect() as connection:
            total = connection.execute(sa.select(sa.func.count()).where(own)).scalar_one()
            end = total if before is None else min(before, total)
            start = max(end - limit, 0)
            query = turns.select().where(own).order_by(turns.c.id).slice(start, end)
            exchanges = [Exchange(**row._mapping) for row in connection.execute(query)]
        pending = exchanges[-1].reply.pending_approval if exchanges and end == total else None
        return Thread(**dict(summary), exchanges=exchanges, earlier=start, pending_approval=pending)

    @contextmanager
    def logging(self, caller: Caller, course: str, message: str, reply: Reply) -> Iterator[sa.Connection]:
        """What else the turn stores may join its transaction."""
        now = self.clock()
        turn = {"thread_id": reply.thread_id, "trace_id": reply.trace_id, "owner": caller.key, "at": now}
        turn |= {
            "course": course,
            "message": message,
            "tokens": reply.tokens,
            "reply": reply.model_dump(mode="json"),
        }
        facts = [each.model_dump(include={"route", "topic", "answered"}) for each in reply.findings]
        with writing(self.engine, f"thread {reply.thread_id}") as connection:
            connection.execute(_TOUCH, {"thread": reply.thread_id, "updated_at": now, "course": course})
            turn_id = connection.scalar(_LOG, turn)
            for position, each in enumerate(facts):
                connection.execute(_LOG_FINDINGS, each | {"turn_id": turn_id, "position": position})
            yield connection

    def has_logged(self, thread_id: str, trace_id: str) -> bool:
        return bool(read_rows(self.engine, _LOGGED, thread=thread_id, trace=trace_id))

    def tokens_today(self, caller: Caller) -> int:
        """Model tokens spent on this caller since midnight UTC."""
        totals = (
            sa.select(sa.func.sum(table.c.tokens)).where(
                table.c.owner == caller.key, table.c.at >= self._midnight()
            )
            for table in (turns, tokens_of_deleted)
        )
        with self.engine.connect() as connection:
            return sum(connection.scalar(total) or 0 for total in totals)

    def keep_tokens_spent(self, connection: sa.Connection, thread_id: str) -> None:
        """In the transaction that deletes the thread."""
        midnight, columns = self._midnight(), ("owner", "at", "tokens")
        spent = (
            sa.select(*turns.c[columns])
            .filter_by(thread_id=thread_id)
            .where(turns.c.at >= midnight, turns.c.tokens > 0)
        )
        connection.execute(tokens_of_deleted.delete().where(tokens_of_deleted.c.at < midnight))
        connection.execute(tokens_of_deleted.insert().from_select(columns, spent))

    def _midnight(self) -> datetime:
        return datetime.combine(self.clock().astimezone(UTC), time(), UTC)

    def preferences(self, caller: Caller) -> dict[str, Any]:
        return next((row.chosen for row in read_rows(self.engine, _CHOSEN, owner=caller.key)), {})

    def prefer(self, caller: Caller, changes: dict[str, Any]) -> None:
        """Guests are many people under one name, so what a guest prefers stays in that thread."""
        if caller.role == "guest" or not changes:
            return
        with writing(self.engine, f"preferences {caller.key}") as connection:
            chosen = (connection.scalar(_CHOSEN, {"owner": caller.key}) or {}) | changes
            connection.execute(preferences.delete().where(preferences.c.owner == caller.key))
            connection.execute(preferences.insert(), {"owner": caller.key, "chosen": chosen})


def _not_yours(thread_id: str) -> NotFoundError:
    return NotFoundError(f"You have no thread {thread_id!r}. Use one of your own, or start a new one.")
