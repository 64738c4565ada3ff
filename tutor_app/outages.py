"""Failures of what the tutor stands on (its database, its Chroma server, its disk), each as one line."""

import errno
import sqlite3
import sys
from collections.abc import Iterator

import sqlalchemy as sa

from core_lib.errors import OutageError

DISK_FULL = "The disk is full. Nothing that was stored is lost: free some space, and try again."
DAMAGED = "The home's database is damaged. Run `tutor restore` into a new TUTOR_HOME."
_POSTGRES_REMEDY = "Check that it is running, and that TUTOR_DATABASE_URL is right."
_POSTGRES_DISK_FULL, _POSTGRES_READ_ONLY, _POSTGRES_NOT_ALLOWED = "53100", "25006", "42501"
_SQLITE = {
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR: "The home's disk is full, or is failing. Free some space, and try again.",
    sqlite3.SQLITE_BUSY: "Another program is holding the home's database. Close it, and try again.",
    sqlite3.SQLITE_CANTOPEN: "The home's database cannot be opened. Check its path, permissions and disk.",
    sqlite3.SQLITE_READONLY: "The home's database is read-only. Run as its owner, or mend its permissions.",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}


def explain_outage(error: BaseException) -> str | None:
    """The cause and the remedy, for whoever runs the tutor. None for any other kind of error."""
    return next(filter(None, map(_explain, _causes(error))), None)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _explain(error: BaseException) -> str | None:
    match error:
        case OutageError():
            return str(error)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return DISK_FULL
        case OSError(errno=errno.EACCES | errno.EROFS, filename=str(path)):
            return f"Cannot use {path}: {error.strerror}. Run as its owner, or mend its permissions."
        case sqlite3.Error(sqlite_errorcode=code):
            return _SQLITE.get(code & 0xFF)
        case sa.exc.TimeoutError():
            return "Every connection to PostgreSQL is busy. Look for a slow query or a held lock there."
    psycopg = sys.modules.get("psycopg")  # An extra. If it was never imported, it raised nothing.
    if not (psycopg and isinstance(error, psycopg.Error)):
        return None
    said = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip(" .")
    if error.sqlstate == _POSTGRES_DISK_FULL:
        return "PostgreSQL's disk is full. Nothing that was stored is lost: free some space, and try again."
    if error.sqlstate in (_POSTGRES_READ_ONLY, _POSTGRES_NOT_ALLOWED):
        return f"PostgreSQL refused: {said}. Give TUTOR_DATABASE_URL the primary, and the database's owner."
    if isinstance(error, psycopg.OperationalError) or "invalid connection option" in said:
        return f"Cannot use PostgreSQL: {said}. {_POSTGRES_REMEDY}"
    return None
