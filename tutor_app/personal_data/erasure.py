"""Deleting a conversation, a student or a course. Each can be run again if it is cut off."""

import logging
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from datetime import timedelta
from threading import Event

import sqlalchemy as sa

from agents_lib.stores.threads.locks import BusyError
from agents_lib.stores.threads.tables import threads
from campus_lib.records.ledger import LOCK
from campus_lib.tables import disciplines
from core_lib.database import writing
from core_lib.identity import OPERATOR, Caller
from rag_lib.storing.tables import schema as catalogue
from tutor_app.backup.schema import user_tables
from tutor_app.home import Home
from tutor_app.personal_data.export import saved_mail
from tutor_app.personal_data.holdings import Rule, holdings, of_course, of_student, of_thread

log = logging.getLogger(__name__)

SWEEP_SECONDS = 3600
NOUNS = {"threads": "conversation", "campus_enrolments": "enrolment", "campus_grades": "grade"}

RowCounts = Counter[str]


def delete_conversation(home: Home, thread_id: str, caller: Caller) -> None:
    """Its turns, traces and state. Marks for practice, bookings and notes sent to staff are not part of it."""
    home.tutor.thread(thread_id, caller)
    _delete_threads(home, (threads.c.id == thread_id) & (threads.c.owner == caller.key))
    _empty_logs(home)


def delete_old_conversations(home: Home) -> None:
    """Those with no message for TUTOR_CONVERSATION_DAYS, if that is set. The front desk's are among them."""
    if home.settings.conversation_days is None:
        return
    oldest = home.clock() - timedelta(days=home.settings.conversation_days)
    with suppress(BusyError):  # It is in use, so it is old no longer. The rest go next time.
        _delete_threads(home, threads.c.updated_at < oldest)
    with writing(home.engine, "desk sessions") as connection:
        if sa.inspect(connection).has_table("sessions"):  # Its events go with it, by their foreign key.
            sessions = sa.table("sessions", sa.column("update_time", threads.c.updated_at.type))
            connection.execute(sessions.delete().where(sessions.c.update_time < oldest))
    _empty_logs(home)


def keep_deleting_old_conversations(home: Home, stop: Event) -> None:
    """The body of a server's background thread."""
    while not stop.is_set():
        try:
            delete_old_conversations(home)
        except Exception:
            log.exception("Old conversations could not be deleted. It will be tried again.")
        stop.wait(SWEEP_SECONDS)


def delete_student(home: Home, student_id: str) -> RowCounts:
    record = home.campus.records.student(OPERATOR, student_id)
    student = Caller(role="student", id=record.id)
    home.campus.clearing.clear_bookings(OPERATOR, student.id)
    home.credentials.revoke_all(student)
    deleted = _delete_threads(home, threads.c.owner == student.key)
    for file in saved_mail(home, student.id):
        file.unlink()
    deleted += _delete_rows(home, of_student(student, record.email))
    _empty_logs(home)
    return deleted


def delete_course(home: Home, course: str) -> None:
    """The library's part goes last: until then the course has a name to be deleted by."""
    course = home.library.resolve(course)
    for slot_id in _coming_slots(home, course):
        home.campus.slots.remove(OPERATOR, slot_id, cancel_booking=True)
    _delete_threads(home, threads.c.course == course)
    own = of_course(course)
    _delete_rows(home, lambda table: None if table.name in catalogue.tables else own(table))
    with writing(home.engine, LOCK) as connection:
        connection.execute(disciplines.update().filter_by(course=course).values(course=None))
    home.library.delete_course(course)
    _empty_logs(home)


def course_summary(home: Home, course: str) -> str:
    """What deleting it would take."""
    slots, held = len(_coming_slots(home, course)), RowCounts()
    with home.engine.connect() as connection:
        for table, own in holdings(user_tables(connection), of_course(course)).items():
            if table.name in NOUNS:
                counting = sa.select(sa.func.count()).select_from(table).where(own)
                held[table.name] = connection.execute(counting).scalar_one()
    booked = f", {slots} coming slot{'s' * (slots != 1)} with any bookings" * bool(slots)
    return f"{summary(held)}{booked}, and all of its indexed files, progress, pins and notes"


def _coming_slots(home: Home, course: str) -> list[int]:
    return [slot.id for slot in home.campus.slots.offered(OPERATOR) if slot.course == course]


def summary(deleted: RowCounts) -> str:
    return ", ".join(
        f"{deleted[table]:,} {noun}{'s' * (deleted[table] != 1)}" for table, noun in NOUNS.items()
    )


def _delete_threads(home: Home, chosen: sa.ColumnElement[bool]) -> RowCounts:
    deleted, tutor = RowCounts(), home.tutor
    with home.engine.connect() as connection:
        ids = connection.scalars(sa.select(threads.c.id).where(chosen)).all()
        known = user_tables(connection) if ids else sa.MetaData()
    for thread_id in ids:
        with tutor.locks.hold(thread_id), writing(home.engine, f"thread {thread_id}") as connection:
            if owner := connection.scalar(
                sa.select(threads.c.owner).where(chosen, threads.c.id == thread_id)
            ):
                # First, or a new conversation under the same id could find it.
                home.checkpointer.delete_thread(thread_id)
                tutor.store.keep_tokens_spent(connection, thread_id)
                deleted += _delete(connection, known, of_thread(thread_id, owner))
    return deleted


def _delete_rows(home: Home, rule: Rule) -> RowCounts:
    with writing(home.engine, LOCK) as connection:
        return _delete(connection, user_tables(connection), rule)


def _delete(connection: sa.Connection, known: sa.MetaData, rule: Rule) -> RowCounts:
    chosen = reversed(holdings(known, rule).items())
    return Counter(
        {table.name: connection.execute(table.delete().where(own)).rowcount for table, own in chosen}
    )


def _empty_logs(home: Home) -> None:
    """SQLite's write-ahead logs still hold the old pages. If a long reader is in the way, they go later."""
    if home.engine.dialect.name == "sqlite":
        for file in (home.engine.url.database, home.checkpoints_file):
            with closing(sqlite3.connect(str(file), timeout=1)) as database:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
