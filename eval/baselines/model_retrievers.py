"""Retrieval steps that LangChain gives to a chat model: writing the filter, and compressing the passages."""

from collections.abc import Sequence
from functools import partial
from time import perf_counter
from typing import Any

import pandas as pd
from langchain_classic.chains.query_constructor.schema import AttributeInfo
from langchain_classic.retrievers import SelfQueryRetriever
from langchain_classic.retrievers.document_compressors import LLMChainExtractor
from langchain_community.query_constructors.chroma import ChromaTranslator
from langchain_core.documents import Document
from langchain_core.exceptions import OutputParserException
from langchain_core.structured_query import FilterDirective

from eval.baselines.retrievers import dense
from eval.embedding_cache import CachedEmbedder
from eval.metrics import Found, answer_words_within, hit_at
from eval.plain_recipe import vector_store
from eval.questions import Question
from eval.replay import Recording
from eval.retrieval import BUDGET, Search, as_found, tutor_search
from rag_lib.chunking import Chunker
from rag_lib.course import Course
from rag_lib.searching.filters import matching
from rag_lib.self_query import parse

FIELDS = [
    AttributeInfo(name="lecture", type="integer", description="The number of the lecture"),
    AttributeInfo(name="chapter", type="integer", description="The number of the chapter"),
]
PASSAGES = 2


def chunks_of(course: Course) -> list[Document]:
    """The tutor's chunks, with the `FIELDS` as single numbers, which is all that Chroma's translator can test."""
    chunks = []
    for document in course.documents():
        about = {
            "path": document.path,
            "chapter": document.metadata.chapter,
            "lecture": next(iter(document.lectures), None),
        }
        for chunk, *_ in Chunker().cut(course.blocks(document.path), document.metadata.title):
            known = {name: value for name, value in (about | {"page": chunk.page}).items() if value}
            chunks.append(Document(chunk.text, metadata=known))
    return chunks


def self_query(course: Course, questions: Sequence[Question], recording: Recording) -> pd.DataFrame:
    """The grammar against `SelfQueryRetriever`, both in front of the same dense search."""
    store = vector_store(chunks_of(course), CachedEmbedder(course.embedder))
    retriever = SelfQueryRetriever.from_llm(
        recording.chat(max_tokens=80),
        store,
        "Lecture notes of a course",
        FIELDS,
        structured_query_translator=ChromaTranslator(),
    )
    rows = []
    for question in questions:
        began = perf_counter()
        parsed = parse(question.question)
        seconds = perf_counter() - began
        within: Any = {"path": {"$in": [document.path for document in course.documents(where=parsed.filter)]}}
        found = as_found(store.similarity_search(parsed.query, filter=within))
        rows.append(_row("grammar", question, _verdict(course, question, parsed.filter), found, seconds))
        try:
            where = retriever.query_constructor.invoke({"query": question.question}).filter
            verdict, found = (
                _verdict(course, question, where),
                as_found(retriever.invoke(question.question)),
            )
        except (OutputParserException, KeyError, TypeError, ValueError):  # It is no filter that Chroma takes.
            verdict, found = "error", []
        rows.append(_row("SelfQueryRetriever", question, verdict, found, recording.calls[-1].seconds))
    return pd.DataFrame(rows)


def compression(course: Course, questions: Sequence[Question], recording: Recording) -> pd.DataFrame:
    """The best chunks whole, against what the model extracts from each as bearing on the question."""
    extractor = LLMChainExtractor.from_llm(recording.chat(max_tokens=80))
    search, rows = tutor_search(course, dense), []
    for question in questions:
        whole = recording.frozen(question.id, list[Found], partial(_best, search, question))
        chunks = [Document(each.text, metadata={"path": each.path, "page": each.page}) for each in whole]
        extracts = as_found(extractor.compress_documents(chunks, question.question))
        seconds = sum(call.seconds for call in recording.calls[-len(chunks) :])
        source = " ".join(" ".join(each.text for each in whole).split())
        for system, found, cost in (("whole chunks", whole, 0), ("LLMChainExtractor", extracts, seconds)):
            rows.append(
                {
                    "system": system,
                    "id": question.id,
                    "answer words": answer_words_within(BUDGET, question, found),
                    "characters": sum(len(each.text) for each in found),
                    "verbatim": all(" ".join(each.text.split()) in source for each in found),
                    "seconds": cost,
                }
            )
    return pd.DataFrame(rows)


def _best(search: Search, question: Question) -> list[Found]:
    return search(question.question)[:PASSAGES]


def _verdict(course: Course, question: Question, where: FilterDirective | None) -> str:
    """A filter is right if it selects the lectures that the question's own filter does."""
    wanted = matching(lecture=question.filters.get("lectures"), chapter=question.filters.get("chapters"))
    if where is None:
        return "no filter"
    return "right" if course.documents("lecture", where) == course.documents("lecture", wanted) else "wrong"


def _row(
    system: str, question: Question, verdict: str, found: list[Found], seconds: float
) -> dict[str, object]:
    hit = hit_at(1, question, found)
    return {"system": system, "id": question.id, "filter": verdict, "hit@1": hit, "seconds": seconds}
