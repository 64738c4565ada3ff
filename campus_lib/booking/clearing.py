"""Taking a student's sessions out of every calendar, before their record is deleted."""

import sqlalchemy as sa

from campus_lib.booking import store
from campus_lib.booking.mirror import Mirror
from campus_lib.delivery.models import UNFINISHED
from campus_lib.delivery.outbox import Outbox
from campus_lib.records import access
from campus_lib.tables import bookings, outbox
from core_lib.clock import Clock
from core_lib.database import writing
from core_lib.errors import UserError
from core_lib.identity import Caller


class Clearing:
    def __init__(self, engine: sa.Engine, clock: Clock, mirror: Mirror, outbox: Outbox) -> None:
        self._engine, self._clock, self._mirror, self._outbox = engine, clock, mirror, outbox

    def clear_bookings(self, caller: Caller, student_id: str) -> None:
        """Past ones too, and with no mail. It raises if a calendar still has one."""
        access.require_operator(caller)
        with writing(self._engine, store.LOCK) as connection:
            for booking in store.find_bookings(
                connection, bookings.c.student_id == student_id, store.IS_BOOKED
            ):
                cancelled = store.revise(
                    connection, booking, self._clock(), status="cancelled", wants_mail=False
                )
                self._mirror.record(connection, cancelled)
        for job in self._unfinished(student_id):
            if job.state != "sending":
                self._outbox.retry(caller, job.id)
        if left := self._unfinished(student_id):
            raise UserError(
                f"Their sessions are cancelled, but still in the calendar: {left[0].error or 'It is busy.'} "
                "Nothing else was deleted. Try again when it answers."
            )

    def _unfinished(self, student_id: str) -> list[sa.Row]:
        query = outbox.select().filter_by(student_id=student_id, kind="calendar")
        with self._engine.connect() as connection:
            return list(connection.execute(query.where(outbox.c.state.in_(UNFINISHED))))
