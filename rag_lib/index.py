"""One version of a course, loaded for search. It withholds nothing: see `Course`."""

import json
from functools import cached_property, lru_cache, partial
from math import ceil
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from langchain_core.structured_query import FilterDirective
from numpy.typing import NDArray

from rag_lib.catalogue import Catalogue, Version
from rag_lib.documents import Chunk, Document, Hit
from rag_lib.embeddings import Embedder, Vectors
from rag_lib.filters import from_json, holds, to_json
from rag_lib.keywords import KeywordIndex, Mask, Scores
from rag_lib.manifest import documents_of
from rag_lib.vectors import ChunkVectors, VectorStore

if TYPE_CHECKING:
    from rag_lib.ranking import Ranker


class Index:
    def __init__(self, version: Version, catalogue: Catalogue, store: VectorStore) -> None:
        self.version, self.catalogue, self._store = version, catalogue, store
        self.entries = {entry.path: entry for entry in version.manifest.entries}
        self.documents = documents_of(version.name, version.manifest)
        self.fields = [document.fields() for document in self.documents]
        self.blocks = lru_cache(maxsize=512)(partial(catalogue.blocks, version.name))
        self._loading = Lock()
        # One turn filters and searches several times alike: to route it, to check its scope, to answer it.
        self._passing = lru_cache(maxsize=64)(partial(_passing, self.fields))
        self._ranked = lru_cache(maxsize=64)(_ranked)

    def passing(self, where: FilterDirective | None) -> Mask:
        """Which documents pass a filter."""
        return self._passing(json.dumps(to_json(where)))

    def ranked(self, ranker: "Ranker", embedder: Embedder, query: str, allowed: Mask, k: int) -> list[Hit]:
        return list(self._ranked(self.passages, ranker, embedder, query, allowed.tobytes(), k))

    @property
    def passages(self) -> "Passages":
        """Loaded at the first search, which listing a course's files or taking a booking never makes."""
        with self._loading:
            return self._passages

    @cached_property
    def _passages(self) -> "Passages":
        editions = [self.entries[document.path].edition for document in self.documents]
        chunks = self.catalogue.chunks(self.version.name, editions)
        ordered = {edition: chunks[edition] for edition in editions}
        return Passages(self.documents, ordered, self._store.open(self.version.vectors))


def _passing(fields: list[dict[str, object]], stored_filter: str) -> Mask:
    where = from_json(json.loads(stored_filter))
    return np.array([holds(where, each) for each in fields], dtype=bool)


def _ranked(
    passages: "Passages", ranker: "Ranker", embedder: Embedder, query: str, allowed: bytes, k: int
) -> list[Hit]:
    return ranker.rank(passages, embedder, query, np.frombuffer(allowed, dtype=bool), k)


class Passages:
    """Every chunk of a course in one list.

    `owner` gives the position of each one's document, and `place` numbers the pages that they are on.
    """

    def __init__(
        self, documents: list[Document], chunks: dict[str, list[Chunk]], vectors: ChunkVectors
    ) -> None:
        sizes = [len(each) for each in chunks.values()]
        self.documents = documents
        self.chunks = [chunk for each in chunks.values() for chunk in each]
        self.owner = np.repeat(np.arange(len(sizes)), sizes)
        pages = np.array([chunk.page or 0 for chunk in self.chunks], dtype=np.intp)
        self.place = np.cumsum((np.diff(self.owner, prepend=0) != 0) | (np.diff(pages, prepend=0) != 0))
        self.keywords = KeywordIndex(documents, self.chunks, self.owner)
        self._editions = list(chunks)
        self._stored = vectors.count()
        first = dict(zip(chunks, np.cumsum([0, *sizes]).tolist(), strict=False))
        self._nearest = lru_cache(maxsize=128)(partial(_nearest, vectors, first))

    def similarities(self, vector: Vectors, allowed: Mask, depth: int) -> Scores:
        """Cosines for the `depth` nearest chunks of the allowed documents. The rest get the least one."""
        wanted = allowed[self.owner]
        share = wanted.sum() / self._stored
        if share > 0.4:  # Chroma's filter costs more than fetching a few that are then passed over.
            numbers, found = self._nearest(vector.tobytes(), depth * ceil(1 / share), None)
        else:
            editions = tuple(self._editions[i] for i in np.flatnonzero(allowed))
            numbers, found = self._nearest(vector.tobytes(), depth, editions)
        kept = np.flatnonzero(wanted[numbers])[:depth]
        cosines = np.full(len(self.chunks), found[kept[-1]] if len(kept) else 0, dtype=np.float32)
        cosines[numbers[kept]] = found[kept]
        return cosines


def _nearest(
    vectors: ChunkVectors, first: dict[str, int], vector: bytes, count: int, editions: tuple[str, ...] | None
) -> tuple[NDArray[np.intp], Scores]:
    """The numbers and cosines of the nearest chunks, nearest first."""
    found = vectors.nearest(np.frombuffer(vector, np.float32), count, list(editions) if editions else None)
    known = [(first[edition] + position, cosine) for edition, position, cosine in found if edition in first]
    return np.array([n for n, _ in known], np.intp), np.array([cosine for _, cosine in known], np.float32)
