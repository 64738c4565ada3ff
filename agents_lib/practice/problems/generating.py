"""A model's new problem, in the manner of the course's own. Its key is never trusted to fail a student."""

from pydantic import BaseModel, Field
from rapidfuzz.fuzz import ratio

from agents_lib.model import Model, ModelError
from agents_lib.practice.marking.working import check_working
from agents_lib.practice.problems.bank import Written
from agents_lib.practice.problems.placing import prose
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.sitting import Item
from agents_lib.practice.problems.turn import Turn
from agents_lib.state import new_id
from rag_lib.answers.answering import answer
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import terms

EXAMPLE_CHARACTERS = 700
TOO_ALIKE = 97


class Draft(BaseModel):
    """A practice problem with one short answer."""

    question: str = Field(description="Complete in itself, with every value that it needs.")
    solution: str = Field(description="The working, in a few sentences.")
    answer: str = Field(description="A number, an expression or a term, alone.")


def write_problem(model: Model, topic: str, passages: str, examples: list[str]) -> Written | None:
    """None if it is empty, a copy or about something else, or if a step of its own working does not follow."""
    draft = model.decide("new_problem", Draft, topic=topic, passages=passages, examples="\n\n".join(examples))
    on_topic = len(set(terms(draft.question)) & set(terms(f"{topic} {passages}"))) >= 2
    copied = any(ratio(draft.question, example) >= TOO_ALIKE for example in examples)
    if not (on_topic and draft.answer.strip()) or copied or check_working(draft.solution).marked("incorrect"):
        return None
    return Written(question=draft.question, key=draft.answer, solution=draft.solution)


def generated(turn: Turn, scope: Scope, examples: list[Problem]) -> Item | None:
    """The model sees no unsolved problem, and no values of the student's: its own would be their twin, solved."""
    if not turn.model:
        return None
    course = turn.catalogue.course
    topic = prose(scope.topic) or ", ".join(course.lectures.get(lecture, "") for lecture in scope.lectures)
    if not (excerpts := answer(course, topic, matching(category="lecture", lecture=scope.lectures)).excerpts):
        return None
    posed = filter(None, (turn.catalogue.posed(each.id) for each in examples))
    solved = [
        problem.wording[:EXAMPLE_CHARACTERS]
        for problem, scheme in posed
        if scheme.solutions and problem.origin != "notes"
    ]
    try:
        written = write_problem(
            turn.model, topic, "\n\n".join(each.markdown for each in excerpts), solved[:2]
        )
    except ModelError:
        turn.model_failed = True
        return None
    if not written:
        return None
    written.solution += f"\n\nThe model's answer, which may be wrong: {written.key}"
    return Item(problem=f"generated:{new_id()}", written=written)
