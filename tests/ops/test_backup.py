import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
import sqlalchemy as sa

from core_lib.errors import UserError
from eval.faults.school import COURSE, FILES, enrol, found_school, open_school
from tests.ops.lived_in import ADA, check_whole, live_in
from tests.rag.files import found
from tutor_app.backup import checkpoints, copying
from tutor_app.backup.archive import back_up, restore
from tutor_app.backup.schema import user_tables
from tutor_app.settings import Settings

KINDS = ["embedded", "shared"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with closing(open_school(Settings(home=tmp_path_factory.mktemp("original")))) as home:
        live_in(home)
        yield home


@pytest.fixture(scope="module")
def archive(original, tmp_path_factory):
    back_up(original, file := tmp_path_factory.mktemp("archive") / "backup.zip")
    return file


def rows_of(home):
    """Every row, but for the name of each course's index, which a restore builds anew."""
    with home.engine.connect() as connection:
        rows = {
            table.name: sorted(
                map(repr, connection.execute(sa.select(*(c for c in table.c if c.name != "vectors"))))
            )
            for table in user_tables(connection).sorted_tables
        }
    return {name: each for name, each in rows.items() if each}


def altered(archive, folder, change):
    """The archive, after `change` has been given its unpacked folder."""
    with ZipFile(archive) as old:
        old.extractall(unpacked := folder / "unpacked")
    change(unpacked)
    with ZipFile(folder / "altered.zip", "w") as new:
        for path in unpacked.rglob("*"):
            new.write(path, path.relative_to(unpacked))
    return folder / "altered.zip"


def running_sql(statement):
    def change(folder):
        with closing(sqlite3.connect(folder / "tutor.db")) as database, database:
            database.execute(statement)

    return change


def test_a_home_moves_to_postgres_and_back_with_every_row_and_goes_on_working(
    original, archive, new_home, tmp_path
):
    shared, embedded = new_home("shared"), new_home()
    restore(archive, shared, moving=True)
    back_up(shared, tmp_path / "again.zip")
    restore(tmp_path / "again.zip", embedded, moving=True)
    assert rows_of(embedded) == rows_of(original)
    check_whole(shared)


def test_the_archive_is_private_and_holds_no_secret_lock_or_index(original, archive):
    assert archive.stat().st_mode & 0o777 == 0o600
    assert list(archive.parent.iterdir()) == [archive]
    with ZipFile(archive) as stored:
        names = {name.partition("/")[0] for name in stored.namelist()}
        assert b"of-a-made-up-student" not in stored.read("tutor.db")
    assert names == {"backup.json", "tutor.db", "checkpoints.db", "calendar.ics", "mailbox"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_backup_is_of_one_instant_and_holds_nobody_up(kind, archive, new_home, tmp_path, monkeypatch):
    home, copy, copy_rows = new_home(kind), new_home(), copying.copy_rows
    restore(archive, home)
    home.library.course(COURSE)
    before = rows_of(home)

    def copy_rows_after_a_booking(*arguments):
        monkeypatch.undo()
        home.tutor.ask("yes", ADA, COURSE, "booking")
        return copy_rows(*arguments)

    monkeypatch.setattr(copying, "copy_rows", copy_rows_after_a_booking)
    back_up(home, tmp_path / "busy.zip")
    restore(tmp_path / "busy.zip", copy)
    assert home.campus.bookings.upcoming(ADA) and not home.tutor.record("booking").approvals
    assert {name: len(rows) for name, rows in rows_of(copy).items()} == {n: len(r) for n, r in before.items()}
    assert copy.tutor.record("booking").approvals


@pytest.mark.parametrize("kind", KINDS)
def test_a_restore_that_fails_at_its_last_step_leaves_nothing_and_can_be_repeated(
    kind, archive, new_home, monkeypatch
):
    home, put_all = new_home(kind), checkpoints._put_all

    def put_all_and_fail(*arguments):
        put_all(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints, "_put_all", put_all_and_fail)
        restore(archive, home)
    assert rows_of(home) == {} and list(home.checkpointer.list(None)) == []
    assert not list(home.path.rglob("*.eml")) and not list(home.path.glob(".*"))
    assert restore(archive, home)["campus_students"] == 3


@pytest.mark.parametrize("kind", KINDS)
def test_a_home_that_is_not_empty_is_refused(kind, archive, new_home):
    home = new_home(kind)
    enrol(home, "zed")
    before = rows_of(home)
    with pytest.raises(UserError, match="not empty"):
        restore(archive, home)
    assert rows_of(home) == before and not list(home.path.rglob("*.eml"))


def test_an_old_backup_does_not_trust_the_newer_index_on_the_same_chroma_server(new_home, tmp_path):
    home, restored = new_home("shared"), new_home("shared")
    found_school(home)
    back_up(home, tmp_path / "old.zip")
    home.library.remove("*Glaciers*")
    home.library.add("Deserts.md", b"A desert is a place where very little rain falls in a year.")
    restore(tmp_path / "old.zip", restored)
    best = restored.library.course().search("a river of ice", k=1)[0]
    assert best.document.path in FILES and "glacier" in best.chunk.text and best.similarity > 0.3
    assert "desert" not in found(restored.library.course(), "desert")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda folder: (folder / "backup.json").unlink(), "not from `tutor backup`"),
        (lambda folder: (folder / "tutor.db").unlink(), "damaged"),
        (lambda folder: (folder / "checkpoints.db").unlink(), "damaged"),
        (lambda folder: (folder / "backup.json").write_text(json.dumps({"format": 2})), "newer"),
        (running_sql("UPDATE rag_lib_version SET version_num = '9999'"), "newer"),
        (running_sql("CREATE TABLE of_a_later_release (id INTEGER)"), "would lose it"),
    ],
)
def test_an_archive_that_cannot_be_restored_whole_is_refused(archive, new_home, tmp_path, change, cause):
    home = new_home()
    with pytest.raises(UserError, match=cause):
        restore(altered(archive, tmp_path, change), home)
    assert rows_of(home) == {}


def test_the_commands(original, archive, command, tmp_path):
    file, data = tmp_path / "new.zip", archive.read_bytes()
    assert "nothing to back up" in command("backup", file)[1]
    assert "is not a folder" in command("backup", tmp_path / "no" / "new.zip", home=original.path)[1]
    said = f"Saved 1 course, 3 students, 4 threads, 1 booking to {file}.\n"
    assert command("backup", file, home=original.path) == (said, None)
    assert "exists already" in command("backup", file, home=original.path)[1]

    assert "is not a file" in command("restore", tmp_path / "missing.zip")[1]
    middle = len(data) // 2
    for damaged in (b"", data[:middle], data[:middle] + b"flipped" + data[middle + 7 :]):
        (tmp_path / "damaged.zip").write_bytes(damaged)
        assert "damaged" in command("restore", tmp_path / "damaged.zip")[1]
    assert command("restore", file, "--moving") == (
        "Restored 1 course, 3 students, 4 threads, 1 booking.\n",
        None,
    )
    assert list(tmp_path.glob("home/vectors/*/chroma.sqlite3"))
