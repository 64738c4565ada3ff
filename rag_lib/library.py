"""The courses of one home: the way in to ingest them, to lock and release their files, and to read them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from functools import lru_cache
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import TYPE_CHECKING

import sqlalchemy as sa

from core_lib.clock import Clock, system_clock
from core_lib.errors import NotFoundError, UserError
from rag_lib.chunking import Chunker
from rag_lib.embeddings import Embedder
from rag_lib.exports.archives import is_archive
from rag_lib.file_states import FileState, file_states
from rag_lib.ingest import changes
from rag_lib.ingest.corrections import Correction
from rag_lib.ingest.indexer import Change, Indexer
from rag_lib.locks import named
from rag_lib.progress import Progress, no_progress
from rag_lib.storing.catalogue import Catalogue, Version
from rag_lib.storing.history import History, present, stay_at
from rag_lib.storing.manifest import Entry
from rag_lib.storing.vectors import VectorStore

if TYPE_CHECKING:
    from rag_lib.course import Course
    from rag_lib.ranking import Ranking
    from rag_lib.searching.index import Index

MAX_NAME_CHARACTERS = 100


class Library:
    def __init__(
        self,
        engine: sa.Engine,
        vectors: VectorStore,
        embedder: Embedder,
        *,
        chunker: Chunker | None = None,
        ranker: Ranking | None = None,
        clock: Clock = system_clock,
        progress: Progress = no_progress,
        prepare: Callable[[Library, str, Progress], None] | None = None,
    ) -> None:
        """`progress` hears of a rebuild that nobody asked for, when the fingerprint has changed.

        `prepare` is called with each course that has just changed, to store what is derived from it.
        """
        self._prepare = prepare
        self.embedder, self.ranker, self.clock, self.progress = embedder, ranker, clock, progress
        self.engine, self._catalogue = engine, Catalogue(engine)
        self._indexer = Indexer(self._catalogue, vectors, embedder, chunker or Chunker(), clock)
        self._indexes: dict[str, Index] = {}
        self._opening = Lock()
        self._held: ContextVar[dict[str | None, Course]] = ContextVar("held")
        self._histories = lru_cache(maxsize=16)(lambda course, version: self._catalogue.history(course))

    def course_names(self) -> list[str]:
        return sorted(self._catalogue.versions())

    def resolve(self, name: str | None) -> str:
        """The stored name of this course, in any letter case, or of the only course."""
        return _resolve(name, self.course_names())

    def course(self, name: str | None = None, *, unlocked: bool = False) -> Course:
        """What a student may see now or, if `unlocked`, what staff may. Take a new one for each request."""
        held = self._held.get(None)
        if held is None or unlocked:
            return self._open(name, unlocked)
        if name not in held:
            held[name] = self._open(name, unlocked)
        return held[name]

    @contextmanager
    def one_request(self) -> Iterator[None]:
        """All who ask for a course meanwhile, in this context, get the same."""
        token = self._held.set({})
        try:
            yield
        finally:
            self._held.reset(token)

    def locks_version(self, course: str) -> str:
        """It changes whenever `withheld_since` might answer otherwise."""
        return self._catalogue.locks(course).version(self.clock())

    def _open(self, name: str | None, unlocked: bool) -> Course:
        from rag_lib.course import Course  # Searching needs imports that ingesting and listing do not.
        from rag_lib.ranking import Ranker

        versions = self._catalogue.versions()
        name = _resolve(name, sorted(versions))
        index = self._index(name, versions[name])
        # Read after the index, since a version is published together with the locks that it calls for.
        withheld = set() if unlocked else self._catalogue.locks(name).withheld(self.clock())
        return Course(index, self.embedder, self.ranker or Ranker(), withheld)

    def files(self, course: str | None = None) -> list[FileState]:
        version = self._current(course)
        return file_states(version.manifest, self._catalogue.locks(version.name), self.clock())

    def withheld_since(self, course: str) -> Callable[[str, datetime], bool]:
        """Tells whether what stood at a path at some past moment is withheld now, wherever it has gone."""
        history = self._histories(course, self._catalogue.versions().get(course))
        locks, now = self._catalogue.locks(course), self.clock()

        def is_withheld(path: str, moment: datetime) -> bool:
            stay = stay_at(history, path, moment)
            return bool(stay and locks.hides(stay.document, stay.key, now))

        return is_withheld

    def is_indexed(self, course: str | None = None) -> bool:
        """False if opening the course would first rebuild its index."""
        return self._indexer.is_usable(self._current(course))

    def folder(self, course: str | None = None) -> Path | None:
        """Where the course was last ingested from."""
        folder = self._current(course).folder
        return Path(folder) if folder else None

    def ingest(
        self,
        folder: Path,
        course: str | None = None,
        progress: Progress = no_progress,
        *,
        exclude: Path | None = None,
    ) -> str:
        """Make the course match the folder, and return its name: by default, the folder's."""
        folder = folder.expanduser().resolve()
        if not folder.is_dir():
            raise UserError(f"{folder} is not a folder. Check the path.")
        name = self.name_for(course or self._course_at(folder))
        self._revise(
            name, changes.scan(folder, exclude, may_move=course is not None), progress, must_index=True
        )
        return name

    def upload(
        self,
        files: dict[str, bytes],
        course: str,
        progress: Progress = no_progress,
        *,
        replaces: str | None = None,
        founds: bool = False,
    ) -> dict[str, str]:
        """Add files or archives by their paths within a course that it `founds`, or that is there.

        One with no folder replaces the file that it is a new version of. `replaces` says which that is.
        Returns why any file was refused.
        """
        if replaces and len(files) != 1:
            raise UserError(f"One file replaces {replaces}. Upload the others by themselves.")
        upload = changes.Upload(files, self.clock(), replaces=replaces, founds=founds)
        self._revise(self.name_for(course), upload, progress, must_index=founds)
        return upload.refused

    def add(
        self,
        path: str,
        data: bytes,
        course: str | None = None,
        title: str = "",
        progress: Progress = no_progress,
        *,
        replaces: str | None = None,
        placed: bool = False,
    ) -> str:
        """`upload` for one file, at exactly `path` if it is `placed`. Returns the course's name."""
        joins = self.course_names() and not is_archive(path)
        own_name = PurePosixPath(path).stem.removesuffix(".tar")
        name = self.name_for(course or (self.resolve(None) if joins else own_name))
        upload = changes.Upload({path: data}, self.clock(), title, replaces, placed)
        self._revise(name, upload, progress, must_index=name not in self.course_names())
        return name

    def add_file(
        self,
        file: Path,
        course: str | None = None,
        title: str = "",
        progress: Progress = no_progress,
        *,
        replaces: str | None = None,
    ) -> str:
        """Add a file from disk. One in the course's folder keeps its place there."""
        names, file = self.course_names(), file.resolve()
        known = self.name_for(course) in names if course else names and not is_archive(file.name)
        folder = self.folder(course) if known else None
        inside = folder and file.is_relative_to(folder) and file.relative_to(folder).as_posix()
        data = changes.read_file(file)
        return self.add(
            inside or file.name, data, course, title, progress, replaces=replaces, placed=bool(inside)
        )

    def remove(self, pattern: str, course: str | None = None) -> list[str]:
        """Take files out of the index: an indexed one with its copies, a copy alone. The folder is not touched."""
        states = self.files(course)
        chosen = {state.entry.path for state in _named(pattern, states)}
        paths = [state.entry.path for state in states if {state.entry.path, state.entry.original} & chosen]
        self._revise(self.resolve(course), changes.remove(paths), self.progress)
        return paths

    def correct(self, correction: Correction, course: str | None = None) -> None:
        """Correct the documents that match now. It may lock one, and never opens one."""
        entries = [state.entry for state in _named(correction.match, self.files(course))]
        self._revise(self.resolve(course), changes.correct(correction, entries), self.progress)

    def delete_course(self, course: str) -> None:
        name = self.resolve(course)
        self._indexer.drop(name)
        self._indexes.pop(name, None)

    def release(
        self,
        patterns: str | Sequence[str],
        course: str | None = None,
        starts: datetime | None = None,
        *,
        seen: Collection[str] | None = None,
    ) -> list[FileState]:
        """Open the documents that match, as they now read, at once or from `starts`. Returns all their files.

        `seen` has the keys of the files that the caller was shown, so that no later version is opened.
        """
        name = self.resolve(course)
        with self._catalogue.changing_locks(name) as locks:
            states, history = self.documents_named(patterns, name), self._catalogue.history(name)
            for state in states:
                if seen is not None and state.is_in_use and state.entry.key not in seen:
                    raise UserError(f"{state.entry.path} has just changed. Look at it, and release it again.")
            for document in {state.entry.document for state in states}:
                stays = [stay for stay in history if stay.document == document]
                keys = _current_keys(
                    [state.entry for state in states if state.document_id == document], stays
                )
                locks.release(document, keys, [stay.key for stay in stays], starts, self.clock())
        return self._afresh(states, name)

    def lock(self, patterns: str | Sequence[str], course: str | None = None) -> list[FileState]:
        """Withhold the documents that match, and return all their files. A name or wildcard holds for later ones."""
        name = self.resolve(course)
        with self._catalogue.changing_locks(name) as locks:
            states = self.documents_named(patterns, name)
            for state in states:
                locks.lock(state.entry.document)
            known = {
                *locks.patterns,
                *(each for state in states for each in (state.entry.path, state.document_id)),
            }
            locks.patterns += [pattern for pattern in _listed(patterns) if pattern not in known]
        return self._afresh(states, name)

    def documents_named(self, patterns: str | Sequence[str], course: str | None = None) -> list[FileState]:
        """Every file of the documents that a lock or a release of these would cover."""
        states, documents = self.files(course), set()
        for pattern in _listed(patterns):
            chosen = _named(pattern, states)
            if not (ids := {state.document_id for state in chosen} - {None}):
                entry = chosen[0].entry
                raise UserError(f"{entry.path} has no lock of its own ({entry.reason}). Name a document.")
            documents |= ids
        return [state for state in states if state.document_id in documents]

    def name_for(self, course: str) -> str:
        """The name under which a course is, or would be, stored."""
        name = course.strip()
        if not name or not name.isprintable() or len(name) > MAX_NAME_CHARACTERS:
            raise UserError(
                f"A course's name is 1 to {MAX_NAME_CHARACTERS} printable characters. Give another."
            )
        return next((known for known in self.course_names() if known.casefold() == name.casefold()), name)

    def _revise(self, course: str, change: Change, progress: Progress, *, must_index: bool = False) -> None:
        if self._indexer.revise(course, change, progress, must_index=must_index) and self._prepare:
            self._prepare(self, course, progress)

    def _afresh(self, states: list[FileState], course: str) -> list[FileState]:
        documents = {state.document_id for state in states}
        return [state for state in self.files(course) if state.document_id in documents]

    def _current(self, course: str | None) -> Version:
        if version := self._catalogue.current(self.resolve(course)):
            return version
        raise NotFoundError("The course has just been deleted. Ingest it again.")

    def _course_at(self, folder: Path) -> str:
        return next((name for name in self.course_names() if self.folder(name) == folder), folder.name)

    def _index(self, name: str, version: str) -> Index:
        from rag_lib.searching.index import Index

        index = self._indexes.get(name)
        if (
            index
            and index.version.version == version
            and index.version.vectors not in self._indexer.vectors.lost
        ):
            return index
        if not self.is_indexed(name):
            self._indexer.revise(name, changes.nothing, self.progress)
        with self._opening:
            current = self._current(name)
            if name not in self._indexes or self._indexes[name].version.version != current.version:
                self._indexes[name] = Index(current, self._catalogue, self._indexer.vectors)
            return self._indexes[name]


def _named(pattern: str, states: list[FileState]) -> list[FileState]:
    paths = set(named(pattern, {state.entry.path for state in states}))
    if chosen := [state for state in states if state.entry.path in paths or state.document_id == pattern]:
        return chosen
    raise NotFoundError(
        f"No file matches {pattern!r}. Use a path from `tutor list`, or a pattern such as '*hw3*'."
    )


def _listed(patterns: str | Sequence[str]) -> Sequence[str]:
    return [patterns] if isinstance(patterns, str) else patterns


def _current_keys(entries: list[Entry], stays: History) -> list[str]:
    """Those of a document's files, but for its older versions."""
    files = present(stays)
    shown = {files[entry.path].revision for entry in entries if entry.status == "indexed"}
    return [entry.key for entry in entries if entry.key and shown <= {files[entry.path].revision}]


def _resolve(name: str | None, names: list[str]) -> str:
    if not names:
        raise NotFoundError("There is no course yet. Run `tutor ingest FOLDER`, or try `tutor demo`.")
    if name is None and len(names) > 1:
        raise UserError(f"There are several courses. Choose one with --course: {', '.join(names)}.")
    for known in names:
        if name is None or known.casefold() == name.strip().casefold():
            return known
    raise NotFoundError(f"There is no course {name!r}. Choose from: {', '.join(names)}.")
