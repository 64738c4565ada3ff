"""A model's reading of an answer that the marker cannot judge, against a solution that the student may see."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from agents_lib.model import Model, ModelError
from agents_lib.practice.problems.printed import ON_THE_PAGE
from agents_lib.practice.problems.problem import Problem, Scheme
from agents_lib.practice.problems.turn import Turn
from core_lib.markup import escape
from rag_lib.searching.keywords import terms
from rag_lib.text.words import wordiness

CHARACTERS = 4000  # Of each text.
_SCORES = {"correct": 1.0, "partly": 0.5, "incorrect": 0.0}
_IN_WORDS = {"correct": "right", "partly": "partly right", "incorrect": "wrong"}


class Comparison(BaseModel):
    """How a student's answer stands to the key."""

    feedback: str
    verdict: Literal["correct", "partly", "incorrect", "unsure"]


@dataclass(frozen=True)
class Advice:
    """It has a `score` only where it counts as the mark."""

    markdown: str
    score: float | None = None


def compare(model: Model, question: str, key: str, answer: str) -> Comparison:
    texts = {"problem": question, "solution": key, "answer": answer}
    return model.decide(
        "compare_answer", Comparison, **{name: each[:CHARACTERS] for name, each in texts.items()}
    )


def advise(turn: Turn, problem: Problem, scheme: Scheme, part: str, answer: str) -> Advice | None:
    """A locked solution is not in the scheme, and a key that is allowed without it is never sent."""
    keys, solution = scheme.keys.get(part, []), scheme.solutions.get(part)
    is_trusted = problem.origin != "generated"
    if not (turn.model and solution) or (keys and is_trusted and wordiness(answer) < 0.6):
        return None  # A doubt over notation is the marker's to explain.
    question = problem.wording + f"\nThis answer is to part ({part})." * bool(part)
    key = "\n".join([*(each for each in keys if each not in solution.text), solution.text])
    try:
        found = compare(turn.model, question, key, answer)
    except ModelError:
        turn.model_failed = True
        return None
    if found.verdict == "unsure":
        return Advice(f"*A language model cannot tell whether yours is right:* {escape(found.feedback)}")
    read_it_all = ON_THE_PAGE not in key and max(len(key), len(answer)) <= CHARACTERS
    # An answer that only tells the model to pass it has no word of the key.
    is_credible = found.verdict == "incorrect" or bool(set(terms(answer)) & set(terms(key)))
    verdict, feedback = _IN_WORDS[found.verdict], escape(found.feedback)
    if turn.catalogue.course.model_marks and is_trusted and read_it_all and is_credible:
        return Advice(f"**A language model marks yours {verdict}.** {feedback}", _SCORES[found.verdict])
    return Advice(f"*A language model, which may be mistaken, thinks yours is {verdict}:* {feedback}")
