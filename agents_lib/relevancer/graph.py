"""The relevancer: what an intent is about, and whether and where the course teaches that."""

from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from agents_lib.model import Model
from agents_lib.relevancer.filter_proposer import model_proposer
from agents_lib.state import Finding, Relevance, Report, Task
from agents_lib.understanding.intents import (
    Explain,
    Flashcards,
    Intent,
    MakePlan,
    OpenProblem,
    Practise,
    StartExam,
)
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.library import Library
from rag_lib.retriever import filter_miss, unsure_miss, unsure_note
from rag_lib.scope import Coverage, as_the_course_spells, coverage
from rag_lib.searching.filters import from_json, to_json
from rag_lib.searching.keywords import STOPWORDS, stem, terms
from rag_lib.searching.ordinary_words import commonness
from rag_lib.self_query import understand
from rag_lib.text.words import tokens
from rag_lib.topics import nearest_topics, teaching_lectures

Update = dict[str, Any]
ECHOED_WORDS = 6
FRAME = frozenset(
    terms(
        "hey hi ok wait pls please explain define mean tell give show example again whats even understand dont"
    )
)
EVERYDAY = 5.0  # On the Zipf scale. A course need not use such a word for a question to be about it.
SURELY_TAUGHT = 0.98


class RelevancerReport(Report):
    """It has a finding only when the request goes no further."""

    relevance: Relevance | None = None


class RelevancerState(Task, RelevancerReport):
    pass


def build_relevancer(library: Library, model: Model | None = None) -> CompiledStateGraph[Any, Any, Any, Any]:
    graph = StateGraph(RelevancerState, input_schema=Task, output_schema=RelevancerReport)
    graph.add_node("place", partial(place, library, model), destinations=("decline", END))
    graph.add_node("decline", decline)
    graph.add_edge(START, "place")
    graph.add_edge("decline", END)
    return graph.compile(checkpointer=False)


def has_a_subject(intent: Intent) -> bool:
    is_their_own = isinstance(intent, OpenProblem) and bool(intent.subject)
    return is_their_own or isinstance(intent, Explain | Practise | Flashcards | StartExam | MakePlan)


def place(library: Library, model: Model | None, state: Task) -> Command[Any]:
    course = library.course(state.course)
    relevance = look_up(course, read(course, model, state), state)
    return Command(update={"relevance": relevance}, goto=END if relevance.in_scope else "decline")


def read(course: Course, model: Model | None, state: Task) -> Relevance:
    """What is asked, and of which part of the course."""
    intent = state.intent
    assert isinstance(intent, Explain | Practise | Flashcards | StartExam | MakePlan | OpenProblem)
    asked, topic = intent.question if isinstance(intent, Explain) else "", intent.subject.topic
    proposer = model_proposer(model) if model and not state.quoted else None
    within = intent.subject.within
    parsed = understand(asked or f"in {within}", course, proposer)
    question = parsed.without_unsure if asked else topic
    if asked and within and not (parsed.filter or parsed.unsure):
        parsed = understand(f"in {within}", course, proposer)
    lost = parsed.unsure and not (topic or parsed.filter)
    relevance = Relevance(
        purpose=intent.purpose
        if isinstance(intent, Explain)
        else "plan"
        if isinstance(intent, MakePlan)
        else "practise",
        topic=topic,
        question=question,
        in_scope=True,
        named_lectures=_lectures(course, parsed.filter) if parsed.filter else [],
        filter=to_json(parsed.filter),
        miss=unsure_miss(course, parsed) if lost else filter_miss(course, parsed.filter),
        caveat=unsure_note(parsed),
    )
    focus = _focus(state)
    leans = intent.follow_up if isinstance(intent, Explain) else not topic
    if leans and focus and not (parsed.filter or lost or _is_foreign(course, topic)):
        return _following(focus, relevance)
    if asked and not topic:
        sums_up = relevance.purpose in ("overview", "formulas") or not _is_foreign(course, question)
        whole_part = parsed.filter and sums_up and (within or not set(tokens(question)) - STOPWORDS)
        if whole_part and relevance.purpose != "formulas":
            relevance.purpose = "overview"
        names_nothing = not {*terms(question)} - FRAME or (
            leans and len(question.split()) <= ECHOED_WORDS and not _is_foreign(course, question)
        )
        relevance.topic = "" if whole_part or lost or names_nothing else question.strip(" ?.!")
        relevance.question = question if relevance.topic else ""
    return relevance


def _focus(task: Task) -> Relevance | None:
    topic = task.topic
    return task.focus or (
        Relevance(purpose="define", topic=topic, question=topic, in_scope=True) if topic else None
    )


def _following(focus: Relevance, said: Relevance) -> Relevance:
    """A follow-up is searched for together with what it follows."""
    is_all_new = said.topic and _is_only_framed(said)  # "And what about X?"
    asks_anew = said.purpose in ("explain", "compare", "define")
    joined = f"{said.question} ({focus.topic})" if focus.topic else said.question
    return Relevance(
        purpose="explain" if said.purpose == "define" else said.purpose,
        topic=" and ".join(filter(None, [focus.topic, said.topic]))
        if said.purpose == "compare"
        else said.topic
        if is_all_new
        else focus.topic or said.topic,
        question=joined if asks_anew else focus.question,
        in_scope=True,
        follow_up=True,
        follows=focus.follows or focus.question,
        own_words=said.question if asks_anew else "",
        lectures=focus.lectures,
        **(
            {}
            if focus.topic and focus.purpose != "plan"
            else {"filter": focus.filter, "named_lectures": focus.named_lectures}
        ),
    )


def _is_foreign(course: Course, topic: str) -> bool:
    """Whether it has a word of substance that the course never uses."""
    used = course.words()
    words = (
        word
        for word in tokens(as_the_course_spells(course, topic))
        if word.isalpha() and word not in STOPWORDS
    )
    return any(commonness(word) < EVERYDAY and not len(used.find(stem(word))) for word in words)


def _is_only_framed(relevance: Relevance) -> bool:
    """As in "hey, what is X?", which says nothing but X."""
    return not {*terms(relevance.question)} - {*terms(relevance.topic)} - FRAME


def _coverage(course: Course, relevance: Relevance) -> Coverage:
    """Of the whole question or, if that is only a frame or a story around a topic, of the topic."""
    where = from_json(relevance.filter)
    if relevance.follow_up or (relevance.purpose != "explain" and _is_only_framed(relevance)):
        return coverage(course, relevance.topic, where)
    whole = coverage(course, relevance.question, where)
    if whole.covered or relevance.question == relevance.topic:
        return whole
    named = coverage(course, relevance.topic, where)
    is_enough = named.confidence > SURELY_TAUGHT and not _is_foreign(course, relevance.question)
    return named if relevance.purpose != "explain" or is_enough else whole


def look_up(course: Course, relevance: Relevance, state: Task) -> Relevance:
    """Whether and where the course teaches that."""
    if relevance.miss or not relevance.topic:
        # A request for practice may name a locked sheet; the exerciser knows what to offer in its place.
        is_locked = relevance.filter and course.withheld(from_json(relevance.filter))
        stops = bool(relevance.miss) and not (relevance.purpose == "practise" and is_locked)
        return relevance.model_copy(update={"in_scope": not stops, "lectures": relevance.named_lectures})
    found = _coverage(course, relevance)
    update: Update = {"in_scope": found.covered or relevance.follow_up}
    focus = _focus(state) if isinstance(state.intent, Explain) and not relevance.filter else None
    if update["in_scope"]:
        topic = as_the_course_spells(course, relevance.topic)
        is_a_story = not _is_only_framed(relevance) and not relevance.follow_up and found.question == topic
        update |= {
            "topic": topic,
            "question": topic if is_a_story else as_the_course_spells(course, relevance.question),
            "lectures": teaching_lectures(course, topic, found.hits),
        }
    elif focus and relevance.purpose == "explain" and not _is_foreign(course, relevance.question):
        return _following(focus, relevance.model_copy(update={"topic": ""}))
    elif relevance.filter and (anywhere := coverage(course, relevance.topic)).covered:
        elsewhere = teaching_lectures(course, relevance.topic, anywhere.hits)
        pointer = f" Try lecture {elsewhere[0]}, {course.lectures[elsewhere[0]]}." if elsewhere else ""
        update |= {
            "lectures": elsewhere,
            "miss": f"The course has that, but not in the part you named.{pointer}",
        }
    else:
        update["nearest_topics"] = nearest_topics(course, found.hits)
    return relevance.model_copy(update=update)


def decline(state: Task) -> Update:
    relevance = state.relevance
    assert relevance is not None
    short = relevance.purpose != "explain" and len(relevance.topic.split()) <= ECHOED_WORDS
    text = (
        relevance.miss or f"Sorry, this course does not cover {f'“{relevance.topic}”' if short else 'that'}."
    )
    if relevance.nearest_topics:
        text += f" The nearest topics that it teaches: {'; '.join(relevance.nearest_topics)}."
    found = None if relevance.purpose in ("practise", "plan") else "nothing"
    return {"finding": Finding(route="out_of_scope", text=escape(text), found=found, answered=False)}


def _lectures(course: Course, where: Any) -> list[int]:
    return sorted({number for document in course.documents(where=where) for number in document.lectures})
