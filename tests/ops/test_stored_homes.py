"""What earlier releases stored. If this fails, write a migration: never make the stored home again."""

import json
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest
import sqlalchemy as sa

from core_lib.database import open_database
from rag_lib import readers
from rag_lib.library import Library
from tests.ops.lived_in import check_study, check_whole
from tests.ops.store_home import STORED_HOMES
from tutor_app.backup.archive import restore
from tutor_app.backup.rows import copy_rows

ARCHIVES = pytest.mark.parametrize("archive", sorted(STORED_HOMES.glob("*.zip")), ids=lambda path: path.stem)


def check(archive, home):
    check_whole(home)
    if archive.stem != "0.1.0":
        check_study(home)


def test_this_release_has_one():
    assert (STORED_HOMES / f"{version('course-tutor')}.zip").stat().st_size < 2**20


@ARCHIVES
def test_it_opens_in_place_and_is_read_again_when_the_readers_have_changed(archive, new_home, monkeypatch):
    home = new_home()
    with ZipFile(archive) as stored:
        stored.extractall(home.path)
    monkeypatch.setattr(readers, "version", lambda: "of a later release")
    check(archive, home)


@ARCHIVES
def test_it_restores(archive, new_home):
    restore(archive, home := new_home(), moving=True)
    check(archive, home)


def test_locks_that_went_by_path_are_migrated_on_postgresql_too(new_home, tmp_path):
    with ZipFile(Path(__file__).parents[1] / "rag/locks_by_path.zip") as stored:
        stored.extractall(tmp_path)
    old, tables = open_database(f"sqlite:///{tmp_path}/tutor.db"), sa.MetaData()
    tables.reflect(old)
    home = new_home("shared")
    for table in tables.sorted_tables:
        for column in table.c:
            column.type = column.type.as_generic()
    with old.connect() as reader, home.engine.begin() as writer:
        tables.create_all(writer)
        for table in tables.sorted_tables:
            copy_rows(reader, table, writer, table)
    old.dispose()
    was = json.loads((tmp_path / "open.json").read_text())
    library = Library(
        home.engine, home.vectors, home.embedder, clock=lambda: datetime(2027, 3, 1, tzinfo=UTC)
    )
    assert {each.path: each.id for each in library.course().documents()} == was["then"]
    library.lock("handout.md")
    assert len(library.course().documents()) == len(was["then"]) - 1
