"""One version of a course, loaded for search. It withholds nothing: see `Course`."""

import json
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from threading import Lock

import numpy as np
from langchain_core.structured_query import FilterDirective

from rag_lib.documents import Block, Box, Hit
from rag_lib.embeddings import Embedder
from rag_lib.ranking import Ranking
from rag_lib.searching.corpus import Corpus
from rag_lib.searching.filters import from_json, holds, to_json
from rag_lib.searching.keywords import Mask
from rag_lib.storing.catalogue import Catalogue, Version
from rag_lib.storing.manifest import documents_of
from rag_lib.storing.vectors import VectorStore


class Index:
    """A mask has a place for each of `units`: a document, or one lecture of a file that holds several."""

    def __init__(self, version: Version, catalogue: Catalogue, store: VectorStore) -> None:
        self.version, self.catalogue, self._store = version, catalogue, store
        self.entries = {entry.path: entry for entry in version.manifest.entries}
        self.documents = {each.path: each for each in documents_of(version.name, version.manifest)}
        self.units = [unit for document in self.documents.values() for unit in document.units()]
        self.blocks = lru_cache(maxsize=512)(partial(catalogue.blocks, version.name))
        # A class asks about the same passages, and drawing one costs more than answering.
        self.page_image = lru_cache(maxsize=128)(partial(_page_image, catalogue, version.name, self.blocks))
        self._loading = Lock()
        # One turn filters and searches several times alike: to route it, to check its scope, to answer it.
        self._passing = lru_cache(maxsize=64)(partial(_passing, [unit.fields() for unit in self.units]))
        self._ranked = lru_cache(maxsize=64)(_ranked)

    def passing(self, where: FilterDirective | None) -> Mask:
        return self._passing(json.dumps(to_json(where)))

    def ranked(self, ranker: Ranking, embedder: Embedder, query: str, allowed: Mask, k: int) -> list[Hit]:
        return list(self._ranked(self.corpus, ranker, embedder, query, allowed.tobytes(), k))

    @property
    def corpus(self) -> Corpus:
        """Loaded at the first search, which listing a course's files or taking a booking never makes."""
        with self._loading:
            return self._corpus

    @cached_property
    def _corpus(self) -> Corpus:
        editions = [self.entries[path].edition for path in self.documents]
        chunks = self.catalogue.chunks(self.version.name, editions)
        return Corpus(
            list(self.documents.values()),
            {edition: chunks[edition] for edition in editions},
            self._store.open(self.version.vectors),
            partial(self.catalogue.blob, self.version.name, "codes"),
        )


def _passing(fields: list[dict[str, object]], stored_filter: str) -> Mask:
    where = from_json(json.loads(stored_filter))
    return np.array([holds(where, each) for each in fields], dtype=bool)


def _page_image(
    catalogue: Catalogue,
    course: str,
    blocks: Callable[[str, str], list[Block]],
    key: str,
    edition: str,
    page: int,
    quotes: tuple[str, ...],
    box: Box | None,
) -> bytes:
    from rag_lib.pdf.pages import render_page

    scanned = [word for block in blocks(key, edition) if block.page == page for word in block.words]
    return render_page(catalogue.blob(course, "original", key), page, quotes, box, scanned)


def _ranked(
    corpus: Corpus, ranker: Ranking, embedder: Embedder, query: str, allowed: bytes, k: int
) -> list[Hit]:
    return ranker.rank(corpus, embedder, query, np.frombuffer(allowed, dtype=bool), k)
