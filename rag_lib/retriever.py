"""A course as a LangChain retriever that reads filters from the query."""

from dataclasses import dataclass

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.structured_query import FilterDirective
from pydantic import InstanceOf

from rag_lib.course import Course
from rag_lib.documents import Hit
from rag_lib.searching.filters import in_words
from rag_lib.self_query import ParsedQuery, Proposer, understand
from rag_lib.text.words import tokens


@dataclass(frozen=True)
class Results:
    """`note` says why a filter matched nothing, or that one was not understood."""

    query: ParsedQuery
    hits: list[Hit]
    note: str | None


class CourseRetriever(BaseRetriever):
    """A filter can only narrow what `course` already allows, so no query lifts a lock."""

    course: InstanceOf[Course]
    k: int = 5
    propose: Proposer | None = None

    def search(self, text: str) -> Results:
        parsed = understand(text, self.course, self.propose)
        query = parsed.query if tokens(parsed.query) or not parsed.filter else text
        hits = self.course.search(query, self.k, parsed.filter)
        return Results(parsed, hits, filter_miss(self.course, parsed.filter) or unsure_note(parsed))

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Document]:
        return [as_langchain(hit) for hit in self.search(query).hits]


def as_langchain(hit: Hit) -> Document:
    place = {"page": hit.chunk.page, "heading": hit.chunk.heading, "score": hit.score}
    return Document(hit.chunk.text, metadata=hit.document.fields() | place)


def filter_miss(course: Course, where: FilterDirective | None) -> str | None:
    """Why `where` leaves nothing to search, if it does."""
    if where is None or course.documents(where=where):
        return None
    if course.withheld(where):
        return f"That material ({in_words(where)}) is locked until your instructor releases it."
    return f"This course has no file for {in_words(where)}.{_extent(course)}"


def unsure_miss(course: Course, parsed: ParsedQuery) -> str:
    """For a request that names nothing but a part of the course, and one that could not be found."""
    puzzle = f"I cannot tell which part of the course “{parsed.unsure}” means."
    return f"{puzzle} Name a lecture or a topic.{_extent(course)}"


def _extent(course: Course) -> str:
    lectures = list(course.lectures)
    return f" The lectures run from {lectures[0]} to {lectures[-1]}." if lectures else ""


def unsure_note(parsed: ParsedQuery) -> str | None:
    return (
        parsed.unsure
        and f"I could not tell which lectures “{parsed.unsure}” means, so I looked in all of them."
    )
