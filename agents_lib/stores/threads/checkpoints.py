"""LangGraph's checkpointers, holding plain JSON and only each thread's latest state."""

import json
import sqlite3
import weakref
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Interrupt, Send
from pydantic_core import to_jsonable_python

from agents_lib.stores.threads.locks import DatabaseLocks
from core_lib.database import SQLITE_WAIT_SECONDS

# A trigger, so that it needs no transaction of its own.
_PRUNING = """
CREATE TEMP TRIGGER pruning AFTER INSERT ON main.checkpoints WHEN NEW.checkpoint_ns = '' BEGIN
    DELETE FROM writes WHERE thread_id = NEW.thread_id AND checkpoint_id < NEW.checkpoint_id;
    DELETE FROM checkpoints WHERE thread_id = NEW.thread_id AND checkpoint_id < NEW.checkpoint_id;
END"""


class PlainJson:
    """Names no class, so a stored thread opens in a later release. The states validate what is loaded."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return "json", json.dumps(obj, default=_plain).encode()

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return json.loads(data[1], object_hook=_revived)


def _plain(value: Any) -> Any:
    match value:
        case Send():
            return {"__send__": [value.node, value.arg]}
        case Interrupt():
            return {"__pause__": [value.value, value.id]}
        case BaseException():
            return type(value).__name__
    return to_jsonable_python(value)


def _revived(value: dict[str, Any]) -> Any:
    match value:
        case {"__send__": [node, task]}:
            return Send(node, task)
        case {"__pause__": [question, interrupt_id]}:
            return Interrupt(question, interrupt_id)
    return value


def sqlite_checkpointer(path: Path) -> BaseCheckpointSaver[str]:
    connection = sqlite3.connect(path, timeout=SQLITE_WAIT_SECONDS, check_same_thread=False)
    connection.execute("PRAGMA secure_delete=ON")  # What is deleted must leave the file too.
    saver = SqliteSaver(connection, serde=PlainJson())
    weakref.finalize(saver, connection.close)
    with FileLock(f"{path}.lock"):  # SQLite does not wait for another process that is switching to WAL.
        saver.setup()
    connection.execute(_PRUNING)
    return saver


def postgres_checkpointer(url: sa.URL) -> BaseCheckpointSaver[str]:
    from langgraph.checkpoint.postgres import PostgresSaver
    from psycopg.rows import dict_row
    from psycopg_pool import ConnectionPool

    class PrunedSaver(PostgresSaver):
        def put(self, config: RunnableConfig, *checkpoint: Any, **named: Any) -> RunnableConfig:
            stored = super().put(config, *checkpoint, **named)
            self.prune([config["configurable"]["thread_id"]])
            return stored

    pool: Any = ConnectionPool(
        url.set(drivername="postgresql").render_as_string(hide_password=False),
        kwargs={"autocommit": True, "row_factory": dict_row},
        min_size=1,
        max_size=4,
        check=ConnectionPool.check_connection,
        timeout=10,
        reconnect_timeout=5,  # Its pauses double, and would outlast a restart of the database by minutes.
        open=True,
    )
    saver = PrunedSaver(pool, serde=PlainJson())
    weakref.finalize(saver, pool.close)
    with DatabaseLocks(url).hold("checkpoint tables"):
        saver.setup()
    return saver
