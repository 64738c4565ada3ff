"""One turn at a time on a thread, across processes. A lock dies with its process, so none is left stuck."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Protocol

import sqlalchemy as sa
from filelock import FileLock, Timeout

from core_lib.errors import UserError

WAIT_SECONDS = 30.0
POLL_SECONDS = 0.05


class BusyError(UserError):
    def __init__(self) -> None:
        super().__init__("This conversation is still working on your last message. Try again in a moment.")


class Locks(Protocol):
    def hold(self, name: str) -> AbstractContextManager[None]: ...


class FileLocks:
    """For the processes of one machine."""

    def __init__(self, folder: Path, wait: float = WAIT_SECONDS) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.wait = folder, wait

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        path = self.folder / _digest(name).hex()
        try:
            held = FileLock(path).acquire(self.wait, POLL_SECONDS)
        except Timeout:
            raise BusyError from None
        with held:
            yield
            # A waiter on a removed file notices, and starts again. Windows refuses, and removes it later.
            with suppress(PermissionError):
                path.unlink()


class DatabaseLocks:
    """PostgreSQL's advisory locks, on connections of their own so that slow turns starve no query."""

    def __init__(self, url: sa.URL, wait: float = WAIT_SECONDS) -> None:
        self.engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", max_overflow=-1, pool_pre_ping=True)
        self.wait = wait

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        key = sa.literal(int.from_bytes(_digest(name), signed=True), sa.BigInteger)
        deadline = time.monotonic() + self.wait
        with self.engine.connect() as connection:
            # A statement that blocked would deadlock with the holder's CREATE INDEX CONCURRENTLY.
            while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(key))):
                if time.monotonic() > deadline:
                    raise BusyError
                time.sleep(POLL_SECONDS)
            try:
                yield
            finally:
                with suppress(sa.exc.OperationalError):  # A lost connection has freed it already.
                    connection.execute(sa.select(sa.func.pg_advisory_unlock(key)))


def _digest(name: str) -> bytes:
    return blake2b(name.encode(), digest_size=8).digest()
