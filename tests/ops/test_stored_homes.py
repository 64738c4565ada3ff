"""What earlier releases stored. If this fails, write a migration: never make the stored home again."""

from importlib.metadata import version
from zipfile import ZipFile

import pytest

from rag_lib import readers
from tests.ops.lived_in import check_whole
from tests.ops.store_home import STORED_HOMES
from tutor_app.backup.archive import restore

ARCHIVES = pytest.mark.parametrize("archive", sorted(STORED_HOMES.glob("*.zip")), ids=lambda path: path.stem)


def test_this_release_has_one():
    assert (STORED_HOMES / f"{version('course-tutor')}.zip").stat().st_size < 2**20


@ARCHIVES
def test_it_opens_in_place_and_is_read_again_when_the_readers_have_changed(archive, new_home, monkeypatch):
    home = new_home()
    with ZipFile(archive) as stored:
        stored.extractall(home.path)
    monkeypatch.setattr(readers, "version", lambda: "of a later release")
    check_whole(home)


@ARCHIVES
def test_it_restores(archive, new_home):
    restore(archive, home := new_home(), moving=True)
    check_whole(home)
