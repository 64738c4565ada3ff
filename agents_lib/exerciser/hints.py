"""Hints in steps: the instructor's own, then the lectures' idea and example. None is read off a solution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents_lib.exerciser.placing import prose
from agents_lib.exerciser.problem import Problem, Scheme
from agents_lib.exerciser.turn import Turn
from agents_lib.explainer.choosing import Chooser
from agents_lib.explainer.excerpts import Statement
from agents_lib.model import ModelError
from agents_lib.sources import reference
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.filters import matching
from rag_lib.problems import asks_something

NUDGE_WORDS = 45
LAST_RESORT = (
    "Write down what is given and what is asked, in the lecture's own terms. "
    "Then try the smallest special case, and see what carries over."
)


@dataclass(frozen=True)
class Hint:
    text: str
    reading: Citation | None = None


def hints_for(course: Course, problem: Problem, scheme: Scheme, part: str) -> list[Hint]:
    own = [Hint(text) for text in scheme.hints]
    if problem.origin == "definition":  # Its reading would be its answer.
        return own
    from_lectures = list(readings(course, problem, part))
    return own + from_lectures[:1] if own else [*from_lectures, Hint(LAST_RESORT)]


def readings(course: Course, problem: Problem, part: str = "") -> Iterator[Hint]:
    others = [text for label, text in problem.parts.items() if part and label != part]
    question = problem.wording
    for text in others:
        question = question.replace(text, "")
    lectures = [problem.lecture] if problem.lecture else []
    hits = course.search(prose(question), 5, matching(category="lecture", lecture=lectures))
    chooser = Chooser(course, prose(question), "explain", hits, lectures)
    # Lectures set exercises too, and a sentence that ends in a colon says nothing without its formula.
    leads = [each for each in chooser.leads() if not asks_something(each.sentence.text)] or chooser.leads()
    leads.sort(key=lambda each: each.sentence.garbled or not each.sentence.text.endswith("."))
    if not leads:
        return
    yield _quoting("Start from this, in", leads[0])
    examples = [each for each in chooser.examples(leads[0]) if each.block != leads[0].block]
    if examples:
        yield _quoting("Follow the example that begins like this, in", examples[0])
    if further := next(
        (each for each in leads if each.block not in [s.block for s in (leads[0], *examples[:1])]), None
    ):
        yield _quoting("You may also need this, from", further)


def nudge(turn: Turn, problem: Problem, hint: Hint) -> str:
    """A model's question that ties the reading to the problem. It is dropped if it works anything out."""
    if not (turn.model and hint.reading):
        return ""
    try:
        asked = turn.model.write("hint", problem=problem.wording[:1500], passage=hint.reading.quote).strip()
    except ModelError:
        turn.model_failed = True
        return ""
    given = set(re.findall(r"\d+", f"{problem.wording} {hint.reading.quote}"))
    one_question = re.fullmatch(r"[^.?!=<>]+\?", asked) and len(asked.split()) <= NUDGE_WORDS
    return (
        f"Ask yourself: {escape(asked)}" if one_question and set(re.findall(r"\d+", asked)) <= given else ""
    )


def _quoting(lead_in: str, statement: Statement) -> Hint:
    sentence, document = statement.sentence, statement.document
    reading = Citation(
        path=document.path,
        page=statement.block.page,
        quote=sentence.text,
        title=document.title,
        see_page=sentence.garbled,
    )
    return Hint(f"{lead_in} {reference(reading)}:\n\n> {escape(sentence.shown)}", reading)
