"""Chunk vectors in Chroma, embedded or on a server. They can always be rebuilt from the catalogue."""

import re
import shutil
import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol
from uuid import uuid4

from core_lib.errors import OutageError
from rag_lib.embeddings import Vectors

SERVER_WAIT_SECONDS = 30
_BATCH = 2000
_NUMBERS_A_BATCH = 2**21  # 11 MB as it is sent, and a server takes 40.
_LOST = "The index has gone missing. Try again, and it is built anew."
_CONFIGURATION: Any = {"hnsw": {"space": "ip", "ef_search": 200}}


class ChunkVectors:
    """One course's collection. A vector's id is its document's edition and its chunk's position."""

    def __init__(self, collection: Any, guard: Callable[[], AbstractContextManager[None]]) -> None:
        self._collection, self._guard = collection, guard

    def add(self, vectors: dict[str, Vectors]) -> None:
        rows = [(edition, n, vector) for edition, each in vectors.items() for n, vector in enumerate(each)]
        size = min(_BATCH, _NUMBERS_A_BATCH // len(rows[0][2])) if rows else _BATCH
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            with self._guard():
                self._collection.upsert(
                    ids=[f"{edition}:{n}" for edition, n, _ in batch],
                    embeddings=[vector for _, _, vector in batch],
                    metadatas=[{"edition": edition} for edition, _, _ in batch],
                )

    def keep_only(self, editions: Collection[str]) -> None:
        with self._guard():
            self._collection.delete(where={"edition": {"$nin": [*editions, ""]}})

    def count(self) -> int:
        with self._guard():
            return self._collection.count()

    def of(self, chunks: list[tuple[str, int]]) -> list[Vectors]:
        """Those of the chunks at these editions and positions."""
        ids = [f"{edition}:{n}" for edition, n in chunks]
        found: dict[str, Vectors] = {}
        for start in range(0, len(ids), _BATCH):
            with self._guard():
                batch = self._collection.get(ids[start : start + _BATCH], include=["embeddings"])
            found.update(zip(batch["ids"], batch["embeddings"], strict=True))
        return [found[each] for each in ids]

    def nearest(self, vector: Vectors, n: int, editions: list[str] | None) -> list[tuple[str, int, float]]:
        """The edition, position and cosine of the nearest chunks, among those editions if any are given."""
        where = None if editions is None else {"edition": {"$in": editions}}
        with self._guard():
            found = self._collection.query([vector], n_results=n, where=where, include=["distances"])
        ids = (chunk_id.split(":") for chunk_id in found["ids"][0])
        return [
            (edition, int(n), 1 - far) for (edition, n), far in zip(ids, found["distances"][0], strict=True)
        ]


class VectorStore(Protocol):
    lost: set[str]  # Collections that went missing while they were in use.

    def holds(self, name: str) -> bool: ...

    def open(self, name: str) -> ChunkVectors: ...

    def revise(self, course: str, previous: str | None) -> AbstractContextManager[tuple[str, ChunkVectors]]:
        """A collection to write, which starts as `previous` did, and its name."""

    def discard(self, course: str, keep: Collection[str] = ()) -> None: ...


class EmbeddedVectors:
    """Embedded Chroma allows one process. So a revision is a copy, which nobody writes once it is read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lost: set[str] = set()

    def holds(self, name: str) -> bool:
        return (self.folder / name / "chroma.sqlite3").exists()

    def open(self, name: str) -> ChunkVectors:
        if not self.holds(name):  # Opening it would make an empty one.
            self.lost.add(name)
            raise OutageError(_LOST)
        with self._guard():
            client = self._client(name)
            vectors = ChunkVectors(client.get_collection("chunks", embedding_function=None), self._guard)
        weakref.finalize(vectors, client.close).atexit = False
        return vectors

    @contextmanager
    def revise(self, course: str, previous: str | None) -> Iterator[tuple[str, ChunkVectors]]:
        name = _new_name(course)
        with ExitStack() as undo:
            undo.callback(shutil.rmtree, self.folder / name, ignore_errors=True)
            with self._guard():
                if previous:
                    shutil.copytree(self.folder / previous, self.folder / name)
                client = undo.enter_context(self._client(name))
                collection = _collection(client, "chunks")
            yield name, ChunkVectors(collection, self._guard)
            undo.pop_all()
        client.close()

    def discard(self, course: str, keep: Collection[str] = ()) -> None:
        for revision in self.folder.glob(f"{_prefix(course)}*"):
            if revision.name not in keep:
                shutil.rmtree(revision, ignore_errors=True)

    def _client(self, name: str) -> Any:
        import chromadb  # Slow to import, and an unchanged ingest never needs it.

        return chromadb.PersistentClient(self.folder / name, chromadb.Settings(anonymized_telemetry=False))

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Chroma's errors share no base class.
            raise OutageError(
                f"Cannot use the index in {self.folder}: {_brief(error)}. If the disk is full, free some "
                "space. If not, delete that folder, and it is built again."
            ) from error


class ServerVectors:
    """A revision adds to the collection in place. Readers pass over ids that their version does not list."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")
        self.lost: set[str] = set()

    def holds(self, name: str) -> bool:
        return name in self._names()

    def open(self, name: str) -> ChunkVectors:
        with self._guard(name):
            collection = self._client.get_collection(name, embedding_function=None)
        return ChunkVectors(collection, partial(self._guard, name))

    @contextmanager
    def revise(self, course: str, previous: str | None) -> Iterator[tuple[str, ChunkVectors]]:
        name = previous or _new_name(course)
        with self._guard():
            collection = _collection(self._client, name)
        yield name, ChunkVectors(collection, self._guard)

    def discard(self, course: str, keep: Collection[str] = ()) -> None:
        for name in self._names():
            if name.startswith(_prefix(course)) and name not in keep:
                with self._guard():
                    self._client.delete_collection(name)

    def _names(self) -> list[str]:
        with self._guard():
            return [collection.name for collection in self._client.list_collections()]

    @cached_property
    def _client(self) -> Any:
        import chromadb
        import httpx

        # Chroma's client has no timeout, and no setting for one.
        httpx.get(f"{self.url}/api/v2/heartbeat", timeout=SERVER_WAIT_SECONDS).raise_for_status()
        client: Any = chromadb.HttpClient(self.url, settings=chromadb.Settings(anonymized_telemetry=False))
        client._server._session.timeout = SERVER_WAIT_SECONDS
        return client

    @contextmanager
    def _guard(self, reading: str | None = None) -> Iterator[None]:
        from chromadb.errors import NotFoundError

        try:
            yield
        except Exception as error:  # Chroma's errors share no base class with its HTTP client's.
            if reading and isinstance(error, NotFoundError):
                self.lost.add(reading)
                raise OutageError(_LOST) from error
            raise OutageError(
                f"Cannot use the Chroma server: {_brief(error)}. "
                "Check that it is running, and that TUTOR_CHROMA_URL is right."
            ) from error


def _brief(error: Exception) -> str:
    """Without the addresses in it, which may hold a password."""
    said = re.sub(r" for url .*", "", str(error).partition("\n")[0])
    return said[:160].rstrip(".") or type(error).__name__


def _collection(client: Any, name: str) -> Any:
    return client.get_or_create_collection(name, configuration=_CONFIGURATION, embedding_function=None)


def _prefix(course: str) -> str:
    return f"course-{sha256(course.encode()).hexdigest()[:12]}-"


def _new_name(course: str) -> str:
    return _prefix(course) + uuid4().hex[:12]
