"""LangGraph's checkpoints. Its two savers lay them out differently, so they are copied through the savers."""

import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.checkpoint.sqlite import SqliteSaver

from agents_lib.stores.threads.checkpoints import PlainJson
from agents_lib.stores.threads.tables import threads
from core_lib.database import SQLITE_WAIT_SECONDS
from tutor_app.home import Home

Saver = BaseCheckpointSaver[Any]


@contextmanager
def snapshot(home: Home) -> Iterator[tuple[sa.Connection, Iterator[CheckpointTuple]]]:
    """The tables and each thread's checkpoint, as they all stood at one instant. Writers carry on."""
    with home.engine.connect() as connection:
        if connection.dialect.name == "postgresql":
            connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection, _latest(_postgres_saver(connection), _thread_ids(connection))
            return
        with closing(_connect(home)) as file:
            saver = _sqlite_saver(file)
            # There are two files, so one is kept still for as long as it takes to start reading both.
            with closing(_connect(home)) as still:
                still.execute("BEGIN IMMEDIATE")
                file.execute("SELECT 1 FROM checkpoints LIMIT 1").fetchall()
                connection.execute(threads.select().limit(1)).all()
            yield connection, _latest(saver, _thread_ids(connection))


def replace_all(home: Home, connection: sa.Connection, saved: Iterable[CheckpointTuple]) -> None:
    """Within `connection`'s transaction or, on SQLite, in one of their own just before it commits."""
    if connection.dialect.name == "postgresql":
        _put_all(_postgres_saver(connection), saved)
        return
    with closing(_connect(home)) as file, file:
        saver = _sqlite_saver(file)
        for table in ("checkpoints", "writes"):  # Left by a restore that was killed between the commits.
            file.execute(f"DELETE FROM {table}")
        _put_all(saver, saved)


def _thread_ids(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(sa.select(threads.c.id)))


def _latest(saver: Saver, thread_ids: list[str]) -> Iterator[CheckpointTuple]:
    return filter(None, (saver.get_tuple({"configurable": {"thread_id": each}}) for each in thread_ids))


def _put_all(saver: Saver, saved: Iterable[CheckpointTuple]) -> None:
    for each in saved:
        thread: Any = {"configurable": {**each.config["configurable"], "checkpoint_id": None}}
        stored = saver.put(thread, each.checkpoint, each.metadata, each.checkpoint["channel_versions"])
        # A pending approval is one of these.
        for task, writes in groupby(each.pending_writes or [], key=lambda write: write[0]):
            saver.put_writes(stored, [(channel, value) for _, channel, value in writes], task)


def _postgres_saver(connection: sa.Connection) -> Saver:
    from langgraph.checkpoint.postgres import PostgresSaver

    driver: Any = connection.connection.driver_connection
    return PostgresSaver(driver, serde=PlainJson())


class _UncommittedSaver(SqliteSaver):
    """Leaves the commit to whoever owns the connection."""

    @contextmanager
    def cursor(self, transaction: bool = True) -> Generator[sqlite3.Cursor, None, None]:
        with super().cursor(transaction=False) as cursor:
            yield cursor


def _sqlite_saver(file: sqlite3.Connection) -> Saver:
    saver = _UncommittedSaver(file, serde=PlainJson())
    saver.setup()
    file.execute("BEGIN")
    return saver


def _connect(home: Home) -> sqlite3.Connection:
    return sqlite3.connect(home.checkpoints_file, timeout=SQLITE_WAIT_SECONDS)
