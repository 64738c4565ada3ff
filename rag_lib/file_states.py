"""A course's files as its instructor sees them, and what a change did to them, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from rag_lib.ingest.intake import is_bank
from rag_lib.locks import Lock, Locks
from rag_lib.storing.manifest import Entry, Manifest

_OPEN = Lock("scheduled")


@dataclass(frozen=True)
class FileState:
    """Every file of a document has that document's lock."""

    entry: Entry
    locked: bool
    document_id: str | None
    holds_solutions: bool  # By its own name or content, or as the copy of a file that does.
    opens: datetime | None  # When a release that is still to come takes effect.
    released: bool
    why_locked: str  # Empty if staff locked it.
    doubt: str  # Why staff should check it. A release or a lock settles that.

    @property
    def is_in_use(self) -> bool:
        """Students get this very file, unless it is locked."""
        is_set = is_bank(self.entry.path) or self.entry.holds_questions
        return self.entry.status == "indexed" or (is_set and bool(self.entry.key))


def file_states(manifest: Manifest, locks: Locks, now: datetime) -> list[FileState]:
    solutions = {entry.document for entry in manifest.entries if entry.metadata.is_solution}

    def state(entry: Entry) -> FileState:
        lock = locks.documents.get(entry.document, _OPEN)
        locked = lock.holds(now)
        return FileState(
            entry,
            locked,
            document_id=entry.document if entry.lockable else None,
            holds_solutions=entry.document in solutions,
            opens=lock.opens_after(now),
            released=lock.state == "released",
            why_locked=lock.reason if locked else "",
            doubt=lock.reason if lock.state == "doubt" and entry.status == "indexed" else "",
        )

    return list(map(state, manifest.entries))


def news(before: list[FileState], after: list[FileState]) -> list[str]:
    """What a change replaced, locked or passed over. Nothing is news in a course's first ingest."""
    return list(_news(before, after)) if before else []


def _news(before: list[FileState], after: list[FileState]) -> Iterator[str]:
    earlier = {state.document_id: state for state in before if state.is_in_use}
    keys, paths = {state.entry.key for state in before}, {state.entry.path for state in after}
    in_use = {state.entry.path: state.entry.key for state in after if state.is_in_use}
    for state in after:
        entry, was = state.entry, earlier.get(state.document_id)
        if entry.status == "duplicate" and entry.key not in keys and in_use[entry.original] in keys:
            yield f"{entry.path} is not shown to students: it is {entry.reason}."
        if not state.is_in_use:
            continue
        if not was:
            yield f"{entry.path} is added{_lock_note(state, ', and locked')}."
        elif note := _change(was, state, paths):
            yield f"{entry.path} {note}."
    remaining = {state.document_id for state in after if state.is_in_use}
    gone = (was.entry.path for document, was in earlier.items() if document not in remaining)
    yield from (f"{path} is no longer in use." for path in gone if path not in in_use)


def _change(was: FileState, state: FileState, paths: set[str]) -> str:
    old, new = was.entry, state.entry
    if old.path == new.path:
        change = "is updated" * (old.key != new.key)
    else:
        change = f"{'was' if old.key == new.key and old.path not in paths else 'replaces'} {old.path}"
    closed = state.locked and (not was.locked or (was.opens and not state.opens))
    if closed:
        return change + _lock_note(state, ", and is now locked" if change else "is now locked")
    if state.locked and (change or state.why_locked != was.why_locked):
        return change + _lock_note(state, ", and stays locked" if change else "stays locked")
    return change


def _lock_note(state: FileState, words: str) -> str:
    return ": ".join(filter(None, [words, state.why_locked])) if state.locked else ""
