"""The usual retrievers over the tutor's own chunks, so that only the way of ranking differs."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import bm25s
from langchain_chroma import Chroma
from langchain_classic.retrievers import EnsembleRetriever
from langchain_classic.retrievers.document_compressors import EmbeddingsFilter
from langchain_community.retrievers import SVMRetriever, TFIDFRetriever
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.runnables import RunnableLambda

from eval.embedding_cache import CachedEmbedder
from eval.plain_recipe import vector_store
from eval.retrieval import DEPTH, Search, as_found
from rag_lib.chunking import Chunker
from rag_lib.course import Course
from rag_lib.seams.search import Retriever
from rag_lib.searching.keywords import terms
from rag_lib.self_query import parse
from rag_lib.text.sentences import sentence_spans

Paths = Collection[str] | None  # The files to search, or all.
Retrieve = Callable[[str, Paths], list[Document]]

COMPRESSED_CHUNKS = 8


def tf_idf(chunks: list[Document], embeddings: Embeddings) -> Retriever:
    return TFIDFRetriever.from_documents(chunks, k=DEPTH)


def svm(chunks: list[Document], embeddings: Embeddings) -> Retriever:
    return SVMRetriever.from_documents(chunks, embeddings, k=DEPTH)


def bm25(chunks: list[Document], embeddings: Embeddings) -> Retriever:
    index = bm25s.BM25()
    index.index([terms(chunk.page_content) or [""] for chunk in chunks], show_progress=False)

    def retrieve(query: str) -> list[Document]:
        scores = index.get_scores_from_ids(index.get_tokens_ids(terms(query)))
        return [chunks[i] for i in (-scores).argsort(kind="stable")[:DEPTH]]

    return RunnableLambda(retrieve)


def dense(chunks: list[Document], embeddings: Embeddings) -> Retriever:
    return vector_store(chunks, embeddings).as_retriever(search_kwargs={"k": DEPTH})


def mmr(chunks: list[Document], embeddings: Embeddings) -> Retriever:
    store = vector_store(chunks, embeddings)
    return store.as_retriever(search_type="mmr", search_kwargs={"k": 10, "fetch_k": DEPTH})


def hybrid(chunks: list[Document], embeddings: Embeddings) -> Retriever:
    """BM25 and dense search, joined by reciprocal rank."""
    return EnsembleRetriever(
        retrievers=[bm25(chunks, embeddings), dense(chunks, embeddings)], weights=[0.5, 0.5]
    )


STOCK = {"TF-IDF": tf_idf, "SVM": svm, "BM25": bm25, "dense": dense, "MMR": mmr, "hybrid": hybrid}


class StockRetrievers:
    def __init__(self, course: Course) -> None:
        self.course, self.embedder = course, CachedEmbedder(course.embedder)
        self.chunks = []
        for document in course.documents():
            about = document.metadata
            fields = {"path": document.path, "category": about.category, "chapter": about.chapter}
            fields["lecture"] = next(iter(document.lectures), None)
            for chunk, *_ in Chunker().cut(course.blocks(document.path), about.title):
                known = {name: value for name, value in {**fields, "page": chunk.page}.items() if value}
                self.chunks.append(Document(chunk.text, metadata=known))

    def systems(self, *, filters: bool) -> dict[str, Search]:
        retrievers = {
            "TF-IDF": self.tf_idf,
            "SVM": self.svm,
            "BM25": self.bm25,
            "dense": self.dense,
            "MMR": self.mmr,
            "compression": self.compressed,
            "hybrid": self.hybrid,
        }
        return {name: self.search(each, filters=filters) for name, each in retrievers.items()}

    def search(self, retrieve: Retrieve, *, filters: bool = False) -> Search:
        """With `filters`, the tutor's grammar takes them out of the question and narrows the files."""

        def narrowed(text: str) -> list[Document]:
            parsed = parse(text)
            if not filters or parsed.filter is None:
                return retrieve(text, None)
            paths = [document.path for document in self.course.documents(where=parsed.filter)]
            return retrieve(parsed.query or text, paths) if paths else []

        return lambda text: as_found(narrowed(text))

    def tf_idf(self, query: str, paths: Paths) -> list[Document]:
        return _within(self._tf_idf.invoke(query), paths)

    def svm(self, query: str, paths: Paths) -> list[Document]:
        return _within(self._svm.invoke(query), paths)

    def bm25(self, query: str, paths: Paths) -> list[Document]:
        scores = self._bm25.get_scores(terms(query) or [""])
        return _within([self.chunks[i] for i in (-scores).argsort(kind="stable")], paths)

    def dense(self, query: str, paths: Paths) -> list[Document]:
        return self.store.similarity_search(query, DEPTH, _where(paths))

    def mmr(self, query: str, paths: Paths) -> list[Document]:
        return self.store.max_marginal_relevance_search(query, 10, fetch_k=DEPTH, filter=_where(paths))

    def compressed(self, query: str, paths: Paths) -> list[Document]:
        """Contextual compression without a model: the best chunks' sentences, nearest to the query first."""
        sentences = [
            Document(chunk.page_content[start:end], metadata=chunk.metadata)
            for chunk in self.dense(query, paths)[:COMPRESSED_CHUNKS]
            for start, end in sentence_spans(chunk.page_content)
        ]
        return list(EmbeddingsFilter(embeddings=self.embedder, k=DEPTH).compress_documents(sentences, query))

    def hybrid(self, query: str, paths: Paths) -> list[Document]:
        """BM25 and dense search, joined by reciprocal rank."""
        both = EnsembleRetriever(
            retrievers=[RunnableLambda(self.bm25), RunnableLambda(self.dense)], weights=[0.5, 0.5]
        )
        return both.weighted_reciprocal_rank([self.bm25(query, paths), self.dense(query, paths)])[:DEPTH]

    @cached_property
    def store(self) -> Chroma:
        return vector_store(self.chunks, self.embedder)

    @cached_property
    def _tf_idf(self) -> TFIDFRetriever:
        return TFIDFRetriever.from_documents(self.chunks, k=len(self.chunks))

    @cached_property
    def _svm(self) -> SVMRetriever:
        return SVMRetriever.from_documents(self.chunks, self.embedder, k=len(self.chunks))

    @cached_property
    def _bm25(self) -> bm25s.BM25:
        index = bm25s.BM25()
        index.index([terms(chunk.page_content) for chunk in self.chunks], show_progress=False)
        return index


def _within(ranked: list[Document], paths: Paths) -> list[Document]:
    return [chunk for chunk in ranked if paths is None or chunk.metadata["path"] in paths][:DEPTH]


def _where(paths: Paths) -> Any:
    return None if paths is None else {"path": {"$in": list(paths)}}
