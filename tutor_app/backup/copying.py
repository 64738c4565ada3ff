"""One home into another that is empty, on either database."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy as sa

from core_lib.database import writing
from core_lib.errors import UserError
from rag_lib.storing.tables import courses
from tutor_app.backup import checkpoints, schema
from tutor_app.backup.rows import copy_rows
from tutor_app.home import Home

# All else on a home's disk is a database, a lock, rebuilt on demand, or the key to a Google account.
KEPT_FILES = ("calendar.ics", "mailbox/new/*", "mailbox/cur/*", "handouts/**/*")

RowCounts = dict[str, int]


def copy_home(source: Home, target: Home) -> RowCounts:
    """Copy `source` as it stood at one instant, in one transaction. Vectors are left to be rebuilt."""
    for home in (source, target):
        schema.upgrade(home.engine)
        _ = home.checkpointer  # It makes its own tables, and cannot within a transaction.
    with (
        checkpoints.snapshot(source) as (reader, saved),
        _files_copied(source.path, target.path),
        writing(target.engine, "restore") as writer,
    ):
        _require_empty(writer)
        counts = {old.name: copy_rows(reader, old, writer, new) for old, new in schema.paired(reader, writer)}
        # A Chroma server may hold a collection of that name, changed since the backup was made.
        writer.execute(courses.update().values(vectors=""))
        checkpoints.replace_all(target, writer, saved)
    return counts


def _require_empty(connection: sa.Connection) -> None:
    for table in schema.user_tables(connection).sorted_tables:
        if connection.scalar(sa.select(sa.exists().select_from(table))):
            setting = "TUTOR_HOME" if connection.dialect.name == "sqlite" else "TUTOR_DATABASE_URL"
            raise UserError(f"This home is not empty, so nothing was restored. Set {setting} to a new one.")


@contextmanager
def _files_copied(source: Path, target: Path) -> Iterator[None]:
    """They are taken away again if the block fails. One that is there already stays as it is."""
    with ExitStack() as undo:
        for file in (file for pattern in KEPT_FILES for file in source.glob(pattern) if file.is_file()):
            if not (copy := target / file.relative_to(source)).exists():
                copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                copy.touch(mode=0o600)
                undo.callback(copy.unlink)
                shutil.copyfile(file, copy)
        yield
        undo.pop_all()
