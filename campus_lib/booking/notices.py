"""Tells whoever a booking, a move or a cancellation affects, except the one who made it. It needs no mail."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from campus_lib.booking import store, wording
from campus_lib.booking.models import Change, Notice
from campus_lib.records import access
from campus_lib.records.reader import Records
from campus_lib.tables import notices, notices_seen, slots, students
from core_lib.clock import Clock
from core_lib.database import read_rows, writing
from core_lib.identity import Caller

MOST_LISTED = 200


class Notices:
    def __init__(self, engine: sa.Engine, clock: Clock, records: Records) -> None:
        self._engine, self._clock, self._records = engine, clock, records

    def record(self, connection: sa.Connection, maker: Caller, student_id: str, change: Change) -> None:
        """In the transaction that makes the change."""
        connection.execute(
            notices.insert().values(
                at=self._clock(),
                made_by=maker.key,
                student_id=student_id,
                old_slot_id=change.old and change.old.id,
                new_slot_id=change.new and change.new.id,
                change=change.model_dump(mode="json"),
            )
        )

    def of(self, caller: Caller, *, seen: bool = False) -> list[Notice]:
        """The caller's unseen notices, newest first. With `seen`, the others follow them."""
        if caller.role not in ("student", "staff"):
            return []
        found = [(row, Change(**row.change)) for row in read_rows(self._engine, _listing(caller, seen))]
        if not found:
            return []
        zone = self._records.zone(caller)
        return [
            Notice(
                **row._mapping,
                kind=change.kind,
                text=wording.notice(change, zone, row.name if caller.role == "staff" else None),
                topic=change.topic,
                note=change.note,
            )
            for row, change in found
        ]

    def mark_seen(self, caller: Caller, ids: Collection[int]) -> None:
        """For this caller alone, since several tutors may share a slot."""
        if not ids:
            return
        unseen = sa.select(notices.c.id, sa.literal(caller.key)).where(
            notices.c.id.in_(ids), _affects(caller), ~_seen_by(caller)
        )
        with writing(self._engine, f"notices {caller.key}") as connection:
            connection.execute(notices_seen.insert().from_select(["notice_id", "owner"], unseen))

    def reaches_a_tutor(self, student: Caller, slot_id: int) -> bool:
        """A shared slot may have no teacher on record to read of it."""
        tutors = [Caller(role="staff", id=teacher.id) for teacher in self._records.teachers(student)]
        theirs = (store.managed_by(tutor, students.c.id) for tutor in tutors)
        query = (
            sa.select(slots.c.id)
            .join_from(slots, students, students.c.id == student.id)
            .where(slots.c.id == slot_id, sa.or_(slots.c.teacher_id.is_not(None), *theirs))
        )
        with self._engine.connect() as connection:
            return connection.scalar(query) is not None


@lru_cache(maxsize=4096)  # Each turn of a student's asks.
def _listing(caller: Caller, seen: bool) -> sa.Select[Any]:
    was_seen = _seen_by(caller)
    return (
        sa.select(notices, students.c.name, was_seen.label("seen"))
        .join_from(notices, students)
        .where(_affects(caller), sa.true() if seen else ~was_seen)
        .order_by("seen", notices.c.id.desc())
        .limit(MOST_LISTED)
    )


def _affects(caller: Caller) -> access.Condition:
    if caller.role == "student":
        return (notices.c.student_id == caller.id) & (notices.c.made_by != caller.key)
    involved = (slots.c.id == notices.c.old_slot_id) | (slots.c.id == notices.c.new_slot_id)
    theirs = sa.select(slots.c.id).where(involved, store.managed_by(caller, notices.c.student_id))
    return theirs.correlate(notices).exists() & (notices.c.made_by != caller.key)


def _seen_by(caller: Caller) -> access.Condition:
    return sa.exists().where(notices_seen.c.notice_id == notices.c.id, notices_seen.c.owner == caller.key)
