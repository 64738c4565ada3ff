"""A plug-in that runs any tests on PostgreSQL: `pytest -p tests.ops.on_postgres tests/campus tests/team`.

Wherever a test would open an SQLite file, it gets a database of that file's own, with the file's rows.
It does not reach other processes, so a test that starts one on its home fails, as do tests of SQLite.
"""

from functools import cache
from pathlib import Path

import pytest

from core_lib import database
from tests.ops.servers import Postgres, running
from tutor_app.backup import schema
from tutor_app.backup.rows import copy_rows

open_sqlite = database._open_sqlite


@pytest.fixture(scope="session", autouse=True)
def on_postgres(sample_home_path):
    with running(Postgres) as server, pytest.MonkeyPatch.context() as patch:

        @cache
        def twin_of(address):
            url, file = server.new_database(), Path(address.database)
            if not file.exists():
                file.write_text(url)  # So that a copy of the file leads to a copy of the database.
            elif file.read_bytes().startswith(b"SQLite"):
                _copy(open_sqlite(address), database.open_database(url))
            else:
                _copy(database.open_database(file.read_text()), database.open_database(url))
            return url

        patch.setattr(database, "_open_sqlite", lambda address: database.open_database(twin_of(address)))
        yield


def _copy(source, target):
    for engine in (source, target):
        schema.upgrade(engine)
    with source.connect() as reader, target.begin() as writer:
        for old, new in schema.paired(reader, writer):
            copy_rows(reader, old, writer, new)
    source.dispose()
    target.dispose()
