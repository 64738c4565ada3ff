"""The defaults, which need no account: an .ics file and a Maildir. Both are copies of the database."""

from collections.abc import Callable
from datetime import datetime
from email.message import EmailMessage
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from campus_lib.backends.ical import calendar_of
from campus_lib.backends.ports import TIMEOUT_SECONDS, Event, Span
from campus_lib.backends.private_files import write_private


class FeedFile:
    """Every booking in one file that a calendar program can subscribe to, rewritten on each change."""

    is_local = True
    makes_links = False

    def __init__(self, path: Path, events: Callable[[], list[Event]]) -> None:
        self._path = path
        self._events = events

    def put(self, address: str | None, event: Event) -> str | None:
        self._rewrite()
        return None

    def delete(self, address: str | None, event_id: str) -> None:
        self._rewrite()

    def busy(self, address: str | None, start: datetime, end: datetime) -> list[Span]:
        return []

    def _rewrite(self) -> None:
        with FileLock(self._path.with_suffix(".lock"), timeout=TIMEOUT_SECONDS):
            write_private(self._path, calendar_of(self._events()))


class LocalMailbox:
    """A Maildir. A message's file is named after its Message-ID, so a repeat overwrites it."""

    is_local = True

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def send(self, message: EmailMessage) -> None:
        for part in ("", "tmp", "new", "cur"):
            (self._folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)
        name = sha256(message["Message-ID"].encode()).hexdigest()[:24]
        write_private(self._folder / "new" / f"{name}.eml", message.as_bytes(), self._folder / "tmp")
