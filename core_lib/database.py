"""One SQL database, SQLite or PostgreSQL, in which each library owns and migrates its tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zlib import crc32

import sqlalchemy as sa
from filelock import FileLock

from core_lib.errors import MissingExtraError, UserError

SQLITE_WAIT_SECONDS = 30
# Left alone, libpq waits for minutes or hours on a host that has gone silent.
POSTGRES_DEFAULTS = {
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "tcp_user_timeout": "30000",
    "client_encoding": "utf8",
}
NOT_A_DATABASE = "TUTOR_DATABASE_URL is not of the form postgresql://USER:PASSWORD@HOST/NAME. Correct it."
_BEGIN_WRITING = sa.text("SELECT pg_advisory_xact_lock(:key), set_config('synchronous_commit', :wait, true)")


class UtcDateTime(sa.TypeDecorator[datetime]):
    """An aware moment. SQLite has no time zones, so it is stored as UTC and read back as UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("A stored moment needs a time zone.")
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def open_database(url: str | sa.URL) -> sa.Engine:
    """Nothing connects until the engine is used."""
    try:
        address = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise UserError(NOT_A_DATABASE) from None  # The cause would show the password.
    if address.get_backend_name() in ("postgresql", "postgres"):
        return _open_postgres(address)
    if address.get_backend_name() == "sqlite" and address.database not in (None, "", ":memory:"):
        return _open_sqlite(address)
    raise UserError(NOT_A_DATABASE)


def _open_postgres(address: sa.URL) -> sa.Engine:
    if not find_spec("psycopg"):
        raise MissingExtraError("PostgreSQL", "postgres")
    # In the URL, so that every pool that is made from it has them too.
    address = address.set(drivername="postgresql+psycopg", query={**POSTGRES_DEFAULTS, **address.query})
    engine = sa.create_engine(address, pool_pre_ping=True)
    replace_nuls(engine)
    return engine


def replace_nuls(engine: sa.Engine) -> None:
    """PostgreSQL refuses NUL in text, even to compare it. It gets U+FFFD, as it does in CommonMark."""

    def storable(values: Any) -> Any:
        if not isinstance(values, dict):
            return [storable(row) for row in values]
        return {k: v.replace("\0", "\ufffd") if isinstance(v, str) else v for k, v in values.items()}

    @sa.event.listens_for(engine, "before_cursor_execute", retval=True, named=True)
    def replace(statement: str, parameters: Any, **_: Any) -> tuple[str, Any]:
        return statement, parameters and storable(parameters)


def _open_sqlite(address: sa.URL) -> sa.Engine:
    engine = sa.create_engine(address, connect_args={"timeout": SQLITE_WAIT_SECONDS}, max_overflow=-1)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.isolation_level = None  # The driver would begin late, and never before DDL.
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")  # What is deleted must leave the file too.
        if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            with exclusive(engine, "journal mode"):  # SQLite fails a second switcher, and does not wait.
                connection.execute("PRAGMA journal_mode=WAL").fetchone()

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        if (options := connection.get_execution_options()).get("writes"):
            connection.connection.cursor().execute(
                f"PRAGMA synchronous={'FULL' if options['durable'] else 'NORMAL'}"
            )
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:  # It cannot fail, and the way through SQLAlchemy would double the cost of a small query.
            connection.connection.cursor().execute("BEGIN")

    return engine


@contextmanager
def writing(engine: sa.Engine, subject: str, *, durable: bool = True) -> Iterator[sa.Connection]:
    """A transaction that excludes every other on the same `subject`, in any process.

    What it reads about that subject therefore still holds when it writes. Use it for every write.
    One that is not `durable` does not wait for the disk, so a power cut may lose it.
    """
    with engine.connect().execution_options(writes=True, durable=durable) as connection, connection.begin():
        if engine.dialect.name == "postgresql":
            connection.execute(
                _BEGIN_WRITING, {"key": crc32(subject.encode()), "wait": "on" if durable else "off"}
            )
        yield connection


def read_rows(engine: sa.Engine, query: sa.Executable, **values: object) -> Sequence[sa.Row[Any]]:
    """Building a query costs more than running it, so one that every turn runs is built once, with `values`."""
    with engine.connect() as connection:
        return connection.execute(query, values).all()


def migrate(engine: sa.Engine, package: str) -> None:
    """Apply `<package>/migrations/NNNN_name.py`, Alembic revisions whose ids are their numbers."""
    folder = Path(str(files(package))) / "migrations"
    newest = max(script.name[:4] for script in folder.glob("[0-9]*.py"))
    version_table = version_table_of(package)
    stored = _stored_revision(engine, version_table)
    if stored == newest:
        return
    if stored > newest:
        raise UserError("This home was written by a newer course-tutor. Upgrade course-tutor to open it.")

    from alembic import command, config  # Slow to import, and rarely needed.

    with writing(engine, "migrations") as connection:
        settings = config.Config(attributes={"connection": connection, "version_table": version_table})
        settings.set_main_option("script_location", "core_lib:alembic")
        settings.set_main_option("path_separator", "newline")
        settings.set_main_option("version_locations", str(folder).replace("%", "%%"))
        command.upgrade(settings, "head")


def version_table_of(package: str) -> str:
    """Named by the library and the package's own name, so that it may move to another folder."""
    parts = package.split(".")
    return "_".join([parts[0], *parts[1:][-1:], "version"])


def _stored_revision(engine: sa.Engine, version_table: str) -> str:
    with engine.connect() as connection:
        if not sa.inspect(connection).has_table(version_table):
            return ""
        return (
            connection.scalar(sa.select(sa.column("version_num")).select_from(sa.table(version_table))) or ""
        )


@contextmanager
def exclusive(engine: sa.Engine, subject: str) -> Iterator[None]:
    """Wait for, and hold, a lock that spans processes and transactions. A holder that dies frees it."""
    key = crc32(subject.encode())
    if engine.dialect.name == "postgresql":
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            # Out of the pool, which those who wait would drain and the holder needs. Closing frees the lock.
            connection.detach()
            connection.execute(sa.select(sa.func.pg_advisory_lock(key + 2**32)))
            yield
    else:
        with FileLock(Path(f"{engine.url.database}.locks", str(key))):
            yield
