from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from agents_lib.course_info.follow_up import with_subject
from agents_lib.course_info.syllabus import ANSWERS_FROM, Passage, candidates, in_markdown, look_up
from agents_lib.model import Model, ModelError
from agents_lib.routing.wording import clauses, is_request
from agents_lib.state import Approval, Finding, Report, Task
from core_lib.markup import escape
from rag_lib.library import Library

DOUBT = 0.1  # A model is asked about a score this close below the threshold.
SHOWN_TO_MODEL = 5
MEMORY = "course_info"


class Answer(BaseModel):
    question: str
    passages: list[Passage]


class Choice(BaseModel):
    """The number of the sentence that answers the question, or 0 if none does."""

    sentence: int


class CourseInfoReport(Report):
    answers: list[Answer] = []


class CourseInfoState(Task, CourseInfoReport):
    model_failed: bool = False


def build_course_info(library: Library, model: Model | None) -> CompiledStateGraph[Any, Any, Any, Any]:
    def read_syllabus(state: CourseInfoState) -> dict[str, Any]:
        course = library.course(state.course)
        return {
            "answers": [Answer(question=each, passages=look_up(course, each)) for each in _questions(state)]
        }

    def reconsider(state: CourseInfoState) -> dict[str, Any]:
        """The model only picks a sentence, so the answer is still the syllabus's."""
        if not model or state.quoted or any(answer.passages for answer in state.answers):
            return {}
        question = state.answers[0].question
        near = candidates(library.course(state.course), question)[:SHOWN_TO_MODEL]
        if not near or near[0].score < ANSWERS_FROM - DOUBT:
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
        parts = [in_markdown(passages)] if passages else []
        if open_questions:
            about = f" anything about “{escape(' '.join(open_questions))}”" if passages else ""
            has_one = library.course(state.course).documents("syllabus")
            parts.append(
                f"The syllabus does not say{about}." + ("" if has_one else " I have none for this course.")
            )
        offer = Approval(
            route="escalate",
            question="Shall I ask the course staff for you? (yes / no)",
            action={"question": " ".join(open_questions)},
        )
        finding = Finding(
            route="course_info",
            text="\n\n".join(parts),
            citations=[passage.citation for passage in passages],
            approvals=[offer] if open_questions else [],
            answered=not open_questions,
            model_failed=state.model_failed,
            topic=passages[0].heading if passages else "",
            detail={"answers": [each.model_dump(mode="json") for each in state.answers]},
        )
        return {"finding": finding, "notes": {MEMORY: state.answers[-1].question}}

    graph = StateGraph(CourseInfoState, input_schema=Task, output_schema=CourseInfoReport)
    graph.add_sequence([read_syllabus, reconsider, answer])
    graph.add_edge(START, "read_syllabus")
    graph.add_edge("answer", END)
    return graph.compile(checkpointer=False, name="course_info")


def _questions(task: Task) -> list[str]:
    """Each question in the request, made whole from the one before it."""
    asked = [clause for clause in clauses(task.request.text) if is_request(clause)]
    questions, earlier = [], task.memory.get(MEMORY, "")
    for question in asked if len(asked) > 1 else [task.request.text]:
        earlier = with_subject(question, earlier)
        questions.append(earlier)
    return questions[:4]
