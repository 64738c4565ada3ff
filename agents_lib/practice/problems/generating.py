"""A model's new problem, in the manner of the course's own. Its key is never trusted to fail a student."""

from pydantic import BaseModel, Field
from rapidfuzz.fuzz import ratio

from agents_lib.model import ModelError
from agents_lib.practice.problems.bank import Written
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.sitting import Item
from agents_lib.practice.problems.turn import Turn
from agents_lib.state import new_id
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import terms

EXAMPLE_CHARACTERS = 700
TOO_ALIKE = 97


class Draft(BaseModel):
    """A practice problem with one short answer."""

    question: str = Field(description="Complete in itself, with every value that it needs.")
    solution: str = Field(description="The working, in a few sentences.")
    answer: str = Field(description="A number, an expression or a term, alone.")


def generated(turn: Turn, scope: Scope, examples: list[Problem]) -> Item | None:
    """None if there is no model, or its problem is empty, a copy, or about something else."""
    course = turn.catalogue.course
    topic = scope.topic or ", ".join(course.lectures.get(lecture, "") for lecture in scope.lectures)
    hits = course.search(topic, 2, matching(category="lecture", lecture=scope.lectures))
    if not (turn.model and hits):
        return None
    passages = "\n\n".join(hit.chunk.text for hit in hits)
    models = [each.wording[:EXAMPLE_CHARACTERS] for each in examples if each.origin != "definition"][:2]
    try:
        draft = turn.model.decide(
            "new_problem", Draft, topic=topic, passages=passages, examples="\n\n".join(models)
        )
    except ModelError:
        turn.model_failed = True
        return None
    on_topic = len(set(terms(draft.question)) & set(terms(f"{topic} {passages}"))) >= 2
    copied = any(ratio(draft.question, example) >= TOO_ALIKE for example in models)
    if not (on_topic and draft.answer.strip()) or copied:
        return None
    solution = f"{draft.solution}\n\nThe model's answer, which may be wrong: {draft.answer}"
    return Item(
        problem=f"generated:{new_id()}",
        written=Written(question=draft.question, key=draft.answer, solution=solution),
    )
