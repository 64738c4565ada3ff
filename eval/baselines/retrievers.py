"""The usual retrievers over the tutor's own chunks, so that only the way of ranking differs."""

import bm25s
from langchain_classic.retrievers import EnsembleRetriever
from langchain_community.retrievers import SVMRetriever, TFIDFRetriever
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.runnables import RunnableLambda

from eval.plain_recipe import vector_store
from eval.retrieval import DEPTH
from rag_lib.seams.search import Retriever
from rag_lib.searching.keywords import terms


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
