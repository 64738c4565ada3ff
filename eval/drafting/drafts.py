"""A question set, drawn evenly from the sources that there are, and filled up from headings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from agents_lib.model import Model, ModelError
from core_lib.errors import UserError
from eval.drafting.facts import Draft, Facts
from eval.drafting.from_course import from_definitions, from_headings, from_model
from eval.drafting.from_students import from_students
from eval.questions import Question
from rag_lib.course import Course
from rag_lib.searching.keywords import terms

COUNT = 100
PROMPTS = Path(__file__).with_name("prompts")
TRIES = 2  # Of a model, for each question that is wanted.


def draft_questions(
    course: Course,
    count: int = COUNT,
    model: Model | None = None,
    asked: Sequence[str] = (),
    only: Sequence[str] = (),
) -> list[Question]:
    """`asked` are students' own questions. `only` names the sources to use."""
    facts, model = Facts(course), model and replace(model, prompts=PROMPTS)
    sources = {"definition": from_definitions(facts), "heading": from_headings(facts)}
    sources |= {"model": islice(from_model(facts, model), TRIES * count)} if model else {}
    sources |= {"asked": from_students(facts, asked, model)} if asked else {}
    seen: set[frozenset[str]] = set()
    labelled = {
        name: _labelled(facts, name, own, seen) for name, own in sources.items() if name in only or not only
    }
    last_resort = labelled.pop("heading", ())  # These rank systems least as written questions do.
    drawn = chain(_in_turn(list(labelled.values())), last_resort)
    try:
        questions = list(tqdm(islice(drawn, count), "Drafting", count, leave=False, delay=2))
    except ModelError as error:
        raise UserError(
            f"The model failed ({error}). Run `tutor doctor`. Its replies so far are kept."
        ) from error
    if not questions:
        raise UserError(
            f"No question could be drafted from {course.name}. Set TUTOR_MODEL and run "
            "`python -m eval.drafting` with every source, or write a question set."
        )
    return questions


def _labelled(
    facts: Facts, source: str, drafts: Iterator[Draft], seen: set[frozenset[str]]
) -> Iterator[Question]:
    for number, (question, answers) in enumerate(drafts, start=1):
        about = frozenset(terms(question)) - {"explain", "defin", "mean"}
        keys = {
            key: answer for answer in answers if about not in seen and (key := facts.key(answer, question))
        }
        if keys:
            seen.add(about)
            labels = {"gold": facts.places(keys), "keys": [list(keys)], "answer": next(iter(keys.values()))}
            yield Question.model_validate(
                {"id": f"{source}-{number}", "question": question, "generated": source, **labels}
            )


def _in_turn(sources: list[Iterator[Question]]) -> Iterator[Question]:
    while sources:
        source = sources.pop(0)
        if question := next(source, None):
            yield question
            sources.append(source)
