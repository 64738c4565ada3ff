"""The relevancer: what a request is for, what it is about, and whether and where the course teaches that."""

from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents_lib.model import Model
from agents_lib.relevancer.filters import model_proposer
from agents_lib.relevancer.reading import read_request
from agents_lib.state import Finding, Relevance, Report, Task
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.filters import from_json, to_json
from rag_lib.library import Library
from rag_lib.retriever import filter_miss, unsure_miss, unsure_note
from rag_lib.scope import as_the_course_spells, coverage
from rag_lib.self_query import understand
from rag_lib.topics import nearest_topics, teaching_lectures

Update = dict[str, Any]
ECHOED_WORDS = 6


class RelevancerReport(Report):
    """It has a finding only when the request goes no further."""

    relevance: Relevance | None = None


class RelevancerState(Task, RelevancerReport):
    pass


def build_relevancer(library: Library, model: Model | None = None) -> CompiledStateGraph[Any, Any, Any, Any]:
    graph = StateGraph(RelevancerState, input_schema=Task, output_schema=RelevancerReport)
    graph.add_node("read", partial(read, library, model))
    graph.add_node("look_up", partial(look_up, library))
    graph.add_node("decline", decline)
    graph.add_edge(START, "read")
    graph.add_edge("read", "look_up")
    graph.add_conditional_edges("look_up", verdict, {"in scope": END, "out of scope": "decline"})
    graph.add_edge("decline", END)
    return graph.compile(checkpointer=False)


def read(library: Library, model: Model | None, state: Task) -> Update:
    course = library.course(state.course)
    may_ask = not state.quoted and not state.request.by_model  # An explanation gets two calls in all.
    parsed = understand(state.request.text, course, model_proposer(model) if model and may_ask else None)
    reading = read_request(parsed.without_unsure, state.request.route)
    lost = parsed.unsure and not (reading.topic or parsed.filter)
    follow_up = not (reading.topic or parsed.filter or lost) and bool(state.topic)
    topic = state.topic if follow_up else reading.topic
    whole_part = not topic and parsed.filter and state.request.route == "explain"
    relevance = Relevance(
        purpose="overview" if whole_part else reading.purpose,
        topic=topic,
        question=reading.question if reading.topic else topic,
        in_scope=True,
        follow_up=follow_up,
        named_lectures=_lectures(course, parsed.filter) if parsed.filter else [],
        filter=to_json(parsed.filter),
        miss=unsure_miss(course, parsed) if lost else filter_miss(course, parsed.filter),
        caveat=unsure_note(parsed),
    )
    return {"relevance": relevance}


def look_up(library: Library, state: Task) -> Update:
    relevance, course = _relevance(state), library.course(state.course)
    if relevance.miss or not relevance.topic:
        # A request for practice may name a locked sheet; the exerciser knows what to offer in its place.
        is_locked = relevance.filter and course.withheld(from_json(relevance.filter))
        stops = bool(relevance.miss) and not (relevance.purpose == "practise" and is_locked)
        return {
            "relevance": relevance.model_copy(
                update={"in_scope": not stops, "lectures": relevance.named_lectures}
            )
        }
    found = coverage(course, relevance.question, from_json(relevance.filter))
    update: Update = {"in_scope": found.covered}
    if found.covered:
        topic = as_the_course_spells(course, relevance.topic)
        update |= {
            "topic": topic,
            "question": found.question,
            "lectures": teaching_lectures(course, topic, found.hits),
        }
    elif relevance.filter and (anywhere := coverage(course, relevance.question)).covered:
        elsewhere = teaching_lectures(course, relevance.topic, anywhere.hits)
        pointer = f" Try lecture {elsewhere[0]}, {course.lectures[elsewhere[0]]}." if elsewhere else ""
        update |= {
            "lectures": elsewhere,
            "miss": f"The course has that, but not in the part you named.{pointer}",
        }
    else:
        update["nearest_topics"] = nearest_topics(course, found.hits)
    return {"relevance": relevance.model_copy(update=update)}


def verdict(state: Task) -> str:
    return "in scope" if _relevance(state).in_scope else "out of scope"


def decline(state: Task) -> Update:
    relevance = _relevance(state)
    short = relevance.purpose != "explain" and len(relevance.topic.split()) <= ECHOED_WORDS
    text = (
        relevance.miss or f"Sorry, this course does not cover {f'“{relevance.topic}”' if short else 'that'}."
    )
    if relevance.nearest_topics:
        text += f" The nearest topics that it teaches: {'; '.join(relevance.nearest_topics)}."
    return {"finding": Finding(route="out_of_scope", text=escape(text), answered=False)}


def _relevance(state: Task) -> Relevance:
    assert state.relevance is not None, "`read` runs first"
    return state.relevance


def _lectures(course: Course, where: Any) -> list[int]:
    return sorted({number for document in course.documents(where=where) for number in document.lectures})
