"""Chunk vectors in Chroma, embedded or on a server. They can always be rebuilt from the catalogue."""

import shutil
import weakref
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol
from uuid import uuid4

from rag_lib.embeddings import Vectors

_BATCH = 2000
_CONFIGURATION: Any = {"hnsw": {"space": "ip", "ef_search": 200}}


class ChunkVectors:
    """One course's collection. A vector's id is its document's edition and its chunk's position."""

    def __init__(self, collection: Any) -> None:
        self._collection = collection

    def add(self, vectors: dict[str, Vectors]) -> None:
        rows = [(edition, n, vector) for edition, each in vectors.items() for n, vector in enumerate(each)]
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            self._collection.upsert(
                ids=[f"{edition}:{n}" for edition, n, _ in batch],
                embeddings=[vector for _, _, vector in batch],
                metadatas=[{"edition": edition} for edition, _, _ in batch],
            )

    def keep_only(self, editions: Collection[str]) -> None:
        self._collection.delete(where={"edition": {"$nin": [*editions, ""]}})

    def count(self) -> int:
        return self._collection.count()

    def nearest(self, vector: Vectors, n: int, editions: list[str] | None) -> list[tuple[str, int, float]]:
        """The edition, position and cosine of the nearest chunks, among those editions if any are given."""
        where = None if editions is None else {"edition": {"$in": editions}}
        found = self._collection.query([vector], n_results=n, where=where, include=["distances"])
        ids = (chunk_id.split(":") for chunk_id in found["ids"][0])
        return [
            (edition, int(n), 1 - far) for (edition, n), far in zip(ids, found["distances"][0], strict=True)
        ]


class VectorStore(Protocol):
    def holds(self, name: str) -> bool: ...

    def open(self, name: str) -> ChunkVectors: ...

    def revise(self, course: str, previous: str | None) -> AbstractContextManager[tuple[str, ChunkVectors]]:
        """A collection to write, which starts as `previous` did, and its name."""

    def discard(self, course: str, keep: Collection[str] = ()) -> None: ...


class EmbeddedVectors:
    """Embedded Chroma allows one process. So a revision is a copy, which nobody writes once it is read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def holds(self, name: str) -> bool:
        return (self.folder / name / "chroma.sqlite3").exists()

    def open(self, name: str) -> ChunkVectors:
        client = self._client(name)
        vectors = ChunkVectors(client.get_collection("chunks", embedding_function=None))
        weakref.finalize(vectors, client.close).atexit = False
        return vectors

    @contextmanager
    def revise(self, course: str, previous: str | None) -> Iterator[tuple[str, ChunkVectors]]:
        name = _new_name(course)
        if previous:
            shutil.copytree(self.folder / previous, self.folder / name)
        with self._client(name) as client:
            yield name, _collection(client, "chunks")

    def discard(self, course: str, keep: Collection[str] = ()) -> None:
        for revision in self.folder.glob(f"{_prefix(course)}*"):
            if revision.name not in keep:
                shutil.rmtree(revision, ignore_errors=True)

    def _client(self, name: str) -> Any:
        import chromadb  # Slow to import, and an unchanged ingest never needs it.

        return chromadb.PersistentClient(self.folder / name, chromadb.Settings(anonymized_telemetry=False))


class ServerVectors:
    """A revision adds to the collection in place. Readers pass over ids that their version does not list."""

    def __init__(self, url: str) -> None:
        self.url = url

    def holds(self, name: str) -> bool:
        return name in self._names()

    def open(self, name: str) -> ChunkVectors:
        return ChunkVectors(self._client.get_collection(name, embedding_function=None))

    @contextmanager
    def revise(self, course: str, previous: str | None) -> Iterator[tuple[str, ChunkVectors]]:
        name = previous or _new_name(course)
        yield name, _collection(self._client, name)

    def discard(self, course: str, keep: Collection[str] = ()) -> None:
        for name in self._names():
            if name.startswith(_prefix(course)) and name not in keep:
                self._client.delete_collection(name)

    def _names(self) -> list[str]:
        return [collection.name for collection in self._client.list_collections()]

    @cached_property
    def _client(self) -> Any:
        import chromadb

        return chromadb.HttpClient(self.url, settings=chromadb.Settings(anonymized_telemetry=False))


def _collection(client: Any, name: str) -> ChunkVectors:
    return ChunkVectors(
        client.get_or_create_collection(name, configuration=_CONFIGURATION, embedding_function=None)
    )


def _prefix(course: str) -> str:
    return f"course-{sha256(course.encode()).hexdigest()[:12]}-"


def _new_name(course: str) -> str:
    return _prefix(course) + uuid4().hex[:12]
