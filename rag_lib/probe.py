"""`probe_topic`: the one question that agents and outside clients put to a course."""

from typing import Literal

from pydantic import BaseModel, Field

from rag_lib.course import Course
from rag_lib.documents import Category, Hit
from rag_lib.retriever import filter_miss, unsure_note
from rag_lib.scope import coverage
from rag_lib.searching.filters import all_of, matching
from rag_lib.self_query import parse
from rag_lib.topics import nearest_topics, teaching_lectures

Intent = Literal["presence", "resources", "material", "exercises", "tests"]
_SETS: dict[Intent, Category] = {"exercises": "assignment", "tests": "exam"}


class ProbeRequest(BaseModel):
    topic: str = Field(min_length=1, max_length=2000, description="A subject, such as a term or a theorem.")
    intent: Intent = Field(
        default="material",
        description="presence: is it taught? resources: in which lectures? material: passages that teach it. "
        "exercises: assignment problems on it. tests: released exam problems on it.",
    )
    lectures: list[int] = Field(default=[], max_length=200, description="Look only at these lectures.")
    k: int = Field(default=5, ge=1, le=30, description="The most passages to return.")


class Passage(BaseModel):
    path: str
    page: int | None
    title: str
    heading: str
    text: str
    score: float

    @classmethod
    def of(cls, hit: Hit) -> "Passage":
        document, chunk = hit.document, hit.chunk
        return cls(
            path=document.path,
            page=chunk.page,
            title=document.title,
            heading=chunk.heading,
            text=chunk.text,
            score=hit.score,
        )


class ProbeResult(BaseModel):
    topic: str
    intent: Intent
    present: bool = Field(description="The course teaches it, whether or not the syllabus lists it.")
    lectures: list[int] = Field(default=[], description="Where it is taught, best first.")
    passages: list[Passage] = []
    nearest_topics: list[str] = Field(default=[], description="What is taught instead, if it is not.")
    note: str | None = Field(default=None, description="Why there is less than was asked for.")


def probe_topic(
    course: Course, topic: str, intent: Intent = "material", lectures: list[int] | None = None, k: int = 5
) -> ProbeResult:
    return probe(course, ProbeRequest(topic=topic, intent=intent, lectures=lectures or [], k=k))


def probe(course: Course, request: ProbeRequest) -> ProbeResult:
    parsed = parse(request.topic)
    topic, where = parsed.query or request.topic, all_of(parsed.filter, matching(lecture=request.lectures))
    result = ProbeResult(topic=request.topic, intent=request.intent, present=False, note=unsure_note(parsed))
    if miss := filter_miss(course, where):
        return result.model_copy(update={"note": miss})
    found = coverage(course, topic, where)
    if not found.covered and parsed.query:
        return result.model_copy(update={"nearest_topics": nearest_topics(course, found.hits)})
    result.present, result.lectures = True, teaching_lectures(course, topic, found.hits)
    hits = found.hits
    if category := _SETS.get(request.intent):
        sheets = matching(category=category, is_solution=False)
        set_on_it = coverage(course, topic, sheets)
        hits = set_on_it.hits if set_on_it.covered else []
        result.note = result.note if hits else filter_miss(course, sheets) or f"No open {category} is on it."
    elif request.intent == "resources":
        hits = [next(hit for hit in hits if lecture in hit.document.lectures) for lecture in result.lectures]
    if request.intent != "presence":
        result.passages = [Passage.of(hit) for hit in hits[: request.k]]
    return result
