"""A LangChain retriever or reranker in the ranker's place.

It only says which chunks come first. What is served is always the course's own chunk, and one that the reader may see.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.embeddings import Embeddings
from langchain_core.runnables import Runnable

from core_lib.errors import UserError
from rag_lib.documents import Hit
from rag_lib.embeddings import Embedder
from rag_lib.ranking import Ranker
from rag_lib.searching.corpus import Corpus
from rag_lib.searching.keywords import Mask
from rag_lib.text.words import tokens

Retriever = Runnable[str, list[Document]]
MakeRetriever = Callable[[list[Document], Embeddings], Retriever]

RERANKED = 30
KEPT_RETRIEVERS = 32
HALF_SCORE_RANK = 20


class OwnSearch:
    """A function given as `retriever` makes one for each set of chunks that locks and filters leave."""

    def __init__(
        self,
        retriever: MakeRetriever | Retriever | Ranker | None = None,
        reranker: BaseDocumentCompressor | None = None,
    ) -> None:
        self.retriever, self.reranker = retriever or Ranker(), reranker
        self._shelf = lru_cache(KEPT_RETRIEVERS)(_Shelf)

    def rank(self, corpus: Corpus, embedder: Embedder, query: str, allowed: Mask, k: int) -> list[Hit]:
        shelf = self._shelf(corpus, embedder, allowed.tobytes())
        if not shelf.numbers:
            return []
        if isinstance(self.retriever, Ranker):
            order = [
                h.number for h in self.retriever.rank(corpus, embedder, query, allowed, max(k, RERANKED))
            ]
        else:
            order = shelf.numbers_of(shelf.retriever(self.retriever).invoke(query))
        if self.reranker and order:
            best = [shelf.document(number) for number in order[: max(k, RERANKED)]]
            order = shelf.numbers_of(self.reranker.compress_documents(best, query))
        cosines = corpus.similarities(embedder.encode([query])[0], allowed, Ranker.depth)
        return [
            Hit(
                corpus.units[corpus.owner[number]],
                corpus.chunks[number],
                HALF_SCORE_RANK / (HALF_SCORE_RANK + rank),
                float(cosines[number]),
                number=number,
            )
            for rank, number in enumerate(order[:k])
        ]


class _Shelf(Embeddings):
    """The chunks that one search may return. As an embedding model, it gives the index's vectors for them."""

    def __init__(self, corpus: Corpus, embedder: Embedder, allowed: bytes) -> None:
        self._corpus, self._embedder = corpus, embedder
        self.numbers: list[int] = np.flatnonzero(np.frombuffer(allowed, bool)[corpus.owner]).tolist()
        self._made: Retriever | None = None

    def retriever(self, given: MakeRetriever | Retriever) -> Retriever:
        if self._made is None:
            made = (
                given if isinstance(given, Runnable) else given(list(map(self.document, self.numbers)), self)
            )
            if not isinstance(made, Runnable):
                raise UserError(
                    f"The retriever's function returned a {type(made).__name__}. Return a LangChain retriever."
                )
            self._made = made
        return self._made

    def document(self, number: int) -> Document:
        """Its metadata has no None and no empty list, which vector stores refuse."""
        unit, chunk = self._corpus.units[self._corpus.owner[number]], self._corpus.chunks[number]
        fields = unit.fields() | {"page": chunk.page, "heading": chunk.heading}
        return Document(chunk.text, metadata={name: v for name, v in fields.items() if v not in (None, [])})

    def numbers_of(self, documents: Iterable[Document]) -> list[int]:
        return list(dict.fromkeys(n for n in map(self._number_of, documents) if n is not None))

    def _number_of(self, document: Document) -> int | None:
        """Of its file's chunks, the one that has its text or, if it was cut or rewritten, most of its words."""
        if "path" not in getattr(document, "metadata", {}):
            raise UserError(
                "The retriever or reranker returned something with no `path` in its metadata. "
                "Return Documents that keep the chunks' metadata."
            )
        chunks, own = self._corpus.chunks, self._by_path.get(document.metadata["path"], [])
        own = [n for n in own if chunks[n].page == document.metadata.get("page")] or own
        same = next((n for n in own if chunks[n].text == document.page_content), None)
        if same is not None:
            return same
        words = set(tokens(document.page_content))
        return max(own, key=lambda n: len(words.intersection(tokens(chunks[n].text))), default=None)

    @cached_property
    def _by_path(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number in self.numbers:
            unit = self._corpus.units[self._corpus.owner[number]]
            for path in (unit.path, *unit.copies):
                numbers[path].append(number)
        return numbers

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {self._corpus.chunks[number].text: number for number in self.numbers}

    def embed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        known = [text for text in dict.fromkeys(texts) if text in self._by_text]
        new = [text for text in dict.fromkeys(texts) if text not in self._by_text]
        stored = self._corpus.vectors([self._by_text[text] for text in known])
        rows = dict(zip([*known, *new], [*stored, *(self._embedder.encode(new) if new else [])], strict=True))
        return [rows[text].tolist() for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return self._embedder.embed_query(text)
