from collections.abc import Iterable
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel, Field

from agents_lib.course_info.exams import covered_by
from agents_lib.course_info.syllabus import Passage, in_markdown, look_up
from agents_lib.course_info.upcoming import next_up
from agents_lib.model import Model, ModelError
from agents_lib.state import Approval, Finding, Report, Task
from agents_lib.understanding.intents import AskCourse
from core_lib.clock import Clock, system_clock
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.documents import Found
from rag_lib.library import Library

MEMORY = "course_info"
DESCRIPTION = "course description"  # Stands for the outline of a course that has no lectures yet.
SILENT = "The syllabus does not say."
NEAREST = "The syllabus does not say, as far as I can tell. This is the nearest that it has:"


class Answer(BaseModel):
    found: Found = "nothing"
    passages: list[Passage] = []
    lead: str = Field(default="", description="Markdown to show before them, such as how far off a date is.")


class Choice(BaseModel):
    """The number of the passage that answers the question, or 0 if none does."""

    sentence: int


class CourseInfoReport(Report):
    reading: Answer = Answer()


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
        text = f"{escape(course.title)} has these lectures:\n\n{_listed(course, course.lectures)}"
        return {"finding": Finding(route="course_info", text=text, topic="Course outline")}

    def read_syllabus(state: CourseInfoState) -> dict[str, Any]:
        course = library.course(state.course)
        return {"reading": _answer_to(_intent(state), course, clock)}

    def reconsider(state: CourseInfoState) -> dict[str, Any]:
        """The model only picks a passage, so the answer is still the syllabus's."""
        if not model or state.quoted or state.reading.found != "nearest":
            return {}
        near, question = state.reading.passages, _intent(state).question
        listed = "\n".join(f"{number}. {each.plain}" for number, each in enumerate(near, 1))
        try:
            number = model.decide("course_info", Choice, sentences=listed, question=question).sentence
        except ModelError:
            return {"model_failed": True}
        return (
            {"reading": Answer(found="answer", passages=[near[number - 1]])}
            if 1 <= number <= len(near)
            else {}
        )

    def answer(state: CourseInfoState) -> dict[str, Any]:
        asked, found, passages = _intent(state), state.reading.found, state.reading.passages
        has_one = library.course(state.course).documents("syllabus")
        silent = SILENT + " I have none for this course." * (not has_one)
        lead = {"answer": state.reading.lead, "nearest": NEAREST, "nothing": silent}[found]
        offer = Approval(
            route="escalate",
            question=f"Shall I ask the course staff for you? I would send “{escape(asked.question)}” (yes / no)",
            action={"question": asked.question, "kind": asked.offer or "question"},
        )
        finding = Finding(
            route="course_info",
            text=f"{lead}\n\n{in_markdown(passages)}".strip(),
            citations=[citation for passage in passages for citation in passage.citations],
            found=found,
            approvals=[offer] if found != "answer" or asked.offer else [],
            answered=found == "answer",
            model_failed=state.model_failed,
            topic=passages[0].heading if passages and found == "answer" else "",
        )
        return {"finding": finding, "notes": {MEMORY: asked.question}}

    graph = StateGraph(CourseInfoState, input_schema=Task, output_schema=CourseInfoReport)
    graph.add_sequence([read_syllabus, reconsider, answer])
    graph.add_node(list_topics)
    graph.add_conditional_edges(START, first_step, ["read_syllabus", "list_topics"])
    graph.add_edge("list_topics", END)
    graph.add_edge("answer", END)
    return graph.compile(checkpointer=False, name="course_info")


def _answer_to(asked: AskCourse, course: Course, clock: Clock) -> Answer:
    if asked.wants == "next_date" and (found := next_up(course, asked.question, clock().date())):
        return Answer(found="answer", lead=found[0], passages=found[1])
    verdict, passages = look_up(course, DESCRIPTION if asked.wants == "outline" else asked.question)
    if asked.wants == "exam_scope" and passages and (lectures := covered_by(course, asked.question)):
        return Answer(found="answer", lead=f"It covers:\n\n{_listed(course, lectures)}", passages=passages)
    return Answer(found=verdict, passages=passages)


def _listed(course: Course, lectures: Iterable[int]) -> str:
    return "\n".join(f"- Lecture {number}: {escape(course.lectures[number])}" for number in lectures)


def _intent(task: Task) -> AskCourse:
    assert isinstance(task.intent, AskCourse)
    return task.intent
