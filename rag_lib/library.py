"""The courses of one home: the way in to ingest them, to lock and release their files, and to read them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import TYPE_CHECKING

import sqlalchemy as sa

from core_lib.clock import Clock, system_clock
from core_lib.errors import NotFoundError, UserError
from rag_lib.catalogue import Catalogue, Version
from rag_lib.chunking import Chunker
from rag_lib.embeddings import Embedder
from rag_lib.ingest import changes
from rag_lib.ingest.corrections import Correction
from rag_lib.ingest.indexer import Indexer
from rag_lib.locks import Rule, deciding_rule, is_locked, matches
from rag_lib.manifest import Entry, documents_of
from rag_lib.progress import Progress, no_progress
from rag_lib.vectors import VectorStore

if TYPE_CHECKING:
    from rag_lib.course import Course
    from rag_lib.index import Index
    from rag_lib.ranking import Ranker

MAX_NAME_CHARACTERS = 100


@dataclass(frozen=True)
class FileState:
    """A file as its instructor sees it."""

    entry: Entry
    locked: bool
    document_id: str | None
    holds_solutions: bool  # By its own name or content, or as the copy of a file that does.
    opens: datetime | None  # When a release that is still to come takes effect.


class Library:
    def __init__(
        self,
        engine: sa.Engine,
        vectors: VectorStore,
        embedder: Embedder,
        *,
        chunker: Chunker | None = None,
        ranker: Ranker | None = None,
        clock: Clock = system_clock,
        progress: Progress = no_progress,
    ) -> None:
        """`progress` hears of a rebuild that nobody asked for, when the fingerprint has changed."""
        self.embedder, self.ranker, self.clock, self.progress = embedder, ranker, clock, progress
        self._catalogue = Catalogue(engine)
        self._indexer = Indexer(self._catalogue, vectors, embedder, chunker or Chunker())
        self._indexes: dict[str, Index] = {}
        self._opening = Lock()

    def course_names(self) -> list[str]:
        return sorted(self._catalogue.versions())

    def resolve(self, name: str | None) -> str:
        """The stored name of this course, in any letter case, or of the only course."""
        return _resolve(name, self.course_names())

    def course(self, name: str | None = None, *, unlocked: bool = False) -> Course:
        """What a student may see now or, if `unlocked`, what staff may. Take a new one for each request."""
        from rag_lib.course import Course  # Searching needs imports that ingesting and listing do not.
        from rag_lib.ranking import Ranker

        versions = self._catalogue.versions()
        name = _resolve(name, sorted(versions))
        rules, now = self._catalogue.rules(name), self.clock()
        index = self._index(name, versions[name])
        withheld = {each.id for each in index.documents if not unlocked and is_locked(each, rules, now)}
        return Course(index, self.embedder, self.ranker or Ranker(), withheld)

    def files(self, course: str | None = None) -> list[FileState]:
        version = self._current(course)
        rules, now = self._catalogue.rules(version.name), self.clock()
        documents = {document.path: document for document in documents_of(version.name, version.manifest)}
        states = []
        for entry in version.manifest.entries:
            document = documents.get(entry.original or entry.path)
            locked = is_locked(document, rules, now) if document else entry.metadata.locked_by_default
            solutions = (document or entry).metadata.is_solution
            rule = deciding_rule(document, rules) if document and locked else None
            opens = rule.starts if rule else None
            states.append(FileState(entry, locked, document.id if document else None, solutions, opens))
        return states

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
        name = self._name_for(course or self._course_at(folder))
        self._indexer.revise(name, changes.scan(folder, exclude, may_move=course is not None), progress)
        return name

    def add(
        self,
        path: str,
        data: bytes,
        course: str | None = None,
        title: str = "",
        progress: Progress = no_progress,
    ) -> str:
        """Add or replace one file at `path` within the course, and return the course's name."""
        stem = PurePosixPath(path).stem
        name = self._name_for(course or (self.resolve(None) if self.course_names() else stem))
        self._indexer.revise(name, changes.add(path, data, title), progress)
        return name

    def add_file(
        self, file: Path, course: str | None = None, title: str = "", progress: Progress = no_progress
    ) -> str:
        """Add a file from disk. Its path in the course is its name, or its place in the course's folder."""
        known = self.course_names() and (course is None or self._name_for(course) in self.course_names())
        folder, file = self.folder(course) if known else None, file.resolve()
        path = file.relative_to(folder).as_posix() if folder and file.is_relative_to(folder) else file.name
        return self.add(path, changes.read_file(file), course, title, progress)

    def remove(self, pattern: str, course: str | None = None) -> list[str]:
        """Take files out of the index, with their copies. The course folder is not touched."""
        named = self._named(pattern, course)
        ids = {state.document_id for state in named} - {None}
        paths = [
            state.entry.path for state in self.files(course) if state in named or state.document_id in ids
        ]
        self._indexer.revise(self.resolve(course), changes.remove(paths), self.progress)
        return paths

    def correct(self, correction: Correction, course: str | None = None) -> None:
        """As an entry in `course.toml` would, for those who cannot write to the folder."""
        if [state.entry.path for state in self._named(correction.match, course)] == [correction.match]:
            correction = correction.model_copy(update={"match": f"/{correction.match}"})
        self._indexer.revise(self.resolve(course), changes.correct(correction), self.progress)

    def delete_course(self, course: str) -> None:
        name = self.resolve(course)
        self._indexer.drop(name)
        self._indexes.pop(name, None)

    def release(
        self, pattern: str, course: str | None = None, starts: datetime | None = None
    ) -> list[FileState]:
        """Open the files that match now to students, at once or from `starts`."""
        named = self._named(pattern, course)
        paths = {state.entry.path: state.holds_solutions for state in named}
        self._catalogue.add_rule(self.resolve(course), Rule(pattern, False, paths, starts))
        return self._named(pattern, course)

    def lock(self, pattern: str, course: str | None = None) -> list[FileState]:
        named = self._named(pattern, course)
        self._catalogue.add_rule(self.resolve(course), Rule(pattern, True))
        return [replace(state, locked=True) for state in named]

    def _named(self, pattern: str, course: str | None) -> list[FileState]:
        states = self.files(course)
        exact = [state for state in states if pattern in (state.entry.path, state.document_id)]
        if named := exact or [state for state in states if matches(pattern, state.entry.path)]:
            return named
        raise NotFoundError(
            f"No file matches {pattern!r}. Use a path from `tutor list`, or a pattern such as '*hw3*'."
        )

    def _current(self, course: str | None) -> Version:
        if version := self._catalogue.current(self.resolve(course)):
            return version
        raise NotFoundError("The course has just been deleted. Ingest it again.")

    def _course_at(self, folder: Path) -> str:
        return next((name for name in self.course_names() if self.folder(name) == folder), folder.name)

    def _name_for(self, course: str) -> str:
        name = course.strip()
        if not name or not name.isprintable() or len(name) > MAX_NAME_CHARACTERS:
            raise UserError(
                f"A course's name is 1 to {MAX_NAME_CHARACTERS} printable characters. Give --course."
            )
        return next((known for known in self.course_names() if known.casefold() == name.casefold()), name)

    def _index(self, name: str, version: str) -> Index:
        from rag_lib.index import Index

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


def _resolve(name: str | None, names: list[str]) -> str:
    if not names:
        raise NotFoundError("There is no course yet. Run `tutor ingest FOLDER`, or try `tutor demo`.")
    if name is None and len(names) > 1:
        raise UserError(f"There are several courses. Choose one with --course: {', '.join(names)}.")
    for known in names:
        if name is None or known.casefold() == name.strip().casefold():
            return known
    raise NotFoundError(f"There is no course {name!r}. Choose from: {', '.join(names)}.")
