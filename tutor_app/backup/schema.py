"""Which tables a home has. They are found by looking, so that none can be left off a list."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import sqlalchemy as sa

from core_lib.database import migrate, version_table_of
from core_lib.errors import MissingExtraError, UserError

LIBRARIES = ("rag_lib", "campus_lib", "agents_lib", "tutor_app")
CHECKPOINT_TABLES = {"checkpoints", "checkpoint_blobs", "checkpoint_writes", "checkpoint_migrations"}


@dataclass(frozen=True)
class Sdk:
    """A library that makes its own tables, when it first runs, with types that depend on the database."""

    extra: str
    tables: frozenset[str]
    definitions: Callable[[], sa.MetaData]


def _a2a() -> sa.MetaData:
    from tutor_app.a2a_front.handler import TaskModel  # As the handler has widened it.

    return TaskModel.metadata


def _adk() -> sa.MetaData:
    from google.adk.sessions.schemas.v1 import Base

    return Base.metadata


SDKS = (
    Sdk("serve", frozenset({"tasks", "task_versions", "task_events"}), _a2a),
    Sdk("adk", frozenset({"sessions", "events", "app_states", "user_states", "adk_internal_metadata"}), _adk),
)


@cache
def packages() -> list[str]:
    """Those that own tables."""
    roots = [Path(str(files(library))) for library in LIBRARIES]
    owners = {
        script.parents[1].relative_to(root.parent)
        for root in roots
        for script in root.rglob("migrations/[0-9]*.py")
    }
    return sorted(".".join(owner.parts) for owner in owners)


def upgrade(engine: sa.Engine) -> None:
    for package in packages():
        migrate(engine, package)


def user_tables(connection: sa.Connection) -> sa.MetaData:
    """Every table but LangGraph's and the records of migrations."""
    apart = CHECKPOINT_TABLES | set(map(version_table_of, packages()))
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name not in apart)
    return found


def paired(reader: sa.Connection, writer: sa.Connection) -> Iterator[tuple[sa.Table, sa.Table]]:
    """Each table of an upgraded source with its twin in an upgraded target, parents before children."""
    source = user_tables(reader)
    for sdk in SDKS:
        tables = [table for table in source.sorted_tables if table.name in sdk.tables]
        if any(reader.scalar(sa.select(sa.exists().select_from(table))) for table in tables):
            definitions = source if reader.dialect.name == writer.dialect.name else _definitions(sdk)
            definitions.create_all(writer, [definitions.tables[table.name] for table in tables])
    target = user_tables(writer)
    for table in source.sorted_tables:
        if table.name in target.tables:
            yield table, target.tables[table.name]
        elif not any(table.name in sdk.tables for sdk in SDKS):
            raise UserError(
                f"This release does not know the table {table.name}, and would lose it. "
                "Upgrade course-tutor, or move that table out of the tutor's database."
            )


def _definitions(sdk: Sdk) -> sa.MetaData:
    try:
        return sdk.definitions()
    except ImportError as error:
        raise MissingExtraError("Copying this home's agent conversations", sdk.extra) from error
