"""A model's guidance on one problem: why a step is wrong, and a question to go on with."""

import re
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from agents_lib.model import Model
from agents_lib.practice.coaching.guard import Guard, compact
from agents_lib.practice.marking.working import Checked, check_working
from core_lib.markup import escape
from rag_lib.text.sentences import sentence_spans

CHARACTERS = 3000  # Of the problem, of the passage, and of what the student wrote.
MOST_SENTENCES = 3
_RELATION = re.compile(r"[=<>≈≤≥]+(?! ?[?_])")
_DOUBTS = re.compile(r"\b(?:wrong|mistakes?|errors?|slip|right|correct|check)\b", re.IGNORECASE)
_REASONS = re.compile(
    r"(?:\S+\s+){4}(?:because|since|so|therefore|hence|which (?:gives|means))(?:\s+\S+){3}", re.I
)


@dataclass(frozen=True)
class Case:
    """It has no field for a solution. `unsaid` has the keys and options, which only the guard reads."""

    id: str
    problem: str
    part: str = ""
    passage: str = ""
    message: str = ""
    working: str = ""
    asked: list[str] = field(default_factory=list)
    unsaid: list[str] = field(default_factory=list)


class Question(BaseModel):
    """A question that leads the student to their next step."""

    question: str


class Diagnosis(BaseModel):
    """The first mistake in a student's working, if there is one, and a question that leads them on."""

    step: str = Field(description="Copied from the working. Empty if none is wrong.")
    why: str
    question: str


@dataclass(frozen=True)
class Guidance:
    question: str = ""
    step: str = ""
    why: str = ""

    @property
    def markdown(self) -> str:
        why = f"*A language model on “{escape(self.step)}”, which may be wrong:* {escape(self.why)}"
        question = f"**Ask yourself:** {escape(self.question)}"
        return "\n\n".join([why] * bool(self.why) + [question] * bool(self.question))


def doubts(text: str) -> bool:
    return bool(_DOUBTS.search(text))


def shows_working(text: str) -> bool:
    """A bare guess is no working, and gets no comment: that would let the result be found by elimination."""
    relations = len(_RELATION.findall(text))
    return (
        relations > 1
        or bool(_REASONS.search(text))
        or bool(relations and check_working(text).marked("incorrect"))
    )


def guidance(model: Model, case: Case) -> Guidance:
    """One call. Nothing is streamed, since the guard must have read all of it first."""
    inputs = {
        "problem": case.problem[:CHARACTERS] + f"\nThe student is on part ({case.part})." * bool(case.part),
        "passage": case.passage[:CHARACTERS],
        "asked": " ".join(case.asked) or "nothing",
        "message": case.message[-CHARACTERS:],
    }
    if not case.working:
        return allowed(case, "", "", model.decide("guide", Question, **inputs).question)
    checked = check_working(case.working)
    slips = (each.text for each in checked.marked("incorrect"))
    wrong = next((each for each in slips if compact(each) not in compact(case.problem)), "")
    found = model.decide(
        "diagnose",
        Diagnosis,
        **inputs,
        working="in their message" if case.working == case.message else case.working[-CHARACTERS:],
        algebra=f"this step does not follow: {wrong}" if wrong else "it found no slip",
    )
    return allowed(case, wrong or _their_own(found.step, case, checked), found.why, found.question)


def allowed(case: Case, step: str, why: str, question: str) -> Guidance:
    """What the guard leaves of it."""
    guard = Guard(case.problem, case.passage, step, case.unsaid, case.problem or case.message)
    reasons = list(filter(guard.passes_reason, _sentences(why))) if step else []
    questions = filter(guard.passes_question, _sentences(question))
    return Guidance(next(questions, ""), step, " ".join(reasons[:MOST_SENTENCES]))


def _their_own(step: str, case: Case, checked: Checked) -> str:
    """The step that the model objects to, if the student wrote it and the algebra has not passed it."""
    step = step.strip()
    sound = [case.problem, *(each.text for each in checked.marked("correct"))]
    is_theirs = len(compact(step)) > 2 and compact(step) in compact(case.working)
    return step if is_theirs and not any(compact(step) in compact(each) for each in sound) else ""


def _sentences(text: str) -> list[str]:
    text = " ".join(text.split())
    return [text[start:end] for start, end in sentence_spans(text)]
