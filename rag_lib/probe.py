"""`probe_topic`: the one question that agents and outside clients put to a course."""

from dataclasses import replace
from typing import Literal

from langchain_core.structured_query import FilterDirective
from pydantic import BaseModel, Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema
from rapidfuzz import fuzz

from rag_lib.answers.answering import Found, look_for, settle
from rag_lib.answers.excerpts import Excerpt
from rag_lib.answers.scoring import REPEAT
from rag_lib.course import Course
from rag_lib.documents import Category, Hit
from rag_lib.retriever import filter_miss, unsure_note
from rag_lib.scope import coverage
from rag_lib.searching.filters import all_of, matching
from rag_lib.self_query import parse
from rag_lib.text.words import letters
from rag_lib.topics import nearest_topics, teaching_lectures

Intent = Literal["presence", "resources", "material", "exercises", "tests"]
_SETS: dict[Intent, Category] = {"exercises": "assignment", "tests": "exam"}
LONGEST_TOPIC, MOST_PASSAGES = 2000, 30
CHOICES = 3
PASSAGE_ROOM = 900  # Characters, for each passage that is asked for.
LEAST_CHANCE = 0.005  # That the answer is in the lines which have not been given.


class ProbeRequest(BaseModel):
    topic: str = Field(
        min_length=1, max_length=LONGEST_TOPIC, description="A subject, such as a term or a theorem."
    )
    intent: Intent = Field(
        default="material",
        description="presence: is it taught? resources: in which lectures? material: passages that teach it. "
        "exercises: assignment problems on it. tests: released exam problems on it.",
    )
    lectures: list[int] = Field(default=[], max_length=200, description="Look only at these lectures.")
    k: int = Field(default=5, ge=1, le=MOST_PASSAGES, description="The most passages to return.")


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

    @classmethod
    def whole(cls, excerpt: Excerpt) -> "Passage":
        return cls(
            path=excerpt.document.path,
            page=excerpt.spots[0].page,
            title=excerpt.document.title,
            heading=excerpt.heading,
            text=excerpt.markdown,
            score=excerpt.chance,
        )


class ProbeResult(BaseModel):
    topic: str
    intent: Intent
    present: bool = Field(description="The course teaches it, whether or not the syllabus lists it.")
    lectures: list[int] = Field(default=[], description="Where it is taught, best first.")
    passages: list[Passage] = []
    found: Found | None = Field(default=None, description="Whether `material` answers, or is only near.")
    excerpts: SkipJsonSchema[list[InstanceOf[Excerpt]]] = Field(default=[], exclude=True, repr=False)
    nearest_topics: list[str] = Field(default=[], description="What is taught instead, if it is not.")
    note: str | None = Field(default=None, description="Why there is less than was asked for.")


def probe_topic(
    course: Course,
    topic: str,
    intent: Intent = "material",
    lectures: list[int] | None = None,
    k: int = 5,
    *,
    within: FilterDirective | None = None,
    known: str = "",
) -> ProbeResult:
    """An agent may be held `within` a part of the course, or have the text `known` and want other material."""
    request = ProbeRequest(topic=topic, intent=intent, lectures=lectures or [], k=k)
    parsed = parse(request.topic)
    topic = parsed.query or request.topic
    where = all_of(within, parsed.filter, matching(lecture=request.lectures))
    result = ProbeResult(topic=request.topic, intent=request.intent, present=False, note=unsure_note(parsed))
    if miss := filter_miss(course, where):
        return result.model_copy(update={"note": miss})
    found = coverage(course, topic, where)
    if not found.covered and parsed.query:
        return result.model_copy(update={"nearest_topics": nearest_topics(course, found.hits)})
    result.present, result.lectures = True, teaching_lectures(course, topic, found.hits)
    if request.intent == "material":
        result.found, result.excerpts = material(course, topic, where, request.k, known)
        result.passages = list(map(Passage.whole, result.excerpts))
        return result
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


def material(
    course: Course, question: str, where: FilterDirective | None, k: int, known: str = ""
) -> tuple[Found, list[Excerpt]]:
    """Up to `k` passages that can each be read alone, best first, with no line that is in `known`."""
    scored, _ = look_for(course, question, where)
    if scored is None:
        return "nothing", []
    found = settle(course, scored).found
    excerpts: list[Excerpt] = []
    # One choice leaves out all that is much less likely than its best, so it is made again without that.
    for _ in range(CHOICES):
        seen = scored.already_in(known)
        if len(excerpts) >= k or (left := float(scored.chances @ (1 - seen))) < LEAST_CHANCE:
            break
        for each in settle(course, scored.avoiding(seen), PASSAGE_ROOM * (k - len(excerpts))).excerpts:
            if each.plain and not _repeats(letters(each.markdown), letters(known)):
                # The best of unlikely lines has not earned its stress.
                markdown = each.markdown if left > 0.5 else each.markdown.replace("**", "")
                excerpts.append(replace(each, markdown=markdown, chance=left * each.chance))
            known += f" {each.markdown}"
    return found, excerpts[:k]


def _repeats(text: str, known: str) -> bool:
    """A course may have one passage in several formats, and on several slides."""
    return len(text) <= len(known) and bool(fuzz.partial_ratio(text, known, score_cutoff=REPEAT))
