"""A queue in the database. A job is written with the change that owes it, so neither exists alone.

Any process may deliver. It claims a job for a while, works outside any transaction, and records the
outcome. If it dies, the claim runs out: a job that is safe to repeat runs again, and a message that
may have left is marked uncertain and left to a person.
"""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta
from threading import Event
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from campus_lib.backends.ports import ACCEPTANCE_SECONDS, DeliveryError, NeedsPersonError, UncertainError
from campus_lib.booking.store import MAX_ID
from campus_lib.delivery.models import UNFINISHED, Delivery, Job, NotYetError, State
from campus_lib.records import access
from campus_lib.tables import outbox
from core_lib.clock import Clock
from core_lib.database import writing
from core_lib.errors import NotFoundError
from core_lib.identity import Caller

LOCK = "campus.outbox"
CLAIM = timedelta(seconds=ACCEPTANCE_SECONDS, minutes=2)
PATIENCE_SECONDS = 20
FIRST_WAIT = timedelta(seconds=30)
LONGEST_WAIT = timedelta(hours=1)
GIVE_UP_AFTER = 30  # Attempts, which is about a day.

log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        self._engine = engine
        self._clock = clock
        self._handlers: dict[str, Callable[[Job], State]] = {}
        self._repeatable: set[str] = set()

    def register(self, kind: str, handler: Callable[[Job], State], *, repeatable: bool) -> None:
        self._handlers[kind] = handler
        if repeatable:
            self._repeatable.add(kind)

    def enqueue(
        self,
        connection: sa.Connection,
        kind: str,
        summary: str,
        payload: dict[str, Any],
        *,
        key: str | None = None,
        **about: object,
    ) -> int:
        """Queue a job, unless one has its `key` (hold LOCK to give one). Returns its id."""
        if key and (known := connection.scalar(sa.select(outbox.c.id).where(outbox.c.key == key))):
            return known
        now = self._clock()
        job = {"key": key or uuid4().hex, "kind": kind, "summary": summary, "payload": payload, **about}
        insert = outbox.insert().values(**job, state="waiting", attempts=0, created_at=now, due_at=now)
        return connection.execute(insert.returning(outbox.c.id)).scalar_one()

    def deliver(self, *, booking_id: str | None = None, job_id: int | None = None) -> list[Delivery]:
        """Try once each job that is due: all of them, or one booking's, or one. Returns how they fared."""
        scope: access.Condition = sa.true()
        if booking_id or job_id:
            scope = outbox.c.booking_id == booking_id if booking_id else outbox.c.id == job_id
        tried: list[Delivery] = []
        while job := self._claim(scope & (outbox.c.id > (tried[-1].id if tried else 0))):
            tried.append(self._finish(job, *self._attempt(job)))
        return tried

    def deliver_while_they_wait(self, *, booking_id: str | None = None, job_id: int | None = None) -> None:
        """A person is not kept for a slow service: they are told how things stand, and the delivery goes on."""
        courier = ThreadPoolExecutor(1, "courier")
        delivery = courier.submit(self.deliver, booking_id=booking_id, job_id=job_id)
        courier.shutdown(wait=False)
        if wait([delivery], PATIENCE_SECONDS).done:
            delivery.result()

    def keep_delivering(self, stop: Event, every_seconds: float = 10) -> None:
        """The body of a server's background thread."""
        while not stop.is_set():
            try:
                self.deliver()
            except (sa.exc.DBAPIError, sa.exc.TimeoutError):
                log.exception("The outbox could not reach the database, and will try again.")
            stop.wait(every_seconds)

    def entries(self, caller: Caller, *, unfinished: bool = False, limit: int = 200) -> list[Delivery]:
        """The newest entries that concern the caller or their students."""
        query = sa.select(outbox).where(_concerns(caller)).order_by(outbox.c.id.desc()).limit(limit)
        if unfinished:
            query = query.where(outbox.c.state.in_(UNFINISHED))
        with self._engine.connect() as connection:
            return [Delivery(**row) for row in connection.execute(query).mappings()]

    def retry(self, caller: Caller, job_id: int | None = None) -> list[Delivery]:
        """Try now what is waiting or has failed. An uncertain message is sent again only by its id."""
        chosen: access.Condition = outbox.c.state.in_(["waiting", "failed"])
        if job_id is not None:
            numbered = outbox.c.id == job_id if 0 < job_id <= MAX_ID else sa.false()
            chosen = numbered & (chosen | (outbox.c.state == "uncertain"))
        revive = (
            outbox.update().where(_concerns(caller), chosen).values(state="waiting", due_at=self._clock())
        )
        with writing(self._engine, LOCK) as connection:
            revived = sorted(connection.scalars(revive.returning(outbox.c.id)))
        if job_id is not None and not revived:
            raise NotFoundError("That is not waiting to be delivered. Check the list of what is.")
        return [delivery for each in revived for delivery in self.deliver(job_id=each)]

    def get(self, job_id: int) -> Delivery:
        with self._engine.connect() as connection:
            return Delivery(
                **connection.execute(sa.select(outbox).where(outbox.c.id == job_id)).mappings().one()
            )

    def states(self, booking_id: str, revision: int) -> dict[str, State]:
        """How each kind of job for one change stands; of two of a kind, the one that is behind."""
        query = (
            sa.select(outbox.c.kind, outbox.c.state)
            .where(outbox.c.booking_id == booking_id, outbox.c.revision == revision)
            .order_by(outbox.c.state.in_(UNFINISHED))
        )
        with self._engine.connect() as connection:
            return {row.kind: row.state for row in connection.execute(query)}

    def _claim(self, scope: access.Condition) -> Job | None:
        now, other = self._clock(), outbox.alias()
        # One worker at a time for a booking, or an older version could land after a newer.
        in_hand = sa.exists().where(
            other.c.booking_id == outbox.c.booking_id, other.c.state == "sending", other.c.due_at > now
        )
        due = (
            sa.select(outbox)
            .where(scope, outbox.c.state.in_(["waiting", "sending"]), outbox.c.due_at <= now, ~in_hand)
            .order_by(outbox.c.id)
            .limit(1)
        )
        with self._engine.connect() as connection:  # An idle worker takes no write lock.
            if connection.execute(due).first() is None:
                return None
        with writing(self._engine, LOCK) as connection:
            row = connection.execute(due).mappings().first()
            if row is None:
                return None
            claim = {"state": "sending", "attempts": row["attempts"] + 1, "due_at": now + CLAIM}
            connection.execute(outbox.update().where(outbox.c.id == row["id"]).values(claim))
        return Job(**{**row, "attempts": claim["attempts"]})

    def _attempt(self, job: Job) -> tuple[State, Exception | None]:
        repeatable = job.kind in self._repeatable
        if job.state == "sending" and not repeatable:
            return "uncertain", UncertainError("The process stopped while it was sending this message.")
        again: State = "waiting" if job.attempts < GIVE_UP_AFTER else "failed"
        try:
            return self._handlers[job.kind](job), None
        except NeedsPersonError as error:
            return "failed", error
        except UncertainError as error:
            return "uncertain", error
        except (DeliveryError, NotYetError) as error:
            return again, error
        except (
            Exception
        ) as error:  # The booking is committed: a fault here must not be reported as its failure.
            log.exception("Outbox entry %s met an unexpected error.", job.id)
            return (again if repeatable else "uncertain"), error

    def _finish(self, job: Job, state: State, error: Exception | None) -> Delivery:
        pause = min(FIRST_WAIT * 2 ** min(job.attempts - 1, 10), LONGEST_WAIT)
        reason = " ".join(str(error).split())[:500] if error else None
        outcome: dict[str, Any] = {"state": state, "error": reason, "due_at": self._clock()}
        if state == "waiting":
            outcome["due_at"] += pause
        if state not in UNFINISHED:
            outcome["payload"] = {}  # A delivered sign-in link is not kept.
        still_ours = (outbox.c.id == job.id) & (outbox.c.attempts == job.attempts)
        with writing(self._engine, LOCK) as connection:
            connection.execute(outbox.update().where(still_ours).values(outcome))
            if error and job.kind != "alert" and not (isinstance(error, NotYetError) and state == "waiting"):
                self._alert(connection, job, state, reason)
        return self.get(job.id)

    def _alert(self, connection: sa.Connection, job: Job, state: State, reason: str | None) -> None:
        """Tell the tutor: once a day for each kind of trouble, however many jobs meet it."""
        key = f"alert:{job.kind}:{state}:{job.teacher_id}:{self._clock():%F}"
        next_step = {
            "waiting": "It will be tried again by itself.",
            "failed": "Mend the cause, then press Try again in the Inbox, or run `tutor outbox retry`.",
            "uncertain": f"If it did not arrive, press Try again in the Inbox, or run `tutor outbox retry {job.id}`.",
        }[state]
        subject = "The course tutor could not deliver something"
        text = f"{job.summary}: {reason}\n\n{next_step} No booking is affected. See `tutor outbox list`."
        payload = {"to": "staff", "subject": subject, "text": text}
        about = {"booking_id": job.booking_id, "student_id": job.student_id, "teacher_id": job.teacher_id}
        self.enqueue(connection, "alert", f"Alert about entry {job.id}", payload, key=key, **about)


def _concerns(caller: Caller) -> access.Condition:
    access.require_staff(caller)
    if caller.role == "operator":
        return sa.true()
    theirs = outbox.c.teacher_id.is_(None) & access.reaches_student(caller, outbox.c.student_id)
    return (outbox.c.teacher_id == caller.id) | theirs
