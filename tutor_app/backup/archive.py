"""A backup is an embedded home, zipped. A later release opens it as it would any home: by migrating it."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from campus_lib.delivery.models import UNFINISHED
from campus_lib.tables import outbox
from core_lib.database import writing
from core_lib.errors import UserError
from tutor_app.access.tables import credentials
from tutor_app.backup import schema
from tutor_app.backup.copying import RowCounts, copy_home
from tutor_app.home import Home
from tutor_app.settings import Settings

LABEL = "backup.json"
PARTS = {"tutor.db", "checkpoints.db"}
HELD = "Held by a restore: it may have been sent after the backup was made."
FORMAT = 1  # Of the archive's layout. The tables carry their own revisions.


def back_up(home: Home, file: Path) -> RowCounts:
    """`file` appears whole or not at all. The home may be in use meanwhile."""
    if file.exists():
        raise UserError(f"{file} exists already. Give a new name, so that no backup is lost.")
    if not file.parent.is_dir():
        raise UserError(f"{file.parent} is not a folder. Make it, or give another path.")
    with _scratch(file.parent) as scratch:
        folder, draft = scratch / "home", scratch / "draft.zip"
        with _embedded(folder) as copy:
            counts = copy_home(home, copy)
        if not any(counts.values()):
            raise UserError("There is nothing to back up. Check TUTOR_HOME and TUTOR_DATABASE_URL.")
        label = {"format": FORMAT, "release": version("course-tutor"), "made": home.clock().isoformat()}
        (folder / LABEL).write_text(json.dumps(label))
        _zip(folder, draft)
        draft.replace(file)
    return counts


def restore(file: Path, home: Home, moving: bool = False) -> RowCounts:
    """Fill an empty home with all of the backup, or with none of it.

    `moving` says that the old home has done nothing since the backup, so that sign-ins and mail can carry on.
    """
    with _scratch(home.path) as folder:
        _unzip(file, folder)
        with _embedded(folder) as stored:
            if not moving:
                _distrust(stored)
            return copy_home(stored, home)


def _distrust(stored: Home) -> None:
    """Since the backup, any credential may have been revoked, and any waiting message sent."""
    schema.upgrade(stored.engine)
    unsent = outbox.update().where(outbox.c.kind != "calendar", outbox.c.state.in_(UNFINISHED))
    with writing(stored.engine, "restore") as connection:
        connection.execute(credentials.delete())
        connection.execute(unsent.values(state="uncertain", error=HELD))


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """Private, and on the disk that must hold the result anyway: /tmp is often small."""
    with TemporaryDirectory(prefix=".tutor-backup-", dir=parent) as folder:
        yield Path(folder)


@contextmanager
def _embedded(folder: Path) -> Iterator[Home]:
    home = Home(Settings(home=folder, database_url=None, chroma_url=None))
    try:
        yield home
    finally:
        home.close()  # Which moves each write-ahead log into its database file.


def _zip(folder: Path, file: Path) -> None:
    file.touch(mode=0o600)  # It holds solutions and students' records.
    with file.open("wb") as stream:
        with ZipFile(stream, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(folder.rglob("*")):
                if path.is_file() and not {path.suffix, path.parent.suffix} & {".lock", ".locks"}:
                    archive.write(path, path.relative_to(folder))
        stream.flush()
        os.fsync(stream.fileno())


def _unzip(file: Path, folder: Path) -> None:
    """Every member is checked against its CRC on the way out."""
    try:
        with ZipFile(file) as archive:
            if json.loads(archive.read(LABEL))["format"] > FORMAT:
                raise UserError(
                    f"{file} was made by a newer course-tutor. Upgrade course-tutor to restore it."
                )
            if not set(archive.namelist()) >= PARTS:
                raise BadZipFile
            size = sum(member.file_size for member in archive.infolist())
            if size > shutil.disk_usage(folder).free:
                raise UserError(
                    f"{file} needs {size / 2**20:,.0f} MB to unpack. Free space in {folder.parent}."
                )
            archive.extractall(folder)
    except (FileNotFoundError, IsADirectoryError) as error:
        raise UserError(f"{file} is not a file. Check the path.") from error
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise UserError(f"{file} is damaged, or is not from `tutor backup`. Use another copy.") from error
