"""The home's folder, its database, its index and the courses in them."""

import os
import shutil
import sqlite3
import stat
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from shlex import quote
from tempfile import TemporaryFile

from rag_lib.language import language_notice
from tutor_app.backup.schema import upgrade
from tutor_app.doctor.findings import Finding
from tutor_app.home import Home
from tutor_app.outages import DAMAGED

LOW_SPACE_MB = 500


def folder(home: Home) -> Iterator[Finding]:
    with TemporaryFile(dir=home.path, buffering=0) as trial:
        trial.write(b"trial")
    free = shutil.disk_usage(home.path).free / 2**20
    if free < LOW_SPACE_MB:
        yield "warning", f"{home.path} has only {free:.0f} MB free. Free some space before the next ingest."
    else:
        yield "ok", f"{home.path}, with {free / 2**10:,.1f} GB free."
    if os.name == "posix" and home.path.stat().st_mode & (stat.S_IXGRP | stat.S_IXOTH):
        remedy = f"chmod 700 {quote(str(home.path))}"
        yield "warning", f"Other users of this machine can reach its solutions and records. Run: {remedy}"


def database(home: Home) -> Iterator[Finding]:
    upgrade(home.engine)
    _ = home.checkpointer
    if home.engine.dialect.name == "sqlite":
        sound = all(_is_sound(str(file)) for file in (home.engine.url.database, home.checkpoints_file))
        yield (
            ("ok", f"SQLite {sqlite3.sqlite_version}, and its files are sound.")
            if sound
            else ("failed", DAMAGED)
        )
        return
    with home.engine.connect() as connection:
        release, encoding = (
            connection.exec_driver_sql(f"SHOW {name}").scalar_one()
            for name in ("server_version", "server_encoding")
        )
    yield "ok", f"PostgreSQL {release.split()[0]}, database {home.engine.url.database}."
    if encoding != "UTF8":
        yield "failed", f"Its encoding is {encoding}. Use one made by `createdb -E UTF8 -T template0`."


def vectors(home: Home) -> Iterator[Finding]:
    home.vectors.holds("anything")
    if home.settings.chroma_url:
        yield "ok", "The Chroma server answers."
    elif home.engine.dialect.name == "postgresql":
        cause = "The database is shared but the index is not, so each machine would keep rebuilding it."
        yield "warning", f"{cause} With several machines, set TUTOR_CHROMA_URL."
    else:
        yield "ok", "Chroma is embedded in the home."


def courses(home: Home) -> Iterator[Finding]:
    if not (names := home.library.course_names()):
        yield "warning", "There is none yet. Run `tutor ingest FOLDER`, or try `tutor demo`."
    for name in names:
        states = home.library.files(name)
        count = Counter(state.entry.status for state in states)
        locked = sum(state.locked for state in states if state.entry.status == "indexed")
        yield "ok", f"{name}: {count['indexed']} indexed, {locked} of them locked."
        if count["failed"]:
            yield (
                "warning",
                f"{name}: {count['failed']} not read. `tutor list --course {quote(name)}` says why.",
            )
        if home.library.is_indexed(name):
            if notice := language_notice(home.library.course(name, unlocked=True)):
                yield "warning", f"{name}: {notice}"
        else:
            cause = "its index is missing, or was made with another release or embedding model"
            yield "warning", f"{name}: {cause}. The next search or `tutor ingest` rebuilds it."


def _is_sound(file: str) -> bool:
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
