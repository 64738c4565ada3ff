"""Questions from what a deployment's students really asked. Nothing is read about who asked."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa
from pydantic import BaseModel, Field

from agents_lib.model import Model
from agents_lib.stores.threads.store import ThreadStore
from agents_lib.stores.threads.tables import turn_findings, turns
from eval.drafting.facts import FEWEST_WORDS, Draft, Facts
from rag_lib.answers.answering import answer
from rag_lib.scope import as_the_course_spells
from rag_lib.searching.keywords import terms
from rag_lib.text.words import word_count
from tutor_app.home import Home

LONGEST = 300  # Characters. A longer message is pasted work, or a story.
CHUNKS_READ = 6


class Choice(BaseModel):
    line: int = Field(description="The number of the line that answers the question, or 0 if none does.")


def asked_in(home: Home, course: str | None) -> list[str]:
    """The questions on the subject that name their own topic, as a follow-up does not. The commonest come first."""
    ThreadStore(home.engine, home.clock)  # Makes its tables, in a home where nobody has asked yet.
    material = home.library.course(course)
    query = (
        sa.select(turns.c.message, sa.func.min(turn_findings.c.topic), sa.func.min(turn_findings.c.route))
        .join_from(turns, turn_findings)
        .where(turns.c.course == material.name, sa.func.length(turns.c.message) <= LONGEST)
        .group_by(turns.c.message)
        .having(sa.func.max(turn_findings.c.position) == 0)
        .order_by(sa.func.count().desc(), turns.c.message)
    )
    with home.engine.connect() as connection:
        rows = connection.execute(query).all()
    return [
        message
        for message, topic, route in rows
        if route == "explain"
        and topic
        and set(terms(topic)) <= set(terms(as_the_course_spells(material, message)))
    ]


def from_students(facts: Facts, asked: Sequence[str], model: Model | None) -> Iterator[Draft]:
    """A model picks the line that answers. Without one, it is the line that today's tutor is sure of."""
    for question in asked:
        yield Draft(question, _picked(facts, question, model) if model else _sure_of(facts, question))


def _sure_of(facts: Facts, question: str) -> list[str]:
    found = answer(facts.course, question)
    return (
        [spot.quote for each in found.excerpts[:1] for spot in each.spots] if found.found == "answer" else []
    )


def _picked(facts: Facts, question: str, model: Model) -> list[str]:
    hits = facts.course.closest(question, CHUNKS_READ)
    lines = [text for hit in hits for text in hit.chunk.line_texts() if word_count(text) >= FEWEST_WORDS]
    numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(lines, start=1))
    choice = model.decide("pick_line", Choice, lines=numbered, question=question).line
    return lines[choice - 1 : choice] if choice > 0 else []
