"""One version of a course, loaded for search. It knows nothing of locks: see `Course`."""

from functools import cached_property, lru_cache, partial
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from rag_lib.catalogue import Catalogue, Version
from rag_lib.documents import Chunk, Document
from rag_lib.embeddings import Vectors
from rag_lib.keywords import KeywordIndex, Scores, terms
from rag_lib.manifest import documents_of
from rag_lib.vectors import ChunkVectors, VectorStore

Mask = NDArray[np.bool_]


class Index:
    def __init__(self, version: Version, catalogue: Catalogue, store: VectorStore) -> None:
        self.version, self.catalogue, self._store = version, catalogue, store
        self.entries = {entry.path: entry for entry in version.manifest.entries}
        self.documents = documents_of(version.name, version.manifest)
        self.fields = [document.fields() for document in self.documents]
        self.blocks = lru_cache(maxsize=256)(partial(catalogue.blocks, version.name))
        self._loading = Lock()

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


class Passages:
    """Every chunk of a course in one list, with `owner` giving the position of each one's document."""

    def __init__(
        self, documents: list[Document], chunks: dict[str, list[Chunk]], vectors: ChunkVectors
    ) -> None:
        sizes = [len(each) for each in chunks.values()]
        self.documents = documents
        self.chunks = [chunk for each in chunks.values() for chunk in each]
        self.owner = np.repeat(np.arange(len(sizes)), sizes)
        self._editions = list(chunks)
        self._first = dict(zip(chunks, np.cumsum([0, *sizes]).tolist(), strict=False))
        self._vectors, self._stored = vectors, vectors.count()

        by_document = [[terms(f"{chunk.heading} {chunk.text}") for chunk in each] for each in chunks.values()]
        self.keywords = KeywordIndex([text for each in by_document for text in each])
        self.document_keywords = KeywordIndex(
            [
                terms(document.title) + [term for text in each for term in text]
                for document, each in zip(documents, by_document, strict=True)
            ]
        )

    def similarities(self, vector: Vectors, allowed: Mask, depth: int) -> Scores:
        """Cosines for the `depth` nearest chunks of the allowed documents. The rest get the least of those."""
        share = allowed[self.owner].sum() / self._stored
        if share > 0.4:  # Chroma's filter costs more than fetching a few that are then passed over.
            found = self._vectors.nearest(vector, round(depth / share), None)
        else:
            found = self._vectors.nearest(vector, depth, [self._editions[i] for i in np.flatnonzero(allowed)])
        cosines = np.full(
            len(self.chunks), min((cosine for _, _, cosine in found), default=0), dtype=np.float32
        )
        for edition, position, cosine in found:
            if edition in self._first:
                cosines[self._first[edition] + position] = cosine
        return cosines
