"""Who may see what. A lock belongs to a document, and only a release opens it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from fnmatch import fnmatchcase
from hashlib import sha256
from typing import Literal
from unicodedata import normalize

# Locked by staff; guarded for what it is; in doubt until staff say; scheduled by the platform it came from.
State = Literal["locked", "guarded", "doubt", "scheduled", "released"]
PLAIN_REASONS = {"solution": "it holds solutions", "exam": "it is an exam"}


@dataclass(frozen=True)
class Lock:
    """How one document stands. One that has no lock is open.

    `concerns` name what about it calls for a lock or, once it is released, did at that time. `released` and
    `unreleased` are the keys of its files: those that a release opened, and the versions that it passed over.
    """

    state: State
    reason: str = ""
    opens: datetime | None = None
    closes: datetime | None = None
    concerns: tuple[str, ...] = ()
    released: tuple[str, ...] = ()
    unreleased: tuple[str, ...] = ()

    def holds(self, now: datetime) -> bool:
        if self.state not in ("released", "scheduled"):
            return True
        return self.opens_after(now) is not None or (self.closes is not None and self.closes <= now)

    def opens_after(self, now: datetime) -> datetime | None:
        return self.opens if self.opens and now < self.opens else None

    def hides(self, key: str, now: datetime) -> bool:
        """Whether one version is withheld. A release outlasts the arrival of a version that needs its own."""
        still_released = self.state in ("guarded", "doubt") and key in self.released
        return key in self.unreleased or (self.holds(now) and not still_released)


@dataclass
class Locks:
    """A course's locks by document, and the patterns that lock any file which comes to match them."""

    documents: dict[str, Lock] = field(default_factory=dict)
    patterns: list[str] = field(default_factory=list)

    def withheld(self, now: datetime) -> set[str]:
        return {document for document, lock in self.documents.items() if lock.holds(now)}

    def version(self, now: datetime) -> str:
        """A digest of all that `hides` rests on."""
        facts = (
            (name, lock.state, lock.holds(now), *lock.released, "", *lock.unreleased)
            for name, lock in self.documents.items()
        )
        return sha256(repr(list(facts)).encode()).hexdigest()[:16]

    def hides(self, document: str, key: str, now: datetime) -> bool:
        return document in self.documents and self.documents[document].hides(key, now)

    def lock(self, document: str) -> None:
        before = self.documents.get(document, Lock("locked"))
        self.documents[document] = Lock("locked", concerns=before.concerns, unreleased=before.unreleased)

    def release(
        self, document: str, keys: Iterable[str], ever: Iterable[str], starts: datetime | None, now: datetime
    ) -> None:
        """Open the files with these `keys`, of all that the document has `ever` had."""
        opened = set(keys)
        passed_over = {key for key in ever if self.hides(document, key, now)}
        before = self.documents.get(document, Lock("released"))
        self.documents[document] = replace(
            Lock("released", opens=starts, concerns=before.concerns),
            released=tuple(sorted(opened | (set(before.released) - passed_over))),
            unreleased=tuple(sorted((passed_over | set(before.unreleased)) - opened)),
        )


def named(pattern: str, paths: Collection[str]) -> list[str]:
    """A pattern that is one file's whole path names it alone, and not its namesake among the solutions."""
    return [pattern] if pattern in paths else [path for path in paths if matches(pattern, path)]


def matches(pattern: str, path: str) -> bool:
    """Whether a path, a file or folder name, or a wildcard names this file, in any letter case.

    One that starts with "/" is a single file's exact path, with no wildcards.
    """
    if pattern.startswith("/"):
        return pattern[1:] == path
    pattern = normalize("NFC", pattern).replace("\\", "/").removeprefix("./").rstrip("/").casefold()
    parts = normalize("NFC", path).casefold().split("/")
    names = [*parts, *("/".join(parts[:depth]) for depth in range(2, len(parts) + 1))]
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)
