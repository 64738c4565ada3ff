from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel, Field

from agents_lib.course_info.syllabus import ANSWERS_FROM, Passage, in_markdown, look_up, nearest
from agents_lib.course_info.upcoming import next_up
from agents_lib.model import Model, ModelError
from agents_lib.state import Approval, Finding, Report, Task
from agents_lib.understanding.intents import AskCourse
from core_lib.clock import Clock, system_clock
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.library import Library

DOUBT = 0.15  # A model is asked about a score this close below the threshold.
SHOWN_TO_MODEL = 5
MEMORY = "course_info"


class Answer(BaseModel):
    question: str
    passages: list[Passage]
    lead: str = Field(default="", description="Markdown to show before them, such as how far off a date is.")


class Choice(BaseModel):
    """The number of the sentence that answers the question, or 0 if none does."""

    sentence: int


class CourseInfoReport(Report):
    answers: list[Answer] = Field(default=[], description="One for each question asked.")


class CourseInfoState(Task, CourseInfoReport):
    model_failed: bool = False


def build_course_info(
    library: Library, model: Model | None, clock: Clock = system_clock
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """`clock` tells the time in the campus's zone, which decides what day it is."""

    def first_step(state: CourseInfoState) -> str:
        wants_outline = _intent(state).wants == "outline" and library.course(state.course).lectures
        return "list_topics" if wants_outline else "read_syllabus"

    def list_topics(state: CourseInfoState) -> dict[str, Any]:
        course = library.course(state.course)
        rows = [f"- Lecture {number}: {escape(title)}" for number, title in course.lectures.items()]
        text = "\n".join([f"{escape(course.title)} has these lectures:\n", *rows])
        return {"finding": Finding(route="course_info", text=text, topic="Course outline")}

    def read_syllabus(state: CourseInfoState) -> dict[str, Any]:
        course = library.course(state.course)
        return {"answers": [_answer_to(_intent(state), course, clock)]}

    def reconsider(state: CourseInfoState) -> dict[str, Any]:
        """The model only picks a sentence, so the answer is still the syllabus's."""
        if not model or state.quoted or any(answer.passages for answer in state.answers):
            return {}
        question = state.answers[0].question
        near = nearest(library.course(state.course), question, ANSWERS_FROM - DOUBT)[:SHOWN_TO_MODEL]
        if not near:
            return {}
        listed = "\n".join(f"{number}. {each.shown}" for number, each in enumerate(near, 1))
        try:
            number = model.decide("course_info", Choice, sentences=listed, question=question).sentence
        except ModelError:
            return {"model_failed": True}
        picked = [near[number - 1]] if 1 <= number <= len(near) else []
        return {"answers": [Answer(question=question, passages=picked), *state.answers[1:]]}

    def answer(state: CourseInfoState) -> dict[str, Any]:
        passages = list({p.citation.quote: p for each in state.answers for p in each.passages}.values())
        open_questions = [each.question for each in state.answers if not each.passages]
        parts = [f"{each.lead}\n\n{in_markdown(each.passages)}" for each in state.answers if each.lead]
        led = [passage for each in state.answers if each.lead for passage in each.passages]
        if rest := [passage for passage in passages if passage not in led]:
            parts.append(in_markdown(rest))
        if open_questions:
            about = f" anything about “{escape(' '.join(open_questions))}”" if passages else ""
            has_one = library.course(state.course).documents("syllabus")
            parts.append(
                f"The syllabus does not say{about}." + ("" if has_one else " I have none for this course.")
            )
        asked = _intent(state)
        offer = Approval(
            route="escalate",
            question=f"Shall I ask the course staff for you? I would send “{escape(asked.question)}” (yes / no)",
            action={"question": asked.question, "kind": asked.offer or "question"},
        )
        finding = Finding(
            route="course_info",
            text="\n\n".join(parts),
            citations=[passage.citation for passage in passages],
            approvals=[offer] if open_questions or asked.offer else [],
            answered=not open_questions,
            model_failed=state.model_failed,
            topic=passages[0].heading if passages else "",
            detail={"answers": [each.model_dump(mode="json") for each in state.answers]},
        )
        return {"finding": finding, "notes": {MEMORY: state.answers[-1].question}}

    graph = StateGraph(CourseInfoState, input_schema=Task, output_schema=CourseInfoReport)
    graph.add_sequence([read_syllabus, reconsider, answer])
    graph.add_node(list_topics)
    graph.add_conditional_edges(START, first_step, ["read_syllabus", "list_topics"])
    graph.add_edge("list_topics", END)
    graph.add_edge("answer", END)
    return graph.compile(checkpointer=False, name="course_info")


def _answer_to(asked: AskCourse, course: Course, clock: Clock) -> Answer:
    if asked.wants == "next_date" and (found := next_up(course, asked.question, clock().date())):
        return Answer(question=asked.question, lead=found[0], passages=found[1])
    return Answer(question=asked.question, passages=look_up(course, asked.question))


def _intent(task: Task) -> AskCourse:
    assert isinstance(task.intent, AskCourse)
    return task.intent
