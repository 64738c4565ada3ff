"""Courses in SQL. A new version replaces the old in one transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import TypeAdapter

from core_lib.database import migrate, read_rows, writing
from core_lib.errors import NotFoundError
from rag_lib.documents import Block, Chunk
from rag_lib.locks import Locks
from rag_lib.storing.history import History
from rag_lib.storing.manifest import Manifest, Source
from rag_lib.storing.packing import unpack_blocks, unpack_chunks
from rag_lib.storing.tables import blobs, courses, files, histories, locks

BlobKind = Literal["original", "blocks", "chunks", "codes", "formulas", "derived"]
_MANIFEST, _SOURCE = TypeAdapter(Manifest), TypeAdapter(Source)
_HISTORY, _LOCKS = TypeAdapter(History), TypeAdapter(Locks)
# Built once, as every request runs them.
_VERSIONS = sa.select(courses.c.name, courses.c.version)
_STORED_LOCKS = sa.select(sa.cast(locks.c.locks, sa.Text)).where(locks.c.course == sa.bindparam("course"))
_BLOB = sa.select(blobs.c.data).filter_by(**{name: sa.bindparam(name) for name in ("course", "kind", "key")})
_read_locks = lru_cache(maxsize=64)(_LOCKS.validate_json)


@dataclass(frozen=True)
class Version:
    """One published state of a course. `vectors` names its Chroma collection."""

    name: str
    version: str = ""
    fingerprint: str = ""
    vectors: str = ""
    folder: str | None = None
    corrections: list[dict[str, Any]] = field(default_factory=list)
    manifest: Manifest = field(default_factory=Manifest)


class Catalogue:
    def __init__(self, engine: sa.Engine) -> None:
        migrate(engine, "rag_lib")
        self.engine = engine

    def versions(self) -> dict[str, str]:
        """Each course's name and the id of its current version."""
        return {row.name: row.version for row in self._rows(_VERSIONS)}

    def current(self, course: str) -> Version | None:
        for row in self._rows(courses.select().where(courses.c.name == course)):
            return Version(**{**row._asdict(), "manifest": _MANIFEST.validate_python(row.manifest)})
        return None

    def sources(self, course: str) -> dict[str, Source]:
        rows = self._rows(files.select().where(files.c.course == course))
        return {row.path: _SOURCE.validate_python(row.source) for row in rows}

    def history(self, course: str) -> History:
        rows = self._rows(sa.select(histories.c.history).filter_by(course=course))
        return _HISTORY.validate_python(rows[0].history if rows else [])

    def locks(self, course: str) -> Locks:
        """Shared with other readers. To change them, see `changing_locks`."""
        return _read_locks(self._stored_locks(course))

    @contextmanager
    def changing_locks(self, course: str) -> Iterator[Locks]:
        """No version is published meanwhile, so a release opens the very files that its block has read."""
        with writing(self.engine, "catalogue") as connection, self._changing(connection, course) as changing:
            yield changing

    def blob(self, course: str, kind: BlobKind, key: str) -> bytes:
        for row in self._rows(_BLOB, course=course, kind=kind, key=key):
            return row.data
        raise NotFoundError("That file has just been changed or removed. Please try again.")

    def blocks(self, course: str, key: str, edition: str = "") -> list[Block]:
        """An edition has blocks of its own if formulas were added to what was read."""
        own = self._rows(_BLOB, course=course, kind="blocks", key=edition) if edition else []
        return unpack_blocks(own[0].data if own else self.blob(course, "blocks", key))

    def chunks(self, course: str, editions: Iterable[str]) -> dict[str, list[Chunk]]:
        stored = sa.select(blobs.c.key, blobs.c.data).filter_by(course=course, kind="chunks")
        rows = self._rows(stored.where(blobs.c.key.in_(list(editions))))
        return {row.key: unpack_chunks(row.data) for row in rows}

    def store(self, course: str, key: str, data: dict[BlobKind, bytes]) -> None:
        with writing(self.engine, "catalogue") as connection:
            connection.execute(blobs.delete().filter_by(course=course, key=key).where(blobs.c.kind.in_(data)))
            rows = [{"course": course, "key": key, "kind": kind, "data": each} for kind, each in data.items()]
            connection.execute(blobs.insert(), rows)

    def publish(
        self,
        version: Version,
        sources: dict[str, Source],
        stored: dict[str, Source],
        history: History,
        guard: Callable[[Locks], None],
        keep: set[str],
    ) -> None:
        """Make `version` current with the locks that `guard` sets, and drop the blobs not in `keep`."""
        course = version.name
        outdated = [path for path, source in stored.items() if sources.get(path) != source]
        fresh = [
            {"course": course, "path": path, "source": _SOURCE.dump_python(source, mode="json")}
            for path, source in sources.items()
            if stored.get(path) != source
        ]
        row = {**vars(version), "manifest": _MANIFEST.dump_python(version.manifest, mode="json")}
        with writing(self.engine, "catalogue") as connection:
            with self._changing(connection, course) as changing:
                guard(changing)
            _put(connection, histories, course, history=_HISTORY.dump_python(history, mode="json"))
            connection.execute(courses.delete().filter_by(name=course))
            connection.execute(courses.insert().values(row))
            connection.execute(files.delete().filter_by(course=course).where(files.c.path.in_(outdated)))
            if fresh:
                connection.execute(files.insert(), fresh)
            connection.execute(blobs.delete().filter_by(course=course).where(blobs.c.key.not_in(keep)))

    def drop(self, course: str) -> None:
        with writing(self.engine, "catalogue") as connection:
            connection.execute(courses.delete().filter_by(name=course))
            for table in (files, blobs, locks, histories):
                connection.execute(table.delete().filter_by(course=course))

    @contextmanager
    def _changing(self, connection: sa.Connection, course: str) -> Iterator[Locks]:
        yield (changing := _LOCKS.validate_json(self._stored_locks(course)))
        _put(
            connection, locks, course, locks=_LOCKS.dump_python(changing, mode="json", exclude_defaults=True)
        )

    def _stored_locks(self, course: str) -> str:
        rows = self._rows(_STORED_LOCKS, course=course)
        return rows[0][0] if rows else "{}"

    def _rows(self, query: sa.Select[Any], **values: str) -> Sequence[sa.Row[Any]]:
        return read_rows(self.engine, query, **values)


def _put(connection: sa.Connection, table: sa.Table, course: str, **values: object) -> None:
    connection.execute(table.delete().filter_by(course=course))
    connection.execute(table.insert().values(course=course, **values))
